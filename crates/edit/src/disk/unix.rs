//! Owners, modes, extended attributes and nameless files.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use rustix::fs::{Access, AtFlags, CWD};

/// Where a nameless file can be reached, to be given a name.
const OPEN_FILES: &str = "/proc/self/fd";

/// What a writer locks to have the folder to itself.
pub fn open_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

pub fn link_count(file: &Metadata) -> u64 {
    file.nlink()
}

pub fn may_write(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

#[cfg(target_os = "linux")]
pub fn create_nameless(folder: &Path) -> Option<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR).ok()?;
    Path::new(OPEN_FILES).exists().then(|| file.into())
}

#[cfg(not(target_os = "linux"))]
pub fn create_nameless(_: &Path) -> Option<File> {
    None
}

pub fn give_name(file: &File, path: &Path) -> io::Result<()> {
    let open = format!("{OPEN_FILES}/{}", file.as_raw_fd());
    Ok(rustix::fs::linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

pub fn copy_owner(model: &Metadata, file: &File) -> io::Result<()> {
    let new = file.metadata()?;
    if new.gid() != model.gid() {
        fchown(file, None, Some(model.gid()))?;
    }
    if new.uid() == model.uid() { Ok(()) } else { fchown(file, Some(model.uid()), None) }
}

/// Access lists and labels are extended attributes. Some only the system may set, so failures are passed over.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn copy_attributes(model: &Path, file: &File) {
    const MAX_BYTES: usize = 64 << 10;
    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = rustix::fs::listxattr(model, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = rustix::fs::getxattr(model, name, &mut value[..]) {
            let _ = rustix::fs::fsetxattr(file, name, &value[..length], rustix::fs::XattrFlags::empty());
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn copy_attributes(_: &Path, _: &File) {}
