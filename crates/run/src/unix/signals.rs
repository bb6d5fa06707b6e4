//! Forwards signals to the command, and wakes the reading loop when the command ends.
//!
//! Signals get empty handlers instead of `SIG_IGN`, because the command would inherit `SIG_IGN`.

use std::io::{self, PipeReader};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use libc::{c_int, c_void, siginfo_t};

use super::kernel;
use crate::Exit;

const FORWARDED: [c_int; 6] =
    [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGUSR1, libc::SIGUSR2];

static CHILD: AtomicI32 = AtomicI32::new(0);
/// A signal that came before the command had started.
static PENDING_SIGNAL: AtomicI32 = AtomicI32::new(0);
static WAKE: AtomicI32 = AtomicI32::new(-1);

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// Installs the signal handlers. The returned pipe becomes readable when a child ends.
pub fn listen() -> io::Result<PipeReader> {
    let (woken, wake) = io::pipe()?;
    WAKE.store(wake.into_raw_fd(), SeqCst);
    handle(libc::SIGCHLD, on_child_exit);
    FORWARDED.into_iter().for_each(|signal| handle_unless_ignored(signal, forward));
    Ok(woken)
}

pub fn forward_to(child: u32) {
    CHILD.store(child.cast_signed(), SeqCst);
    if let early @ 1.. = PENDING_SIGNAL.swap(0, SeqCst) {
        // SAFETY: kill takes no pointer, and the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.cast_signed(), early) };
    }
    // rtk's parent may have left SIGCHLD blocked. Unblocking it now does not change the command's mask.
    unblock(libc::SIGCHLD);
}

/// Call this once the command has been waited for, since another process may then reuse its id.
pub fn stop_forwarding() {
    CHILD.store(0, SeqCst);
}

/// Makes a write beyond `ulimit -f` fail with an error instead of killing rtk.
pub fn ignore_file_size_signal() {
    handle_unless_ignored(libc::SIGXFSZ, do_nothing);
}

/// Ignores the signals sent to the process group, for a relay that must keep reading until its writers end.
pub fn outlive_group_signals() {
    FORWARDED.into_iter().for_each(|signal| handle(signal, do_nothing));
}

/// Exits with the command's status, or dies by the same signal, so that the calling shell sees no difference.
pub fn exit_with(exit: Exit) -> ! {
    if let Exit::Signal(signal) = exit {
        // SAFETY: the limit is a valid struct, and the other calls take no pointer.
        unsafe {
            // rtk's core dump would overwrite the command's.
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            libc::signal(signal, libc::SIG_DFL);
            unblock(signal);
            libc::raise(signal);
        }
    }
    std::process::exit(exit.code())
}

fn unblock(signal: c_int) {
    // SAFETY: the set is initialised by sigemptyset before it is used.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::sigprocmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

fn handle_unless_ignored(signal: c_int, handler: Handler) {
    // SAFETY: all zeroes is a valid sigaction, and a null action only asks for the present one.
    let present = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present);
        present
    };
    if present.sa_sigaction != libc::SIG_IGN {
        handle(signal, handler);
    }
}

fn handle(signal: c_int, handler: Handler) {
    // SAFETY: all zeroes is a valid sigaction, and each handler makes async-signal-safe calls only.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_NOCLDSTOP;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

extern "C" fn forward(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid siginfo to an SA_SIGINFO handler.
    let info = unsafe { &*info };
    match CHILD.load(SeqCst) {
        0 => PENDING_SIGNAL.store(signal, SeqCst),
        // The terminal has already signalled the whole group, and many tools take a second Ctrl-C as "stop at once".
        _ if matches!(signal, libc::SIGINT | libc::SIGQUIT) && kernel::is_from_terminal(info) => {}
        // SAFETY: kill is async-signal-safe and takes no pointer.
        child => _ = unsafe { libc::kill(child, signal) },
    }
}

extern "C" fn on_child_exit(_: c_int, _: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: write is async-signal-safe, and the buffer holds the one byte.
    unsafe { libc::write(WAKE.load(SeqCst), [0u8].as_ptr().cast(), 1) };
}

extern "C" fn do_nothing(_: c_int, _: *mut siginfo_t, _: *mut c_void) {}
