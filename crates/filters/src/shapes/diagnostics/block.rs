//! Reads the block that rustc and ruff print under a message: `-->`, a gutter of source lines, carets, notes.

use std::borrow::Cow;

use super::location::number;
use super::{Detail, Diagnostic, Location};
use crate::report::Report;

/// A longer span of source is not quoted before its label.
const MAX_QUOTED_SPAN: usize = 32;
/// A replaced line is looked for among this many details.
const MAX_SEARCHED: usize = 16;

#[derive(Clone, Copy)]
enum Row<'a> {
    /// `--> path:line:column`, or `:::` for a further file.
    Place(&'a str),
    Source(u32, &'a str),
    /// Carets and labels, or an empty gutter.
    Marks(&'a str),
    Edit(Option<u32>, char, &'a str),
    Gap,
    Note(&'a str),
}

/// Whether the line can start a block's body, which makes the line before it a diagnostic's message.
pub(crate) fn is_block_body(line: &str) -> bool {
    line.starts_with(' ') && matches!(row(line), Some(Row::Place(_) | Row::Marks("") | Row::Note(_)))
}

/// Adds the lines after a diagnostic's message to the diagnostic. Returns how many lines belong to it,
/// including the blank line that ends a block.
pub(crate) fn read_block<'a>(
    lines: &[&'a str],
    diagnostic: &mut Diagnostic<'a>,
    report: &mut Report<'a>,
) -> usize {
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        match row(line) {
            Some(Row::Place(place)) => match diagnostic.details.last_mut() {
                None if diagnostic.location.is_none() => diagnostic.location = Some(Location::parse(place)),
                Some(Detail::Note(note)) if at > 0 && !lines[at - 1].trim_start().starts_with("= ") => {
                    *note = format!("{note} ({place})").into()
                }
                _ => diagnostic.note(format!("in {place}")),
            },
            Some(Row::Note(note)) => diagnostic.note(note),
            Some(Row::Source(..) | Row::Marks(_) | Row::Gap) => {
                let rows: Vec<_> = lines[at..].iter().map_while(|line| snippet_row(line)).collect();
                read_snippet(&lines[at..], &rows, diagnostic, report);
                at += rows.len();
                continue;
            }
            _ if line.is_empty() && at > 0 => {
                report.noise(line);
                return at + 1;
            }
            _ if continues_note(line) && matches!(diagnostic.details.last(), Some(Detail::Note(_))) => {
                match line.trim() {
                    "" => report.noise(line),
                    text => diagnostic.note(text),
                }
            }
            _ => break,
        }
        at += 1;
    }
    at
}

/// Whether the line continues a note: it is indented past `note: `, and is not one of cargo's status lines.
fn continues_note(line: &str) -> bool {
    let is_status = line.get(..13).is_some_and(|head| {
        let verb = head.trim();
        head.ends_with(' ')
            && !head.ends_with("  ")
            && verb.starts_with(char::is_uppercase)
            && verb.ends_with("ing")
    });
    line.starts_with("      ") && !is_status
}

impl Diagnostic<'_> {
    fn quotes(&self, source: &str) -> bool {
        let mut first = self.details.iter().take(MAX_SEARCHED);
        first.any(|detail| matches!(detail, Detail::Source { text, .. } if *text == source))
    }
}

fn snippet_row(line: &str) -> Option<Row<'_>> {
    row(line).filter(|row| !matches!(row, Row::Place(_) | Row::Note(_)))
}

fn row(line: &str) -> Option<Row<'_>> {
    let text = line.trim_start_matches(' ');
    let is_indented = text.len() < line.len();
    if let Some(place) = text.strip_prefix("--> ").or_else(|| text.strip_prefix("::: ")) {
        return Some(Row::Place(place));
    }
    if let Some(note) = text.strip_prefix("= ").filter(|_| is_indented) {
        return Some(Row::Note(note));
    }
    if ["note: ", "help: ", "info: "].iter().any(|prefix| line.starts_with(prefix)) {
        return Some(Row::Note(line));
    }
    if text.strip_prefix("...").is_some_and(|rest| rest.chars().all(|c| matches!(c, ' ' | '|'))) {
        return Some(Row::Gap);
    }
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let line_number = number(digits);
    if !(rest.starts_with(' ') || digits.is_empty() && is_indented) {
        return None;
    }
    let mut chars = rest.trim_start_matches(' ').chars();
    let mark = chars.next()?;
    let text = if chars.as_str().is_empty() { "" } else { chars.as_str().strip_prefix(' ')? };
    match (mark, line_number) {
        ('|', Some(line_number)) => Some(Row::Source(line_number, text)),
        ('|', None) => Some(Row::Marks(text)),
        ('+' | '-' | '~', Some(_)) | ('-', None) => Some(Row::Edit(line_number, mark, text)),
        _ => None,
    }
}

