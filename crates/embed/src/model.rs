//! A model's files: those in a folder, and those of the published model that rtk can fetch.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

pub const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const WEIGHTS: &str = "model.safetensors";
const CONFIG: &str = "config.json";
/// Where a Hugging Face repository keeps the network for ONNX Runtime.
const PUBLISHED_ONNX: &str = "onnx/model.onnx";
const TOKENIZER: &str = "tokenizer.json";

/// A model that can be downloaded from Hugging Face, with the size and hash that each file must have.
pub struct Release<'r> {
    pub repository: &'r str,
    /// The commit that the hashes are of.
    pub revision: &'r str,
    pub files: &'r [PinnedFile<'r>],
}

pub struct PinnedFile<'r> {
    /// The path both in the repository and in the model's folder.
    pub path: &'static str,
    pub bytes: usize,
    pub sha256: &'r str,
}

pub const MINI_LM: Release = Release {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        PinnedFile {
            path: CONFIG,
            bytes: 612,
            sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        },
        PinnedFile {
            path: TOKENIZER,
            bytes: 466_247,
            sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
        PinnedFile {
            path: WEIGHTS,
            bytes: 90_868_376,
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ],
};

/// The same network, as an accelerator needs it.
const MINI_LM_ONNX: Release = Release {
    repository: "Xenova/all-MiniLM-L6-v2",
    revision: "751bff37182d3f1213fa05d7196b954e230abad9",
    files: &[PinnedFile {
        path: PUBLISHED_ONNX,
        bytes: 90_387_606,
        sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    }],
};

/// What this build downloads, all into one folder.
pub const RELEASES: &[Release] =
    if cfg!(feature = "onnx-runtime") { &[MINI_LM, MINI_LM_ONNX] } else { &[MINI_LM] };

/// A model that is on disk, and not yet loaded.
#[derive(Debug, Clone)]
pub struct Model {
    /// They may be missing if there is `onnx`.
    pub(crate) weights: PathBuf,
    pub(crate) config: PathBuf,
    pub(crate) tokenizer: PathBuf,
    /// Only in a build that can run it.
    pub(crate) onnx: Option<PathBuf>,
}

impl Model {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let mut onnx = ["model.onnx", PUBLISHED_ONNX].map(|name| folder.join(name)).into_iter();
        let onnx = onnx.find(|path| cfg!(feature = "onnx-runtime") && path.is_file());
        let needed: &[_] = if onnx.is_some() { &[TOKENIZER] } else { &[WEIGHTS, CONFIG, TOKENIZER] };
        if let Some(file) = needed.iter().find(|name| !folder.join(name).is_file()) {
            return Err(Error::Missing { folder: folder.to_owned(), file });
        }
        let [weights, config, tokenizer] = [WEIGHTS, CONFIG, TOKENIZER].map(|name| folder.join(name));
        Ok(Self { weights, config, tokenizer, onnx })
    }

    /// A fingerprint of the model: vectors can be compared only if theirs are equal. It uses the files' sizes and
    /// times, because hashing the model would take longer than the search itself.
    pub fn edition(&self) -> String {
        let stamp = |path: &Path| {
            let file = path.metadata().ok()?;
            Some((file.len(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
        };
        let network = stamp(&self.weights).or_else(|| stamp(self.onnx.as_ref()?));
        format!("{:?}", (Self::METHOD, network, stamp(&self.config), stamp(&self.tokenizer)))
    }

    /// The version of the embedding method. Raise it whenever the same model would give a text another vector.
    const METHOD: u32 = 2;
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_needs_every_file_and_its_edition_follows_them() {
        let folder = tempfile::tempdir().unwrap();
        let lacks = || Model::in_folder(folder.path()).unwrap_err().to_string();
        for name in [WEIGHTS, CONFIG, TOKENIZER] {
            assert!(lacks().ends_with(&format!("has no {name}")));
            fs::write(folder.path().join(name), "one").unwrap();
        }

        let model = Model::in_folder(folder.path()).unwrap();
        let before = model.edition();
        assert_eq!(model.edition(), before);
        fs::write(&model.weights, "another").unwrap();
        assert_ne!(model.edition(), before);
    }
}
