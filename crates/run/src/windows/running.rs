//! A started command, and the single-threaded loop that reads its output. A process may run only one.
//!
//! An anonymous pipe cannot be waited on, and a thread blocked in reading one could not hand it to the relay. So the
//! loop polls the pipes, and waits on the process between polls.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::process::{Child, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::{INFINITE, WaitForSingleObject};

use crate::{CHUNK_BYTES, Capture, Event, Exit, Stream};

/// With the default 4 KB, the command would block on a full pipe for most of each pause.
const PIPE_BYTES: u32 = 1 << 20;
const PAUSE_MILLISECONDS: u32 = 5;

pub struct Running {
    child: Child,
    pipes: Vec<Pipe>,
    exit: Option<Exit>,
    buffer: Vec<u8>,
}

struct Pipe {
    stream: Stream,
    reader: PipeReader,
    /// The bytes waiting at the last poll. Polling stops when the command ends: later bytes are a background child's.
    unread: usize,
}

impl Running {
    pub fn spawn(argv: &[OsString], capture: Capture, env: &[(&str, &str)]) -> io::Result<Self> {
        let mut command = super::command(argv)?;
        command.envs(env.iter().copied());
        let readers = capture.connect(&mut command, large_pipe)?;
        let pipes = readers.into_iter().map(|(stream, reader)| Pipe { stream, reader, unread: 0 }).collect();
        let child = super::console::start(&mut command)?;
        Ok(Self { child, pipes, exit: None, buffer: vec![0; CHUNK_BYTES] })
    }

    /// Waits for the next event, without limit if `timeout` is `None`.
    pub fn next(&mut self, timeout: Option<Duration>) -> io::Result<Event<'_>> {
        let start = Instant::now();
        loop {
            if self.exit.is_none() {
                // The status is checked first, so that the last poll sees all that the command wrote.
                self.exit = self.child.try_wait()?.map(|status| Exit::Code(status.code().unwrap_or(1)));
                self.pipes.retain_mut(|pipe| unread(&pipe.reader).map(|bytes| pipe.unread = bytes).is_some());
            }
            if let Some(index) = self.pipes.iter().position(|pipe| pipe.unread > 0) {
                return self.read(index);
            } else if let Some(exit) = self.exit {
                return Ok(Event::Exited(exit));
            } else if timeout.is_some_and(|timeout| start.elapsed() >= timeout) {
                return Ok(Event::Quiet);
            }
            let pause =
                if self.pipes.is_empty() && timeout.is_none() { INFINITE } else { PAUSE_MILLISECONDS };
            // SAFETY: the handle is open for as long as `child` lives.
            unsafe { WaitForSingleObject(self.child.as_raw_handle(), pause) };
        }
    }

    /// Closes the pipes once rtk's own reader has gone, so that the command's next write fails.
    pub fn close_output(&mut self) {
        self.pipes.clear();
    }

    /// The pipes that background children still write to, each ready to be the stdin of a relay process.
    pub fn into_leftovers(self) -> impl Iterator<Item = (Stream, Stdio)> {
        let held = self.pipes.into_iter().filter(|pipe| unread(&pipe.reader).is_some());
        held.map(|pipe| (pipe.stream, pipe.reader.into()))
    }

    fn read(&mut self, index: usize) -> io::Result<Event<'_>> {
        let pipe = &mut self.pipes[index];
        let chunk = &mut self.buffer[..pipe.unread.min(CHUNK_BYTES)];
        // `read_exact` would fail at an empty write, which a Windows pipe delivers as an empty read.
        let length = pipe.reader.read(chunk)?;
        pipe.unread -= length;
        let stream = pipe.stream;
        // Taking turns keeps a flood on one stream from starving the other.
        self.pipes.rotate_left(index + 1);
        Ok(Event::Output(stream, &chunk[..length]))
    }
}

fn large_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: on success the call has written two new handles, which nothing else owns.
    unsafe {
        if CreatePipe(&mut reader, &mut writer, null(), PIPE_BYTES) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((PipeReader::from_raw_handle(reader), PipeWriter::from_raw_handle(writer)))
    }
}

/// `None` once the pipe is empty and its last writer has gone.
fn unread(reader: &PipeReader) -> Option<usize> {
    let mut bytes = 0;
    // SAFETY: the handle is open, and the one pointer that is not null is to a u32.
    let is_open =
        unsafe { PeekNamedPipe(reader.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut()) };
    (is_open != 0).then_some(bytes as usize)
}
