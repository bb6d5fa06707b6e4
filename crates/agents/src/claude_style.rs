//! What other agents borrowed from Claude Code's hooks: the payload's fields, and the verdict.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::capture::{Activity, Read, Telling};
use crate::hook::{Answer, ENFORCE_KEY, Moment, Native, Payload};
use crate::native_write;

pub const CANNOT_ASK_NOTE: &str = "A hook cannot ask here, so hooks.mutating = ask has no effect.";
pub const ENFORCE_NOTE: &str = "--enforce steers only searches.";

pub fn payload(raw: &Value, moment: Moment) -> Payload {
    let text = |key: &str| raw[key].as_str().map(String::from);
    // A shell tool may be told to run its command in another folder.
    let folder = ["workdir", "dir_path"].iter().find_map(|key| raw["tool_input"][key].as_str());
    let cwd = text("cwd").map(|cwd| [cwd.as_str()].into_iter().chain(folder).collect::<PathBuf>());
    Payload { moment, cwd, session: text("session_id"), context: None }
}

/// What rgt is told of a call that read this, or nothing.
pub fn activity(raw: &Value, read: Option<Read>) -> Activity {
    let mut activity = Activity::new(&raw["cwd"], &raw["session_id"], read);
    if let (Some(session), Some(subagent)) = (&mut activity.conversation, raw["agent_id"].as_str()) {
        *session = format!("{session}/{subagent}");
    }
    activity
}

pub const ADD_CONTEXT: Telling = |raw, note| {
    let event = raw["hook_event_name"].as_str().unwrap_or("PostToolUse");
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": note } })
};

pub fn sample(event: &str, tool: &str, line: &str) -> Value {
    json!({ "hook_event_name": event, "tool_name": tool, "tool_input": { "command": line } })
}

pub fn command(raw: &Value) -> Option<String> {
    raw["tool_input"]["command"].as_str().filter(|line| !line.trim().is_empty()).map(String::from)
}

/// A tool's input with the rewritten line. A reply takes the place of all of it, so a timeout must come along.
pub fn with_command(input: &Value, lines: &[String]) -> Option<Value> {
    let mut fields = input.as_object()?.clone();
    fields.insert("command".into(), lines.concat().into());
    Some(fields.into())
}

/// The moment before one of the agent's own tools writes.
pub fn writing(raw: &Value) -> Moment {
    native_write::moment(&raw["tool_input"])
}

/// Only the policy hook steers: one that was registered without a matcher must leave other tools alone.
pub fn steered(raw: &Value, tool: Native) -> Option<Moment> {
    (raw[ENFORCE_KEY] == true).then_some(Moment::BeforeNative(tool))
}

/// The fields that deny a call, or ask about it.
pub fn verdict(answer: Answer) -> Option<Value> {
    let (decision, reason) = match answer {
        Answer::Deny(reason) => ("deny", reason),
        Answer::Ask(reason) => ("ask", reason),
        _ => return None,
    };
    Some(json!({ "permissionDecision": decision, "permissionDecisionReason": reason }))
}

pub fn pre_tool_use_reply(answer: Answer) -> Option<Value> {
    let mut fields = verdict(answer)?;
    fields["hookEventName"] = json!("PreToolUse");
    Some(json!({ "hookSpecificOutput": fields }))
}
