//! Modes, owners and inodes.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Identity;

/// Sets the mode that the file gets if these options create it.
pub fn with_mode(options: &mut OpenOptions, mode: u32) -> &mut OpenOptions {
    options.mode(mode)
}

/// Opening then fails if the file is a symbolic link.
pub fn refusing_links(options: &mut OpenOptions) -> &mut OpenOptions {
    options.custom_flags(libc::O_NOFOLLOW)
}

pub fn folder_builder(mode: u32) -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(mode);
    builder
}

/// Gives `file` the owner of `model`. Failure is ignored, since only root may give a file away.
pub fn copy_owner_if_allowed(model: &Metadata, file: &File) {
    let _ = fchown(file, Some(model.uid()), Some(model.gid()));
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o100 != 0)
}

pub fn is_open_to_others(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o077 != 0)
}

#[allow(unsafe_code)]
pub fn user_id() -> u32 {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}

pub fn is_own(file: &Metadata) -> bool {
    file.uid() == user_id()
}

pub fn identity(path: &Path) -> io::Result<Identity> {
    path.metadata().map(|file| Identity { volume: file.dev(), number: file.ino() })
}

/// The part of a file's identity that is available without opening it.
pub fn inode(file: &Metadata) -> u64 {
    file.ino()
}

/// The inode's change time since the epoch. Unlike the modification time, `cp -p` and `touch -r` cannot reset it.
pub fn change_time(file: &Metadata) -> Duration {
    Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}

/// A canonical path as other programs spell it.
pub fn plain_path(canonical: PathBuf) -> PathBuf {
    canonical
}

/// A path as a POSIX shell takes it.
pub fn shell_path(path: PathBuf) -> PathBuf {
    path
}
