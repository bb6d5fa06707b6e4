//! Decodes a stream as [`decode`](crate::decode) does a whole text, in bounded memory.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::binary::{self, Binary};
use crate::encoding::{SAMPLE_BYTES, of_unmarked};

const CHUNK_BYTES: usize = 64 << 10;
/// How far the detector looks back from the first byte that is not ASCII.
const LOOK_BACK_BYTES: usize = 2;
const MAX_BYTE_ORDER_MARK_BYTES: usize = 4;

/// Passes bytes as they are, until [`DecodingReader::detect`] is called. From then on it gives UTF-8. A source that is in
/// UTF-8 stays exact, with its byte order mark and any stray bytes.
pub struct DecodingReader<R> {
    source: R,
    /// Read from the source, and not yet decoded.
    raw: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
    is_at_end: bool,
    state: State,
}

enum State {
    Unchanged,
    /// The text has been ASCII so far. Holds its last bytes, which the detector needs when other bytes come.
    Undecided(Vec<u8>),
    Decoding(Decoder),
}

impl State {
    fn of(encoding: &'static Encoding) -> Self {
        if encoding == UTF_8 {
            Self::Unchanged
        } else {
            Self::Decoding(encoding.new_decoder_with_bom_removal())
        }
    }
}

impl<R: Read> DecodingReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, raw: Vec::new(), ready: Default::default(), is_at_end: false, state: State::Unchanged }
    }

    /// Starts decoding, unless the source is binary. Call it before the first read.
    pub fn detect(&mut self) -> io::Result<Result<(), Binary>> {
        while self.raw.len() < MAX_BYTE_ORDER_MARK_BYTES && !self.is_at_end && !self.raw.contains(&b'\n') {
            self.read_source()?;
        }
        let marked = Encoding::for_bom(&self.raw);
        Ok(binary::check(&self.raw).map(|()| {
            self.state = marked.map_or(State::Undecided(Vec::new()), |(encoding, _)| State::of(encoding))
        }))
    }

    /// The encoding that has been turned into UTF-8, if any.
    pub fn foreign_encoding(&self) -> Option<&'static Encoding> {
        match &self.state {
            State::Decoding(decoder) => Some(decoder.encoding()),
            State::Unchanged | State::Undecided(_) => None,
        }
    }

    fn read_source(&mut self) -> io::Result<usize> {
        let mut chunk = [0; CHUNK_BYTES];
        let length = self.source.read(&mut chunk)?;
        self.raw.extend_from_slice(&chunk[..length]);
        self.is_at_end = length == 0;
        Ok(length)
    }

    /// Reads a full sample and detects its encoding. If a pipe has no more for now, one whole line is enough.
    fn decide(&mut self, before: &[u8], mut last_read: usize) -> io::Result<State> {
        let start = Encoding::ascii_valid_up_to(&self.raw);
        if start == self.raw.len() {
            let mut seen = [before, &self.raw].concat();
            return Ok(State::Undecided(seen.split_off(seen.len().saturating_sub(LOOK_BACK_BYTES))));
        }
        while !self.is_at_end
            && self.raw.len() < start + SAMPLE_BYTES
            && (last_read == CHUNK_BYTES || !self.raw[start..].contains(&b'\n'))
        {
            last_read = self.read_source()?;
        }
        Ok(State::of(of_unmarked(&[before, &self.raw].concat())))
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        let last_read = if self.raw.is_empty() { self.read_source()? } else { self.raw.len() };
        if let State::Undecided(before) = &self.state {
            self.state = self.decide(&before.clone(), last_read)?;
        }
        let raw = std::mem::take(&mut self.raw);
        let State::Decoding(decoder) = &mut self.state else { return Ok(raw) };
        let room = decoder.max_utf8_buffer_length(raw.len()).expect("a chunk is small");
        let mut text = String::with_capacity(room);
        let _ = decoder.decode_to_string(&raw, &mut text, self.is_at_end);
        Ok(text.into_bytes())
    }
}

impl<R: Read> BufRead for DecodingReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.ready.fill_buf()?.is_empty() && !(self.is_at_end && self.raw.is_empty()) {
            self.ready = io::Cursor::new(self.next_chunk()?);
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl<R: Read> Read for DecodingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.ready.read(buffer)
    }
}
