//! Processes, pipes and the console on Windows.
#![allow(unsafe_code)]

mod console;
mod programs;
mod running;
mod spelling;
mod streams;

use std::ffi::OsString;
use std::io;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

pub use console::outlive_group_signals;
pub use programs::{command, locations, login_shell, system_shells};
pub use running::Running;
pub use streams::{
    reader, stdin_stays_quiet, stdout_is_file, stdout_is_socket, streams_are_joined, terminal_is_raw,
};

use crate::Exit;

/// Opens the URL that the caller appends. `start` would pass it to cmd.exe, which interprets `&` and `%`.
pub const BROWSER_OPENER: &[&str] = &["rundll32", "url.dll,FileProtocolHandler"];
pub const NO_SHELL_ADVICE: &str = "install Git for Windows, or set RTK_SHELL to its bash.exe";

/// Windows has no exec, so rtk waits for the command and exits with its status. Returns only if it cannot start.
pub fn replace_process(argv: &[OsString]) -> io::Error {
    match command(argv).and_then(|mut command| console::start(&mut command)?.wait()) {
        Ok(status) => exit_with(Exit::Code(status.code().unwrap_or(1))),
        Err(error) => error,
    }
}

pub fn detach(command: &mut Command) -> &mut Command {
    streams::disable_inheritance();
    command.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP)
}

/// Does nothing: Windows has no per-process limit on file size.
pub fn ignore_file_size_signal() {}

/// Exits with all 32 bits of the command's status, so that the caller can recognise a crash or a Ctrl-C.
pub fn exit_with(exit: Exit) -> ! {
    std::process::exit(exit.code())
}
