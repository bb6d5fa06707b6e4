//! Makes strict JSON of what people and programs write. What it forbids is overwritten in place, so that errors
//! keep their line and column.

use std::io::{self, ErrorKind, Read};

use super::lenient::OPEN_COMMENT;
use crate::SyntaxError;

const CHUNK_BYTES: usize = 64 << 10;
/// The most that is held of a string or a comment.
const MAX_TOKEN_BYTES: usize = 256_000_000;
/// Enough to tell which token starts at a place: the length of `Infinity`.
const LOOKAHEAD_BYTES: usize = 8;

#[derive(Default)]
pub(super) struct Mender {
    /// Where it goes on.
    at: usize,
    follows_value: bool,
    /// Where the last token is, if it is a comma that may turn out to be a trailing one.
    comma: Option<usize>,
}

impl Mender {
    /// Mends as much as can be judged before more of the text comes, and says how many bytes are final. The error
    /// is the place of a comment that is never closed.
    pub fn mend(&mut self, bytes: &mut [u8], is_at_end: bool) -> Result<usize, usize> {
        let end = if is_at_end { bytes.len() } else { bytes.len().saturating_sub(LOOKAHEAD_BYTES) };
        while self.at < end {
            let rest = &mut bytes[self.at..];
            let (is_blank, length) = match &*rest {
                // A model's answer is often saved with its Markdown fence.
                [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                    (true, rest.iter().position(|byte| b"\r\n".contains(byte)))
                }
                [b'/', b'*', inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/") {
                    None if is_at_end => return Err(self.at),
                    inside => (true, inside.map(|length| length + 4)),
                },
                // Files that were joined keep their byte order marks.
                [0xef, 0xbb, 0xbf, ..] => (true, Some(3)),
                [b' ' | b'\t' | b'\r' | b'\n' | 0x1a | 0x1e, ..] => (true, Some(1)),
                [b'"', ..] => (false, string_length(rest)),
                _ => (false, Some(1)),
            };
            let Some(length) = length.or(is_at_end.then_some(rest.len())) else { break };
            if is_blank {
                blank(rest, length);
            } else {
                let first = rest[0];
                mend_token(rest, length);
                if let (Some(comma), b'}' | b']') = (self.comma, first) {
                    bytes[comma] = b' ';
                }
                self.comma = (first == b',' && self.follows_value).then_some(self.at);
                self.follows_value = !b"[{,:".contains(&first);
            }
            self.at += length;
        }
        Ok(self.comma.filter(|_| !is_at_end).unwrap_or(self.at))
    }
}

/// Keeps line ends, of which a carriage return alone is one in files from old Mac programs.
fn blank(rest: &mut [u8], length: usize) {
    for at in 0..length {
        let ends_line =
            matches!(rest[at..], [b'\n', ..]) || rest[at] == b'\r' && rest.get(at + 1) != Some(&b'\n');
        rest[at] = if ends_line { b'\n' } else { b' ' };
    }
}

fn mend_token(rest: &mut [u8], length: usize) {
    if rest[0] == b'"' {
        mend_surrogates(&mut rest[..length]);
    } else if let Some(word) = ["NaN", "Infinity"].iter().find(|word| rest.starts_with(word.as_bytes())) {
        rest[..word.len()].fill(b'0');
        rest[1] = b'.';
    }
}

/// The length of the string at the start, if it ends.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match bytes.get(at)? {
            b'"' | b'\n' => return Some(at + 1),
            b'\\' => 2,
            _ => 1,
        };
    }
}

/// Half a surrogate pair, as JavaScript leaves it after cutting a string, becomes the replacement character.
fn mend_surrogates(string: &mut [u8]) {
    let surrogate = |bytes: &[u8], digits: &[u8]| {
        matches!(bytes, [b'\\', b'u', b'd' | b'D', digit, last @ .. ] if digits.contains(&digit.to_ascii_lowercase())
            && last.get(..2).is_some_and(|last| last.iter().all(u8::is_ascii_hexdigit)))
    };
    let mut at = 1;
    while let Some(&byte) = string.get(at) {
        at += match byte {
            b'\\' if surrogate(&string[at..], b"89ab") && surrogate(&string[at + 6..], b"cdef") => 12,
            b'\\' if surrogate(&string[at..], b"89abcdef") => {
                string[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            b'\\' => 2,
            _ => 1,
        };
    }
}

/// The strict form of a text that arrives in pieces.
pub(crate) struct Stream<'a> {
    source: &'a mut dyn Read,
    mender: Mender,
    bytes: Vec<u8>,
    /// The line on which `bytes` start.
    first_line: usize,
    /// How many of them are final, and how many of those have been read.
    mended: usize,
    taken: usize,
    is_at_end: bool,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        let mender = Mender::default();
        Self { source, mender, bytes: Vec::new(), first_line: 1, mended: 0, taken: 0, is_at_end: false }
    }

    /// What is still held of the line with this number.
    pub fn held_line(&self, number: usize) -> String {
        let mut lines = self.bytes.split(|byte| *byte == b'\n');
        let line = number.checked_sub(self.first_line).and_then(|index| lines.nth(index));
        String::from_utf8_lossy(line.unwrap_or_default()).into()
    }

    fn read_more(&mut self) -> io::Result<()> {
        self.first_line = self.line_at(self.mended);
        self.bytes.drain(..self.mended);
        self.mender.at -= self.mended;
        self.mender.comma = self.mender.comma.map(|at| at - self.mended);
        if self.bytes.len() > MAX_TOKEN_BYTES {
            return Err(self.error_at(0, format!("a string is over {} MB long", MAX_TOKEN_BYTES / 1_000_000)));
        }
        // A long string is scanned from its start each time, so the reads double with it.
        let wanted = self.bytes.len().max(CHUNK_BYTES);
        self.is_at_end = self.source.take(wanted as u64).read_to_end(&mut self.bytes)? < wanted;
        let mended = self.mender.mend(&mut self.bytes, self.is_at_end);
        (self.mended, self.taken) = (mended.map_err(|at| self.error_at(at, OPEN_COMMENT.into()))?, 0);
        Ok(())
    }

    fn line_at(&self, offset: usize) -> usize {
        self.first_line + self.bytes[..offset].iter().filter(|byte| **byte == b'\n').count()
    }

    fn error_at(&self, offset: usize, cause: String) -> io::Error {
        io::Error::new(ErrorKind::InvalidData, SyntaxError { line: self.line_at(offset), cause })
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.mended && !self.is_at_end {
            self.read_more()?;
        }
        let length = (&self.bytes[self.taken..self.mended]).read(buffer)?;
        self.taken += length;
        Ok(length)
    }
}
