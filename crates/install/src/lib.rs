//! Installs rtk and rgt into each client's files, and uninstalls them to the byte.
//!
//! An uninstall undoes each edit rather than putting a copy back, so it also holds for a file that the user
//! has changed since. What it cannot see in the file is kept in a receipt beside a JSON setup's scripts, and
//! for all else in one journal.

mod block;
mod clients;
pub mod code_commands;
pub mod disabled_hooks;
mod draft;
mod entry;
mod files;
mod flat_hooks;
pub mod guidance;
mod hook_site;
mod installed;
mod installer;
mod journal;
mod leftovers;
pub mod mcp;
pub mod mirror;
mod path_list;
mod piece;
mod planner;
mod plugin;
pub mod rgt;
mod section;
mod setup;
mod target;
mod toml_table;
mod yaml;

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

pub use block::BlockSyntax;
pub use clients::{Recipe, claude, recipe};
pub use draft::Draft;
pub use entry::{EACH, Entry, Owner};
pub use installed::InstalledHook;
pub use installer::{Installation, Installer, Rival, Rivals};
pub use piece::{Part, Piece};
pub use section::{Section, SectionSyntax};
pub use setup::{Script, Setup, Site};
pub use target::{RulesFile, Target};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot use {}: {cause}; nothing was changed", path.display())]
    Unusable { path: PathBuf, cause: String },
}

impl Error {
    fn unusable(path: &Path) -> impl Fn(String) -> Error {
        move |cause| Error::Unusable { path: path.into(), cause }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Current,
    /// There, but not as it would be written now: the binary has moved, for one.
    Outdated,
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    Created(PathBuf),
    Edited(PathBuf),
    BackedUp(PathBuf),
    Removed(PathBuf),
}

impl Change {
    pub fn path(&self) -> &Path {
        let (Change::Created(path) | Change::Edited(path) | Change::BackedUp(path) | Change::Removed(path)) =
            self;
        path
    }
}

/// Reads a receipt or the journal.
fn parse_record<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    known: u32,
    version: fn(&T) -> u32,
) -> Result<T, Error> {
    let cause = match serde_json::from_str(text) {
        Ok(record) if version(&record) == known => return Ok(record),
        Ok(record) => format!("it has version {}, and this program knows {known}", version(&record)),
        Err(error) => format!("{error} (delete it to go on without it)"),
    };
    Err(Error::Unusable { path: path.into(), cause })
}
