//! Claude Code's entry in the registry.

use std::path::{Path, PathBuf};

use rtk_sh::Decision;
use serde_json::{Value, json};

use super::hook::{Call, Objection};
use super::setup;
use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Answer, Hooks, Moment, Native, Payload};
use crate::hook_site::HookSite;
use crate::install::{Error, Piece};
use crate::mcp::ServerList;

/// Read shows these to the model as pictures or cells, which no command can.
const NOT_TEXT: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "pdf", "ipynb"];

pub static AGENT: Agent = Agent {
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
    pieces: |target| Ok(vec![Piece::Json(setup::for_target(target)?)]),
    rules_file,
    opening: Some(crate::opening::CLAUDE_STYLE),
    mcp: server_list,
    transcripts: |environment| Some(config_folder(environment).join("projects")),
    hooks: Hooks {
        sample,
        read,
        reply,
        decide,
        decide_files: super::file_checks::decide,
        can_ask: true,
        output_limit_bytes: super::output_limit::DEFAULT_BYTES,
    },
    capture: CAPTURE,
};

pub(super) fn config_folder(environment: &Environment) -> PathBuf {
    let folder = environment.folder("CLAUDE_CONFIG_DIR", ".claude");
    std::path::absolute(&folder).unwrap_or(folder)
}

/// The folder that Claude Code was started in. It tells only its hooks; for others this is the nearest folder with
/// project settings.
pub fn project_folder(environment: &Environment) -> PathBuf {
    if let Some(folder) = (environment.variable)("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty()) {
        return folder.into();
    }
    let current = environment.working_folder();
    let mut below_home = current.ancestors().take_while(|&folder| folder != environment.home);
    below_home.find(|folder| folder.join(".claude").is_dir()).unwrap_or(&current).to_owned()
}

/// Where the client keeps the user's servers, and what it knows of each project.
pub(super) fn state_file(environment: &Environment) -> PathBuf {
    environment.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    let name = format!("{}.md", target.program.to_uppercase());
    Some(match target.scope {
        Scope::Global => RulesFile::Imports {
            path: memory_file(target),
            own: config_folder(&target.environment).join(name),
        },
        Scope::Project => RulesFile::Own {
            path: target.environment.project_root.join(".claude/rules").join(name),
            front_matter: "",
        },
    })
}

/// The user's own instructions. A new `CLAUDE.md` would stop Claude Code from reading a project's `AGENTS.md`.
pub(crate) fn memory_file(target: &Target) -> PathBuf {
    let [own, common] = ["CLAUDE.md", "AGENTS.md"].map(|name| target.environment.project_root.join(name));
    match target.scope {
        Scope::Global => config_folder(&target.environment).join("CLAUDE.md"),
        Scope::Project if !own.exists() && common.exists() => common,
        Scope::Project => own,
    }
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = match scope {
        Scope::Global => state_file(environment),
        Scope::Project => environment.project_root.join(".mcp.json"),
    };
    Some(ServerList {
        defaults: json!({ "type": "stdio" }),
        note: (scope == Scope::Project)
            .then_some("Claude Code asks once before it starts a project's server."),
        ..ServerList::usual(path)
    })
}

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

/// A line with no typed `rtk` is Claude Code's own business.
fn decide(environment: &Environment, line: &str) -> Decision {
    match rtk_sh::typed_rtk(line).then(|| super::permission_rules(environment).decide(line)) {
        Some(decision @ (Decision::Deny(_) | Decision::Ask(_))) => decision,
        _ => Decision::Default,
    }
}

const CAPTURE: Capture = Capture {
    notes: &[],
    pieces: capture_pieces,
    rules_files: |_| None,
    read: activity,
    tell: |_| Some(claude_style::ADD_CONTEXT),
};

fn capture_pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    const TIMEOUT_SECONDS: u32 = 10;
    let site = HookSite {
        target,
        agent: AGENT.name,
        global_folder: config_folder(&target.environment),
        global_folder_in_shell: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
        project_folder: ".claude",
    };
    // The entries name this machine's paths, so a project's go in the file that is not shared with the team.
    let file = if target.scope == Scope::Global { super::SETTINGS_FILE } else { "settings.local.json" };
    Ok(vec![site.nested(
        file,
        &claude_style::capture_hooks("Read|Grep|Bash|Edit|MultiEdit|Write"),
        TIMEOUT_SECONDS,
    )?])
}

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
