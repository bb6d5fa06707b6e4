//! The user's own regular expressions.

use regex::bytes::Regex;

use crate::marker::{self, Kind};
use crate::span::Span;

/// A user's pattern that is not a valid regular expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("redaction pattern `{pattern}` is ignored: {reason}")]
pub struct PatternError {
    pub pattern: String,
    pub reason: String,
}

/// A pattern with a group of this name hides that group alone.
const SECRET_GROUP: &str = "secret";

#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns(Vec<Regex>);

impl Patterns {
    pub(crate) fn new(sources: &[String]) -> (Patterns, Vec<PatternError>) {
        let (mut regexes, mut errors) = (Vec::new(), Vec::new());
        for source in sources {
            match Regex::new(source) {
                Ok(regex) => regexes.push(regex),
                Err(error) => {
                    // A syntax error draws the pattern over several lines; its last line is the cause.
                    let message = error.to_string();
                    let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
                    errors.push(PatternError { pattern: source.clone(), reason: reason.to_owned() });
                }
            }
        }
        (Patterns(regexes), errors)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes the spans that a pattern covers, by matching either in their line or on the value alone.
    pub(crate) fn keep(&self, line: &[u8], spans: &mut Vec<Span>) {
        for regex in &self.0 {
            let mut matches = regex.find_iter(line).peekable();
            spans.retain(|span| {
                while matches.next_if(|found| found.end() < span.end).is_some() {}
                let value = &line[span.start..span.end];
                let is_covered = matches.peek().is_some_and(|found| found.start() <= span.start);
                !is_covered && regex.find(value).is_none_or(|found| found.len() < value.len())
            });
        }
    }

    pub(crate) fn find(&self, line: &[u8], spans: &mut Vec<Span>) {
        for regex in self.0.iter().filter(|regex| regex.is_match(line)) {
            let mut markers = marker::markers(line).peekable();
            for captures in regex.captures_iter(line) {
                let found = captures.name(SECRET_GROUP).unwrap_or_else(|| captures.get_match());
                while markers.next_if(|marker| marker.end <= found.start()).is_some() {}
                let in_marker =
                    markers.peek().is_some_and(|m| m.start <= found.start() && found.end() <= m.end);
                if !found.is_empty() && !in_marker {
                    spans.push(Span::new(found.range(), Kind::Secret));
                }
            }
        }
    }
}
