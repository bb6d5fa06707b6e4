//! What kind of file rtk's own stdout and stderr are, and whether its stdin has anything to read.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use super::process::Kind;
use crate::Stream;

/// Whether `time` passes without stdin becoming readable or being closed.
pub fn stdin_stays_quiet(time: Duration) -> bool {
    matches!(super::running::first_ready([io::stdin().as_raw_fd()].into_iter(), Some(time)), Ok(None))
}

/// Whether stdout and stderr are one file, pipe or terminal.
pub fn streams_are_joined() -> bool {
    let identity = |stream| metadata(stream).map(|file| (file.dev(), file.ino()));
    identity(Stream::Out).is_some_and(|out| Some(out) == identity(Stream::Err))
}

pub fn stdout_is_file() -> bool {
    kind(Stream::Out) == Some(Kind::File)
}

pub fn stdout_is_socket() -> bool {
    kind(Stream::Out) == Some(Kind::Socket)
}

/// Whether stdout is a terminal in raw mode, as an editor or a pager sets it.
pub fn terminal_is_raw() -> bool {
    // SAFETY: all zeroes is a valid termios, which the call fills in.
    unsafe {
        let mut settings: libc::termios = std::mem::zeroed();
        libc::tcgetattr(libc::STDOUT_FILENO, &mut settings) == 0 && settings.c_lflag & libc::ICANON == 0
    }
}

/// `None` if the stream is closed.
pub(super) fn kind(stream: Stream) -> Option<Kind> {
    metadata(stream).map(|file| Kind::of(&file))
}

fn metadata(stream: Stream) -> Option<Metadata> {
    let copy = match stream {
        Stream::Out => io::stdout().as_fd().try_clone_to_owned(),
        Stream::Err => io::stderr().as_fd().try_clone_to_owned(),
    };
    File::from(copy.ok()?).metadata().ok()
}
