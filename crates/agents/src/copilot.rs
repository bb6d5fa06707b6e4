//! GitHub Copilot: the CLI, whose output is replaced, and VS Code, which reads the same hooks but can only refuse.

use std::path::{Path, PathBuf};

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload, Whole};
use crate::opening::{self, CLAUDE_STYLE, Opening};
use crate::{native_write, plugin};

pub static AGENT: Agent = Agent {
    id: AgentId::Copilot,
    name: "copilot",
    aliases: &[],
    title: "GitHub Copilot (CLI and VS Code)",
    way: Way::ReplacesOutput,
    tried_on: Some("1.0.102"),
    needs_restart: true,
    notes: &[
        "VS Code is supported from its docs alone: its hooks cannot replace output, so it gets the guardrails, and views only for commands typed as `rtk CMD`.",
        "In VS Code, do not auto-approve `rtk` as a whole: its terminal rules are not applied to the command behind it.",
        "The CLI runs a project's hooks only in a folder that you have trusted.",
        "Output that the CLI reads from a command still running is only redacted. When a background command ends unread, the CLI hands its output to the model past every hook, unredacted.",
        claude_style::ENFORCE_NOTE,
    ],
    is_present: |environment| folder(environment).is_dir(),
    opening: Some(OPENING),
    global_folder: folder,
    project_folder: ".github",
    transcripts: |environment| Some(folder(environment).join(SESSIONS)),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities {
            can_ask: true,
            output_limit_bytes: 20 * 1024,
            preview_bytes: Some(500),
            ..Abilities::NONE
        },
    },
    capture: CAPTURE,
};

pub const WRITE_TOOLS: &str = "create|edit|apply_patch|str_replace_editor";
/// VS Code's, and the CLI's under Claude Code's names.
const CLAUDE_STYLE_WRITE_TOOLS: [&str; 6] =
    ["create_file", "replace_string_in_file", "multi_replace_string_in_file", "apply_patch", "Write", "Edit"];
const SESSIONS: &str = "session-state";
pub const SAVED_NOTICE: &str = "Output too large to read at once";
const SAVED_FILE_MARK: &str = "-copilot-tool-output-";

pub const SHELL_TOOLS: &str = "bash|read_bash|write_bash|stop_bash";

/// The CLI forgets on a resume what `sessionStart` added, but stores what is added to a prompt. VS Code gets the former.
const OPENING: Opening = Opening {
    is_event: |raw| (CLAUDE_STYLE.is_event)(raw) || raw["sessionId"].is_string() && raw["prompt"].is_string(),
    is_due: |environment, raw| match (CLAUDE_STYLE.is_event)(raw) {
        true => (CLAUDE_STYLE.is_due)(environment, raw),
        false => is_first_prompt(environment, raw),
    },
    reply: |raw, text| match (CLAUDE_STYLE.is_event)(raw) {
        true => (CLAUDE_STYLE.reply)(raw, text),
        false => json!({ "additionalContext": text }),
    },
};

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("COPILOT_HOME", ".copilot")
}

/// A subagent's session has no folder.
fn is_first_prompt(environment: &Environment, raw: &Value) -> bool {
    let session = folder(environment).join(SESSIONS).join(raw["sessionId"].as_str().unwrap_or_default());
    session.is_dir() && !opening::has_record(&session.join("events.jsonl"), "user.message")
}

/// The CLI's own payloads name no event. VS Code's, and the CLI's for a hook registered as `PreToolUse`, are Claude's.
fn is_claude_style(raw: &Value) -> bool {
    raw["toolName"].is_null()
}

fn sample(line: &str) -> Value {
    json!({ "toolName": "bash", "toolArgs": { "command": line } })
}

