//! Inspects processes through Linux's /proc. On a system without it, the queries return nothing.

use std::fs;
use std::os::fd::RawFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{Channel, Kind, Process, words};

impl Process {
    /// `None` if the parent is not visible, as when it is outside this container.
    pub fn parent(self) -> Option<Self> {
        let id = match self == Self::own() {
            true => std::os::unix::process::parent_id(),
            false => self.status_field(1)?.parse().ok()?,
        };
        (id != 0).then_some(Self(id))
    }

    pub fn children(self) -> Vec<Self> {
        let listed = fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.0)).unwrap_or_default();
        listed.split_whitespace().filter_map(|id| id.parse().ok().map(Self)).collect()
    }

    /// Whether the process is executing, rather than waiting for input or for a child.
    pub fn is_running(self) -> bool {
        self.status_field(0).is_some_and(|state| state == "R" || state == "D")
    }

    pub fn arguments(self) -> Vec<String> {
        words(&fs::read(format!("/proc/{}/cmdline", self.0)).unwrap_or_default()).collect()
    }

    pub fn descriptors(self) -> Vec<RawFd> {
        let entries = fs::read_dir(format!("/proc/{}/fd", self.0)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
    }

    pub fn channel(self, descriptor: RawFd) -> Option<Channel> {
        let file = fs::metadata(format!("/proc/{}/fd/{descriptor}", self.0)).ok()?;
        Some(Channel { kind: Kind::of(&file), id: (file.dev(), file.ino()) })
    }

    pub fn path(self, descriptor: RawFd) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{}/fd/{descriptor}", self.0)).ok()
    }

    /// A field of `/proc/PID/stat`, counted from after the program's name, which may contain spaces and brackets.
    fn status_field(self, index: usize) -> Option<String> {
        let status = fs::read(format!("/proc/{}/stat", self.0)).ok()?;
        Some(String::from_utf8_lossy(&status).rsplit_once(") ")?.1.split(' ').nth(index)?.into())
    }
}
