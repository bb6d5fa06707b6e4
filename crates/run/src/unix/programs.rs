//! Finds programs, and the user's shell.

use std::env;
use std::ffi::{CStr, OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Builds the command for `argv` without starting it.
pub fn command(argv: &[OsString]) -> io::Result<Command> {
    let (program, args) = argv.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(program);
    command.args(args);
    Ok(command)
}

/// The paths at which to look for a program, in search order.
pub fn locations(program: &Path) -> Vec<PathBuf> {
    match program.components().count() {
        1 => env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .map(|folder| folder.join(program))
            .collect(),
        _ => vec![program.into()],
    }
}

pub fn login_shell() -> Option<PathBuf> {
    // SAFETY: the entry is null or valid until the next such call, and is copied before this thread makes one.
    let shell = unsafe {
        let shell = libc::getpwuid(libc::getuid()).as_ref()?.pw_shell;
        CStr::from_ptr(shell.as_ref()?)
    };
    Some(OsStr::from_bytes(shell.to_bytes()).into())
}

pub fn system_shells() -> Vec<PathBuf> {
    ["/bin/bash", "/usr/bin/bash", "/bin/sh"].map(PathBuf::from).into()
}
