//! Antigravity: a rules file alone. Its hook must decide every call: `{}` denies, `allow` is documented to approve,
//! and `ask` may prompt where nothing did. None leaves permissions as they were, so `init` installs no hook.
//!
//! A hook that someone registers by hand is answered with `ask`, the one reply that neither approves nor blocks.

use std::path::PathBuf;

use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Answer, Hooks, Moment, Payload};
use crate::mcp::ServerList;
use crate::prefix_rules::{PrefixRules, read_settings, rules_for_tool};

pub static AGENT: Agent = Agent {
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
    pieces: |_| Ok(Vec::new()),
    rules_file,
    opening: None,
    mcp: server_list,
    transcripts: |environment| Some(data_folder(environment)?.join("brain")),
    hooks: Hooks {
        sample,
        read,
        reply,
        decide,
        decide_files: |_, _| Decision::Default,
        can_ask: true,
        output_limit_bytes: usize::MAX,
    },
    capture: CAPTURE,
};

fn data_folder(environment: &Environment) -> Option<PathBuf> {
    let folders = ["antigravity", "antigravity-cli", "antigravity-ide"];
    folders.iter().map(|name| environment.home.join(".gemini").join(name)).find(|folder| folder.is_dir())
}

/// Not `~/.gemini/GEMINI.md`: Gemini CLI reads that too, where a typed `rtk` would only cost approvals.
fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(rule(target, target.program))
}

fn rule(target: &Target, name: &str) -> RulesFile {
    let folder = match target.scope {
        Scope::Global => target.environment.home.join(".gemini/config"),
        Scope::Project => target.environment.project_root.join(".agents"),
    };
    RulesFile::Own {
        path: folder.join(format!("rules/{name}.md")),
        front_matter: "---\ntrigger: always_on\n---\n",
    }
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = environment.home.join(".gemini/config/mcp_config.json");
    (scope == Scope::Global).then(|| ServerList { needs_root: true, ..ServerList::usual(path) })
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
        member: None,
    })
}

fn reply(_: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
        Answer::Ask(reason) => json!({ "decision": "force_ask", "reason": reason }),
        Answer::Rewrite(lines) => {
            json!({ "decision": "ask", "overwrite": { "CommandLine": lines.concat() } })
        }
        Answer::Neutral | Answer::Replace(_) | Answer::Redacted(_) => json!({ "decision": "ask" }),
    };
    Some(reply.to_string())
}

/// The CLI's rules: `command(git push)`.
fn decide(environment: &Environment, line: &str) -> Decision {
    let settings = read_settings(&environment.home.join(".gemini/antigravity-cli/settings.json"));
    let list =
        |name: &str| rules_for_tool(&settings["permissions"][name], "command").map(String::from).collect();
    PrefixRules { allow: list("allow"), ask: list("ask"), deny: list("deny") }.decide(line)
}

const CAPTURE: Capture = Capture {
    notes: &[],
    pieces: |_| Ok(Vec::new()),
    rules_files: |target| Some(vec![rule(target, "antigravity-rgt-rules")]),
    read: activity,
    tell: |_| None,
};

fn activity(raw: &Value) -> Option<Activity> {
    let args = &raw["toolCall"]["args"];
    let read = match raw["toolCall"]["name"].as_str()? {
        "view_file" => capture::file(args, &["AbsolutePath"]),
        _ => capture::line(&args["CommandLine"]),
    };
    Some(Activity::new(&args["Cwd"], &raw["conversationId"], read))
}
