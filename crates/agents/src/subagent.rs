//! The event by which an agent says that a subagent starts, and the reply that adds to its context.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::{claude, codex};

/// Opens the project map that a subagent is handed.
pub const MAP_TAG: &str = "<project-map>";

pub const HOOK_LABEL: &str = "SubagentStart hook";
const EVENT: &str = "SubagentStart";

pub struct Start {
    pub cwd: Option<PathBuf>,
    pub session: Option<String>,
}

fn has_event(agent: &Agent) -> bool {
    [claude::AGENT.name, codex::AGENT.name].contains(&agent.name)
}

/// `None` for any other event.
pub fn start(agent: &Agent, raw: &Value) -> Option<Start> {
    let text = |key: &str| raw[key].as_str().map(String::from);
    (has_event(agent) && raw["hook_event_name"] == EVENT)
        .then(|| Start { cwd: text("cwd").map(PathBuf::from), session: text("session_id") })
}

pub fn reply(context: &str) -> String {
    json!({ "hookSpecificOutput": { "hookEventName": EVENT, "additionalContext": context } }).to_string()
}

/// The payload for a subagent that starts in this folder. `None` if rtk has no such hook for the agent.
pub fn sample(agent: &Agent, cwd: &Path) -> Option<Value> {
    has_event(agent).then(|| json!({ "hook_event_name": EVENT, "cwd": cwd.to_string_lossy() }))
}
