//! Answers the Claude Code hook events that carry text: redacts the native tools' results, and folds repeats.

mod folding;
mod secrets;

use std::borrow::Cow;

use rtk_agents::claude::{Event, Objection, Output, Payload, Request, Slice, has_our_prefix};
use rtk_redact::Origin;

use crate::app::App;
use crate::hooks::redaction::Redaction;
use crate::marker_guard;
use folding::Folding;
use rtk_cli::payload::MAX_LINE_BYTES;

/// Notes the folder that a command starts in. Later hooks name the one that it has changed to.
pub fn note_start(payload: &Payload) -> Option<()> {
    let app = App::in_folder(payload.cwd());
    Folding::open(&app, payload)?.note_start(payload.call_id());
    Some(())
}

/// A notebook's own name would say no more than that its cells are code.
const NOTEBOOK: &str = "cells.ipynb";

pub fn answer(payload: &Payload) -> Option<String> {
    let mut app = App::in_folder(payload.cwd().or_else(|| std::env::current_dir().ok()));
    (app.agent, app.session) = (Some("claude-code".into()), payload.session().map(String::from));
    let folding = || Folding::open(&app, payload);
    if let Some(reply) = without_secrets(&app, payload) {
        return Some(reply);
    }
    match payload.event()? {
        Event::Reset => {
            crate::expiry::start_if_due(&app);
            app.contexts().ok()?.forget(payload.session()?).ok()?;
            None
        }
        Event::Delivered(results) => {
            folding()?.remember(&results);
            None
        }
        Event::Changing(contents) => {
            Some(Objection::Deny(marker_guard::refusal_of_tool(&app, contents)?).reply())
        }
        Event::Finished { id, request: Request::Command(line), output: Output::Stdout(view) }
            if line.len() <= MAX_LINE_BYTES =>
        {
            Some(payload.replace_output(&Output::Stdout(&folding()?.command(id, line, view)?)))
        }
        Event::Finished { id, request: Request::Read(_, request), output: Output::File(slice) } => {
            let redacted = secrets::in_slice(&app, slice);
            let slice = Slice { text: redacted.as_deref().unwrap_or(slice.text), ..slice };
            let folded = folding().and_then(|folding| folding.file(id, &request, slice));
            let (text, first_line) = folded.or_else(|| Some((redacted.clone()?, slice.first_line)))?;
            Some(payload.replace_output(&Output::File(Slice { text: &text, first_line, ..slice })))
        }
        Event::Finished { output: Output::Matches(text), .. } => {
            let origin = Origin::of_search(payload.searched_path().unwrap_or_default());
            Some(payload.replace_output(&Output::Matches(&redacted(&app, text, origin)?)))
        }
        Event::Finished { .. } => None,
    }
}

/// For the results that get nothing but redaction. A project's settings can put another prefix in rtk's place.
fn without_secrets(app: &App, payload: &Payload) -> Option<String> {
    let line = payload.finished_command().filter(|_| !app.with_environment(has_our_prefix));
    if line.is_none() && !payload.is_notebook() {
        return None;
    }
    let output = Redaction::for_line(app, line);
    payload.edit_texts(|text, is_source| {
        if is_source { redacted(app, text, Origin::of_file(NOTEBOOK)) } else { output.text(text) }
    })
}

/// `None` if the source holds no secret.
fn redacted(app: &App, source: &str, origin: Origin) -> Option<String> {
    match app.redactor().redact(source.as_bytes(), origin) {
        Cow::Borrowed(_) => None,
        Cow::Owned(text) => Some(String::from_utf8_lossy(&text).into_owned()),
    }
}
