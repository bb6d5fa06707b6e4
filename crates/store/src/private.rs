//! Opens files that only their owner can read, making their folder on first need.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

/// The wait for a lock is about a second at most, so that a suspended holder does not block every command.
const MAX_LOCK_WAIT: Duration = Duration::from_secs(1);
const LOCK_PAUSE: Duration = Duration::from_micros(500);

/// Opens a file, refusing a symbolic link. A sandboxed command can write to some stores, and a link left there must not
/// redirect a hook, which runs outside the sandbox.
pub fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    open_through_links(path, rtk_files::refusing_links(options))
}

pub fn open_to_read(path: &Path) -> io::Result<File> {
    rtk_files::refusing_links(OpenOptions::new().read(true)).open(path)
}

fn open_through_links(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    rtk_files::with_mode(options, rtk_files::PRIVATE_FILE);
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            rtk_files::create_private_folder(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Locks the file until it is closed.
pub fn lock(file: &File) -> io::Result<()> {
    rtk_files::lock(file, MAX_LOCK_WAIT, LOCK_PAUSE).map_err(|error| match error {
        TryLockError::WouldBlock => io::ErrorKind::TimedOut.into(),
        TryLockError::Error(error) => error,
    })
}

/// Creates an empty private file. An existing file is left unchanged.
pub fn create_file(path: &Path) -> io::Result<()> {
    open_through_links(path, OpenOptions::new().append(true).create(true)).map(drop)
}

/// A safe name for any key, the same in every version: its 128-bit FNV-1a hash.
pub fn file_name_for(key: &[u8]) -> String {
    const OFFSET: u128 = 0x6c62272e07bb014262b821756295c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    format!("{:032x}", key.iter().fold(OFFSET, |hash, &byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME)))
}

/// Treats "not found" as success, since another process may have removed the file first.
pub fn ignore_not_found(removed: io::Result<()>) -> io::Result<()> {
    removed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
