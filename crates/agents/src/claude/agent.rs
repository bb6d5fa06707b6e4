//! Claude Code's entry in the registry.

use std::path::Path;

use serde_json::{Value, json};

use super::hook::{Call, Objection};
use super::settings::config_folder;
use crate::agent::{Agent, AgentId, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Answer, Hooks, Moment, Native, Payload};

/// Read shows these to the model as pictures or cells, which no command can.
const NOT_TEXT: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "pdf", "ipynb"];

pub static AGENT: Agent = Agent {
    id: AgentId::Claude,
    name: "claude-code",
    aliases: &["claude"],
    title: "Claude Code",
    way: Way::ShellPrefix,
    tried_on: Some("2.1.358"),
    needs_restart: true,
    notes: &[
        "One rule is added, which allows `rtk show-log`. If you use the sandbox, it may write to rtk's logs and notes.",
    ],
    is_present: |environment| {
        config_folder(environment).is_dir() || environment.project_root.join(".claude").is_dir()
    },
    opening: Some(crate::opening::CLAUDE_STYLE),
    global_folder: config_folder,
    project_folder: ".claude",
    transcripts: |environment| Some(config_folder(environment).join("projects")),
    hooks: Hooks {
        sample,
        read,
        reply,
        can_ask: true,
        output_limit_bytes: super::output_limit::DEFAULT_BYTES,
    },
    capture: CAPTURE,
};

fn sample(line: &str) -> Value {
    crate::claude_style::sample("PreToolUse", "Bash", line)
}

fn read(payload: &Value) -> Option<Payload> {
    let Call { line, cwd, session } = Call::from_payload(payload)?;
    Some(Payload { moment: Moment::BeforeCommands(vec![line]), cwd, session, member: None })
}

/// The native tool that is about to run, if one of rtk's commands can do its work.
pub fn native_tool(payload: &Value) -> Option<Native> {
    let extension = Path::new(payload["tool_input"]["file_path"].as_str().unwrap_or_default()).extension();
    let is_text =
        !NOT_TEXT.iter().any(|other| extension.is_some_and(|found| found.eq_ignore_ascii_case(other)));
    match payload["tool_name"].as_str().filter(|_| payload["hook_event_name"] == "PreToolUse")? {
        "Grep" => Some(Native::Search),
        "Read" if is_text => Some(Native::Read),
        // `rtk write` edits files; a new one is still the native tool's job.
        "Edit" | "Write" if Path::new(payload["tool_input"]["file_path"].as_str()?).exists() => {
            Some(Native::Write)
        }
        _ => None,
    }
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    match answer {
        Answer::Deny(reason) => Some(Objection::Deny(reason).reply()),
        Answer::Ask(reason) => Some(Objection::Ask(reason).reply()),
        Answer::Rewrite(lines) => {
            let input = claude_style::with_command(&payload["tool_input"], &lines)?;
            Some(
                json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": input } })
                    .to_string(),
            )
        }
        Answer::Neutral | Answer::Replace(_) | Answer::Redacted(_) => None,
    }
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| Some(claude_style::ADD_CONTEXT) };

fn activity(raw: &Value) -> Option<Activity> {
    let input = &raw["tool_input"];
    let read = match raw["tool_name"].as_str().or(raw["hook_event_name"].as_str())? {
        _ if raw["hook_event_name"] == "PostToolUseFailure" => None,
        "Read" => capture::file(input, &["file_path", "path"]),
        "Grep" if input["output_mode"] == "content" => capture::file(input, &["path"]),
        "Bash" => capture::line(&input["command"]),
        _ => None,
    };
    Some(claude_style::activity(raw, read))
}
