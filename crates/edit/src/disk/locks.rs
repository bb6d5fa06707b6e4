//! Writers lock a file's folder: a lock on the file would not survive the rename, and a lock file would be left behind.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Durability, folder_of, platform};
use crate::error::{Cause, Error};

const MAX_WAIT: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(2);

/// Released on drop, or when the process dies.
pub(crate) struct Locks {
    folders: Vec<File>,
}

impl Locks {
    pub(super) fn on_folders_of(files: &[PathBuf]) -> Result<Self, Error> {
        // Every writer takes its locks in this one order, so that no two wait for each other.
        let mut folders = BTreeMap::new();
        for path in files.iter().map(|file| folder_of(file)) {
            // A folder that cannot be opened cannot be locked by any other writer of this user either.
            if let (Ok(identity), Ok(folder)) = (rtk_files::identity(path), platform::open_lock(path)) {
                folders.insert(identity, (path, folder));
            }
        }
        let start = Instant::now();
        for (path, folder) in folders.values() {
            // Any other error means a file system without locks.
            while let Err(TryLockError::WouldBlock) = folder.try_lock() {
                if start.elapsed() > MAX_WAIT {
                    let error = io::Error::other("another program has held its lock for a minute");
                    return Err(Cause::Io("lock the folder", error).at(path));
                }
                std::thread::sleep(PAUSE);
            }
        }
        Ok(Self { folders: folders.into_values().map(|(_, folder)| folder).collect() })
    }

    /// Not every file system can sync a folder, and the rename stands either way.
    pub(super) fn sync(&self, durability: Durability) {
        for folder in self.folders.iter().filter(|_| durability == Durability::Durable) {
            let _ = folder.sync_all();
        }
    }
}
