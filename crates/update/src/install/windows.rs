use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// Locks the folder. `None` if another process holds the lock.
pub fn lock(folder: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    options.write(true).create(true).truncate(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(folder.join(".rtk-update.lock")) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Does nothing: on Windows the `.exe` extension makes a file executable.
pub fn make_runnable(_binary: &Path) -> io::Result<()> {
    Ok(())
}

/// A running binary can be renamed, but neither replaced nor deleted.
pub fn set_aside(binary: &Path, aside: &Path) -> io::Result<()> {
    fs::rename(binary, aside)
}
