//! The store's folders, lock files and damaged files.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use crate::{Error, Result};

const LOCK_PAUSE: Duration = Duration::from_millis(3);
const COMPANIONS: [&str; 4] = ["-journal", "-wal", "-shm", ""];

/// Opens a file, creating it and its folder with owner-only access if they are missing.
pub fn open_private(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), rtk_files::create_private_folder)?;
    rtk_files::with_mode(&mut File::options(), rtk_files::PRIVATE_FILE)
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// Creates the store's folder, with a `.gitignore` that ignores it.
pub fn prepare_folder(file: &Path) -> Result<()> {
    let folder = file.parent().expect("the store is in a folder");
    let ignore = folder.join(".gitignore");
    // A cloned repository could contain links that redirect these writes to any of the user's files.
    let others = [folder.to_owned(), ignore.clone(), file.with_extension("lock")];
    let mut ours = others.into_iter().chain(COMPANIONS.map(|ending| with_ending(file, ending)));
    if let Some(link) = ours.find(|path| path.is_symlink()) {
        return Err(Error::Link(link));
    }
    fs::create_dir_all(folder).map_err(Error::on(folder))?;
    if ignore.metadata().is_ok_and(|ignore| ignore.len() > 0) {
        return Ok(());
    }
    fs::write(&ignore, "*\n")
        .or_else(|error| if file.exists() { Ok(()) } else { Err(Error::on(&ignore)(error)) })
}

/// Locks a database until the result is dropped or the process dies. `None` if locking is impossible, as on a read-only
/// disk, which leaves only SQLite's own locks.
pub fn lock(database: &Path, timeout: Duration) -> Result<Option<File>> {
    let path = database.with_extension("lock");
    // A sandboxed command could have left a link here, to get a file created outside the sandbox.
    let Some(Ok(file)) = (!path.is_symlink()).then(|| open_private(&path)) else { return Ok(None) };
    match rtk_files::lock(&file, timeout, LOCK_PAUSE) {
        Err(TryLockError::WouldBlock) => Err(Error::Held(path)),
        _ => Ok(Some(file)),
    }
}

/// Renames a damaged database and its journals to an unused name, which is returned.
pub fn set_aside(database: &Path) -> Result<PathBuf> {
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let mut names = (now..).map(|time| with_ending(database, &format!(".damaged-{time}")));
    let aside = names.find(|name| name.symlink_metadata().is_err()).expect("the names do not end");
    for ending in COMPANIONS {
        let from = with_ending(database, ending);
        if from.exists() {
            fs::rename(&from, with_ending(&aside, ending)).map_err(Error::on(&from))?;
        }
    }
    Ok(aside)
}

/// Identifies a file. The result survives writes and moves, and differs for a copy or a checkout.
pub fn identity(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let born = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let inode = rtk_files::identity(path).ok()?.number;
    Some(format!("{inode} {}", born.unwrap_or_default().as_nanos()))
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
