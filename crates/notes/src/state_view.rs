//! The working state as text, for the command line and the MCP server alike. No text here ends in a line break.

use crate::{Added, Compacted, Item, State};

use super::view::redactions;
use rtk_text::is_hidden;

/// At most `limit` items of each kind: the open before the finished, and of those the latest. `more` says how to
/// get the rest.
pub fn state(state: &State, limit: usize, more: &str) -> String {
    let mut lines = Vec::new();
    for (heading, items) in [("tasks:", &state.tasks), ("decisions:", &state.decisions)] {
        let mut shown: Vec<&Item> = items.iter().collect();
        shown.sort_by_key(|item| (item.done.is_some(), -item.id));
        shown.truncate(limit);
        shown.sort_by_key(|item| (item.done.is_some(), item.id));
        lines.extend((!items.is_empty()).then(|| heading.to_owned()));
        lines.extend(shown.iter().map(|item| row(item)));
        lines.extend((items.len() > limit).then(|| format!("[{} more: {more}]", items.len() - limit)));
    }
    if lines.is_empty() { "no tasks or decisions".into() } else { lines.join("\n") }
}

pub fn added(Added { item, redacted }: &Added) -> String {
    format!("added {} {}{}", item.kind.name(), item.id, redactions(*redacted))
}

pub fn finished(item: &Item) -> String {
    format!("{} {} is done", item.kind.name(), item.id)
}

pub fn compacted(Compacted { finished, duplicates, old, kept }: &Compacted) -> String {
    let reasons = [(finished, "finished"), (duplicates, "duplicate"), (old, "old")];
    let counts =
        reasons.iter().filter(|(ids, _)| !ids.is_empty()).map(|(ids, why)| format!("{} {why}", ids.len()));
    let counts = counts.collect::<Vec<_>>().join(", ");
    format!("archived {}; kept {kept}", if counts.is_empty() { "nothing" } else { &counts })
}

/// Further lines are indented, so that none reads as another item.
fn row(item: &Item) -> String {
    let lines: Vec<_> = item.text.lines().map(|line| line.replace(is_hidden, " ")).collect();
    let mark = if item.done.is_some() { "[done] " } else { "" };
    format!("  #{} {mark}{}", item.id, lines.join("\n    "))
}

/// Parses an item's id, including the forms that `show` and a search print.
pub fn parse_id(text: &str) -> Result<i64, &'static str> {
    let digits = ["#", "task:", "decision:"].iter().find_map(|lead| text.strip_prefix(lead));
    digits.unwrap_or(text).parse().map_err(|_| "an id is a number from `rtk context show`")
}
