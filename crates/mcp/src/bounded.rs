//! Limits the length of an input line, so that an endless message is not buffered until memory runs out.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

const MAX_MESSAGE_BYTES: usize = 16_000_000;

pub struct BoundedLines<R> {
    source: R,
    line_bytes: usize,
    overrun: Overrun,
}

/// Records that the limit was exceeded, because the transport does not report read errors.
#[derive(Clone, Default)]
pub struct Overrun(Arc<AtomicBool>);

impl Overrun {
    pub fn watch<R>(&self, source: R) -> BoundedLines<R> {
        BoundedLines { source, line_bytes: 0, overrun: self.clone() }
    }

    pub fn check(&self) -> io::Result<()> {
        if self.0.load(Ordering::Relaxed) {
            let megabytes = MAX_MESSAGE_BYTES / 1_000_000;
            return Err(io::Error::other(format!("a message is too large: more than {megabytes} MB")));
        }
        Ok(())
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for BoundedLines<R> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        self.overrun.check()?;
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.source).poll_read(task, buffer))?;
        let read = &buffer.filled()[before..];
        let last_line = read.iter().rev().position(|&byte| byte == b'\n');
        self.line_bytes = last_line.unwrap_or(self.line_bytes + read.len());
        self.overrun.0.store(self.line_bytes > MAX_MESSAGE_BYTES, Ordering::Relaxed);
        Poll::Ready(Ok(()))
    }
}
