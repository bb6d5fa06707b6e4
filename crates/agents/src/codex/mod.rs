//! Codex CLI. Its rules see only a rewritten line, so the line runs untouched and its output is replaced.

mod rollout;
mod rules;
mod script;
pub(crate) mod transcript;
pub(crate) mod trust;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Answer, Hooks, Moment, Native, Output, Payload, Whole, is_worth_replacing};
use crate::hook_site::{HookSite, NestedHook, Role};
use crate::install::{EACH, Error, Piece, SectionSyntax};
use crate::mcp::{self, ServerList};

pub static AGENT: Agent = Agent {
    name: "codex",
    aliases: &[],
    title: "Codex CLI",
    way: Way::ReplacesOutput,
    tried_on: Some("0.177.3"),
    needs_restart: true,
    notes: &[
        "Codex skips a hook until you trust it: run /hooks there after installing, and again if the binary moves.",
        "The exit status is read from the session's transcript, so with --ephemeral output is only redacted, and a redacted one has no status.",
        "In code mode a script gets raw output. Only a command whose result the script prints last gets a view, and output with a secret stops the script. Codex labels both as a script error.",
        "Codex keeps only the first and last 32 KiB of an output, so views and `rtk show-log` lack the middle of a longer one.",
        "Output that Codex returns while a command is still running reaches no hook, and is not redacted.",
        claude_style::CANNOT_ASK_NOTE,
    ],
    is_present: |environment| folder(environment).is_dir(),
    pieces,
    rules_file,
    opening: Some(crate::opening::CLAUDE_STYLE),
    mcp: server_list,
    transcripts: |environment| Some(folder(environment).join("sessions")),
    hooks: Hooks {
        sample,
        read,
        reply,
        decide: rules::decide,
        decide_files: |_, _| rtk_sh::Decision::Default,
        can_ask: false,
        output_limit_bytes: 10_000,
    },
    capture: CAPTURE,
};

const PROJECT_FOLDER: &str = ".codex";
const TIMEOUT_SECONDS: u32 = 10;
const CUT_NOTICE: &str = "Warning: truncated output";
const NO_STATUS: &str =
    "The exit code is unknown: rtk hid a secret here, and Codex did not tell it the code.";
const BEFORE: &[&str] = &["hooks", "PreToolUse", EACH, "hooks", EACH, "command"];
const AFTER: &[&str] = &["hooks", "PostToolUse", EACH, "hooks", EACH, "command"];
const SUBAGENT: &[&str] = &["hooks", "SubagentStart", EACH, "hooks", EACH, "command"];
const START: &[&str] = &["hooks", "SessionStart", EACH, "hooks", EACH, "command"];
const HOOKS: [NestedHook; 5] = [
    NestedHook {
        label: "PreToolUse hook",
        path: BEFORE,
        matcher: "Bash|apply_patch",
        role: Role::BeforeCommand,
    },
    NestedHook { label: "PostToolUse hook", path: AFTER, matcher: "Bash", role: Role::AfterCommand },
    NestedHook { label: crate::subagent::HOOK_LABEL, path: SUBAGENT, matcher: "", role: Role::Start },
    NestedHook { label: "SessionStart hook", path: START, matcher: "", role: Role::Start },
    NestedHook { label: "policy hook", path: BEFORE, matcher: "apply_patch", role: Role::Policy },
];

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("CODEX_HOME", ".codex")
}

fn site<'t>(target: &'t Target) -> HookSite<'t> {
    HookSite {
        target,
        agent: AGENT.name,
        global_folder: folder(&target.environment),
        global_folder_in_shell: "${CODEX_HOME:-$HOME/.codex}",
        project_folder: PROJECT_FOLDER,
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    Ok(vec![site(target).nested("hooks.json", &HOOKS, TIMEOUT_SECONDS)?])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    let folder = match target.scope {
        Scope::Global => folder(&target.environment),
        Scope::Project => target.environment.project_root.into(),
    };
    // Where there is an override, Codex reads nothing else in that folder.
    let overriding = Some(folder.join("AGENTS.override.md")).filter(|path| path.is_file());
    Some(RulesFile::Shared(overriding.unwrap_or_else(|| folder.join("AGENTS.md"))))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = match scope {
        Scope::Global => folder(environment).join("config.toml"),
        Scope::Project => environment.project_root.join(PROJECT_FOLDER).join("config.toml"),
    };
    Some(ServerList {
        syntax: SectionSyntax::Toml,
        keys: &["mcp_servers", mcp::NAME],
        note: (scope == Scope::Project)
            .then_some("Codex reads this file only in a project that you have trusted."),
        ..ServerList::usual(path)
    })
}

