//! Makes a batch all or nothing across a kill: a record, kept during its renames, by which the next writer
//! undoes them. A running writer holds its folders' locks, so a record found while holding them is a killed writer's.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::locks::Locks;
use super::staged::{self, Staged};
use super::{Durability, Target, folder_of};
use crate::error::{Cause, Error};
use crate::version::Hash;

const FOLDER: &str = "writes-v1";

pub(crate) struct Journals {
    folder: Option<PathBuf>,
}

/// Removed on drop.
pub(super) struct Journal(PathBuf);

#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    file: PathBuf,
    backup: PathBuf,
    old_hash: String,
    new_hash: String,
}

impl Journals {
    pub fn new(data: Option<&Path>) -> Self {
        Self { folder: data.map(|data| data.join(FOLDER)) }
    }

    /// Locks the files' folders, after undoing any interrupted batch and removing its temporary files.
    pub fn recover_and_lock(&self, files: &[PathBuf], notify: &dyn Fn(String)) -> Result<Locks, Error> {
        let is_here = |entry: &Entry| files.iter().any(|file| folder_of(file) == folder_of(&entry.file));
        loop {
            for (path, entries) in self.all() {
                // Trouble with a batch elsewhere must not stop this edit.
                recover(&path, &entries, notify)
                    .or_else(|error| if entries.iter().any(is_here) { Err(error) } else { Ok(()) })?;
            }
            let locks = Locks::on_folders_of(files)?;
            // A batch may have died while this writer waited for it.
            if !self.all().iter().any(|(_, entries)| entries.iter().any(is_here)) {
                staged::sweep(files);
                return Ok(locks);
            }
        }
    }

    /// `None` where the data folder cannot be written, as in some sandboxes. The batch goes on without.
    pub(super) fn begin(
        &self,
        targets: &[&mut Target],
        backups: &[Staged],
        durability: Durability,
    ) -> Option<Journal> {
        let entries = targets.iter().zip(backups).map(|(target, backup)| Entry {
            file: target.path.clone(),
            backup: backup.path.clone(),
            old_hash: Hash::of(&target.before).to_string(),
            new_hash: Hash::of(&target.after).to_string(),
        });
        let text = serde_json::to_vec(&entries.collect::<Vec<_>>()).ok()?;
        let folder = self.folder.as_ref()?;
        rtk_files::create_private_folder(folder).ok()?;
        // The name is that of a locked folder, so no other writer uses it, and a torn record gets replaced.
        let name = Hash::of(folder_of(&targets.first()?.path).as_os_str().as_encoded_bytes());
        let journal = Journal(folder.join(format!("{name}.json")));
        let _ = fs::remove_file(&journal.0);
        let mut file = super::create_private(&journal.0).ok()?;
        file.write_all(&text).ok()?;
        if durability == Durability::Durable {
            let _ = file.sync_all().and_then(|()| fs::File::open(folder)?.sync_all());
        }
        Some(journal)
    }

    fn all(&self) -> Vec<(PathBuf, Vec<Entry>)> {
        let listed = self.folder.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        listed.filter_map(|record| Some((record.path(), read(&record.path())?))).collect()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

fn read(path: &Path) -> Option<Vec<Entry>> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn recover(path: &Path, entries: &[Entry], notify: &dyn Fn(String)) -> Result<(), Error> {
    let files: Vec<PathBuf> = entries.iter().map(|entry| entry.file.clone()).collect();
    let locks = Locks::on_folders_of(&files)?;
    if read(path).is_none_or(|still| still != entries) {
        return Ok(());
    }
    let holds =
        |entry: &Entry, hash: &str| fs::read(&entry.file).is_ok_and(|now| Hash::of(&now).to_string() == hash);
    // With no file left to rename, the batch was complete. A file that has been edited since stays as it is.
    if entries.iter().any(|entry| holds(entry, &entry.old_hash)) {
        for entry in entries.iter().filter(|entry| holds(entry, &entry.new_hash)) {
            let name = entry.file.display();
            match fs::rename(&entry.backup, &entry.file) {
                Ok(()) => notify(format!("undid an interrupted batch's edit of {name}")),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    notify(format!("{name} keeps an interrupted batch's edit: its backup is gone"));
                }
                Err(error) => return Err(Cause::Io("undo an interrupted batch", error).at(&entry.file)),
            }
        }
        locks.sync(Durability::Durable);
    }
    fs::remove_file(path)
        .map_err(|error| Cause::Io("remove an interrupted batch's journal", error).at(path))?;
    staged::sweep(&files);
    Ok(())
}
