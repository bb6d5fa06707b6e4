//! What `rtk write` prints: one line, a diff, or JSON.

use std::io;

use rtk_cli::output;
use rtk_edit::Outcome;
use rtk_redact::{Mode, Redactor};
use serde_json::{Value, json};

use super::args::{Action, Args, Format};

pub fn success(args: &Args, edit_count: usize, outcomes: &[Outcome], redactor: &Redactor) -> io::Result<()> {
    let occurrences: usize = outcomes.iter().map(|outcome| outcome.occurrences).sum();
    let is_changed = outcomes.iter().any(Outcome::is_changed);
    let name = args.action.name();
    if args.format() == Format::Json {
        let mut report = json!({
            "ok": true, "op": name, "dry_run": args.dry_run, "changed": is_changed, "occurrences": occurrences,
        });
        let files = outcomes.iter().map(|outcome| describe(outcome, args, redactor));
        match args.action {
            Action::Batch { .. } => report["files"] = files.collect(),
            _ => files
                .filter_map(|file| file.as_object().cloned())
                .flatten()
                .for_each(|(key, value)| report[key] = value),
        }
        return output::say(report);
    }
    if args.dry_run {
        output::to_stdout(
            outcomes.iter().map(|outcome| outcome.diff(redactor)).collect::<String>().as_bytes(),
        )?;
    }
    if args.quiet {
        return Ok(());
    }
    let summary = match &args.action {
        Action::Replace { .. } | Action::Patch { .. } => format!("{occurrences} occurrence(s)"),
        Action::Set { key, .. } => key.clone(),
        Action::Batch { .. } => format!("{edit_count} op(s) in {} file(s)", outcomes.len()),
    };
    let verdict = if args.dry_run { "dry-run" } else { "ok" };
    output::say(format_args!("{verdict} {name}: {summary}{}", if is_changed { "" } else { ", unchanged" }))
}

/// The hash and time are those of the file on disk, so that either can be the next write's condition.
fn describe(outcome: &Outcome, args: &Args, redactor: &Redactor) -> Value {
    let mut file = json!({
        "file": outcome.file.to_string_lossy(),
        "changed": outcome.is_changed(),
        "occurrences": outcome.occurrences,
        "hash": if args.dry_run { outcome.old_hash() } else { outcome.hash() }.to_string(),
        "mtime": outcome.mtime().to_string(),
    });
    if args.dry_run {
        file["diff"] = outcome.diff(redactor).into();
    }
    file
}

pub fn failure(args: &Args, error: &anyhow::Error, redactor: &Redactor) {
    let failed = error.downcast_ref::<rtk_edit::Error>();
    let message = format!("{error:#}");
    // A complaint about a plan may quote it.
    let message = String::from_utf8_lossy(&redactor.redact(message.as_bytes(), Mode::Source)).into_owned();
    if args.format() == Format::Text {
        return output::warn(message);
    }
    let _ = output::say(json!({
        "ok": false,
        "op": args.action.name(),
        "code": failed.map_or("input", |failed| failed.cause.code()),
        "file": failed.map(|failed| failed.file.to_string_lossy()),
        "error": message,
    }));
}
