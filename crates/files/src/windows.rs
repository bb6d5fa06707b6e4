//! Windows has no modes. A new file takes its folder's access list, which in the user's profile keeps others out.
#![allow(unsafe_code)]

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_FLAG_BACKUP_SEMANTICS, GetFileInformationByHandle,
};

use crate::Identity;

pub fn with_mode(options: &mut OpenOptions, _: u32) -> &mut OpenOptions {
    options
}

/// Does nothing: on Windows no sandbox shares a folder with rtk.
pub fn refusing_links(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

pub fn folder_builder(_: u32) -> DirBuilder {
    DirBuilder::new()
}

pub fn copy_owner_if_allowed(_: &Metadata, _: &File) {}

/// Git Bash runs any file that starts with `#!`.
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// Always false, since access lists are not inspected.
pub fn is_open_to_others(_: &Path) -> bool {
    false
}

/// The same for everyone, since each user has a temporary folder of their own.
pub fn user_id() -> u32 {
    0
}

/// Always true, since access lists are not inspected.
pub fn is_own(_: &Metadata) -> bool {
    true
}

pub fn identity(path: &Path) -> io::Result<Identity> {
    // This query needs no access rights, and the flag lets a folder be opened.
    let file = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the call fills in the one struct.
    if unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut facts) } == 0 {
        return Err(io::Error::last_os_error());
    }
    let number = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    Ok(Identity { volume: facts.dwVolumeSerialNumber.into(), number })
}

/// The creation time is used instead, since getting a file's number means opening it.
pub fn inode(file: &Metadata) -> u64 {
    file.creation_time()
}

/// The modification time is used instead, although a program can reset it.
pub fn change_time(file: &Metadata) -> Duration {
    file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

/// Without the `\\?\` that `canonicalize` adds, and that shells and many programs do not take.
pub fn plain_path(canonical: PathBuf) -> PathBuf {
    match canonical.to_str().and_then(|path| path.strip_prefix(r"\\?\")) {
        Some(path) if path.get(1..2) == Some(":") => path.into(),
        Some(path) if path.starts_with(r"UNC\") => path.replacen("UNC", r"\", 1).into(),
        _ => canonical,
    }
}

/// With forward slashes, which Windows takes too.
pub fn shell_path(path: PathBuf) -> PathBuf {
    let path = plain_path(path);
    path.to_str().map(|text| text.replace('\\', "/").into()).unwrap_or(path)
}
