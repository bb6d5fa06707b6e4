//! A file's digest, made as its text streams by. Only the redacted text is parsed, so that a digest cannot hold
//! a secret, whole or cut.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use rtk_data::ReadError;
use rtk_data::digest::Format;
use rtk_redact::{Origin, Stream};

use super::document::Document;
use crate::app::App;

const BUFFER_BYTES: usize = 64 << 10;

pub struct Digested {
    pub digest: String,
    /// These three are of the file's text.
    pub lines: usize,
    pub bytes: usize,
    pub redactions: usize,
}

pub fn digest(app: &App, path: &Path, format: Format, text: impl BufRead) -> Result<Digested, ReadError> {
    let redactor = app.redactor().stream(Origin::of_file(path));
    let mut redacted = Redacted {
        text,
        redactor,
        ready: Cursor::default(),
        is_at_end: false,
        lines: 0,
        bytes: 0,
        is_in_line: false,
    };
    let digest = format.digest(BufReader::with_capacity(BUFFER_BYTES, &mut redacted))?;
    Ok(Digested {
        // Parsing undoes escapes, which may have hidden a secret.
        digest: Document::new(app, path, digest.as_bytes()).text,
        lines: redacted.lines + usize::from(redacted.is_in_line),
        bytes: redacted.bytes,
        redactions: redacted.redactor.count(),
    })
}

/// A text with its secrets replaced, and its size so far.
struct Redacted<R> {
    text: R,
    redactor: Stream,
    ready: Cursor<Vec<u8>>,
    is_at_end: bool,
    lines: usize,
    bytes: usize,
    /// Whether a line has begun and not ended.
    is_in_line: bool,
}

impl<R: BufRead> Read for Redacted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() && !self.is_at_end {
            let (chunk, mut redacted) = (self.text.fill_buf()?, Vec::new());
            let length = chunk.len();
            self.lines += chunk.iter().filter(|byte| **byte == b'\n').count();
            self.is_at_end = length == 0;
            if self.is_at_end {
                self.redactor.finish(&mut redacted);
            } else {
                self.is_in_line = !chunk.ends_with(b"\n");
                self.redactor.push(chunk, &mut redacted);
            }
            self.text.consume(length);
            self.bytes += redacted.len();
            self.ready = Cursor::new(redacted);
        }
        self.ready.read(buffer)
    }
}
