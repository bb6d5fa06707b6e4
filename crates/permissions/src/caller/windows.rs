//! Asks the kernel, and splits the command line as most programs do.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::{ptr, slice};

use windows_sys::Wdk::System::Threading::{
    NtQueryInformationProcess, PROCESSINFOCLASS, ProcessBasicInformation, ProcessCommandLineInformation,
};
use windows_sys::Win32::Foundation::UNICODE_STRING;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};

use super::windows_line;

/// `PROCESS_BASIC_INFORMATION` is six words, and the parent's id is the last.
type BasicInformation = [usize; 6];
/// A `UNICODE_STRING` and the longest text that can follow it, in words for their alignment.
const COMMAND_LINE_WORDS: usize = (size_of::<UNICODE_STRING>() + (1 << 16)) / size_of::<usize>();

pub fn parent_id() -> u32 {
    open(std::process::id()).as_ref().and_then(parent_of).unwrap_or(0)
}

/// The process's parent and arguments.
pub fn describe(process: u32) -> Option<(u32, Vec<String>)> {
    let process = open(process)?;
    let mut buffer = vec![0; COMMAND_LINE_WORDS];
    query(&process, ProcessCommandLineInformation, &mut buffer)?;
    // SAFETY: the kernel has written a string whose pointer is null or leads to that many bytes in the buffer.
    let units = unsafe {
        let line = buffer.as_ptr().cast::<UNICODE_STRING>().read();
        slice::from_raw_parts(ptr::NonNull::new(line.Buffer)?.as_ptr(), usize::from(line.Length) / 2)
    };
    Some((parent_of(&process)?, windows_line::split(&String::from_utf16_lossy(units))))
}

fn open(process: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes no pointer, and a handle that is not null is new and ours.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process);
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

fn parent_of(process: &OwnedHandle) -> Option<u32> {
    let mut basic = BasicInformation::default();
    query(process, ProcessBasicInformation, &mut basic)?;
    let [.., parent] = basic;
    parent.try_into().ok()
}

fn query(process: &OwnedHandle, class: PROCESSINFOCLASS, buffer: &mut [usize]) -> Option<()> {
    let size = size_of_val(buffer) as u32;
    // SAFETY: the handle is open, and the pointer and the size are those of `buffer`.
    let status = unsafe {
        NtQueryInformationProcess(
            process.as_raw_handle(),
            class,
            buffer.as_mut_ptr().cast(),
            size,
            ptr::null_mut(),
        )
    };
    (status >= 0).then_some(())
}
