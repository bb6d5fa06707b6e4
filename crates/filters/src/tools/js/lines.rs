//! Reading formats in which each line can be judged alone.

use std::borrow::Cow;

use crate::report::Report;

pub(super) enum Fate<'a> {
    Noise,
    Show(Cow<'a, str>),
    Omit,
    Unknown,
}

impl<'a> Fate<'a> {
    pub fn show(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Show(text.into())
    }
}

/// Hands lines to a report. A blank line belongs to whoever printed the line before it.
#[derive(Default)]
pub(super) struct Sorter {
    after_stranger: bool,
}

impl Sorter {
    pub fn put<'a>(&mut self, line: &'a str, fate: Fate<'a>, report: &mut Report<'a>) {
        if line.trim().is_empty() {
            return if self.after_stranger { report.unknown(line) } else { report.noise(line) };
        }
        self.after_stranger = matches!(fate, Fate::Unknown);
        match fate {
            Fate::Noise => report.noise(line),
            Fate::Show(text) => report.show(text),
            Fate::Omit => report.omit_line(line),
            Fate::Unknown => report.unknown(line),
        }
    }
}

pub(super) fn sort<'a>(
    lines: &[&'a str],
    report: &mut Report<'a>,
    mut judge: impl FnMut(&'a str) -> Fate<'a>,
) {
    let mut sorter = Sorter::default();
    lines.iter().for_each(|line| sorter.put(line, judge(line), report));
}

pub(super) fn is_drawn_with(text: &str, marks: &str) -> bool {
    !text.trim().is_empty() && text.chars().all(|c| c == ' ' || marks.contains(c))
}

/// A border of a box or a table.
pub(super) fn is_border(line: &str) -> bool {
    is_drawn_with(line, "─│┌┐└┘├┤┬┴┼╭╮╰╯|-") && line.contains(['─', '│', '|'])
}

/// An edge or an empty row of a box around a notice.
pub(super) fn is_box_edge(line: &str) -> bool {
    let text = line.trim();
    is_drawn_with(text, "─│┌┐└┘╭╮╰╯") && text.ends_with(['│', '┐', '┘', '╮', '╯']) && text != "│"
}

/// The cells of a row drawn as `│ a │ b │`.
pub(super) fn cells(line: &str) -> Option<Vec<&str>> {
    let inside = line.trim().strip_prefix(['│', '|'])?.strip_suffix(['│', '|'])?;
    let bar = if line.contains('│') { '│' } else { '|' };
    Some(inside.split(bar).map(str::trim).collect())
}

/// The `|   ^^^` under a quoted line.
pub(super) fn is_caret_line(line: &str) -> bool {
    line.trim_start().strip_prefix('|').is_some_and(|rest| is_drawn_with(rest, "^\t"))
}
