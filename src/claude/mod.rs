//! Answers the Claude Code hook events that carry text: redacts the native tools' results, and folds repeats.

mod folding;
mod secrets;

use std::borrow::Cow;

use rtk_agents::claude::{Event, Objection, Output, Payload, Request, Slice};
use rtk_redact::Mode;

use crate::context::Context;
use crate::hooks::payload::MOST_LINE_BYTES;
use crate::marker_guard;
use folding::Folding;

/// Notes the folder that a command starts in. Later hooks name the one that it has changed to.
pub fn note_start(payload: &Payload) -> Option<()> {
    let context = Context::in_folder(payload.cwd());
    Folding::open(&context, payload)?.note_start(payload.call_id());
    Some(())
}

pub fn answer(payload: &Payload, event: Event) -> Option<String> {
    let mut context = Context::in_folder(payload.cwd().or_else(|| std::env::current_dir().ok()));
    (context.agent, context.session) = (Some("claude-code".into()), payload.session().map(String::from));
    let folding = || Folding::open(&context, payload);
    match event {
        Event::Reset => {
            context.contexts().ok()?.forget(payload.session()?).ok()?;
            None
        }
        Event::Delivered(results) => {
            folding()?.remember(&results);
            None
        }
        Event::Changing(contents) => {
            Some(Objection::Deny(marker_guard::refusal_of_tool(&context, contents)?).reply())
        }
        Event::Finished { id, request: Request::Command(line), output: Output::Stdout(view) }
            if line.len() <= MOST_LINE_BYTES =>
        {
            Some(payload.replace_output(&Output::Stdout(&folding()?.command(id, line, view)?)))
        }
        Event::Finished { id, request: Request::Read(_, request), output: Output::File(slice) } => {
            let redacted = secrets::in_slice(&context, slice);
            let slice = Slice { text: redacted.as_deref().unwrap_or(slice.text), ..slice };
            let folded = folding().and_then(|folding| folding.file(id, &request, slice));
            let (text, first_line) = folded.or_else(|| Some((redacted.clone()?, slice.first_line)))?;
            Some(payload.replace_output(&Output::File(Slice { text: &text, first_line, ..slice })))
        }
        Event::Finished { output: Output::Matches(text), .. } => {
            Some(payload.replace_output(&Output::Matches(&redacted(&context, text)?)))
        }
        Event::Finished { .. } => None,
    }
}

/// `None` if the source holds no secret.
fn redacted(context: &Context, source: &str) -> Option<String> {
    match context.redactor().redact(source.as_bytes(), Mode::Source) {
        Cow::Borrowed(_) => None,
        Cow::Owned(text) => Some(String::from_utf8_lossy(&text).into_owned()),
    }
}
