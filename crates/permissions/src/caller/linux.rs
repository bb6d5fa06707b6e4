//! Reads /proc.

pub use std::os::unix::process::parent_id;

/// The process's parent and arguments.
pub fn describe(process: u32) -> Option<(u32, Vec<String>)> {
    let read = |name| {
        Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{process}/{name}")).ok()?).into_owned())
    };
    let parent = read("status")?.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())?;
    Some((parent, read("cmdline")?.split_terminator('\0').map(String::from).collect()))
}