fn sample(line: &str) -> Value {
    claude_style::sample("PreToolUse", "Bash", line)
}

fn read(raw: &Value) -> Option<Payload> {
    let moment = match (raw["hook_event_name"].as_str()?, raw["tool_name"].as_str()?) {
        ("PreToolUse", "Bash") => Moment::BeforeCommands(vec![claude_style::command(raw)?]),
        ("PreToolUse", "apply_patch") => {
            claude_style::steered(raw, Native::Write).unwrap_or_else(|| claude_style::writing(raw))
        }
        ("PostToolUse", "Bash") => after_command(raw)?,
        _ => return None,
    };
    Some(claude_style::payload(raw, moment))
}

fn after_command(raw: &Value) -> Option<Moment> {
    let text = raw["tool_response"].as_str().filter(|text| !text.is_empty())?;
    let line = claude_style::command(raw)?;
    // A replacement takes Codex's own status line away, and only hiding a secret is worth that.
    let Some(rollout::Ending { status, output }) = ending(raw) else {
        return Some(Moment::OtherOutput { line: Some(line), content: text.into() });
    };
    let whole = output.filter(|more| text.starts_with(CUT_NOTICE) && more.len() > text.len());
    if !is_from_script(raw) {
        let output = Output { text: text.into(), whole: whole.map(Whole::Text) };
        return Some(Moment::AfterCommand { line, output, status: Some(status) });
    }
    // A script is given more of the output than a hook is.
    let text = whole.unwrap_or_else(|| text.into());
    let is_printed =
        || last_script(raw).is_some_and(|source| script::printed_last(&source).as_ref() == Some(&line));
    Some(if text.len() > script::MIN_SAVING_BYTES && is_printed() {
        Moment::AfterCommand { line, output: Output { text, whole: None }, status: Some(status) }
    } else {
        Moment::OtherOutput { line: Some(line), content: text.into() }
    })
}

fn is_from_script(raw: &Value) -> bool {
    raw["tool_use_id"].as_str().is_some_and(script::is_its_call)
}

fn ending(raw: &Value) -> Option<rollout::Ending> {
    rollout::ending(Path::new(raw["transcript_path"].as_str()?), raw["tool_use_id"].as_str()?)
}

fn last_script(raw: &Value) -> Option<String> {
    rollout::last_script(Path::new(raw["transcript_path"].as_str()?))
}

fn reply(raw: &Value, answer: Answer) -> Option<String> {
    let (heading, text) = match answer {
        Answer::Replace(view) => (script::VIEW_HEADING, view),
        Answer::Redacted(Value::String(text)) => (script::SECRET_HEADING, text),
        answer => return Some(claude_style::pre_tool_use_reply(answer)?.to_string()),
    };
    let ending = ending(raw);
    let status = ending
        .as_ref()
        .map_or_else(|| NO_STATUS.into(), |ending| format!("Process exited with code {}", ending.status));
    let result = format!("{status}\nOutput:\n{text}");
    if !is_from_script(raw) {
        // After a tool, this replaces the result and the turn goes on. Unlike a block, it does not fail the call.
        return Some(json!({ "continue": false, "stopReason": result }).to_string());
    }
    // A script's call ignores all but a block, which throws the reason at the script.
    let output = ending.and_then(|ending| ending.output).unwrap_or_default();
    (heading == script::SECRET_HEADING || is_worth_replacing(&output, &text, script::MIN_SAVING_BYTES))
        .then(|| json!({ "decision": "block", "reason": format!("{heading}{result}") }).to_string())
}

const CAPTURE: Capture = Capture {
    notes: &["Codex skips a hook until you trust it: run /hooks there."],
    pieces: |target| {
        Ok(vec![site(target).nested(
            "hooks.json",
            &claude_style::capture_hooks("Bash|apply_patch"),
            TIMEOUT_SECONDS,
        )?])
    },
    rules_files: |_| None,
    read: activity,
    tell: |_| Some(claude_style::ADD_CONTEXT),
};

/// Codex reads only through its shell.
fn activity(raw: &Value) -> Option<Activity> {
    raw["hook_event_name"].as_str()?;
    let has_run = raw["tool_name"] == "Bash" && ending(raw).is_none_or(|ending| ending.status == 0);
    let read = capture::line(&raw["tool_input"]["command"]).filter(|_| has_run);
    Some(claude_style::activity(raw, read).within(&raw["tool_input"]["workdir"]))
}
