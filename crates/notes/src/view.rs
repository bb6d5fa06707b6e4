//! Notes as text, for the command line and the MCP server alike. No text here ends in a line break.

use crate::{Change, Found, Imported, Listing, Note, Outcome, Saved, Stale, Version};
use rtk_text::is_hidden;

const PREVIEW_CHARS: usize = 100;

pub fn saved(saved: &Saved) -> String {
    let verb = match saved.outcome {
        Outcome::Created => "saved",
        Outcome::Updated => "updated",
        Outcome::Unchanged => "unchanged",
    };
    let paths: Vec<_> = saved.about.iter().map(|tie| tie.path.as_str()).collect();
    let about = if paths.is_empty() { String::new() } else { format!(", about {}", paths.join(", ")) };
    format!("{verb} {}{about}{}", saved.key, redactions(saved.redacted))
}

/// A suffix for a reply that says how many secrets were redacted. Empty if there were none.
pub fn redactions(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "; 1 secret redacted".into(),
        _ => format!("; {count} secrets redacted"),
    }
}

/// The value, and a last line if it may be stale.
pub fn note(note: &Note) -> String {
    staleness(&note.stale).map_or_else(|| note.value.clone(), |why| format!("{}\n[{why}]", note.value))
}

pub fn staleness(stale: &[Stale]) -> Option<String> {
    let reason = |Stale { path, change }: &Stale| match change {
        Change::Changed => format!("{path} changed"),
        Change::Gone => format!("{path} is gone"),
        Change::Unreadable => format!("{path} cannot be read"),
    };
    let reasons: Vec<_> = stale.iter().map(reason).collect();
    (!reasons.is_empty()).then(|| format!("possibly stale: {}", reasons.join(", ")))
}

pub fn missing(key: &str, nearest: &[String]) -> String {
    match nearest {
        [] => format!("no note {key:?}"),
        _ => format!("no note {key:?}; nearest: {}", nearest.join(", ")),
    }
}

/// `more` says how to get what the limit left out.
pub fn listing(listing: &Listing, more: &str) -> String {
    let mut lines: Vec<_> =
        listing.notes.iter().map(|it| row(&it.key, &preview(&it.value), &it.stale)).collect();
    match listing.total - listing.notes.len() {
        0 if lines.is_empty() => lines.push("no notes".into()),
        0 => {}
        left => lines.push(format!("[{left} more: {more}]")),
    }
    lines.join("\n")
}

/// `more` says how to get what the limit left out.
pub fn found(found: &Found, more: &str) -> String {
    let mut lines: Vec<_> = found.hits.iter().map(|hit| row(&hit.key, &hit.snippet, &hit.stale)).collect();
    if found.more {
        lines.push(format!("[more match: {more}]"));
    } else if lines.is_empty() {
        lines.push("no matches".into());
    }
    lines.join("\n")
}

pub fn history(versions: &[Version]) -> String {
    let entry = |version: &Version| {
        let fate = match version.ended {
            None => "current",
            Some(_) if version.deleted => "deleted",
            Some(_) => "overwritten",
        };
        let written = version.updated.to_string();
        let seconds = written.split('.').next().unwrap_or_default();
        format!("{seconds}Z {fate}: {}", version.value.replace('\n', "\n  "))
    };
    versions.iter().map(entry).collect::<Vec<_>>().join("\n")
}

pub fn imported(imported: &Imported) -> String {
    let Imported { created, updated, unchanged, thoughts, items, history, redacted } = imported;
    let others = [("tasks and decisions", items), ("earlier values", history)];
    let others = others.iter().filter(|(_, new)| **new > 0).map(|(what, new)| format!("; {what}: {new} new"));
    let rest = others.collect::<String>() + &redactions(*redacted);
    format!("notes: {created} new, {updated} updated, {unchanged} unchanged; thoughts: {thoughts} new{rest}")
}

fn row(key: &str, text: &str, stale: &[Stale]) -> String {
    let warning = staleness(stale).map(|why| format!(" [{why}]")).unwrap_or_default();
    format!("{key}: {text}{warning}").replace(is_hidden, " ")
}

fn preview(value: &str) -> String {
    rtk_text::shortened(&rtk_text::squeezed(value), PREVIEW_CHARS)
}
