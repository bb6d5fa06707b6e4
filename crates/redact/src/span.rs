//! A secret's place in a line.

use std::ops::Range;

use crate::marker::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) kind: Kind,
    /// The span is a further line of a secret that is already counted.
    pub(crate) continues: bool,
}

impl Span {
    pub(crate) fn new(range: Range<usize>, kind: Kind) -> Span {
        Span { start: range.start, end: range.end, kind, continues: false }
    }
}

/// Sorts spans and joins those that overlap. A kind known from the shape wins over one guessed from a name.
pub(crate) fn merge(spans: &mut Vec<Span>) {
    spans.retain(|span| span.start < span.end);
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
            if next.start == kept.start && matches!(kept.kind, Kind::Secret | Kind::Password) {
                kept.kind = if next.kind == Kind::Secret { kept.kind } else { next.kind };
            }
        }
        overlaps
    });
}
