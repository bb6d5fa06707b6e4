//! Looks for each command's lines in the output: its literal text, its file's text, or lines of its shape.

use std::collections::HashSet;

use rtk_sh::Runs;

use super::alignment::Ends;
use super::printer::{PrintedFile, Printer, Shape};
use crate::view::Status;

/// The most comparisons of lines that the search for one text may take.
const MAX_COMPARISONS: usize = 4_000_000;
/// If this many of a file's first lines are absent from the output, it was not printed.
const TELLING_LINES: usize = 3;
const SHELLS: &[&str] = &["bash", "sh", "zsh", "dash"];

pub(super) struct Output<'o> {
    /// Without the white space at their ends, which clients trim from a result.
    pub lines: &'o [&'o [u8]],
    pub status: Status,
    /// The line succeeded, and is joined only by `&&`.
    pub all_ran: bool,
    /// All that can be filtered is the matches of searches.
    pub only_matches: bool,
}

impl Output<'_> {
    pub fn ends(&self, printer: &Printer) -> Ends {
        let has_run = printer.runs == Runs::Always || printer.runs == Runs::OnSuccess && self.all_ran;
        let known = match (&printer.shape, &printer.file) {
            (Shape::Literal(text), _) => self.of_literal(text, has_run),
            (_, Some(file)) => self.of_file(file, has_run),
            _ => None,
        };
        known.unwrap_or_else(|| self.by_shape(printer))
    }

    fn of_literal(&self, text: &[String], has_run: bool) -> Option<Ends> {
        let text: Vec<&[u8]> = text.iter().map(|line| line.as_bytes().trim_ascii()).collect();
        // A blank line may only end an unfinished one, or be trimmed.
        if text.iter().any(|line| line.is_empty()) {
            return None;
        }
        // The output before it may lack a final newline.
        let starts = self.starts(&text, |line, own| line.ends_with(own))?;
        // A file may well hold `---`, but hardly this line's own `=== tests ===`.
        let is_heading = text[0].iter().any(u8::is_ascii_alphabetic)
            && [b"==", b"--", b"##"].iter().any(|rule| text[0].starts_with(*rule));
        let is_optional = !(has_run || is_heading) || !starts.contains(&true);
        Some(Ends::Exactly { starts, length: text.len(), is_optional })
    }

    /// `None` unless the output bears the file's text out: it may have changed, or lost a secret.
    fn of_file(&self, file: &PrintedFile, has_run: bool) -> Option<Ends> {
        let lines: Vec<_> = file.text.as_ref()?.split_inclusive(|&byte| byte == b'\n').collect();
        let Some(selections) = &file.selections else { return self.among(lines) };
        let lines = selections.iter().fold(lines, |lines, selection| selection.apply(lines));
        let unfinished = lines.last().filter(|last| !last.ends_with(b"\n")).map(|last| last.trim_ascii());
        let text: Vec<&[u8]> = lines.iter().map(|line| line.trim_ascii()).collect();
        let starts =
            self.starts(&text, |line, own| line == own || Some(own) == unfinished && line.starts_with(own))?;
        let mut telling = text.iter().filter(|line| !line.is_empty()).take(TELLING_LINES).peekable();
        telling.peek()?;
        let may_be_absent = self.status == Status::Running || !has_run && self.status != Status::Exited(0);
        let is_absent = may_be_absent && telling.all(|line| !self.lines.contains(line));
        (is_absent || starts.contains(&true)).then_some(Ends::Exactly {
            starts,
            length: text.len(),
            is_optional: is_absent,
        })
    }

    /// For a search that prints some of these lines. `None` unless the output has one of them.
    fn among(&self, lines: Vec<&[u8]>) -> Option<Ends> {
        let own: HashSet<&[u8]> = lines.into_iter().map(<[u8]>::trim_ascii).collect();
        let has_marker = |line: &[u8]| memchr::memmem::find(line, b"[REDACTED").is_some();
        let costs = self.lines.iter().map(|line| (own.contains(line) || has_marker(line)).then_some(1));
        let is_borne_out = self.lines.iter().any(|line| !line.is_empty() && own.contains(line));
        is_borne_out.then(|| Ends::within(usize::MAX, &costs.collect::<Vec<_>>()))
    }

    /// For each place in the output, whether the text starts there. Blank lines may be missing at the very end.
    fn starts(&self, text: &[&[u8]], is_same: impl Fn(&[u8], &[u8]) -> bool) -> Option<Vec<bool>> {
        let mut comparisons = 0;
        let starts = (0..=self.lines.len()).map(|start| {
            text.iter().zip(start..).all(|(own, at)| {
                comparisons += 1;
                comparisons < MAX_COMPARISONS
                    && self.lines.get(at).map_or(own.is_empty(), |line| is_same(line, own))
            })
        });
        let starts = starts.collect();
        (comparisons < MAX_COMPARISONS).then_some(starts)
    }

    fn by_shape(&self, printer: &Printer) -> Ends {
        // A failed edit quotes the lines that come nearest.
        let has_failed = || self.lines.iter().any(|line| line.starts_with(b"rtk: "));
        let (shape, max) = match &printer.shape {
            Shape::Reply(_) if has_failed() => (&Shape::Any, usize::MAX),
            shape @ Shape::Literal(text) => (shape, text.len()),
            shape => (shape, printer.max_lines),
        };
        let fits = |line: &[u8]| match shape {
            Shape::Any => true,
            Shape::Literal(text) => text.iter().any(|own| own.as_bytes().trim_ascii() == line),
            Shape::Numbered => {
                line.is_empty()
                    || after_number(line).is_some_and(|rest| rest.first().is_none_or(|&mark| mark == b'\t'))
            }
            Shape::Matches => is_numbered_match(line) || line.starts_with(b"Binary file "),
            Shape::Code => !(self.only_matches && is_named_match(line)),
            Shape::Reply(start) => line.starts_with(start.as_bytes()),
        };
        let cost =
            |&line: &&[u8]| if is_error(line, &printer.programs) { Some(0) } else { fits(line).then_some(1) };
        Ends::within(max, &self.lines.iter().map(cost).collect::<Vec<_>>())
    }
}

fn is_error(line: &[u8], programs: &[String]) -> bool {
    let Some(colon) = memchr::memchr(b':', line) else { return false };
    let name = line[..colon].rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    SHELLS
        .iter()
        .copied()
        .chain(programs.iter().map(String::as_str))
        .any(|program| program.as_bytes() == name)
}

fn after_number(line: &[u8]) -> Option<&[u8]> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &line[digits..])
}

pub(super) fn opens_with_number(text: &[u8]) -> bool {
    after_number(text).is_some_and(|rest| rest.starts_with(b":"))
}

/// `12:text`, or the same after any path.
fn is_numbered_match(line: &[u8]) -> bool {
    opens_with_number(line)
        || memchr::memchr_iter(b':', line).any(|colon| opens_with_number(&line[colon + 1..]))
}

/// `src/cart.py:12:text`
fn is_named_match(line: &[u8]) -> bool {
    memchr::memchr(b':', line).is_some_and(|colon| {
        let is_of_path = |byte: &u8| byte.is_ascii_alphanumeric() || b"./_-@+".contains(byte);
        line[..colon].contains(&b'/')
            && line[..colon].iter().all(is_of_path)
            && opens_with_number(&line[colon + 1..])
    })
}
