//! Lists the stores in a data folder, for `status` and `doctor`. Other programs' files there are left out.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::{Record, audit, contexts, ledger, logs, markers, parses};

/// The default file name of the accounts database.
pub const DATABASE_FILE: &str = "rtk.db";

pub struct Store {
    pub label: &'static str,
    pub path: PathBuf,
    pub kind: StoreKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StoreKind {
    Folder,
    Ledger,
    Text,
}

pub fn stores(data_folder: &Path, database: &Path) -> [Store; 8] {
    let inside = |name: &str| data_folder.join(name);
    [
        ("raw logs", inside(logs::FOLDER), StoreKind::Folder),
        ("ledger", inside(ledger::FILE), StoreKind::Ledger),
        ("older ledgers", inside(ledger::SEALED_FOLDER), StoreKind::Folder),
        ("database", database.into(), StoreKind::Text),
        ("audit log", inside(audit::FILE), StoreKind::Text),
        ("histories", inside(contexts::FOLDER), StoreKind::Folder),
        ("marker numbers", inside(markers::FOLDER), StoreKind::Folder),
        ("parse cache", inside(parses::FOLDER), StoreKind::Folder),
    ]
    .map(|(label, path, kind)| Store { label, path, kind })
}

/// The folders written to while a command runs. A sandbox must allow writes to these and to [`ledger_file`].
pub fn command_folders(data_folder: &Path) -> [PathBuf; 2] {
    [logs::FOLDER, markers::FOLDER].map(|name| data_folder.join(name))
}

pub fn ledger_file(data_folder: &Path) -> PathBuf {
    data_folder.join(ledger::FILE)
}

impl Store {
    pub fn bytes(&self) -> u64 {
        size_of_tree(&self.path)
    }

    /// How many of a ledger's lines do not parse as a record. 0 for any other store.
    pub fn damaged_lines(&self) -> io::Result<usize> {
        if self.kind != StoreKind::Ledger {
            return Ok(0);
        }
        BufReader::new(File::open(&self.path)?).split(b'\n').try_fold(0, |count, line| {
            let line = line?;
            Ok(count + usize::from(!line.is_empty() && serde_json::from_slice::<Record>(&line).is_err()))
        })
    }
}

fn size_of_tree(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => {
            path.read_dir().into_iter().flatten().flatten().map(|entry| size_of_tree(&entry.path())).sum()
        }
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    }
}