fn read(raw: &Value) -> Option<Payload> {
    if is_claude_style(raw) {
        let is_shell =
            matches!(raw["tool_name"].as_str()?, "run_in_terminal" | "runTerminalCommand" | "Bash" | "bash");
        let event = raw["hook_event_name"].as_str().or(raw["hookEventName"].as_str());
        if event == Some("PreToolUse") && CLAUDE_STYLE_WRITE_TOOLS.contains(&raw["tool_name"].as_str()?) {
            return Some(claude_style::payload(raw, claude_style::writing(raw)));
        }
        let line = claude_style::command(raw).filter(|_| is_shell && event == Some("PreToolUse"))?;
        return Some(claude_style::payload(raw, Moment::BeforeCommands(vec![line])));
    }
    let arguments = arguments(raw);
    let line = || arguments["command"].as_str().filter(|line| !line.trim().is_empty()).map(String::from);
    let moment = match (raw["toolName"].as_str()?, &raw["toolResult"]) {
        ("bash", Value::Null) => Moment::BeforeCommands(vec![line()?]),
        ("bash", _) if finished(raw).is_some() => {
            let (text, _, status) = finished(raw)?;
            let output = Output { text: text.into(), whole: saved_file(text).map(Whole::File) };
            Moment::AfterTool { call: Call::shell(line()?), output, status: Some(status) }
        }
        (tool, Value::Null) if WRITE_TOOLS.split('|').any(|name| name == tool) => {
            native_write::moment(&arguments)
        }
        (tool, Value::Object(result)) if SHELL_TOOLS.split('|').any(|name| name == tool) => {
            Moment::OtherOutput {
                call: Call::shell(line()),
                content: result.get("textResultForLlm")?.clone(),
            }
        }
        ("grep" | "rg", Value::Null) => claude_style::steered(raw, Native::Search)?,
        (tool, Value::Object(result)) => {
            // Only an MCP server's tools have a dash in their name: SERVER-TOOL.
            let call =
                plugin::own_call(tool, &arguments, tool.contains('-'), raw["cwd"].as_str().map(Path::new));
            let output = Output { text: result.get("textResultForLlm")?.as_str()?.into(), whole: None };
            let has_failed = result.get("resultType").is_some_and(|kind| kind != "success");
            Moment::AfterTool { call, output, status: Some(has_failed.into()) }
        }
        _ => return None,
    };
    // No context is named: the CLI drops old messages without a hook, and writes its transcript late.
    let session = raw["sessionId"].as_str().map(String::from);
    Some(Payload { session, ..claude_style::payload(raw, moment) })
}

/// Older releases send them as a string of JSON.
fn arguments(raw: &Value) -> Value {
    let decoded = raw["toolArgs"].as_str().and_then(|text| serde_json::from_str(text).ok());
    decoded.unwrap_or_else(|| raw["toolArgs"].clone())
}

/// The output, Copilot's last line, and the exit status in that. `None` while the command is still running.
fn finished(raw: &Value) -> Option<(&str, &str, i32)> {
    split_status(raw["toolResult"]["textResultForLlm"].as_str()?)
}

pub fn split_status(text: &str) -> Option<(&str, &str, i32)> {
    let (output, last) = text.split_at(text.rfind('\n')? + 1);
    let (_, status) = last.strip_prefix('<')?.strip_suffix('>')?.rsplit_once(" with exit code ")?;
    Some((output, last, status.parse().ok()?))
}

/// A command could print this notice itself, so only a file that is named as Copilot names them counts.
pub fn saved_file(output: &str) -> Option<PathBuf> {
    let (_, path) = output.strip_prefix(SAVED_NOTICE)?.lines().next()?.split_once("Saved to: ")?;
    let path = Path::new(path);
    let is_copilots = path.file_name()?.to_str()?.contains(SAVED_FILE_MARK);
    (is_copilots && path.symlink_metadata().ok()?.is_file()).then(|| path.into())
}

fn reply(raw: &Value, answer: Answer) -> Option<String> {
    let showing = |text: Value| {
        let mut result = raw["toolResult"].clone();
        result["textResultForLlm"] = text;
        json!({ "modifiedResult": result })
    };
    let reply = match answer {
        Answer::Replace(view) if raw["toolName"] != "bash" => showing(json!(view)),
        Answer::Replace(view) => {
            let (_, status_line, _) = finished(raw)?;
            showing(json!(format!("{}\n{status_line}", view.strip_suffix('\n').unwrap_or(&view))))
        }
        Answer::Redacted(text) => showing(text),
        answer if is_claude_style(raw) => claude_style::pre_tool_use_reply(answer)?,
        answer => claude_style::verdict(answer)?,
    };
    Some(reply.to_string())
}

const CAPTURE: Capture = Capture {
    read: activity,
    tell: |raw| match is_claude_style(raw) {
        true => Some(claude_style::ADD_CONTEXT),
        false => Some(|_, note| json!({ "additionalContext": note })),
    },
};

fn activity(raw: &Value) -> Option<Activity> {
    let (tool, input, session) = match is_claude_style(raw) {
        true => (&raw["tool_name"], raw["tool_input"].clone(), &raw["session_id"]),
        false => (&raw["toolName"], arguments(raw), &raw["sessionId"]),
    };
    let has_failed = raw["toolResult"]["resultType"].as_str().is_some_and(|kind| kind != "success")
        || finished(raw).is_some_and(|(_, _, status)| status != 0);
    let read = match tool.as_str()? {
        _ if has_failed => None,
        "view" | "Read" | "read_file" | "readFile" => {
            capture::file(&input, &["path", "filePath", "file_path"])
        }
        "bash" | "Bash" | "run_in_terminal" | "runTerminalCommand" => capture::line(&input["command"]),
        _ => None,
    };
    Some(Activity::new(&raw["cwd"], session, read))
}
