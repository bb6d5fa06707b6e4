//! After a command has run: its view, in place of its output.

use std::fs::File;
use std::io::{BufRead, BufReader};

use rtk_agents::Agent;
use rtk_agents::hook::{Answer, Output, Whole};
use rtk_filters::Treatment;

use super::audit;
use super::redaction::Redaction;
use crate::app::App;
use crate::conversation::Conversation;
use crate::viewer::{self, Captured, UNNAMED};
use rtk_cli::payload::MAX_LINE_BYTES;

/// Room for what an agent's reply puts round the view.
const WRAPPING_BYTES: usize = 300;

pub fn view_limit_bytes(agent: &Agent) -> usize {
    agent.hooks.output_limit_bytes.saturating_sub(WRAPPING_BYTES)
}

pub fn answer(
    app: &mut App,
    agent: &Agent,
    line: &str,
    output: &Output,
    status: Option<i32>,
    member: Option<&str>,
) -> Answer {
    let line = if line.len() > MAX_LINE_BYTES { UNNAMED } else { line };
    let limit_bytes = view_limit_bytes(agent);
    let mut plan = viewer::plan_for_agent(app, line);
    if rtk_sh::typed_rtk(line) {
        // This is a view already, or raw on request. A filter would take a view's own lines for noise.
        plan.decline();
    }
    // The agent may show more of a file read than of a replacement, and marks its own cut.
    if plan.treatment != Treatment::Verbatim {
        app.settings.max_view_bytes = app.settings.max_view_bytes.min(limit_bytes);
    }
    let app = &*app;
    let mut conversation =
        app.session.as_deref().zip(member).and_then(|(id, member)| Conversation::open(app, id, member));
    conversation.iter_mut().for_each(|conversation| conversation.limit_bytes = limit_bytes);

    if status.is_none() {
        plan.mark_status_unknown();
    }
    // A file read keeps the agent's own cut, which says where the rest is; a replacement would lift that limit.
    let raw: Box<dyn BufRead> = match output.whole.as_ref().filter(|_| plan.treatment != Treatment::Verbatim)
    {
        Some(Whole::Text(text)) => Box::new(text.as_bytes()),
        Some(Whole::File(path)) => match path.is_file().then(|| File::open(path)) {
            Some(Ok(file)) => Box::new(BufReader::new(file)),
            _ => Box::new(output.text.as_bytes()),
        },
        None => Box::new(output.text.as_bytes()),
    };
    let (access, mut view) = (plan.access, Vec::new());
    let captured =
        Captured { command: line, status: status.unwrap_or(0), conversation: conversation.as_ref() };
    let made = captured.view(app, plan, raw, &mut |_, text| {
        view.extend_from_slice(text);
        Ok(())
    });
    if made.is_err() {
        // The agent's file could not be read to its end, and its own text must still lose its secrets.
        return Redaction::for_line(app, Some(line))
            .text(&output.text)
            .map_or(Answer::Neutral, Answer::Replace);
    }
    if view == output.text.as_bytes() {
        return Answer::Neutral;
    }
    audit::record(
        app,
        "replace",
        access,
        line,
        &format!("{} bytes became {}", output.text.len(), view.len()),
    );
    Answer::Replace(String::from_utf8_lossy(&view).into_owned())
}
