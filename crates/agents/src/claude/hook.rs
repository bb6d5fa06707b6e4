//! The PreToolUse hook: its payload and its replies.

use std::path::PathBuf;

use serde_json::{Value, json};

/// A shell command that the agent is about to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub line: String,
    pub cwd: Option<PathBuf>,
    pub session: Option<String>,
}

/// An objection and its reason. There is no `Allow`: that would skip the user's own rules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Objection {
    Deny(String),
    Ask(String),
}

impl Call {
    /// `None` for another event, another tool, or a payload that makes no sense.
    pub fn from_payload(payload: &Value) -> Option<Call> {
        let is_before = payload["hook_event_name"].as_str().is_none_or(|event| event == "PreToolUse");
        (is_before && payload["tool_name"] == "Bash").then_some(Call {
            line: payload["tool_input"]["command"].as_str()?.into(),
            cwd: payload["cwd"].as_str().map(PathBuf::from),
            session: payload["session_id"].as_str().map(String::from),
        })
    }
}

impl Objection {
    /// What the hook prints.
    pub fn reply(&self) -> String {
        let (decision, reason) = match self {
            Objection::Deny(reason) => ("deny", reason),
            Objection::Ask(reason) => ("ask", reason),
        };
        let output = json!({
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        });
        json!({ "hookSpecificOutput": output }).to_string()
    }
}
