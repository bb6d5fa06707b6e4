//! Antigravity: a rules file alone. Its hook must decide every call: `{}` denies, `allow` is documented to approve,
//! and `ask` may prompt where nothing did. None leaves permissions as they were, so `init` installs no hook.
//!
//! A hook that someone registers by hand is answered with `ask`, the one reply that neither approves nor blocks.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Abilities, Answer, Hooks, Moment, Payload};

pub static AGENT: Agent = Agent {
    id: AgentId::Antigravity,
    name: "antigravity",
    aliases: &[],
    title: "Antigravity",
    way: Way::RulesOnly,
    tried_on: None,
    needs_restart: false,
    notes: &[
        "No hook is installed, since every reply to one approves, denies or asks; guardrails hold only for a typed rtk.",
        "Antigravity's allow and deny rules do not match a command that starts with rtk: repeat each deny rule with rtk in front.",
    ],
    is_present: |environment| data_folder(environment).is_some(),
    opening: None,
    global_folder: |environment| environment.home.join(".gemini/config"),
    project_folder: ".agents",
    transcripts: |environment| Some(data_folder(environment)?.join("brain")),
    hooks: Hooks { sample, read, reply, abilities: Abilities { can_ask: true, ..Abilities::NONE } },
    capture: CAPTURE,
};

fn data_folder(environment: &Environment) -> Option<PathBuf> {
    let folders = ["antigravity", "antigravity-cli", "antigravity-ide"];
    folders.iter().map(|name| environment.home.join(".gemini").join(name)).find(|folder| folder.is_dir())
}

fn sample(line: &str) -> Value {
    json!({ "toolCall": { "name": "run_command", "args": { "CommandLine": line } } })
}

fn read(payload: &Value) -> Option<Payload> {
    let call = &payload["toolCall"];
    let is_shell = call["name"].as_str().is_none_or(|name| name == "run_command");
    let line = call["args"]["CommandLine"].as_str().filter(|_| is_shell)?;
    Some(Payload {
        moment: Moment::BeforeCommands(vec![line.into()]),
        cwd: call["args"]["Cwd"].as_str().map(PathBuf::from),
        session: payload["conversationId"].as_str().map(String::from),
        context: None,
    })
}

fn reply(_: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
        Answer::Ask(reason) => json!({ "decision": "force_ask", "reason": reason }),
        Answer::Rewrite(lines) => {
            json!({ "decision": "ask", "overwrite": { "CommandLine": lines.concat() } })
        }
        Answer::Neutral | Answer::Replace(_) | Answer::ReplaceRead { .. } | Answer::Redacted(_) => {
            json!({ "decision": "ask" })
        }
    };
    Some(reply.to_string())
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| None };

fn activity(raw: &Value) -> Option<Activity> {
    let args = &raw["toolCall"]["args"];
    let read = match raw["toolCall"]["name"].as_str()? {
        "view_file" => capture::file(args, &["AbsolutePath"]),
        _ => capture::line(&args["CommandLine"]),
    };
    Some(Activity::new(&args["Cwd"], &raw["conversationId"], read))
}
