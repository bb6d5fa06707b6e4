//! Helpers for formats in which each line can be classified on its own.

use std::borrow::Cow;

use crate::report::Report;

pub(super) enum Action<'a> {
    Noise,
    Show(Cow<'a, str>),
    Omit,
    Unknown,
}

impl<'a> Action<'a> {
    pub fn show(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Show(text.into())
    }
}

/// Hands classified lines to a report. A blank line is treated as part of the output before it.
#[derive(Default)]
pub(super) struct LineRouter {
    after_unknown: bool,
}

impl LineRouter {
    pub fn put<'a>(&mut self, line: &'a str, action: Action<'a>, report: &mut Report<'a>) {
        if line.trim().is_empty() {
            return if self.after_unknown { report.unknown(line) } else { report.noise(line) };
        }
        self.after_unknown = matches!(action, Action::Unknown);
        match action {
            Action::Noise => report.noise(line),
            Action::Show(text) => report.show(text),
            Action::Omit => report.omit_line(line),
            Action::Unknown => report.unknown(line),
        }
    }
}

pub(super) fn route<'a>(
    lines: &[&'a str],
    report: &mut Report<'a>,
    mut judge: impl FnMut(&'a str) -> Action<'a>,
) {
    let mut router = LineRouter::default();
    lines.iter().for_each(|line| router.put(line, judge(line), report));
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
