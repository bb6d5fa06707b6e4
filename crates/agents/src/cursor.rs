//! Cursor: a rules file, and a hook that only refuses. Its hooks cannot replace a command's output, and a rewritten
//! line would miss the editor's allow list, which is in no file that rtk can read.

use std::path::PathBuf;

use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Answer, Hooks, Moment, Native, Payload};
use crate::install::{EACH, Entry, Error, Owner, Piece};
use crate::mcp::ServerList;
use crate::opening::Opening;
use crate::path_rules::{Anchors, PathRules};
use crate::prefix_rules::{PrefixRules, read_settings, rules_for_tool, strings};
use crate::{claude_style, flat_hooks, hidden_files};

pub static AGENT: Agent = Agent {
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
    pieces,
    rules_file,
    opening: Some(Opening {
        is_event: |raw| raw["hook_event_name"] == "sessionStart",
        is_due: |_, _| true,
        reply: |_, text| json!({ "additional_context": text }),
    }),
    mcp: server_list,
    transcripts: |environment| Some(home(environment).join("projects")),
    // Cursor accepts `ask` from this hook, but does not enforce it.
    hooks: Hooks {
        sample,
        read,
        reply,
        decide,
        decide_files,
        can_ask: false,
        output_limit_bytes: usize::MAX,
    },
    capture: CAPTURE,
};

fn home(environment: &Environment) -> PathBuf {
    environment.home.join(".cursor")
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    (target.scope == Scope::Project).then(|| RulesFile::Own {
        path: target.environment.project_root.join(format!(".cursor/rules/{}.mdc", target.program)),
        front_matter: "---\nalwaysApply: true\n---\n",
    })
}

fn folder(target: &Target) -> PathBuf {
    match target.scope {
        Scope::Global => home(&target.environment),
        Scope::Project => target.environment.project_root.join(".cursor"),
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = folder(target);
    let hook = |label, arguments: &str, tool: &str| {
        let path = &["hooks", "preToolUse", EACH, "command"];
        flat_hooks::entry(target, label, path, arguments, json!({ "matcher": tool }))
    };
    let mut entries = vec![format_version(), hook("preToolUse hook", "cursor", "Shell|Write")?];
    let path = &["hooks", "sessionStart", EACH, "command"];
    entries.push(flat_hooks::entry(target, "sessionStart hook", path, "cursor", json!({}))?);
    if target.enforce {
        entries.push(hook(
            "preToolUse hook for searches",
            &format!("cursor{}", flat_hooks::ENFORCE),
            "Grep",
        )?);
    }
    Ok(vec![flat_hooks::piece(target, folder, entries)])
}

fn format_version() -> Entry {
    Entry {
        label: "format version",
        path: &["version"],
        text: "1".into(),
        value: json!(1),
        owner: Owner::Shared,
    }
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = match scope {
        Scope::Global => home(environment).join("mcp.json"),
        Scope::Project => environment.project_root.join(".cursor/mcp.json"),
    };
    Some(ServerList::usual(path))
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
    Some(Payload { moment, cwd: cwd.map(PathBuf::from), session, member: None })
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

fn cli_settings(environment: &Environment) -> [Value; 2] {
    let global = environment.folder("CURSOR_CONFIG_DIR", ".cursor").join("cli-config.json");
    [global, environment.project_root.join(".cursor/cli.json")].map(|path| read_settings(&path))
}

/// The CLI's `Read(…)` and `Write(…)` rules.
fn decide_files(environment: &Environment, line: &str) -> Decision {
    hidden_files::denied(environment, line, || {
        let files = cli_settings(environment);
        let entries: Vec<String> =
            files.iter().flat_map(|file| strings(&file["permissions"]["deny"])).map(String::from).collect();
        ["Read", "Write"].map(|tool| PathRules::new(&entries, tool, Anchors::project(environment)))
    })
}

/// The CLI's rules: `Shell(git)`, or `Shell(git:push*)` with a pattern for the arguments.
fn decide(environment: &Environment, line: &str) -> Decision {
    let files = cli_settings(environment);
    let prefix = |rule: &str| match rule.split_once(':') {
        Some((program, args)) if !program.contains(' ') => {
            format!("{program} {args}").trim_end_matches(" *").to_owned()
        }
        _ => rule.to_owned(),
    };
    let list = |name: &str| {
        files
            .iter()
            .flat_map(|file| rules_for_tool(&file["permissions"][name], "Shell"))
            .map(prefix)
            .collect()
    };
    PrefixRules { allow: list("allow"), ask: Vec::new(), deny: list("deny") }.decide(line)
}

const CAPTURE: Capture = Capture {
    notes: &["Cursor has no global rules file: its instructions need rgt init in each project, without -g."],
    pieces: |target| {
        let (path, arguments) = (&["hooks", "postToolUse", EACH, "command"], capture::arguments(AGENT.name));
        let hook = flat_hooks::entry(target, "postToolUse hook", path, &arguments, json!({}))?;
        Ok(vec![flat_hooks::piece(target, folder(target), vec![format_version(), hook])])
    },
    rules_files: |_| None,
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
