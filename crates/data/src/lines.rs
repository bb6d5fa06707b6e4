//! Reads a text a line at a time, whichever line ends it has.

use std::io::{BufRead, Read};

use crate::{ReadError, SyntaxError};

const MAX_LINE_BYTES: u64 = 16 << 20;

pub(crate) struct Lines<'a> {
    source: &'a mut dyn BufRead,
    /// The line terminator: a line feed, or a carriage return in files from old Mac programs.
    end: u8,
    bytes: Vec<u8>,
    /// The number of the line that was read last.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Result<Self, ReadError> {
        let start = source.fill_buf()?;
        let end = if start.contains(&b'\r') && !start.contains(&b'\n') { b'\r' } else { b'\n' };
        Ok(Self { source, end, bytes: Vec::new(), number: 0 })
    }

    /// Appends the next line, ended by a line feed, and says whether there was one.
    pub fn append_to(&mut self, text: &mut String) -> Result<bool, ReadError> {
        self.bytes.clear();
        let length = self.source.take(MAX_LINE_BYTES + 1).read_until(self.end, &mut self.bytes)?;
        self.number += 1;
        if length as u64 > MAX_LINE_BYTES {
            let cause = format!("longer than {} MiB", MAX_LINE_BYTES >> 20);
            return Err(SyntaxError { line: self.number, cause }.into());
        }
        // DOS programs end a file with Ctrl-Z.
        let line = String::from_utf8_lossy(&self.bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
        if !line.is_empty() {
            text.extend([line.trim_end_matches(['\n', '\r']), "\n"]);
        }
        Ok(!line.is_empty())
    }
}
