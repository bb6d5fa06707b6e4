//! Windsurf: a rules file, and a hook that only refuses, which is all that its hooks can do.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Abilities, Answer, Hooks, Moment, Payload};
use crate::native_write;

pub static AGENT: Agent = Agent {
    id: AgentId::Windsurf,
    name: "windsurf",
    aliases: &[],
    title: "Windsurf",
    way: Way::RulesOnly,
    tried_on: None,
    needs_restart: true,
    notes: &[
        "The hook enforces guardrails, and cascadeCommandsDenyList in your user settings for a typed rtk.",
        "Windsurf's allow list does not match a command that starts with rtk.",
    ],
    is_present: |environment| {
        home(environment).is_dir() || environment.project_root.join(".windsurf").is_dir()
    },
    opening: None,
    global_folder: home,
    project_folder: ".windsurf",
    transcripts: |_| None,
    hooks: Hooks { sample, read, reply, abilities: Abilities { refuses_by_status: true, ..Abilities::NONE } },
    capture: CAPTURE,
};

fn home(environment: &Environment) -> PathBuf {
    environment.home.join(".codeium/windsurf")
}

fn sample(line: &str) -> Value {
    json!({ "agent_action_name": "pre_run_command", "tool_info": { "command_line": line } })
}

fn read(payload: &Value) -> Option<Payload> {
    let (event, call) = (payload["agent_action_name"].as_str(), &payload["tool_info"]);
    let moment = match event {
        None | Some("pre_run_command") => Moment::BeforeCommands(vec![call["command_line"].as_str()?.into()]),
        Some("pre_write_code") => native_write::moment(call),
        _ => return None,
    };
    Some(Payload {
        moment,
        cwd: call["cwd"].as_str().map(PathBuf::from),
        session: payload["trajectory_id"].as_str().map(String::from),
        context: None,
    })
}

/// A refusal's reason: see [`Agent::refuses_by_status`].
fn reply(_: &Value, answer: Answer) -> Option<String> {
    match answer {
        Answer::Deny(reason) | Answer::Ask(reason) => Some(reason),
        _ => None,
    }
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| None };

fn activity(raw: &Value) -> Option<Activity> {
    let call = &raw["tool_info"];
    let read = match raw["agent_action_name"].as_str()? {
        "pre_read_code" | "post_read_code" => capture::file(call, &["file_path"]),
        _ => capture::line(&call["command_line"]),
    };
    Some(Activity::new(&call["cwd"], &raw["trajectory_id"], read))
}
