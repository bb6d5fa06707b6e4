//! What has changed since the map was last shown. Any query may update the index, so this baseline is stored in a
//! separate file, which also survives a rebuild.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use serde::{Deserialize, Serialize};

use super::names;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::scope::Scope;

/// The name carries the version of the format.
pub const FILE: &str = "map-baseline-v1.json";

/// The project as it was last seen.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Baseline {
    files: BTreeMap<String, Seen>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Seen {
    hash: i64,
    names: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Changed,
    Removed,
}

/// One file's change, with the public names that it added, changed and removed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FileDelta {
    pub path: String,
    pub change: Change,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

impl Baseline {
    /// The whole project as it is now.
    pub fn of(index: &Index) -> Result<Self> {
        let mut baseline = Self::default();
        for file in index.files()? {
            baseline.files.insert(file.path, Seen { hash: file.hash, names: names::stored(index, file.id)? });
        }
        Ok(baseline)
    }

    /// Returns the changes in the scope since the stored baseline, and updates the baseline. `None` if there was no
    /// baseline, in which case one is stored if the index is on disk.
    pub fn catch_up(index: &Index, scope: Scope) -> Result<Option<Vec<FileDelta>>> {
        let Some(path) = index.stored_file.as_ref().map(|file| file.with_file_name(FILE)) else {
            return Ok(None);
        };
        let stored = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let (baseline, changes) = match stored {
            Some(mut baseline) => {
                let changes = baseline.advance(index, scope)?;
                (baseline, Some(changes))
            }
            None => (Self::of(index)?, None),
        };
        if changes.as_ref().is_none_or(|changes| !changes.is_empty()) {
            let json = serde_json::to_vec(&baseline).expect("a baseline is plain data");
            let save = || {
                let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
                draft.write_all(&json)?;
                Ok(draft.persist(&path).map(drop)?)
            };
            save().map_err(Error::on(&path))?;
        }
        Ok(changes)
    }

    /// Updates the baseline within the scope, and returns the changes sorted by path.
    pub fn advance(&mut self, index: &Index, scope: Scope) -> Result<Vec<FileDelta>> {
        let (files, mut changes) = (index.files()?, Vec::new());
        self.files.retain(|path, seen| {
            let is_gone = files.binary_search_by(|file| file.path.cmp(path)).is_err() && scope.allows(path);
            changes.extend(is_gone.then(|| compare(path, Change::Removed, &seen.names, "")));
            !is_gone
        });
        for file in files {
            let before = self.files.get(&file.path);
            if before.is_none_or(|seen| seen.hash != file.hash) && scope.allows(&file.path) {
                let names = names::stored(index, file.id)?;
                changes.push(match before {
                    Some(seen) => compare(&file.path, Change::Changed, &seen.names, &names),
                    None => compare(&file.path, Change::Added, "", &names),
                });
                self.files.insert(file.path, Seen { hash: file.hash, names });
            }
        }
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(changes)
    }
}

fn compare(path: &str, change: Change, before: &str, after: &str) -> FileDelta {
    let (before, after) = (Definitions::of(before), Definitions::of(after));
    let differs =
        |name: &&&str| before.hashes.get(**name).is_some_and(|hashes| *hashes != after.hashes[**name]);
    FileDelta {
        path: path.into(),
        change,
        added: after.not_in(&before),
        changed: after.order.iter().filter(differs).map(|&name| name.into()).collect(),
        removed: before.not_in(&after),
    }
}

/// A file's public names in order, each with its hashes: several if it is overloaded.
#[derive(Default)]
struct Definitions<'d> {
    order: Vec<&'d str>,
    hashes: HashMap<&'d str, Vec<&'d str>>,
}

impl<'d> Definitions<'d> {
    fn of(stored: &'d str) -> Self {
        let mut all = Self::default();
        for name in names::parse(stored) {
            let hashes = all.hashes.entry(name.name).or_default();
            all.order.extend(hashes.is_empty().then_some(name.name));
            hashes.push(name.hash);
        }
        all
    }

    /// The names that `other` lacks. The members of a type that it lacks are not listed separately.
    fn not_in(&self, other: &Self) -> Vec<String> {
        let is_own = |name: &str| self.hashes.contains_key(name) && !other.hashes.contains_key(name);
        let is_news =
            |name: &&&str| is_own(name) && !name.rsplit_once('.').is_some_and(|(owner, _)| is_own(owner));
        self.order.iter().filter(is_news).map(|&name| name.into()).collect()
    }
}
