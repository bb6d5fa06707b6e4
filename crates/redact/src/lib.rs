//! Finds secrets in text and replaces them with markers. Pure: no I/O and no environment.
//!
//! Text is scanned a line at a time. Bytes outside a secret and the number of lines never change. A false
//! positive hides a fact from the agent, so each rule needs more evidence than a name.

mod cues;
mod entropy;
mod gutter;
mod line;
mod marker;
mod names;
mod origin;
mod plain;
mod rules;
mod scan;
mod span;
mod stream;
mod value;

use std::borrow::Cow;
use std::sync::Arc;

use line::TextKind;
use marker::Numbering;
pub use marker::{Registry, contains_marker, markers, without_numbers};
use names::Certainty;
pub use origin::{Mode, Origin};
use rules::known::KnownValues;
pub use rules::patterns::PatternError;
use rules::patterns::Patterns;
use span::Span;
pub use stream::Stream;
use value::Need;

/// The active rules. Cheap to build and to clone. A redactor and its clones give a secret the same marker.
#[derive(Clone)]
pub struct Redactor {
    /// `None` when redaction is off.
    rules: Option<Arc<Rules>>,
    numbering: Arc<Numbering>,
}

/// What the user and the environment add to the built-in rules.
#[derive(Clone, Default)]
struct Rules {
    hidden: Patterns,
    allowed: Patterns,
    known: KnownValues,
}

impl Redactor {
    /// The built-in rules and the user's regular expressions. A bad pattern is reported, and the
    /// others still apply.
    pub fn new(user_patterns: &[String]) -> (Redactor, Vec<PatternError>) {
        let (hidden, errors) = Patterns::new(user_patterns);
        (Redactor { rules: Some(Arc::new(Rules { hidden, ..Rules::default() })), ..Redactor::off() }, errors)
    }

    /// A redactor that changes nothing.
    pub fn off() -> Redactor {
        Redactor { rules: None, numbering: Arc::default() }
    }

    /// Exempts any secret that one of these regular expressions matches in full. Returns the invalid patterns.
    pub fn allow(&mut self, user_patterns: &[String]) -> Vec<PatternError> {
        let (allowed, errors) = Patterns::new(user_patterns);
        if let Some(rules) = &mut self.rules {
            Arc::make_mut(rules).allowed = allowed;
        }
        errors
    }

    /// Hides an environment variable's value wherever it is printed, if its name suggests a secret.
    pub fn learn_variable(&mut self, name: &[u8], value: &[u8]) {
        let secret = cues::has_name(name).then(|| names::classify(name)).flatten();
        let secret = secret.filter(|secret| match secret.certainty {
            Certainty::Implied => Need::Random.is_met_by(value, secret.kind),
            Certainty::Possible | Certainty::Remote => Need::Opaque.is_met_by(value, secret.kind),
            _ => true,
        });
        if let Some((rules, secret)) = self.rules.as_mut().zip(secret) {
            Arc::make_mut(rules).known.learn(value, secret.kind);
        }
    }

    /// The same rules, with markers that keep their numbers in `registry`.
    pub fn numbered_by(&self, registry: Registry) -> Redactor {
        Redactor { numbering: Arc::new(Numbering::kept_in(registry)), ..self.clone() }
    }

    /// The same rules, with marker numbers that start again from 1 and are kept only in memory.
    pub fn renumbered(&self) -> Redactor {
        Redactor { numbering: Arc::default(), ..self.clone() }
    }

    /// Redacts a whole text, exactly as a [`Stream`] would.
    pub fn redact<'a>(&self, text: &'a [u8], origin: impl Into<Origin>) -> Cow<'a, [u8]> {
        let mut stream = self.stream(origin);
        let mut out = Vec::with_capacity(text.len());
        stream.push(text, &mut out);
        stream.finish(&mut out);
        if stream.count() == 0 { Cow::Borrowed(text) } else { Cow::Owned(out) }
    }

    /// Redacts a command line before it is stored, including credentials in its arguments.
    pub fn redact_command(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.redact(line.as_bytes(), TextKind::Command)).into_owned()
    }

    /// The marker for the value of an environment variable whose name says that it is a secret.
    pub fn marker_for_variable(&self, name: &str, value: &str) -> Option<String> {
        let (rules, secret) = self.rules.as_ref().zip(names::classify(name.as_bytes()))?;
        let is_doubtful = matches!(secret.certainty, Certainty::Possible | Certainty::Remote);
        if value.is_empty() || is_doubtful && !Need::Unusual.is_met_by(value.as_bytes(), secret.kind) {
            return None;
        }
        let line = format!("{name}={value}");
        let mut spans = vec![Span::new(name.len() + 1..line.len(), secret.kind)];
        rules.allowed.keep(line.as_bytes(), &mut spans);
        spans.first().map(|_| self.numbering.marker(secret.kind, value.as_bytes()))
    }

    /// Starts redacting text that arrives in pieces.
    pub fn stream(&self, origin: impl Into<Origin>) -> Stream {
        Stream::new(self, origin.into())
    }
}
