//! Redacts text that gets no other treatment.

use std::io::{self, BufRead, Cursor, Read};

use rtk_filters::change_json_strings;
use rtk_redact::{Origin, Redactor};
use serde_json::Value;

use crate::call::line_origin;
use crate::{Call, Engine, UNNAMED};

/// The redacted text, and the number of secrets that it held.
pub fn redact_text(redactor: &Redactor, text: &[u8], origin: impl Into<Origin>) -> (String, usize) {
    let (mut stream, mut redacted) = (redactor.stream(origin), Vec::with_capacity(text.len()));
    stream.push(text, &mut redacted);
    stream.finish(&mut redacted);
    let text =
        String::from_utf8(redacted).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    (text, stream.count())
}

impl Engine<'_> {
    /// Redacts a result and changes nothing else. `None` if it holds no secret.
    pub fn redact(&self, call: &Call, text: &str) -> Option<String> {
        Rules::for_call(self.redactor, call).text(text)
    }

    /// Redacts every string of a structured result in place, and says whether any held a secret.
    ///
    /// For a file read, a list is a notebook's cells: each `source` is code, and the rest is what it printed.
    pub fn redact_value(&self, call: &Call, value: &mut Value) -> bool {
        let rules = Rules::for_call(self.redactor, call);
        if !(matches!(call, Call::Read { .. }) && value.is_array()) {
            return rules.value(value);
        }
        let of_output = Rules::for_call(self.redactor, &Call::Shell(UNNAMED.into()));
        let cells = value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
        let found = cells
            .flatten()
            .map(|(name, field)| if name == "source" { &rules } else { &of_output }.value(field));
        found.fold(false, |any, found| any | found)
    }
}

struct Rules<'r> {
    redactor: &'r Redactor,
    origin: Origin,
    /// The text is what a program printed, and not a file's own.
    is_output: bool,
}

impl<'r> Rules<'r> {
    fn for_call(redactor: &'r Redactor, call: &Call) -> Self {
        let (origin, is_output) = match call {
            Call::Read { path, .. } => (Origin::of_file(path), false),
            Call::Search { path, .. } => (Origin::of_search(path), false),
            Call::Shell(line) => (line_origin(line, &call.plan()), true),
            Call::Edit(_) | Call::Mcp(_) | Call::Other(_) => (line_origin(UNNAMED, &call.plan()), true),
        };
        Self { redactor, origin, is_output }
    }

    fn value(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => self.text(text).map(|clean| *text = clean).is_some(),
            Value::Array(items) => items.iter_mut().fold(false, |found, item| self.value(item) | found),
            Value::Object(fields) => {
                // For a command that prints a bare secret, the word in `type` would be taken for that secret.
                let texts = fields.iter_mut().filter(|(name, _)| *name != "type");
                texts.fold(false, |found, (_, field)| self.value(field) | found)
            }
            _ => false,
        }
    }

    fn text(&self, text: &str) -> Option<String> {
        let by_line = || {
            let lines = text.split('\n').map(|line| self.json(line).unwrap_or_else(|| line.into()));
            lines.collect::<Vec<_>>().join("\n")
        };
        let lines = text.contains('\n').then(|| self.json(text)).flatten().unwrap_or_else(by_line);
        Some(redact_text(self.redactor, lines.as_bytes(), self.origin.clone()).0)
            .filter(|clean| clean != text)
    }

    /// Servers and scripts send text inside JSON. Its lines are then one string, which rules for a line would miss.
    fn json(&self, text: &str) -> Option<String> {
        self.is_output.then(|| change_json_strings(text, |string| self.text(string)))?
    }
}

/// Redacts a text as it is read, so that a text of any size needs little memory.
pub struct Redacting<R> {
    text: R,
    redactor: rtk_redact::Stream,
    ready: Cursor<Vec<u8>>,
    is_at_end: bool,
    /// The redacted bytes so far.
    pub bytes: usize,
    ended_lines: usize,
    is_in_line: bool,
}

impl<R> Redacting<R> {
    pub fn new(redactor: &Redactor, text: R, origin: Origin) -> Self {
        let (redactor, ready) = (redactor.stream(origin), Cursor::default());
        Self { text, redactor, ready, is_at_end: false, bytes: 0, ended_lines: 0, is_in_line: false }
    }

    pub fn lines_read(&self) -> usize {
        self.ended_lines + usize::from(self.is_in_line)
    }

    pub fn redactions(&self) -> usize {
        self.redactor.count()
    }
}

impl<R: BufRead> BufRead for Redacting<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.ready.fill_buf()?.is_empty() && !self.is_at_end {
            let (chunk, mut redacted) = (self.text.fill_buf()?, Vec::new());
            let length = chunk.len();
            self.ended_lines += chunk.iter().filter(|byte| **byte == b'\n').count();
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
        self.ready.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.ready.consume(length);
    }
}

impl<R: BufRead> Read for Redacting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.ready.read(buffer)
    }
}
