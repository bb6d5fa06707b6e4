//! Turns a command's bytes into the text that filters read.

use std::borrow::Cow;

use crate::filter::Content;
use crate::plan::Plan;
use crate::terminal;
use crate::tools::git::hunk_length;

/// Control bytes are resolved in a log, but in lines of files they are data.
/// `None` for source in another encoding, which would not survive the conversion.
pub(crate) fn readable_text(plan: &Plan, output: &[u8]) -> Option<String> {
    Some(match plan.content {
        Content::Source => untangled(plan, std::str::from_utf8(output).ok()?.into()),
        Content::Log => resolve_around_hunks(&untangled(plan, String::from_utf8_lossy(output))),
    })
}

/// The text that a person would have seen: terminal codes are resolved, and a meter in mid-line is taken out.
pub fn rendered_text(plan: &Plan, output: &[u8]) -> String {
    terminal::resolve(&untangled(plan, String::from_utf8_lossy(output)))
}

fn untangled(plan: &Plan, text: Cow<'_, str>) -> String {
    let repairs = plan.steps.iter().filter_map(|step| step.filter.untangle);
    repairs.fold(text.into_owned(), |text, untangle| untangle(&text))
}

/// A diff in a log quotes files, and its two sides may differ in nothing but a colour code or a line end.
fn resolve_around_hunks(text: &str) -> String {
    if !terminal::has_codes(text.as_bytes()) || !text.contains("@@ -") {
        return terminal::resolve(text);
    }
    let lines: Vec<&str> = text.split('\n').collect();
    let (mut resolved, mut done) = (String::with_capacity(text.len()), 0);
    let (mut at, mut start) = (0, 0);
    while let Some(line) = lines.get(at) {
        // Where the header ends in a carriage return too, that is the tool's own line end.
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
