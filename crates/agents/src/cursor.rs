//! Cursor: a rules file, and a hook that only refuses. Its hooks cannot replace a command's output, and a rewritten
//! line would miss the editor's allow list, which is in no file that rtk can read.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Payload};
use crate::opening::Opening;

pub static AGENT: Agent = Agent {
    id: AgentId::Cursor,
    name: "cursor",
    aliases: &[],
    title: "Cursor",
    way: Way::RulesOnly,
    tried_on: None,
    needs_restart: true,
    notes: &[
        "The hook enforces guardrails, and the deny rules in cli-config.json and cli.json for a typed rtk.",
        "The editor's own allow list does not match a command that starts with rtk.",
        "Cursor has no global rules file: run rtk init --agent cursor in each project.",
    ],
    is_present: |environment| home(environment).is_dir() || environment.project_root.join(".cursor").is_dir(),
    opening: Some(Opening {
        is_event: |raw| raw["hook_event_name"] == "sessionStart",
        is_due: |_, _| true,
        reply: |_, text| json!({ "additional_context": text }),
    }),
    global_folder: home,
    project_folder: ".cursor",
    transcripts: |environment| Some(home(environment).join("projects")),
    // Cursor accepts `ask` from this hook, but does not enforce it.
    hooks: Hooks { sample, read, reply, abilities: Abilities::NONE },
    capture: CAPTURE,
};

fn home(environment: &Environment) -> PathBuf {
    environment.home.join(".cursor")
}

fn sample(line: &str) -> Value {
    crate::claude_style::sample("preToolUse", "Shell", line)
}

fn read(payload: &Value) -> Option<Payload> {
    let before = |line: &Value| Some(Moment::BeforeCommands(vec![line.as_str()?.into()]));
    let moment = match (payload["hook_event_name"].as_str(), payload["tool_name"].as_str()) {
        (Some("beforeShellExecution"), _) => before(&payload["command"])?,
        (None | Some("preToolUse"), Some("Shell")) => before(&payload["tool_input"]["command"])?,
        (Some("preToolUse"), Some("Write")) => claude_style::writing(payload),
        (Some("preToolUse"), Some("Grep")) => claude_style::steered(payload, Native::Search)?,
        _ => return None,
    };
    let cwd =
        payload["cwd"].as_str().filter(|cwd| !cwd.is_empty()).or(payload["workspace_roots"][0].as_str());
    let session = payload["conversation_id"].as_str().map(String::from);
    Some(Payload { moment, cwd: cwd.map(PathBuf::from), session, context: None })
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Deny(reason) | Answer::Ask(reason) => {
            json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
        }
        // Without `"permission": "allow"`, which may skip the approval.
        Answer::Rewrite(lines) if payload["tool_input"].is_object() => {
            json!({ "updated_input": claude_style::with_command(&payload["tool_input"], &lines)? })
        }
        _ => json!({}),
    };
    Some(reply.to_string())
}

const CAPTURE: Capture = Capture {
    read: activity,
    tell: |raw| {
        (raw["hook_event_name"] == "postToolUse").then_some(|_, note| json!({ "additional_context": note }))
    },
};

fn activity(raw: &Value) -> Option<Activity> {
    let input = &raw["tool_input"];
    let read = match raw["tool_name"].as_str().or(raw["hook_event_name"].as_str())? {
        _ if raw["hook_event_name"] == "postToolUseFailure" => None,
        "Read" => capture::file(input, &["file_path", "path"]),
        "Shell" => capture::line(&input["command"]),
        "beforeReadFile" => capture::file(raw, &["file_path"]),
        "beforeShellExecution" | "afterShellExecution" => capture::line(&raw["command"]),
        _ => None,
    };
    Some(Activity::new(&raw["workspace_roots"][0], &raw["conversation_id"], read).within(&raw["cwd"]))
}
