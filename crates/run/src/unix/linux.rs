//! What Linux can do that macOS and the BSDs cannot.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// Asks the kernel to kill the command when rtk dies, since rtk cannot forward a SIGKILL.
pub fn kill_on_parent_exit(command: &mut Command) {
    // SAFETY: prctl is async-signal-safe, and this call of it takes no pointer.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// Whether the signal came from a key such as Ctrl-C. The kernel sends those, so they have no sending process.
pub fn is_from_terminal(signal: &libc::siginfo_t) -> bool {
    // SAFETY: the kernel fills in the sender for every signal that rtk forwards.
    unsafe { signal.si_pid() == 0 && signal.si_code > 0 }
}
