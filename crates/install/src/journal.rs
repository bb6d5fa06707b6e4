//! The journal: every edit that no receipt covers, and the installations that still need it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Error;
use super::block::BlockSyntax;
use super::draft::Draft;
use super::files::{self, Access};
use super::leftovers::Leftovers;
use super::section::SectionRecord;
use super::yaml::Splice;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Journal {
    version: u32,
    /// What was chosen for each installation, by program and owner.
    pub choices: BTreeMap<String, BTreeMap<String, String>>,
    pub claims: Vec<Claim>,
    /// The user's files that did not exist before a block or an item went into them.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(rename = "remains")]
    pub leftovers: BTreeMap<PathBuf, Leftovers>,
}

/// A file, or a part of one, that the program installed. It is removed when its last owner is uninstalled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    pub program: String,
    /// With links resolved, so that two names for one file compare equal.
    pub path: PathBuf,
    pub label: String,
    pub owners: BTreeSet<String>,
    /// The file as it was before the program first touched it.
    pub backup: Option<PathBuf>,
    #[serde(rename = "mark")]
    pub kind: ClaimKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ClaimKind {
    /// The whole file, as it was written.
    File {
        checksum: u64,
    },
    Block(BlockSyntax),
    /// `splice` is `None` if the user had listed the item already.
    YamlItem {
        keys: Vec<String>,
        item: String,
        splice: Option<Splice>,
    },
    Section(SectionRecord),
    /// Another program's hooks were removed. The checksum is of the text that was left.
    Replacement {
        checksum: u64,
    },
}

impl Journal {
    pub fn load(path: &Path) -> Result<Journal, Error> {
        let Some(text) = files::read(path)? else {
            return Ok(Journal { version: VERSION, ..Journal::default() });
        };
        super::parse_record(path, &text, VERSION, |journal: &Journal| journal.version)
    }

    /// With nothing left to record, the journal goes too, and the folders that were made for it.
    pub fn save(mut self, path: &Path, draft: &mut Draft) -> Result<(), Error> {
        if self.choices.is_empty() && self.claims.is_empty() {
            if path.exists() {
                draft.write_unlisted(path, None);
            }
            return Ok(());
        }
        draft.create_folder(path.parent().unwrap_or(path));
        draft.private_folder = path.parent().map(PathBuf::from);
        self.folders.retain(|folder| folder.exists());
        self.folders.extend(draft.new_folders.iter().cloned());
        let text = serde_json::to_string_pretty(&self)
            .map_err(|error| Error::Unusable { path: path.into(), cause: error.to_string() })?
            + "\n";
        if files::read(path)?.as_ref() != Some(&text) {
            draft.write_unlisted(path, Some((text, Access::Like(path.into()))));
        }
        Ok(())
    }
}

/// FNV-1a: it only has to tell whether someone has edited a file.
pub(super) fn checksum(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
