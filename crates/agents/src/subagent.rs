//! The event by which an agent says that a subagent starts, and the reply that adds to its context.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::Agent;

/// Opens the project map that a subagent is handed.
pub const MAP_TAG: &str = "<project-map>";

pub const HOOK_LABEL: &str = "SubagentStart hook";
const EVENT: &str = "SubagentStart";

pub struct Start {
    pub cwd: Option<PathBuf>,
    pub session: Option<String>,
}

/// `None` for any other event.
pub fn start(agent: &Agent, raw: &Value) -> Option<Start> {
    let text = |key: &str| raw[key].as_str().map(String::from);
    (agent.hooks.abilities.reports_subagents && raw["hook_event_name"] == EVENT)
        .then(|| Start { cwd: text("cwd").map(PathBuf::from), session: text("session_id") })
}

pub fn reply(context: &str) -> String {
    json!({ "hookSpecificOutput": { "hookEventName": EVENT, "additionalContext": context } }).to_string()
}

/// The payload for a subagent that starts in this folder. `None` if rtk has no such hook for the agent.
pub fn sample(agent: &Agent, cwd: &Path) -> Option<Value> {
    agent
        .hooks
        .abilities
        .reports_subagents
        .then(|| json!({ "hook_event_name": EVENT, "cwd": cwd.to_string_lossy() }))
}
