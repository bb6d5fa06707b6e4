//! Replaces the three binaries: all of them or none, and only by ones that run here.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod trial;

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use semver::Version;
use tempfile::TempDir;

use crate::archive::{self, MAX_UNPACKED_BYTES};
use crate::{Error, Owner, Result};

pub const PROGRAMS: [&str; 3] = ["rtk", "rtk-shell", "rgt"];
const STAGE_PREFIX: &str = ".rtk-update-";
/// This file is in the stage from when all three binaries have passed their trial until all are in place.
const READY: &str = "ready";

/// The folder that the running binary lies in.
pub struct Installation {
    pub folder: PathBuf,
}

/// The sole right to update a folder, and room beside the binaries, from where a rename is atomic.
pub struct Stage<'i> {
    folder: &'i Path,
    room: TempDir,
    _lock: File,
}

impl Installation {
    pub fn of(binary: &Path) -> Result<Self> {
        let real = binary.canonicalize().map_err(Error::cannot("find", binary))?;
        match real.parent().filter(|_| file_names().iter().any(|name| real.ends_with(name))) {
            Some(folder) => Ok(Self { folder: folder.into() }),
            None => Err(Error::Renamed(real)),
        }
    }

    pub fn owner(&self) -> Option<Owner> {
        Owner::of(&self.folder)
    }

    /// Comes before the download, so that a folder that cannot be written fails early.
    pub fn stage(&self) -> Result<Stage<'_>> {
        let lock = self.lock()?;
        // What a killed update left, and on Windows the binary that was running during the last one.
        self.stages().for_each(|room| drop(fs::remove_dir_all(room)));
        let room = TempDir::with_prefix_in(STAGE_PREFIX, &self.folder);
        let room = room.map_err(|error| Error::cannot("write in", &self.folder)(error.kind().into()))?;
        Ok(Stage { folder: &self.folder, room, _lock: lock })
    }

    /// Makes the renames that a killed update left undone, and says whether there was one.
    pub fn finish_interrupted(&self) -> Result<bool> {
        let Some(room) = self.stages().find(|room| room.join(READY).exists()) else { return Ok(false) };
        let _lock = self.lock()?;
        for file in file_names().iter().filter(|file| room.join(file).exists()) {
            // On Unix the old binary may be here already, as a link that a second try would copy onto itself.
            let _ = fs::remove_file(old(&room, file));
            swap(&self.folder, &room, file).map_err(Error::cannot("replace", &self.folder.join(file)))?;
        }
        let _ = fs::remove_file(room.join(READY)).and_then(|()| fs::remove_dir_all(&room));
        Ok(true)
    }

    fn lock(&self) -> Result<File> {
        let lock = platform::lock(&self.folder).map_err(Error::cannot("lock", &self.folder))?;
        lock.ok_or_else(|| Error::Busy(self.folder.clone()))
    }

    fn stages(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGE_PREFIX))
            .map(|entry| entry.path())
    }
}

impl Stage<'_> {
    /// `archive` must have been verified: what it holds is run.
    pub fn install(self, name: &str, archive: &[u8], version: &Version) -> Result<()> {
        let (files, room) = (file_names(), self.room.path());
        archive::unpack(name, archive, &files, room, MAX_UNPACKED_BYTES)
            .map_err(|cause| Error::Archive { file: name.into(), cause })?;
        for (program, file) in PROGRAMS.into_iter().zip(&files) {
            let new = room.join(file);
            platform::make_runnable(&new).map_err(Error::cannot("prepare", &new))?;
            trial::run(program, &new, version).map_err(|fault| Error::Trial { program, fault })?;
        }
        let ready = room.join(READY);
        fs::write(&ready, "").map_err(Error::cannot("write", &ready))?;
        for (done, file) in files.iter().enumerate() {
            let Err(cause) = swap(self.folder, room, file) else { continue };
            let _ = fs::remove_file(&ready);
            let failure = Error::cannot("replace", &self.folder.join(file))(cause);
            let stuck = files[..=done].iter().filter(|file| self.put_back(file).is_err()).count();
            return Err(match stuck {
                0 => failure,
                _ => Error::RollBack { failure: failure.into(), kept: self.room.keep() },
            });
        }
        // On Windows the stage stays, as it holds the running binary.
        let _ = fs::remove_file(&ready);
        Ok(())
    }

    /// Undoes as much of a swap as was done.
    fn put_back(&self, file: &str) -> io::Result<()> {
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let (installed, old) = (self.folder.join(file), old(self.room.path(), file));
        let is_untouched = is_there(&self.room.path().join(file)) && is_there(&installed);
        if is_untouched {
            Ok(())
        } else if is_there(&old) {
            fs::rename(old, installed)
        } else if is_there(&installed) {
            fs::remove_file(installed)
        } else {
            Ok(())
        }
    }
}

fn swap(folder: &Path, room: &Path, file: &str) -> io::Result<()> {
    let installed = folder.join(file);
    match installed.symlink_metadata() {
        Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(_) => platform::set_aside(&installed, &old(room, file))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    fs::rename(room.join(file), installed)
}

fn old(room: &Path, file: &str) -> PathBuf {
    room.join(format!("old-{file}"))
}

fn file_names() -> [String; 3] {
    PROGRAMS.map(|program| format!("{program}{EXE_SUFFIX}"))
}