fn read_snippet<'a>(
    lines: &[&'a str],
    rows: &[Row<'a>],
    diagnostic: &mut Diagnostic<'a>,
    report: &mut Report<'a>,
) {
    let margin = margin(rows);
    let edits: Vec<_> = rows.iter().filter(|row| matches!(row, Row::Edit(..))).collect();
    let replaced = match edits[..] {
        [Row::Edit(_, '-', old), Row::Edit(_, '+', _)] => Some(*old),
        _ => None,
    };
    let mut marked = ("", "");
    for (index, (&row, &line)) in rows.iter().zip(lines).enumerate() {
        match row {
            Row::Source(line_number, whole) => {
                let marks = match rows.get(index + 1) {
                    Some(Row::Marks(marks)) => marks,
                    _ => "",
                };
                marked = (whole, marks);
                let (bars, text) = whole.split_at_checked(margin).unwrap_or((whole, ""));
                let line = Some(line_number);
                if marks.trim_start().starts_with(['+', '~']) {
                    diagnostic.details.push(Detail::Edit { line, mark: '~', text });
                } else if marks.contains(['^', '-'])
                    || bars.contains('/')
                    || !report.may_omit && !text.trim().is_empty()
                {
                    diagnostic.details.push(Detail::Source { line, text });
                } else if !text.trim().is_empty() {
                    report.omit(1);
                }
            }
            Row::Marks(marks) => match label(marks, marked) {
                Some(label) => diagnostic.details.push(Detail::Label(label)),
                None => report.noise(line),
            },
            Row::Edit(_, '-', old) if replaced.is_some() && diagnostic.quotes(old) => report.noise(line),
            Row::Edit(_, _, "") => report.noise(line),
            Row::Edit(line, mark, text) => {
                let mark = if replaced.is_some_and(|old| diagnostic.quotes(old)) { '~' } else { mark };
                diagnostic.details.push(Detail::Edit { line, mark, text });
            }
            Row::Gap | Row::Place(_) | Row::Note(_) => report.noise(line),
        }
    }
}

/// The width of the margin that multi-line spans draw before the source: a column per level, and a space.
fn margin(rows: &[Row]) -> usize {
    let level = |row: &Row| match row {
        Row::Marks(marks) => {
            let rest = marks.trim_start_matches([' ', '|']);
            let closes =
                rest.trim_start_matches(['_', '|']).starts_with(['^', '-', '|']) || rest.ends_with('|');
            (rest.starts_with('_') && closes).then_some(marks.len() - rest.len() + 1)
        }
        _ => None,
    };
    rows.iter().filter_map(level).max().unwrap_or(0)
}

/// The label on a row of carets. If the source line has several spans, the label's span is quoted first.
fn label<'a>(row: &'a str, (source, marks): (&str, &str)) -> Option<Cow<'a, str>> {
    let start = label_start(row)?;
    let text = &row[start..];
    let spans = spans(&marks[..label_start(marks).unwrap_or(marks.len())]);
    let own = if row == marks { spans.last() } else { spans.iter().find(|span| span.start == start) };
    let name = own
        .filter(|span| spans.len() > 1 && span.len() <= MAX_QUOTED_SPAN && source.is_ascii())
        .and_then(|span| source.get(span.clone()))
        .filter(|name| !name.trim().is_empty() && !text.contains(name.trim()));
    Some(name.map_or(text.into(), |name| format!("`{}`: {text}", name.trim()).into()))
}

fn label_start(row: &str) -> Option<usize> {
    let mut start = 0;
    for word in row.split(' ') {
        if !word.bytes().all(|byte| b"^-|_+~/".contains(&byte)) {
            // A label may overlap the horizontal line that closes a multi-line span.
            let rule = word.len() - word.trim_start_matches(['_', '|']).len();
            return Some(if rule > 2 { start + rule } else { start });
        }
        start += word.len() + 1;
    }
    None
}

fn spans(marks: &str) -> Vec<std::ops::Range<usize>> {
    let mut start = 0;
    let mut spans = Vec::new();
    for run in marks.as_bytes().chunk_by(|a, b| a == b) {
        if matches!(run[0], b'^' | b'-') {
            spans.push(start..start + run.len());
        }
        start += run.len();
    }
    spans
}
