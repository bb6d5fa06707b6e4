//! Secrets that are known by value: from the environment, or found earlier in the text.

use std::collections::VecDeque;

use memchr::memmem::Finder;

use crate::marker::Kind;
use crate::span::{self, Span};
use crate::value::Need;

/// Each value costs a search of every line, so only the latest are kept.
const MAX_VALUES: usize = 24;
/// A shorter value could be anywhere by chance.
const MIN_BYTES: usize = 8;
const MAX_BYTES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct KnownValues(VecDeque<(Finder<'static>, Kind)>);

impl KnownValues {
    /// Remembers a value, unless it is a plain word, which would be hidden in its ordinary uses too.
    pub(crate) fn learn(&mut self, value: &[u8], kind: Kind) {
        let is_distinctive =
            (MIN_BYTES..=MAX_BYTES).contains(&value.len()) && Need::Unusual.is_met_by(value, kind);
        if is_distinctive && self.0.iter().all(|(known, _)| known.needle() != value) {
            self.0.truncate(MAX_VALUES - 1);
            self.0.push_front((Finder::new(value).into_owned(), kind));
        }
    }

    /// Adds occurrences of known values outside the spans found so far. Those spans keep their own kind.
    pub(crate) fn find(&self, text: &[u8], spans: &mut Vec<Span>) {
        if self.0.is_empty() {
            return;
        }
        span::merge(spans);
        let found = spans.len();
        for (value, kind) in &self.0 {
            for start in value.find_iter(text) {
                let end = start + value.needle().len();
                let next = spans[..found].partition_point(|span| span.end < end);
                if spans[..found].get(next).is_none_or(|span| span.start > start) {
                    spans.push(Span::new(start..end, *kind));
                }
            }
        }
    }

    /// The start of a known value that the end of `text` may have cut short.
    pub(crate) fn unfinished(&self, text: &[u8]) -> Option<usize> {
        let opens_value =
            |&at: &usize| self.0.iter().any(|(value, _)| value.needle().starts_with(&text[at..]));
        (text.len().saturating_sub(MAX_BYTES)..text.len()).find(opens_value)
    }
}
