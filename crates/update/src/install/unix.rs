use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Locks the folder. `None` if another process holds the lock.
pub fn lock(folder: &Path) -> io::Result<Option<File>> {
    let handle = File::open(folder)?;
    // Some network file systems cannot lock a folder, which is no reason never to update there.
    Ok((!matches!(handle.try_lock(), Err(TryLockError::WouldBlock))).then_some(handle))
}

pub fn make_runnable(binary: &Path) -> io::Result<()> {
    fs::set_permissions(binary, Permissions::from_mode(0o755))
}

/// Keeps a backup of the binary and leaves the original in place, so that a hook starting meanwhile still finds it.
pub fn set_aside(binary: &Path, aside: &Path) -> io::Result<()> {
    fs::hard_link(binary, aside).or_else(|_| fs::copy(binary, aside).map(drop))
}
