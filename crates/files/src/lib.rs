//! Portable file permissions, file identity and change times, and a read that cannot hang.

mod bounded;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::io;
use std::path::Path;

pub use bounded::{read_bytes, read_utf8};
pub use platform::{
    change_time, copy_owner_if_allowed, folder_builder, identity, inode, is_executable, is_open_to_others,
    plain_path, refusing_links, shell_path, with_mode,
};

/// Modes that give access to the owner only.
pub const PRIVATE_FILE: u32 = 0o600;
pub const PRIVATE_FOLDER: u32 = 0o700;

/// Stays the same when a file is written to or moved within its volume.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub volume: u64,
    pub number: u64,
}

/// Creates a private folder and its parents. An existing folder is left unchanged.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    folder_builder(PRIVATE_FOLDER).recursive(true).create(folder)
}

/// Whether two paths lead to the same file, including through symbolic and hard links.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one).is_ok_and(|one| identity(other).is_ok_and(|other| one == other))
}
