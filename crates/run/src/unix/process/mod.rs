//! Inspects another process: its parent, children, arguments and open files.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "procfs.rs")]
mod system;

use std::fs::{self, Metadata};
use std::os::fd::RawFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use rtk_sh::Invocation;

/// A process id. Queries return nothing once the process has ended, or if it belongs to another user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Process(u32);

/// Identifies an open file of any kind. The two ends of a pipe compare equal; the two ends of a socket do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Channel {
    pub kind: Kind,
    id: (u64, u64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pipe,
    Socket,
    File,
    Terminal,
    /// `/dev/null`.
    Null,
}

impl Kind {
    pub fn of(file: &Metadata) -> Self {
        match file.file_type() {
            kind if kind.is_fifo() => Self::Pipe,
            kind if kind.is_socket() => Self::Socket,
            kind if kind.is_char_device() => Self::of_device(file.rdev()),
            _ => Self::File,
        }
    }

    fn of_device(number: u64) -> Self {
        let is_null = fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == number);
        if is_null { Self::Null } else { Self::Terminal }
    }
}

impl Process {
    pub fn own() -> Self {
        Self(std::process::id())
    }

    /// Whether this is process 1, which adopts orphans.
    pub fn is_init(self) -> bool {
        self.0 == 1
    }

    /// Whether any of its descriptors is open on the channel.
    pub fn holds(self, channel: Channel) -> bool {
        // The most recently opened descriptors are the likeliest to match.
        self.descriptors().into_iter().rev().any(|descriptor| self.has(descriptor, channel))
    }

    /// Whether this one descriptor is open on the channel.
    pub fn has(self, descriptor: RawFd, channel: Channel) -> bool {
        self.channel(descriptor) == Some(channel)
    }

    pub fn command(self) -> Option<Invocation> {
        Invocation::from_argv(&self.arguments())
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = String> {
    let text = text.strip_suffix(b"\0").unwrap_or(text);
    let words = text.split(|&byte| byte == 0).filter(|_| !text.is_empty());
    words.map(|word| String::from_utf8_lossy(word).into_owned())
}
