//! Codex CLI. Its rules see only a rewritten line, so the line runs untouched and its output is replaced.

pub mod mcp;
pub mod rollout;
pub mod script;

use std::path::{Path, PathBuf};

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Scope, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{
    Abilities, Answer, ContextId, Hooks, Moment, Native, Output, Payload, Whole, is_worth_replacing,
};
use crate::settings::{items, read_settings};

pub static AGENT: Agent = Agent {
    id: AgentId::Codex,
    name: "codex",
    aliases: &[],
    title: "Codex CLI",
    way: Way::ReplacesOutput,
    tried_on: Some("0.177.3"),
    needs_restart: true,
    notes: &[
        "Codex skips a hook until you trust it: run /hooks there after installing, and again if the binary moves.",
        "The exit status is read from the session's transcript, so with --ephemeral output is only redacted, and a redacted one has no status.",
        "In code mode a script gets raw output. Only a command whose result the script prints last gets a view, and output with a secret stops the script. Codex labels both as a script error, so nothing is folded there, and MCP results are only redacted.",
        "Codex keeps only the first and last 32 KiB of an output, so views and `rtk show-log` lack the middle of a longer one.",
        "Output that Codex returns while a command is still running reaches no hook, and is not redacted.",
        claude_style::CANNOT_ASK_NOTE,
    ],
    is_present: |environment| folder(environment).is_dir(),
    opening: Some(crate::opening::CLAUDE_STYLE),
    global_folder: folder,
    project_folder: ".codex",
    transcripts: |environment| Some(folder(environment).join("sessions")),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities {
            output_limit_bytes: 10_000,
            cuts_before_hook: true,
            has_rival_hook,
            reports_subagents: true,
            ..Abilities::NONE
        },
    },
    capture: CAPTURE,
};

pub const CUT_NOTICE: &str = "Warning: truncated output";
const NO_STATUS: &str =
    "The exit code is unknown: rtk hid a secret here, and Codex did not tell it the code.";

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("CODEX_HOME", ".codex")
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
        ("PostToolUse", "Bash") => return after_command(raw),
        ("PostToolUse", _) if is_mcp(raw) => mcp::after_call(raw, is_from_script(raw))?,
        _ => return None,
    };
    Some(claude_style::payload(raw, moment))
}

fn is_mcp(raw: &Value) -> bool {
    raw["tool_name"].as_str().is_some_and(|name| name.starts_with(mcp::TOOL_PREFIX))
}

fn after_command(raw: &Value) -> Option<Payload> {
    let text = raw["tool_response"].as_str().filter(|text| !text.is_empty())?;
    let line = claude_style::command(raw)?;
    let call = Call::shell(line.clone());
    // A replacement takes Codex's own status line away, and only hiding a secret is worth that.
    let Some(rollout::Ending { status, output, folder }) = ending(raw) else {
        return Some(claude_style::payload(raw, Moment::OtherOutput { call, content: text.into() }));
    };
    let is_cut = text.starts_with(CUT_NOTICE);
    let whole = output.filter(|more| is_cut && more.len() > text.len());
    if !is_from_script(raw) {
        let context = (folder.is_some() && is_cut == whole.is_some()).then(|| context(raw)).flatten();
        let output = Output { text: text.into(), whole: whole.map(Whole::Text) };
        let payload = claude_style::payload(raw, Moment::AfterTool { call, output, status: Some(status) });
        return Some(Payload { cwd: folder.or(payload.cwd), context, ..payload });
    }
    // A script is given more of the output than a hook is.
    let text = whole.unwrap_or_else(|| text.into());
    let is_printed =
        || last_script(raw).is_some_and(|source| script::printed_last(&source).as_ref() == Some(&line));
    let moment = if text.len() > script::MIN_SAVING_BYTES && is_printed() {
        Moment::AfterTool { call, output: Output { text, whole: None }, status: Some(status) }
    } else {
        Moment::OtherOutput { call, content: text.into() }
    };
    Some(claude_style::payload(raw, moment))
}

/// Each thread has a transcript of its own. It is read because the user may not have trusted a hook for compactions.
fn context(raw: &Value) -> Option<ContextId> {
    let (transcript, turn) = (raw["transcript_path"].as_str()?, raw["turn_id"].as_str()?);
    let start = rollout::context_start(Path::new(transcript))?;
    let thread = raw["agent_id"].as_str().unwrap_or_default();
    Some(ContextId { member: format!("{thread} {turn} {start}"), ..ContextId::default() })
}

/// Another hook's replacement may take the place of rtk's.
fn has_rival_hook(environment: &Environment, _: &Call) -> bool {
    [Scope::Global, Scope::Project].into_iter().any(|scope| {
        let folder = AGENT.folder(environment, scope);
        let hooks = read_settings(&folder.join("hooks.json"));
        let is_ours = |line: &str| line.ends_with("# rtk") || capture::is_capture_hook(line);
        let mut listed = items(&hooks["hooks"]["PostToolUse"]).flat_map(|group| items(&group["hooks"]));
        listed.any(|hook| !hook["command"].as_str().is_some_and(is_ours))
            || rtk_files::read_utf8(folder.join("config.toml")).is_ok_and(|text| text.contains("PostToolUse"))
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
        Answer::Redacted(result) if is_mcp(raw) => (script::SECRET_HEADING, mcp::text_of(raw, result)),
        Answer::Replace(view) => (script::VIEW_HEADING, view),
        Answer::Redacted(Value::String(text)) => (script::SECRET_HEADING, text),
        answer => return Some(claude_style::pre_tool_use_reply(answer)?.to_string()),
    };
    let ending = (!is_mcp(raw)).then(|| ending(raw)).flatten();
    let result = match &ending {
        Some(ending) => format!("Process exited with code {}\nOutput:\n{text}", ending.status),
        None if is_mcp(raw) => text.clone(),
        None => format!("{NO_STATUS}\nOutput:\n{text}"),
    };
    if !is_from_script(raw) {
        // After a tool, this replaces the result and the turn goes on. Unlike a block, it does not fail the call.
        return Some(json!({ "continue": false, "stopReason": result }).to_string());
    }
    // A script's call ignores all but a block, which throws the reason at the script.
    let output = ending.and_then(|ending| ending.output).unwrap_or_default();
    (heading == script::SECRET_HEADING || is_worth_replacing(&output, &text, script::MIN_SAVING_BYTES))
        .then(|| json!({ "decision": "block", "reason": format!("{heading}{result}") }).to_string())
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| Some(claude_style::ADD_CONTEXT) };

/// Codex reads only through its shell.
fn activity(raw: &Value) -> Option<Activity> {
    raw["hook_event_name"].as_str()?;
    let has_run = raw["tool_name"] == "Bash" && ending(raw).is_none_or(|ending| ending.status == 0);
    let read = capture::line(&raw["tool_input"]["command"]).filter(|_| has_run);
    Some(claude_style::activity(raw, read).within(&raw["tool_input"]["workdir"]))
}
