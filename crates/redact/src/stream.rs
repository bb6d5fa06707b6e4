//! Redacts text that arrives in pieces, in bounded memory.
//!
//! Text is scanned by line. A very long line is scanned in overlapping windows whose edges depend only on the
//! text, never on how it was cut into chunks.

use std::sync::Arc;

use crate::marker::Numbering;
use crate::plain::{self, Plain};
use crate::scan::Scanner;
use crate::span::Span;
use crate::{Origin, Redactor};

/// The most bytes of one line that are held at a time.
const WINDOW: usize = 128 * 1024;
/// The end of a window is scanned again with the next window, since a secret may begin there.
const LOOKAHEAD: usize = 16 * 1024;
/// Bytes that are kept after they were written, since they may name a secret that follows.
const LOOKBEHIND: usize = 1024;

/// A redaction in progress. Use one for each output stream.
pub struct Stream {
    /// `None` when redaction is off.
    scanner: Option<Scanner>,
    /// The unfinished line, or its latest window.
    pending: Vec<u8>,
    writer: Writer,
}

impl Stream {
    pub(crate) fn new(redactor: &Redactor, origin: Origin) -> Stream {
        let scanner = redactor.rules.clone().map(|rules| Scanner::new(rules, origin));
        let writer = Writer { numbering: redactor.numbering.clone(), released: 0, count: 0 };
        Stream { scanner, pending: Vec::new(), writer }
    }

    /// Appends the redacted form of the lines that `chunk` completes.
    pub fn push(&mut self, mut chunk: &[u8], out: &mut Vec<u8>) {
        let Some(scanner) = &mut self.scanner else { return out.extend_from_slice(chunk) };
        while !chunk.is_empty() {
            let room = &chunk[..chunk.len().min(WINDOW - self.pending.len())];
            let newline = memchr::memchr(b'\n', room);
            let (piece, rest) = chunk.split_at(newline.map_or(room.len(), |at| at + 1));
            chunk = rest;
            if newline.is_some() && self.pending.is_empty() {
                self.writer.write_line(piece, scanner.line(piece), out);
                continue;
            }
            self.pending.extend_from_slice(piece);
            if newline.is_some() {
                self.writer.write_line(&self.pending, scanner.line(&self.pending), out);
                self.pending.clear();
            } else if self.pending.len() == WINDOW {
                let spans = scanner.partial_line(&self.pending);
                self.writer.slide_window(&mut self.pending, spans, out);
            }
        }
    }

    /// Writes out an unfinished line, such as a prompt, except for a tail that may be the start of a secret.
    /// The written part is still scanned with the rest of the line.
    pub fn flush_idle(&mut self, out: &mut Vec<u8>) {
        let Some(scanner) = &mut self.scanner else { return };
        if self.writer.released < self.pending.len() {
            let text = &self.pending[..plain::unfinished_code(&self.pending).unwrap_or(self.pending.len())];
            let text = whole_characters(text);
            let settled = scanner.settled_len(text);
            self.writer.write(text, scanner.partial_line(text), settled, out);
        }
    }

    /// Releases everything that is still held.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        if let Some(scanner) = &mut self.scanner {
            self.writer.write_line(&self.pending, scanner.line(&self.pending), out);
            self.pending.clear();
        }
    }

    /// How many secrets have been replaced so far.
    pub fn count(&self) -> usize {
        self.writer.count
    }
}

/// `text` without an incomplete UTF-8 character at its end, which may turn out to be part of a secret.
fn whole_characters(text: &[u8]) -> &[u8] {
    let is_cut = |start: &usize| {
        str::from_utf8(&text[*start..])
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    &text[..(text.len().saturating_sub(3)..text.len()).find(is_cut).unwrap_or(text.len())]
}

/// Writes out a line with its secrets replaced, in one go or in parts.
struct Writer {
    numbering: Arc<Numbering>,
    /// How much of the current line has been written.
    released: usize,
    count: usize,
}

impl Writer {
    fn write_line(&mut self, line: &[u8], spans: &[Span], out: &mut Vec<u8>) {
        self.write(line, spans, line.len(), out);
        self.released = 0;
    }

    /// Writes `line` up to `limit`, or up to the secret that `limit` would cut.
    fn write(&mut self, line: &[u8], spans: &[Span], mut limit: usize, out: &mut Vec<u8>) {
        for span in spans {
            if span.end > limit {
                limit = limit.min(span.start);
                break;
            }
            if span.end > self.released {
                let start = span.start.max(self.released);
                out.extend_from_slice(&line[self.released..start]);
                let mut value = Plain::default();
                value.load(&line[span.start..span.end]);
                let marker = self.numbering.marker(span.kind, &value.text);
                // In UTF-16 the marker is padded as the secret was, so that the text stays valid.
                let padding = vec![0; plain::padding(&line[span.start..line.len().min(span.end + 3)])];
                out.extend(marker.as_bytes().chunks(1).collect::<Vec<_>>().join(&padding[..]));
                plain::copy_codes(&line[start..span.end], out);
                self.released = span.end;
                self.count += usize::from(!span.continues);
            }
        }
        if limit > self.released {
            out.extend_from_slice(&line[self.released..limit]);
            self.released = limit;
        }
    }

    /// Writes most of a full window, and makes room in it.
    fn slide_window(&mut self, window: &mut Vec<u8>, spans: &[Span], out: &mut Vec<u8>) {
        let limit = WINDOW - LOOKAHEAD;
        self.write(window, spans, limit, out);
        if limit.saturating_sub(self.released) > LOOKAHEAD {
            // One huge secret fills the window. Its middle is dropped, since its ends are enough to find it again.
            window.drain(self.released + LOOKAHEAD..limit);
        }
        let forgotten = self.released.saturating_sub(LOOKBEHIND);
        window.drain(..forgotten);
        self.released -= forgotten;
    }
}
