//! A started command, and the single-threaded loop that reads its output. A process may run only one.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::{kernel, signals};
use crate::{CHUNK_BYTES, Capture, Event, Exit, Stream};

pub struct Running {
    child: Child,
    pipes: Vec<Pipe>,
    woken: PipeReader,
    exit: Option<Exit>,
    buffer: Vec<u8>,
}

struct Pipe {
    stream: Stream,
    reader: PipeReader,
    /// The bytes that were in the pipe when the command ended. Later bytes come from a background child.
    unread_at_exit: usize,
}

impl Running {
    pub fn spawn(argv: &[OsString], capture: Capture, env: &[(&str, &str)]) -> io::Result<Self> {
        let mut command = super::command(argv)?;
        command.envs(env.iter().copied());
        let readers = capture.connect(&mut command, io::pipe)?;
        let pipes =
            readers.into_iter().map(|(stream, reader)| Pipe { stream, reader, unread_at_exit: 0 }).collect();
        kernel::kill_on_parent_exit(&mut command);
        let woken = signals::listen()?;
        let child = command.spawn()?;
        signals::forward_to(child.id());
        Ok(Self { child, pipes, woken, exit: None, buffer: vec![0; CHUNK_BYTES] })
    }

    /// Waits for the next event, without limit if `timeout` is `None`.
    pub fn next(&mut self, timeout: Option<Duration>) -> io::Result<Event<'_>> {
        loop {
            let (index, max_bytes) = match self.exit {
                Some(exit) => match self.pipes.iter().position(|pipe| pipe.unread_at_exit > 0) {
                    Some(index) => (index, self.pipes[index].unread_at_exit.min(CHUNK_BYTES)),
                    None => return Ok(Event::Exited(exit)),
                },
                None => {
                    let pipes = self.pipes.iter().map(|pipe| pipe.reader.as_raw_fd());
                    match first_ready([self.woken.as_raw_fd()].into_iter().chain(pipes), timeout)? {
                        None => return Ok(Event::Quiet),
                        Some(0) => {
                            self.check_exit()?;
                            continue;
                        }
                        Some(index) => (index - 1, CHUNK_BYTES),
                    }
                }
            };
            let pipe = &mut self.pipes[index];
            let length = pipe.reader.read(&mut self.buffer[..max_bytes])?;
            if length > 0 {
                pipe.unread_at_exit = pipe.unread_at_exit.saturating_sub(length);
                let stream = pipe.stream;
                // Taking turns keeps a flood on one stream from starving the other.
                self.pipes.rotate_left(index + 1);
                return Ok(Event::Output(stream, &self.buffer[..length]));
            }
            self.pipes.remove(index);
        }
    }

    /// Closes the pipes once rtk's own reader has gone, so that the command gets SIGPIPE at its next write.
    pub fn close_output(&mut self) {
        self.pipes.clear();
    }

    /// The pipes that background children still write to, each ready to be the stdin of a relay process.
    pub fn into_leftovers(self) -> impl Iterator<Item = (Stream, Stdio)> {
        let is_finished = |reader: &PipeReader| {
            let ready = first_ready([reader.as_raw_fd()].into_iter(), Some(Duration::ZERO));
            matches!(ready, Ok(Some(_))) && unread(reader) == 0
        };
        self.pipes
            .into_iter()
            .filter(move |pipe| !is_finished(&pipe.reader))
            .map(|pipe| (pipe.stream, pipe.reader.into()))
    }

    fn check_exit(&mut self) -> io::Result<()> {
        self.woken.read_exact(&mut [0])?;
        if let Some(status) = self.child.try_wait()? {
            signals::stop_forwarding();
            self.exit = Some(status.signal().map_or(Exit::Code(status.code().unwrap_or(1)), Exit::Signal));
            self.pipes.iter_mut().for_each(|pipe| pipe.unread_at_exit = unread(&pipe.reader));
        }
        Ok(())
    }
}

/// The position of the first descriptor that can be read or has been closed.
pub(super) fn first_ready(
    descriptors: impl Iterator<Item = RawFd>,
    timeout: Option<Duration>,
) -> io::Result<Option<usize>> {
    let mut polled: Vec<_> =
        descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    let timeout =
        timeout.map_or(-1, |timeout| timeout.as_micros().div_ceil(1_000).try_into().unwrap_or(i32::MAX));
    // SAFETY: the pointer and the length are those of `polled`.
    while unsafe { libc::poll(polled.as_mut_ptr(), polled.len() as libc::nfds_t, timeout) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(polled.iter().position(|descriptor| descriptor.revents != 0))
}

fn unread(reader: &PipeReader) -> usize {
    let mut bytes: libc::c_int = 0;
    // SAFETY: FIONREAD writes one int through the pointer.
    unsafe { libc::ioctl(reader.as_raw_fd(), libc::FIONREAD, &mut bytes) };
    bytes.try_into().unwrap_or(0)
}
