//! Splits separated text into rows and cells, and finds the separator.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// Of equally good separators, the last wins: commas are common inside cells.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
const SAMPLE_ROWS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<'a> {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// As written, without its line end.
    pub text: &'a str,
    /// Without their quotes and the space around them.
    pub cells: Vec<Cow<'a, str>>,
    /// Where the content of each cell starts in `text`, in bytes.
    pub starts: Vec<usize>,
    /// A quote opens a cell and does not close it. It was read as a plain character.
    pub has_stray_quote: bool,
}

impl Row<'_> {
    /// The cell in this column. Empty if the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// The number of cells up to and including the last that is not empty.
    pub fn reach(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// Without a separator, each row is one cell.
pub(super) fn rows(
    mut text: &str,
    separator: Option<char>,
    first_line: usize,
) -> impl Iterator<Item = Row<'_>> {
    let mut line = first_line;
    std::iter::from_fn(move || {
        let (mut rest, mut cells, mut has_stray_quote) =
            (Some(text).filter(|text| !text.is_empty())?, Vec::new(), false);
        let mut starts = Vec::new();
        loop {
            let ends_cell = |sign: char| sign == '\n' || Some(sign) == separator;
            let is_padding = |sign: char| (sign.is_whitespace() || sign == '\u{feff}') && !ends_cell(sign);
            rest = rest.trim_start_matches(is_padding);
            let closed = quoted(rest, |after| {
                after.trim_start_matches(is_padding).chars().next().is_none_or(ends_cell)
            });
            let quote = closed.as_ref().and_then(|_| rest.find('"')).map_or(0, |at| at + 1);
            starts.push(text.len() - rest.len() + quote);
            has_stray_quote |= closed.is_none() && rest.starts_with('"');
            let (cell, after) = closed.unwrap_or_else(|| {
                let (cell, after) = rest.split_at(rest.find(ends_cell).unwrap_or(rest.len()));
                (cell.trim_end().into(), after)
            });
            cells.push(cell);
            rest = after.trim_start_matches(is_padding);
            match separator.and_then(|separator| rest.strip_prefix(separator)) {
                Some(next) => rest = next,
                None => break,
            }
        }
        let written = text[..text.len() - rest.len()].trim_end_matches('\r');
        let row = Row { line, text: written, cells, starts, has_stray_quote };
        line += 1 + written.matches('\n').count();
        text = rest.strip_prefix('\n').unwrap_or(rest);
        Some(row)
    })
}

/// The quoted cell at the start, and what follows it. Excel writes `="007"` to keep the zeros, and some
/// databases escape a quote with a backslash.
fn quoted(text: &str, may_follow: impl Fn(&str) -> bool) -> Option<(Cow<'_, str>, &str)> {
    let inside = text.strip_prefix('=').unwrap_or(text).strip_prefix('"')?;
    let mut at = 0;
    loop {
        at += inside[at..].find('"')?;
        let (cell, after) = (&inside[..at], &inside[at + 1..]);
        let is_escaped = cell.ends_with('\\');
        let is_doubled = after.strip_prefix('"').is_some_and(|next| !is_escaped || !may_follow(next));
        if may_follow(after) {
            let cell = cell.trim();
            let plain = || cell.replace("\"\"", "\"").replace("\\\"", "\"").into();
            return Some((if cell.contains('"') { plain() } else { cell.into() }, after));
        }
        if !is_doubled && !is_escaped {
            return None;
        }
        at += 1 + usize::from(is_doubled);
    }
}

/// The separator that splits most rows, and most evenly.
pub(super) fn sniff(text: &str) -> Option<char> {
    let score = |separator: char| {
        let sample =
            rows(text, Some(separator), 1).filter(|row| row.reach() > 0 && !row.text.starts_with('#'));
        let sample: Vec<_> = sample.take(SAMPLE_ROWS).collect();
        let widths = || {
            sample
                .iter()
                .filter(|row| !row.has_stray_quote)
                .map(|row| row.cells.len())
                .filter(|width| *width > 1)
        };
        let usual = most_common(widths())?;
        let (split, even) = (widths().count(), widths().filter(|width| *width == usual).count());
        let ends_evenly = sample.iter().rev().take(2).all(|row| row.cells.len() == usual);
        (2 * split >= sample.len() || ends_evenly).then_some((split + even, separator))
    };
    SEPARATORS.into_iter().filter_map(score).max_by_key(|(score, _)| *score).map(|(_, separator)| separator)
}

/// The most frequent width. The largest wins a tie.
pub(super) fn most_common(widths: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    widths.for_each(|width| *counts.entry(width).or_insert(0_usize) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(width, _)| width)
}
