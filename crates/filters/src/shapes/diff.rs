//! One file's changes. Changed lines are verbatim, and each gap in the context lines starts a new `@@` line.

use std::borrow::Cow;
use std::ops::Range;

use crate::report::Report;

/// Up to this many unchanged lines between changes are kept, since a new header would cost more.
const MAX_BRIDGED_LINES: usize = 3;

pub struct Diff<'a> {
    /// Finished lines that name the file.
    pub title: Vec<Cow<'a, str>>,
    pub hunks: Vec<Hunk<'a>>,
    pub context: ContextLines,
}

/// How many of the unchanged lines are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContextLines {
    Whole,
    /// One line on each side of a change.
    Adjacent,
}

pub struct Hunk<'a> {
    pub header: &'a str,
    /// The number of old sides: more than one in a merge's combined diff, where each has a column of marks.
    pub parents: usize,
    /// The number of the first line, in the new file.
    pub start: usize,
    /// The definition in which the hunk begins.
    pub scope: &'a str,
    /// The lines, with their leading `+`, `-` or space.
    pub lines: Vec<&'a str>,
    /// The hunk may be truncated, so its last lines may be another command's. All its lines are shown.
    pub open_ended: bool,
}

impl<'a> Diff<'a> {
    pub fn render(self, report: &mut Report<'a>) {
        self.title.into_iter().for_each(|line| report.show(line));
        for hunk in self.hunks {
            if self.context == ContextLines::Adjacent && report.may_omit && hunk.parents == 1 {
                hunk.render_changes(report);
            } else {
                report.show(hunk.header);
                hunk.lines.into_iter().for_each(|line| report.show(line));
            }
        }
    }
}

impl<'a> Hunk<'a> {
    fn render_changes(&self, report: &mut Report<'a>) {
        let whole_file = self.header.starts_with("@@ -0,0 ") || self.header.contains(" +0,0 @@");
        let (mut number, mut scope, mut passed, mut shown) = (self.start, self.scope, 0, 0);
        for stretch in self.stretches() {
            for line in self.lines[passed..stretch.start].iter().filter(|line| !line.starts_with(['-', '\\']))
            {
                number += 1;
                if opens_scope(code(line)) {
                    scope = code(line);
                }
            }
            passed = stretch.start;
            let lines = &self.lines[stretch];
            if !whole_file {
                let name = if lies_within_scope(lines) { scope_name(scope) } else { "" };
                report.show(format!("@@ +{number} {name}").trim_end().to_owned());
            }
            lines.iter().for_each(|&line| report.show(line));
            shown += lines.len();
        }
        report.omit(self.lines.len() - shown);
    }

    /// The ranges of changed lines, each extended by its neighbouring lines unless they are blank.
    fn stretches(&self) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (at, _) in self.lines.iter().enumerate().filter(|(_, line)| is_change(line)) {
            match stretches.last_mut() {
                Some(last) if at - last.end <= MAX_BRIDGED_LINES => last.end = at + 1,
                _ => stretches.push(at..at + 1),
            }
        }
        let has_text = |at: usize| self.lines.get(at).is_some_and(|line| !line.trim().is_empty());
        for stretch in &mut stretches {
            stretch.start -= usize::from(stretch.start > 0 && has_text(stretch.start - 1));
            stretch.end += usize::from(has_text(stretch.end));
        }
        if self.open_ended {
            let start = stretches.pop().map_or(0, |last| last.start);
            stretches.push(start..self.lines.len());
        }
        stretches
    }
}

pub fn is_change(line: &str) -> bool {
    line.starts_with(['+', '-'])
}

/// The line without its mark.
pub fn code(line: &str) -> &str {
    line.get(1..).unwrap_or_default()
}

/// Whether the line starts a definition: an unindented name (git's own rule), or a keyword such as `def`.
fn opens_scope(code: &str) -> bool {
    const KEYWORDS: &[&str] = &[
        "def ",
        "async def ",
        "class ",
        "fn ",
        "async fn ",
        "pub fn ",
        "pub async fn ",
        "pub(crate) fn ",
        "func ",
        "fun ",
        "function ",
        "public ",
        "private ",
        "protected ",
    ];
    code.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
        || KEYWORDS.iter().any(|keyword| code.trim_start().starts_with(keyword))
}

/// Whether the first change lies in the header's scope, and not in one that the hunk itself starts.
fn lies_within_scope(lines: &[&str]) -> bool {
    let first_change = lines.iter().position(|line| is_change(line) && !code(line).trim().is_empty());
    first_change.is_some_and(|first| {
        code(lines[first]).starts_with([' ', '\t'])
            && !lines[..=first].iter().any(|line| opens_scope(code(line)))
    })
}

/// `def total` of `def total(items):`. The brackets of `pub(crate)` or a Go receiver hold no parameters.
fn scope_name(scope: &str) -> &str {
    let scope = scope.trim();
    let parameters = scope.match_indices('(').map(|(at, _)| &scope[..at]).find(|before| {
        *before != "pub" && before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '>')
    });
    parameters.unwrap_or(scope).trim_end_matches([' ', '{', ':'])
}
