//! Finds secrets in text and replaces them with markers. Pure: no I/O and no environment.
//!
//! Text is judged a line at a time. Every byte outside a secret passes unchanged, and so does the
//! number of lines. A false alarm is a lost fact, so each rule asks for evidence beyond a name.

mod colour;
mod cues;
mod entropy;
mod line;
mod marker;
mod names;
mod rules;
mod scan;
mod span;
mod stream;
mod value;

use std::borrow::Cow;
use std::sync::Arc;

use line::Subject;
use marker::Numbering;
pub use marker::{Registry, contains_marker, markers, without_numbers};
pub use rules::patterns::PatternError;
use rules::patterns::Patterns;
pub use stream::Stream;

/// What kind of text is being redacted, which decides how much evidence a secret needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A command's output: all rules apply.
    Output,
    /// File reads, diffs and matches: provider-shaped and high-entropy values, dotenv lines, URL
    /// passwords and the user's patterns.
    Source,
}

/// The rules in force. Cheap to build and to clone. A secret has one marker in all that it and its clones redact.
#[derive(Clone)]
pub struct Redactor {
    /// `None` when redaction is off.
    patterns: Option<Arc<Patterns>>,
    numbering: Arc<Numbering>,
}

impl Redactor {
    /// The built-in rules and the user's regular expressions. A bad pattern is reported, and the
    /// others still apply.
    pub fn new(user_patterns: &[String]) -> (Redactor, Vec<PatternError>) {
        let (patterns, errors) = Patterns::new(user_patterns);
        (Redactor { patterns: Some(Arc::new(patterns)), numbering: Arc::default() }, errors)
    }

    /// A redactor that changes nothing.
    pub fn off() -> Redactor {
        Redactor { patterns: None, numbering: Arc::default() }
    }

    /// The same rules, with markers that keep their numbers in `registry`.
    pub fn numbered_by(&self, registry: Registry) -> Redactor {
        Redactor { numbering: Arc::new(Numbering::kept_in(registry)), ..self.clone() }
    }

    /// The same rules, with markers that are numbered from the start and in memory alone.
    pub fn renumbered(&self) -> Redactor {
        Redactor { numbering: Arc::default(), ..self.clone() }
    }

    /// Redacts a whole text, exactly as a [`Stream`] would.
    pub fn redact<'a>(&self, text: &'a [u8], mode: Mode) -> Cow<'a, [u8]> {
        self.redact_whole(text, mode.into())
    }

    /// Redacts a command line for the record, credentials in its arguments included.
    pub fn redact_command(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.redact_whole(line.as_bytes(), Subject::Command)).into_owned()
    }

    /// The marker for the value of an environment variable whose name alone says that it is a secret.
    pub fn marker_for_variable(&self, name: &str, value: &str) -> Option<String> {
        self.patterns.as_ref()?;
        Some(self.numbering.marker(names::classify_variable(name.as_bytes())?.kind, value.as_bytes()))
    }

    /// Starts redacting text that arrives in pieces.
    pub fn stream(&self, mode: Mode) -> Stream {
        Stream::new(self, mode.into())
    }

    fn redact_whole<'a>(&self, text: &'a [u8], subject: Subject) -> Cow<'a, [u8]> {
        let mut stream = Stream::new(self, subject);
        let mut out = Vec::with_capacity(text.len());
        stream.push(text, &mut out);
        stream.finish(&mut out);
        if stream.count() == 0 { Cow::Borrowed(text) } else { Cow::Owned(out) }
    }
}
