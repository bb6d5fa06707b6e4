//! Inspects processes on macOS, through libproc and sysctl.

use std::ffi::{CStr, OsStr};
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::null_mut;

use libc::c_int;

use super::{Channel, Kind, Process, words};

// From <sys/proc_info.h>.
const PROC_PPID_ONLY: u32 = 6;
const PROC_PIDFDVNODEINFO: c_int = 1;
const PROC_PIDFDVNODEPATHINFO: c_int = 2;
const PROC_PIDFDSOCKETINFO: c_int = 3;
const PROC_PIDFDPIPEINFO: c_int = 6;

const MAX_CHILDREN: usize = 256;
const MAX_DESCRIPTORS: usize = 4096;
/// The system's own limit on a process's arguments and environment.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

/// The common start of `vnode_fdinfo`, `socket_fdinfo` and `pipe_fdinfo`, padded to hold the largest of them.
#[repr(C)]
struct DescriptorInfo {
    _file_info: [u64; 3],
    stat: libc::vinfo_stat,
    /// The kernel's name for a socket, or for this end of a pipe.
    handle: u64,
    /// For a pipe, the handle of its other end.
    peer_handle: u64,
    _rest: [u8; 1024],
}

/// `vnode_fdinfowithpath`.
#[repr(C)]
struct PathInfo {
    _file_info: [u64; 3],
    _vnode: libc::vnode_info,
    path: [u8; libc::PATH_MAX as usize],
}

impl Process {
    pub fn parent(self) -> Option<Self> {
        let info: libc::proc_bsdshortinfo = self.info(libc::PROC_PIDT_SHORTBSDINFO, 1).pop()?;
        (info.pbsi_ppid != 0).then_some(Self(info.pbsi_ppid))
    }

    pub fn children(self) -> Vec<Self> {
        let mut ids = [0u32; MAX_CHILDREN];
        // SAFETY: the pointer and the size are those of `ids`.
        unsafe {
            libc::proc_listpids(PROC_PPID_ONLY, self.0, ids.as_mut_ptr().cast(), size_of_val(&ids) as c_int)
        };
        ids.into_iter().filter(|&id| id != 0).map(Self).collect()
    }

    /// Whether the process is executing, rather than waiting for input or for a child.
    pub fn is_running(self) -> bool {
        let task: Option<libc::proc_taskinfo> = self.info(libc::PROC_PIDTASKINFO, 1).pop();
        task.is_some_and(|task| task.pti_numrunning > 0)
    }

    /// The sysctl reply holds the argument count, the program's path, padding, the arguments and the environment.
    pub fn arguments(self) -> Vec<String> {
        let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, self.0.cast_signed()];
        let (mut reply, mut length) = (vec![0u8; MAX_ARGUMENT_BYTES], MAX_ARGUMENT_BYTES);
        // SAFETY: the name has three parts, and the pointer and the length are those of `reply`.
        let status = unsafe {
            libc::sysctl(name.as_mut_ptr(), 3, reply.as_mut_ptr().cast(), &mut length, null_mut(), 0)
        };
        let Some((count, text)) = reply[..length].split_first_chunk().filter(|_| status == 0) else {
            return Vec::new();
        };
        words(text).skip(1).skip_while(String::is_empty).take(u32::from_ne_bytes(*count) as usize).collect()
    }

    pub fn descriptors(self) -> Vec<RawFd> {
        let open: Vec<libc::proc_fdinfo> = self.info(libc::PROC_PIDLISTFDS, MAX_DESCRIPTORS);
        open.iter().map(|file| file.proc_fd).collect()
    }

    pub fn channel(self, descriptor: RawFd) -> Option<Channel> {
        // Only the flavor that matches the descriptor's type succeeds, so each is tried.
        let flavors = [PROC_PIDFDPIPEINFO, PROC_PIDFDSOCKETINFO, PROC_PIDFDVNODEINFO];
        let (answered, info): (_, DescriptorInfo) = flavors
            .into_iter()
            .find_map(|flavor| Some((flavor, self.descriptor_info(descriptor, flavor)?)))?;
        let inode = (info.stat.vst_dev.into(), info.stat.vst_ino);
        let (kind, id) = match (answered, info.stat.vst_mode & libc::S_IFMT) {
            (PROC_PIDFDPIPEINFO, _) => {
                (Kind::Pipe, (info.handle.min(info.peer_handle), info.handle.max(info.peer_handle)))
            }
            (PROC_PIDFDSOCKETINFO, _) => (Kind::Socket, (info.handle, 0)),
            (_, libc::S_IFIFO) => (Kind::Pipe, inode),
            (_, libc::S_IFCHR) => (Kind::of_device(info.stat.vst_rdev.into()), inode),
            _ => (Kind::File, inode),
        };
        Some(Channel { kind, id })
    }

    pub fn path(self, descriptor: RawFd) -> Option<PathBuf> {
        let info: PathInfo = self.descriptor_info(descriptor, PROC_PIDFDVNODEPATHINFO)?;
        Some(OsStr::from_bytes(CStr::from_bytes_until_nul(&info.path).ok()?.to_bytes()).into())
    }

    /// `T` is the C struct that `flavor` names.
    fn descriptor_info<T>(self, descriptor: RawFd, flavor: c_int) -> Option<T> {
        // SAFETY: all zeroes is valid for a struct of integers, and the pointer and the size are those of `info`.
        unsafe {
            let (mut info, size) = (std::mem::zeroed::<T>(), size_of::<T>() as c_int);
            let filled =
                libc::proc_pidfdinfo(self.0.cast_signed(), descriptor, flavor, (&raw mut info).cast(), size);
            (filled > 0).then_some(info)
        }
    }

    /// Up to `count` of the C structs that `flavor` names.
    fn info<T>(self, flavor: c_int, count: usize) -> Vec<T> {
        let mut items = Vec::<T>::with_capacity(count);
        let size = (count * size_of::<T>()) as c_int;
        // SAFETY: the buffer has room for `size` bytes, and the call says how many it has filled.
        unsafe {
            let filled = libc::proc_pidinfo(self.0.cast_signed(), flavor, 0, items.as_mut_ptr().cast(), size);
            items.set_len(usize::try_from(filled).unwrap_or(0) / size_of::<T>());
        }
        items
    }
}
