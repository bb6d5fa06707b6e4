//! Leaves Ctrl-C to the command, and ends the command if rtk is ended.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::ptr;

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::core::BOOL;

pub fn start(command: &mut Command) -> io::Result<Child> {
    super::streams::disable_inheritance();
    outlive_group_signals();
    command.spawn().inspect(kill_on_parent_exit)
}

/// Ignores Ctrl-C, which the console sends to all its processes. This installs a handler, because the command would
/// inherit the "ignore" setting.
pub fn outlive_group_signals() {
    extern "system" fn is_handled(event: u32) -> BOOL {
        matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT).into()
    }
    // SAFETY: the handler is a function, so it lasts as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(is_handled), 1) };
}

/// Puts the command in a job object that kills it when rtk ends. The command's own children stay out of the job, so a
/// server that it starts lives on. If no job can be created, the command runs without one.
fn kill_on_parent_exit(child: &Child) {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the pointer and the size are those of `limits`, and both handles are open.
    unsafe {
        let job = CreateJobObjectW(ptr::null(), ptr::null());
        if !job.is_null()
            && SetInformationJobObject(
                job,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            ) != 0
        {
            AssignProcessToJobObject(job, child.as_raw_handle());
        }
    }
}
