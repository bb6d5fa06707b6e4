//! The temporary files beside a target. They exist only while their folder is locked, so any that the next
//! writer finds there were left by a killed writer.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Durability, Target, WriteMode, folder_of, platform};
use crate::error::Cause;
use crate::version::Mtime;

const PREFIX: &str = ".rtk-write-";
const SUFFIX: &str = ".tmp";

/// Removed on drop, unless it has been renamed by then.
pub(super) struct Staged {
    pub path: PathBuf,
    pub mtime: Mtime,
}

impl Staged {
    pub fn new_content(target: &Target, index: usize, durability: Durability) -> Result<Self, Cause> {
        Self::beside(target, "new", index).filled(target, &target.after, durability)
    }

    /// A second name for the file as it is, or a copy where there are no hard links.
    pub fn backup(target: &Target, index: usize, durability: Durability) -> Result<Self, Cause> {
        let backup = Self::beside(target, "old", index);
        match fs::hard_link(&target.path, &backup.path) {
            Ok(()) => Ok(backup),
            Err(_) => backup.filled(target, &target.before, durability),
        }
    }

    fn beside(target: &Target, role: &str, index: usize) -> Self {
        let name = format!("{PREFIX}{}-{role}{index}{SUFFIX}", std::process::id());
        Self { path: target.path.with_file_name(name), mtime: target.mtime.clone() }
    }

    fn filled(mut self, target: &Target, content: &[u8], durability: Durability) -> Result<Self, Cause> {
        let failed = |action| move |error: io::Error| Cause::Io(action, error);
        // A file that has no name yet vanishes with a writer that is killed.
        let nameless = platform::create_nameless(folder_of(&self.path));
        let needs_name = nameless.is_some();
        let created = nameless.map_or_else(|| super::create_private(&self.path), Ok);
        let mut file: File = created.map_err(failed("create a file in its folder"))?;
        file.write_all(content).map_err(failed("write"))?;
        // The owner goes first, because changing it clears the set-user-ID bit.
        let owned = platform::copy_owner(&target.metadata, &file);
        if target.mode == WriteMode::Careful {
            owned.map_err(failed("keep its owner"))?;
        }
        platform::copy_attributes(&target.path, &file);
        file.set_permissions(target.metadata.permissions()).map_err(failed("keep its mode"))?;
        if durability == Durability::Durable {
            file.sync_all().map_err(failed("write"))?;
        }
        self.mtime = Mtime::of(file.metadata().and_then(|new| new.modified()).map_err(failed("write"))?);
        if needs_name {
            platform::give_name(&file, &self.path).map_err(failed("create a file in its folder"))?;
        }
        Ok(self)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Removes what killed writers left in the folders of these files, which must be locked.
pub(super) fn sweep(files: &[PathBuf]) {
    let folders: std::collections::BTreeSet<&Path> = files.iter().map(|file| folder_of(file)).collect();
    for entry in folders.into_iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
