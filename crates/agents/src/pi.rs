//! Pi: an extension refuses a command beforehand, and replaces any tool's result afterwards.

use std::path::{Path, PathBuf};

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload, Whole};
use crate::plugin;
use crate::{claude_style, native_write};

pub static AGENT: Agent = Agent {
    id: AgentId::Pi,
    name: "pi",
    aliases: &[],
    title: "Pi",
    way: Way::ReplacesOutput,
    tried_on: Some("1.11.0"),
    needs_restart: true,
    notes: &[
        "Pi has no permission rules and never asks; rtk config deny add refuses a command there.",
        "Pi loads a project's extensions only in a folder that you have trusted.",
        "A codemode script's commands are guarded and give it raw output; what the script hands to the model is redacted.",
    ],
    is_present: |environment| global_folder(environment).is_dir(),
    opening: Some(crate::opening::PLUGIN),
    global_folder,
    project_folder: ".pi",
    transcripts: |environment| Some(global_folder(environment).join("sessions")),
    hooks: Hooks {
        sample,
        read: |payload| {
            plugin::redaction(payload).or_else(|| plugin::result(payload)).or_else(|| read(payload))
        },
        reply,
        abilities: Abilities { output_limit_bytes: 50 * 1024, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

pub const SHELL_TOOL: &str = "bash";
pub const NO_OUTPUT: &str = "(no output)";
/// Pi's own read tool shows these to the model, which no command can.
const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

fn global_folder(environment: &Environment) -> PathBuf {
    environment.folder("PI_CODING_AGENT_DIR", ".pi/agent")
}

fn sample(line: &str) -> Value {
    json!({ "type": "tool_call", "toolName": SHELL_TOOL, "input": { "command": line } })
}

fn read(payload: &Value) -> Option<Payload> {
    let line = || payload["input"]["command"].as_str().map(String::from);
    let moment = match (payload["type"].as_str()?, payload["toolName"].as_str()?) {
        ("tool_call", SHELL_TOOL) => Moment::BeforeCommands(vec![line()?]),
        ("tool_call", "grep") => Moment::BeforeNative(Native::Search),
        ("tool_call", "read") if !is_picture(payload["input"]["path"].as_str()?) => {
            Moment::BeforeNative(Native::Read)
        }
        ("tool_call", "edit" | "write") => claude_style::steered(payload, Native::Write)
            .unwrap_or_else(|| native_write::moment(&payload["input"])),
        ("tool_result", SHELL_TOOL) => {
            let (text, ending) = split_ending(payload).filter(|(text, _)| *text != NO_OUTPUT)?;
            let status = status_in(ending);
            Moment::AfterTool {
                call: Call::shell(line()?),
                output: Output { text: text.into(), whole: whole(text).map(Whole::File) },
                status,
            }
        }
        _ => return None,
    };
    let text = |key: &str| payload[key].as_str().map(String::from);
    Some(Payload {
        moment,
        cwd: text("cwd").map(PathBuf::from),
        session: text("sessionId"),
        context: plugin::context(payload),
    })
}

fn is_picture(path: &str) -> bool {
    Path::new(path)
        .extension()
        .is_some_and(|found| PICTURES.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The output, and the line that Pi adds to a failure: its status, a timeout or an abort.
pub fn split_ending(payload: &Value) -> Option<(&str, &str)> {
    let [block] = payload["content"].as_array()?.as_slice() else { return None };
    let text = block["text"].as_str()?;
    let end = if payload["isError"] == true { text.rfind("\n\nCommand ")? } else { text.len() };
    Some(text.split_at(end))
}

pub fn status_in(ending: &str) -> Option<i32> {
    match ending {
        "" => Some(0),
        _ => ending.trim_start().strip_prefix("Command exited with code ")?.parse().ok(),
    }
}

/// A failure names the file with all its output only in the text, so the name must be one that Pi gives.
pub fn whole(text: &str) -> Option<PathBuf> {
    let (_, notice) = text.strip_suffix(']')?.rsplit_once("\n\n[Showing ")?;
    let path = Path::new(notice.split_once(". Full output: ")?.1);
    let name = path.file_name()?.to_str()?;
    (name.starts_with("pi-bash-") && name.ends_with(".log")).then(|| path.into())
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let wrap = |view: &str| match split_ending(payload) {
        None | Some((_, "")) => Some(view.into()),
        Some((_, ending)) => Some(format!("{}{ending}", view.trim_end_matches('\n'))),
    };
    Some(plugin::reply(answer, wrap).to_string())
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| Some(plugin::ADD_CONTEXT) };

fn activity(raw: &Value) -> Option<Activity> {
    let read = match raw["toolName"].as_str().or(raw["type"].as_str())? {
        _ if raw["isError"] == true => None,
        "read" | "grep" => capture::file(&raw["input"], &["path"]),
        SHELL_TOOL => capture::line(&raw["input"]["command"]),
        _ => None,
    };
    Some(Activity::new(&raw["cwd"], &raw["sessionId"], read))
}
