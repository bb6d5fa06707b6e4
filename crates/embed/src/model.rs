//! A model's files: those in a folder, and those of the published model that rtk can fetch.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

pub const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
/// The file of the neural network.
const ONNX_FILE: &str = "model.onnx";
/// Where a Hugging Face repository keeps that file.
const PUBLISHED_ONNX_FILE: &str = "onnx/model.onnx";
const TOKENIZER: &str = "tokenizer.json";

/// A model that can be downloaded from Hugging Face, with the size and hash that each file must have.
pub struct Release<'r> {
    pub repository: &'r str,
    pub files: &'r [PinnedFile<'r>],
}

pub struct PinnedFile<'r> {
    /// The path both in the repository and in the model's folder.
    pub path: &'static str,
    pub bytes: usize,
    pub sha256: &'r str,
}

pub const MINI_LM: Release = Release {
    repository: "Xenova/all-MiniLM-L6-v2",
    files: &[
        PinnedFile {
            path: TOKENIZER,
            bytes: 711_661,
            sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        },
        PinnedFile {
            path: PUBLISHED_ONNX_FILE,
            bytes: 90_387_606,
            sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        },
    ],
};

/// A model that is on disk, and not yet loaded.
#[derive(Debug, Clone)]
pub struct Model {
    /// The neural network's ONNX file.
    pub network: PathBuf,
    pub tokenizer: PathBuf,
}

impl Model {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let find = |names: &[&'static str]| {
            let found = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
            found.ok_or_else(|| Error::Missing { folder: folder.to_owned(), file: names[0] })
        };
        Ok(Self { network: find(&[ONNX_FILE, PUBLISHED_ONNX_FILE])?, tokenizer: find(&[TOKENIZER])? })
    }

    /// A fingerprint of the model: vectors can be compared only if theirs are equal. It uses the files' sizes and
    /// times, because hashing the model would take longer than the search itself.
    pub fn edition(&self) -> String {
        let stamp = |path: &Path| {
            let file = path.metadata().ok()?;
            Some((file.len(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
        };
        format!("{:?}", (Self::METHOD, stamp(&self.network), stamp(&self.tokenizer)))
    }

    /// The version of the embedding method. Raise it whenever the same model would give a text another vector.
    const METHOD: u32 = 1;
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_needs_both_files_and_its_edition_follows_them() {
        let folder = tempfile::tempdir().unwrap();
        let lacks = || Model::in_folder(folder.path()).unwrap_err().to_string();
        assert!(lacks().ends_with("has no model.onnx"));
        fs::create_dir(folder.path().join("onnx")).unwrap();
        fs::write(folder.path().join(PUBLISHED_ONNX_FILE), "one").unwrap();
        assert!(lacks().ends_with("has no tokenizer.json"));
        fs::write(folder.path().join(TOKENIZER), "{}").unwrap();

        let model = Model::in_folder(folder.path()).unwrap();
        let before = model.edition();
        assert_eq!(model.edition(), before);
        fs::write(&model.network, "another").unwrap();
        assert_ne!(model.edition(), before);
    }
}
