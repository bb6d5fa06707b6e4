//! Turns a command's bytes into the text that filters read.

use std::borrow::Cow;

use crate::filter::Content;
use crate::plan::Plan;
use crate::terminal;
use crate::tools::git::hunk_length;

/// Terminal codes are resolved in a log, but kept in source, where they are part of the file. `None` for
/// source that is not UTF-8, which the conversion would damage.
pub(crate) fn readable_text(plan: &Plan, output: &[u8]) -> Option<String> {
    Some(match plan.content {
        Content::Source => repaired(plan, std::str::from_utf8(output).ok()?.into()),
        Content::Log => resolve_around_hunks(&repaired(plan, String::from_utf8_lossy(output))),
    })
}

/// The text as a terminal would show it: codes resolved, and progress meters removed from mid-line.
pub fn rendered_text(plan: &Plan, output: &[u8]) -> String {
    terminal::resolve(&repaired(plan, String::from_utf8_lossy(output)))
}

fn repaired(plan: &Plan, text: Cow<'_, str>) -> String {
    let repairs = plan.steps.iter().filter_map(|step| step.filter.repair);
    repairs.fold(text.into_owned(), |text, repair| repair(&text))
}

/// Resolves terminal codes except in diff hunks, whose two sides may differ only in a code or a line ending.
fn resolve_around_hunks(text: &str) -> String {
    if !terminal::has_codes(text.as_bytes()) || !text.contains("@@ -") {
        return terminal::resolve(text);
    }
    let lines: Vec<&str> = text.split('\n').collect();
    let (mut resolved, mut done) = (String::with_capacity(text.len()), 0);
    let (mut at, mut start) = (0, 0);
    while let Some(line) = lines.get(at) {
        // If the hunk header also ends in a carriage return, the returns are the tool's and not the file's.
        let length = if line.ends_with('\r') { 0 } else { hunk_length(&lines[at..]) };
        let taken = &lines[at..at + length.max(1)];
        let end = text.len().min(start + taken.iter().map(|line| line.len() + 1).sum::<usize>());
        if length > 0 {
            resolved += &terminal::resolve(&text[done..start]);
            resolved += &text[start..end];
            done = end;
        }
        (at, start) = (at + taken.len(), end);
    }
    resolved + &terminal::resolve(&text[done..])
}
