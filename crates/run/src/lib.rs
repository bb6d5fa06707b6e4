//! Starts a user's command; no other crate does. It adds no flags, and leaves stdin and the exit status alone.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;
#[cfg(all(test, not(windows)))]
#[path = "windows/spelling.rs"]
mod windows_spelling;

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Command, Stdio};

pub use platform::{
    BROWSER_OPENER, NO_SHELL_ADVICE, Running, command, detach, exit_with, ignore_file_size_signal, locations,
    login_shell, outlive_group_signals, reader, replace_process, stdin_stays_quiet, stdout_is_file,
    stdout_is_socket, streams_are_joined, system_shells, terminal_is_raw,
};

const CHUNK_BYTES: usize = 64 << 10;

/// Starts a background job that is never waited for and inherits none of the caller's streams.
pub fn spawn_detached(command: &mut Command) -> io::Result<()> {
    detach(command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}

/// Makes this thread, and those that it starts from now on, give way to all other work on the machine.
#[allow(unsafe_code)]
pub fn lower_own_priority() {
    #[cfg(unix)]
    // SAFETY: the call takes no pointer.
    unsafe {
        libc::setpriority(libc::PRIO_PROCESS, 0, 19);
    }
    #[cfg(windows)]
    // SAFETY: the handle of the current process is always valid.
    unsafe {
        use windows_sys::Win32::System::Threading::{
            GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
        };
        SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS);
    }
}

/// Sets a variable for every command that is started from now on. Call it before starting any thread.
#[allow(unsafe_code)]
pub fn pass_on_variable(name: &str, value: &str) {
    // SAFETY: no other thread exists that could read the environment meanwhile.
    unsafe { std::env::set_var(name, value) };
}

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);

    /// The status as a shell reports it: 128 plus the signal's number for a killed command.
    pub fn code(self) -> i32 {
        match self {
            Self::Code(code) => code,
            Self::Signal(signal) => 128 + signal,
        }
    }
}

/// Which of the command's streams rtk reads. The command inherits the others from rtk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    Nothing,
    Stdout,
    Stderr,
    /// Both through one pipe, which keeps their order. They arrive as [`Stream::Out`].
    Merged,
    Separate,
}

impl Capture {
    /// Gives the command the writing ends of new pipes, and returns the reading ends.
    fn connect(
        self,
        command: &mut Command,
        new_pipe: fn() -> io::Result<(PipeReader, PipeWriter)>,
    ) -> io::Result<Vec<(Stream, PipeReader)>> {
        let mut readers = Vec::new();
        let mut pipe = |stream| {
            let (reader, writer) = new_pipe()?;
            readers.push((stream, reader));
            io::Result::Ok(writer)
        };
        match self {
            Self::Nothing => command,
            Self::Stdout => command.stdout(pipe(Stream::Out)?),
            Self::Stderr => command.stderr(pipe(Stream::Err)?),
            Self::Merged => {
                let writer = pipe(Stream::Out)?;
                command.stderr(writer.try_clone()?).stdout(writer)
            }
            Self::Separate => command.stdout(pipe(Stream::Out)?).stderr(pipe(Stream::Err)?),
        };
        Ok(readers)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

#[derive(Debug)]
pub enum Event<'a> {
    Output(Stream, &'a [u8]),
    /// The timeout passed with no output and no exit.
    Quiet,
    /// The command has ended, and all of its own output has been returned.
    Exited(Exit),
}

/// Who reads one of rtk's streams.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputReader {
    /// An agent or a person.
    Agent,
    /// An agent or a person, through a command such as `head` or `grep` that needs the unfiltered text.
    Indirect,
    /// A program or a file.
    Program,
    /// The stream is closed or goes to the null device.
    Nobody,
}
