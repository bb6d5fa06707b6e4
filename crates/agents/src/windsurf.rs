//! Windsurf: a rules file, and a hook that only refuses, which is all that its hooks can do.

use std::path::PathBuf;

use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::flat_hooks;
use crate::hook::{Answer, Hooks, Moment, Payload};
use crate::install::{EACH, Error, Piece};
use crate::mcp::ServerList;
use crate::native_write;
use crate::prefix_rules::{PrefixRules, read_settings, strings};

pub static AGENT: Agent = Agent {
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
    pieces,
    rules_file,
    opening: None,
    mcp: server_list,
    transcripts: |_| None,
    hooks: Hooks {
        sample,
        read,
        reply,
        decide,
        decide_files: |_, _| Decision::Default,
        can_ask: false,
        output_limit_bytes: usize::MAX,
    },
    capture: CAPTURE,
};

fn home(environment: &Environment) -> PathBuf {
    environment.home.join(".codeium/windsurf")
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(match target.scope {
        Scope::Global => RulesFile::Shared(home(&target.environment).join("memories/global_rules.md")),
        Scope::Project => RulesFile::Own {
            path: target.environment.project_root.join(format!(".windsurf/rules/{}.md", target.program)),
            front_matter: "---\ntrigger: always_on\n---\n",
        },
    })
}

fn folder(target: &Target) -> PathBuf {
    match target.scope {
        Scope::Global => home(&target.environment),
        Scope::Project => target.environment.project_root.join(".windsurf"),
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = folder(target);
    let hook =
        |label, path| flat_hooks::entry(target, label, path, "windsurf", json!({ "show_output": true }));
    let entries = vec![
        hook("pre_run_command hook", &["hooks", "pre_run_command", EACH, "command"])?,
        hook("pre_write_code hook", &["hooks", "pre_write_code", EACH, "command"])?,
    ];
    Ok(vec![flat_hooks::piece(target, folder, entries)])
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = home(environment).join("mcp_config.json");
    (scope == Scope::Global).then(|| ServerList { needs_root: true, ..ServerList::usual(path) })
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
        member: None,
    })
}

/// A refusal's reason: see [`Agent::refuses_by_status`].
fn reply(_: &Value, answer: Answer) -> Option<String> {
    match answer {
        Answer::Deny(reason) | Answer::Ask(reason) => Some(reason),
        _ => None,
    }
}

/// What Windsurf calls its deny list holds the commands that it always asks about.
fn decide(environment: &Environment, line: &str) -> Decision {
    let folders = [
        environment.folder("XDG_CONFIG_HOME", ".config"),
        environment.home.join("Library/Application Support"),
    ];
    let files = folders.map(|folder| read_settings(&folder.join("Windsurf/User/settings.json")));
    let ask =
        files.iter().flat_map(|file| strings(&file["windsurf.cascadeCommandsDenyList"])).map(String::from);
    PrefixRules { ask: ask.collect(), ..PrefixRules::default() }.decide(line)
}

const CAPTURE: Capture = Capture {
    notes: &[],
    pieces: |target| {
        let hook =
            |label, path| flat_hooks::entry(target, label, path, &capture::arguments(AGENT.name), json!({}));
        let hooks = vec![
            hook("post_read_code hook", &["hooks", "post_read_code", EACH, "command"])?,
            hook("post_run_command hook", &["hooks", "post_run_command", EACH, "command"])?,
        ];
        Ok(vec![flat_hooks::piece(target, folder(target), hooks)])
    },
    rules_files: |target| {
        let path = target.environment.project_root.join(".windsurfrules");
        (target.scope == Scope::Project).then(|| vec![RulesFile::Shared(path)])
    },
    read: activity,
    tell: |_| None,
};

fn activity(raw: &Value) -> Option<Activity> {
    let call = &raw["tool_info"];
    let read = match raw["agent_action_name"].as_str()? {
        "pre_read_code" | "post_read_code" => capture::file(call, &["file_path"]),
        _ => capture::line(&call["command_line"]),
    };
    Some(Activity::new(&call["cwd"], &raw["trajectory_id"], read))
}
