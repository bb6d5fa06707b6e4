//! Gemini CLI. Its policies see only a rewritten line, so the line runs untouched and its output is replaced.

pub mod result;

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload};
use crate::opening::{self, Opening};
use crate::text_parts::TextParts;
use crate::tools;
use result::ShellResult;

pub static AGENT: Agent = Agent {
    id: AgentId::Gemini,
    name: "gemini",
    aliases: &[],
    title: "Gemini CLI",
    way: Way::ReplacesOutput,
    tried_on: Some("0.72.0"),
    needs_restart: true,
    notes: &[
        "Gemini labels a replaced result as blocked and sends it as an error; the view states the real exit code and stays marked as untrusted. Other tools' results are therefore replaced only to hide a secret.",
        "Gemini's check for arguments copied from earlier output does not look into replaced results, so output that it marks as remote is replaced only to hide a secret.",
        claude_style::CANNOT_ASK_NOTE,
        "Policies on read_file and replace hold for rtk read and rtk write. The bounds of the workspace and .geminiignore do not, as for any shell command.",
        claude_style::ENFORCE_NOTE,
    ],
    is_present,
    opening: Some(OPENING),
    global_folder: folder,
    project_folder: FOLDER,
    transcripts: |environment| Some(folder(environment).join("tmp")),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities { output_limit_bytes: 40_000, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

const FOLDER: &str = ".gemini";
pub const SETTINGS_FILE: &str = "settings.json";
pub const SHELL_TOOL: &str = "run_shell_command";
const BACKGROUND_TOOL: &str = "read_background_output";
const SECRET_HEADING: &str = "The tool succeeded. This is its result, with a secret hidden.\n";

/// On a resume, Gemini drops what `SessionStart` added, and the user's first prompt with it. It keeps what this adds.
const OPENING: Opening = Opening {
    is_event: |raw| raw["hook_event_name"] == "BeforeAgent",
    is_due: |_, raw| {
        let transcript = raw["transcript_path"].as_str().filter(|path| !path.is_empty());
        transcript.is_some_and(|path| !opening::has_record(path.as_ref(), "gemini"))
    },
    reply: claude_style::ADD_CONTEXT,
};

/// The variable stands for the home, not for the folder in it.
fn folder(environment: &Environment) -> PathBuf {
    environment.folder("GEMINI_CLI_HOME", "").join(FOLDER)
}

/// Antigravity keeps its files in the same folder.
fn is_present(environment: &Environment) -> bool {
    let folder = folder(environment);
    folder.join(SETTINGS_FILE).is_file()
        || folder.is_dir() && !["antigravity", "config"].iter().any(|name| folder.join(name).exists())
}

fn sample(line: &str) -> Value {
    claude_style::sample("BeforeTool", SHELL_TOOL, line)
}

fn read(raw: &Value) -> Option<Payload> {
    let moment = match (raw["hook_event_name"].as_str()?, raw["tool_name"].as_str()?) {
        ("BeforeTool", SHELL_TOOL) => Moment::BeforeCommands(vec![claude_style::command(raw)?]),
        ("BeforeTool", "write_file" | "replace") => claude_style::writing(raw),
        ("BeforeTool", "grep_search" | "search_file_content") => claude_style::steered(raw, Native::Search)?,
        ("AfterTool", tool @ (SHELL_TOOL | BACKGROUND_TOOL)) => {
            let (line, response) = (claude_style::command(raw), &raw["tool_response"]);
            match ShellResult::parse(response).filter(|_| tool == SHELL_TOOL) {
                Some(result) => Moment::AfterTool {
                    call: Call::shell(line?),
                    output: Output { text: format!("{}\n", result.output), whole: None },
                    status: Some(result.status),
                },
                None => Moment::OtherOutput {
                    call: Call::shell(line),
                    content: response["llmContent"].as_str()?.into(),
                },
            }
        }
        // A replacement is sent as an error, which only a secret is worth.
        ("AfterTool", tool) => Moment::OtherOutput {
            call: tools::call(tool, &raw["tool_input"]),
            content: TextParts::of(&raw["tool_response"]["llmContent"]).replacement().into(),
        },
        _ => return None,
    };
    Some(claude_style::payload(raw, moment))
}

fn reply(raw: &Value, answer: Answer) -> Option<String> {
    let is_shell = matches!(raw["tool_name"].as_str(), Some(SHELL_TOOL | BACKGROUND_TOOL));
    let reason = match answer {
        Answer::Redacted(Value::String(text)) if !is_shell && raw["tool_response"]["error"].is_null() => {
            format!("{SECRET_HEADING}{text}")
        }
        Answer::Deny(reason) | Answer::Redacted(Value::String(reason)) => reason,
        Answer::Replace(view) => ShellResult::parse(&raw["tool_response"])?.replacement(&view)?,
        _ => return None,
    };
    Some(json!({ "decision": "deny", "reason": reason }).to_string())
}

const CAPTURE: Capture = Capture {
    read: activity,
    // Gemini drops a note from a result that rtk replaces, so it waits for one that is too short for that.
    tell: |raw| {
        let result = ShellResult::parse(&raw["tool_response"]).filter(|_| raw["tool_name"] == SHELL_TOOL);
        result
            .is_none_or(|result| result.output.len() < SHORT_OUTPUT_BYTES)
            .then_some(claude_style::ADD_CONTEXT)
    },
};

const SHORT_OUTPUT_BYTES: usize = 400;

fn activity(raw: &Value) -> Option<Activity> {
    let (input, response) = (&raw["tool_input"], &raw["tool_response"]);
    let mut activity = claude_style::activity(raw, None);
    match raw["tool_name"].as_str().or(raw["hook_event_name"].as_str())? {
        _ if !response["error"].is_null() => {}
        "read_file" => activity.reads.extend(capture::file(input, &["file_path", "absolute_path"])),
        "read_many_files" => {
            let paths = input["include"].as_array().into_iter().flatten().filter_map(Value::as_str);
            activity.reads.extend(paths.map(|path| capture::Read::File(path.into())));
        }
        SHELL_TOOL if ShellResult::parse(response).is_none_or(|result| result.status == 0) => {
            activity.reads.extend(capture::line(&input["command"]));
            return Some(activity.within(&input["dir_path"]));
        }
        _ => {}
    }
    Some(activity)
}
