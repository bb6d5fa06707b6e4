//! Infers who reads stdout and stderr from their file types, since Windows does not say who holds a handle.

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsRawHandle, RawHandle};

use windows_sys::Win32::Foundation::{CompareObjectHandles, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_TYPE_CHAR, FILE_TYPE_DISK, FILE_TYPE_PIPE, FileNameInfo, GetFileInformationByHandleEx, GetFileType,
};
use windows_sys::Win32::System::Console::{ENABLE_LINE_INPUT, GetConsoleMode};

use crate::{OutputReader, Stream};

/// Appears in the name of each pipe that Git Bash makes for `|` and `$(…)`.
const SHELL_PIPE_MARK: &str = "-pipe-";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Terminal,
    File,
    Pipe,
    ShellPipe,
    Discarded,
    Closed,
}

pub fn reader(stream: Stream) -> OutputReader {
    let (out, err) = (kind(&io::stdout()), kind(&io::stderr()));
    match if stream == Stream::Out { out } else { err } {
        Kind::Closed | Kind::Discarded => OutputReader::Nobody,
        Kind::Terminal => OutputReader::Agent,
        // A program that parses stdout leaves the errors on the terminal.
        Kind::Pipe if err != Kind::Terminal => OutputReader::Agent,
        Kind::ShellPipe if streams_are_joined() => OutputReader::Indirect,
        Kind::Pipe | Kind::ShellPipe | Kind::File => OutputReader::Program,
    }
}

/// Whether stdout and stderr are one file, pipe or terminal.
pub fn streams_are_joined() -> bool {
    let (out, err) = (io::stdout(), io::stderr());
    // SAFETY: the call takes no pointer, and says no for a handle that is not open.
    out.is_terminal() && err.is_terminal()
        || unsafe { CompareObjectHandles(out.as_raw_handle(), err.as_raw_handle()) } != 0
}

/// Whether the console is in raw mode, as an editor or a pager sets it.
pub fn terminal_is_raw() -> bool {
    let mut mode = 0;
    // SAFETY: the call writes one integer through the pointer, and fails for a handle that is no console.
    unsafe { GetConsoleMode(io::stdin().as_raw_handle(), &mut mode) != 0 && mode & ENABLE_LINE_INPUT == 0 }
}

pub fn stdout_is_file() -> bool {
    kind(&io::stdout()) == Kind::File
}

/// Whether stdout is a plain pipe, which Node gives a child on Windows where it gives a socket on Unix.
pub fn stdout_is_socket() -> bool {
    kind(&io::stdout()) == Kind::Pipe
}

/// Makes rtk's standard handles non-inheritable. Otherwise every child would hold them open, and rtk's reader would
/// wait for that child too. A child that is meant to share a stream is given a copy.
pub fn disable_inheritance() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call takes no pointer, and fails for a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

fn kind(stream: &(impl AsRawHandle + IsTerminal)) -> Kind {
    if stream.is_terminal() {
        return Kind::Terminal;
    }
    let handle = stream.as_raw_handle();
    // SAFETY: the call takes no pointer, and says "unknown" for a handle that is not open.
    match unsafe { GetFileType(handle) } {
        FILE_TYPE_DISK => Kind::File,
        FILE_TYPE_PIPE if pipe_name(handle).is_some_and(|name| name.contains(SHELL_PIPE_MARK)) => {
            Kind::ShellPipe
        }
        FILE_TYPE_PIPE => Kind::Pipe,
        FILE_TYPE_CHAR => Kind::Discarded,
        _ => Kind::Closed,
    }
}

fn pipe_name(pipe: RawHandle) -> Option<String> {
    /// `FILE_NAME_INFO`, with room for any pipe's name.
    #[repr(C)]
    struct Name {
        bytes: u32,
        units: [u16; 260],
    }
    let mut name = Name { bytes: 0, units: [0; 260] };
    // SAFETY: the pointer and the size are those of `name`.
    let is_named = unsafe {
        GetFileInformationByHandleEx(pipe, FileNameInfo, (&raw mut name).cast(), size_of::<Name>() as u32)
    };
    name.units.get(..name.bytes as usize / 2).filter(|_| is_named != 0).map(String::from_utf16_lossy)
}

/// Always false: Windows cannot wait on a pipe with a timeout, so the caller's read blocks instead.
pub fn stdin_stays_quiet(_: std::time::Duration) -> bool {
    false
}
