//! macOS and the BSDs.

use std::process::Command;

/// Does nothing: these systems cannot kill a child when its parent dies.
pub fn kill_on_parent_exit(_: &mut Command) {}

/// These systems do not tell Ctrl-C from `kill`, so any signal counts as typed while rtk is in the foreground.
pub fn is_from_terminal(_: &libc::siginfo_t) -> bool {
    // SAFETY: both calls are async-signal-safe and take no pointer.
    (libc::STDIN_FILENO..=libc::STDERR_FILENO)
        .any(|stream| unsafe { libc::tcgetpgrp(stream) == libc::getpgrp() })
}
