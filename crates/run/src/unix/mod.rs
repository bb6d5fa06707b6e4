//! Processes, pipes and signals on Unix.
#![allow(unsafe_code)]

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "bsd.rs")]
mod kernel;
mod process;
mod programs;
mod reader;
mod running;
mod signals;
mod streams;

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub use programs::{command, locations, login_shell, system_shells};
pub use reader::reader;
pub use running::Running;
pub use signals::{exit_with, ignore_file_size_signal, outlive_group_signals};
pub use streams::{stdin_stays_quiet, stdout_is_file, stdout_is_socket, streams_are_joined, terminal_is_raw};

/// The command that opens a URL in the browser. The caller appends the URL.
pub const BROWSER_OPENER: &[&str] = &[if cfg!(target_os = "macos") { "open" } else { "xdg-open" }];
pub const NO_SHELL_ADVICE: &str = "set RTK_SHELL to one";

/// Replaces rtk's process with the command. Returns only if the command cannot be started.
pub fn replace_process(argv: &[OsString]) -> io::Error {
    command(argv).map_or_else(|error| error, |mut command| command.exec())
}

/// Gives the command its own process group, so that it survives when a client kills rtk's group.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0)
}
