//! Cline: a plugin guards each line and replaces its output. A `PreToolUse` file, which cannot replace output, is
//! answered too, for those who register one by hand.

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{Activity, Capture, Read};
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload};
use crate::native_write;

pub static AGENT: Agent = Agent {
    id: AgentId::Cline,
    name: "cline",
    aliases: &["roo-code"],
    title: "Cline",
    way: Way::ReplacesOutput,
    tried_on: Some("3.0.76"),
    needs_restart: true,
    notes: &[
        "The plugin was tried on Cline's CLI, not on its editor extension.",
        "Cline's CLI has no deny rules for single commands; use rtk config deny for those.",
        "Plan mode also blocks a command behind a typed rtk, and rtk write.",
        "Roo Code has no hooks: it gets only the rules in a project's AGENTS.md, and no automatic views or guardrails.",
    ],
    is_present: |environment| {
        home(environment).is_dir()
            || [".clinerules", ".cline", ".roo"]
                .iter()
                .any(|name| environment.project_root.join(name).exists())
    },
    opening: None,
    global_folder: home,
    project_folder: ".cline",
    transcripts: |environment| Some(home(environment).join("data/sessions")),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities { output_limit_bytes: 47_000, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

pub const SHELL_TOOL: &str = "run_commands";
pub const WRITE_TOOLS: [&str; 2] = ["editor", "apply_patch"];
pub const NATIVE_TOOLS: [(&str, Native); 2] =
    [("search_codebase", Native::Search), ("read_files", Native::Read)];
const STATUS_START: &str = "[Command exited with code ";

fn home(environment: &Environment) -> PathBuf {
    environment.folder("CLINE_DIR", ".cline")
}

/// The commands of a call, in any of the shapes that Cline accepts from a model.
fn commands(input: &Value) -> Vec<&Value> {
    match input.get("commands").or(input.get("cmd")).unwrap_or(input) {
        Value::Array(commands) => commands.iter().collect(),
        command => vec![command],
    }
}

/// A command is a line, or a program with its arguments.
fn line(command: &Value) -> Option<String> {
    let Some(args) = command["args"].as_array().filter(|args| !args.is_empty()) else {
        return command.as_str().or(command["command"].as_str()).map(String::from);
    };
    let words = std::iter::once(&command["command"]).chain(args).map(|word| word.as_str().map(rtk_sh::quote));
    Some(words.collect::<Option<Vec<_>>>()?.join(" "))
}

/// Cline's own first line, which only a failure has, and the output after it.
fn split_status(ran: &Value) -> Option<(&str, Option<i32>, &str)> {
    let result = ran["result"].as_str()?;
    if ran["success"] == true {
        return Some(("", Some(0), result));
    }
    // Any other failure, such as a timeout, stays in Cline's words.
    let (code, _) = result.strip_prefix(STATUS_START)?.split_once("]\n")?;
    let (head, output) = result.split_at(STATUS_START.len() + code.len() + "]\n".len());
    Some((head, code.parse().ok(), output))
}

fn sample(line: &str) -> Value {
    json!({ "hookName": "beforeTool", "tool_call": { "name": SHELL_TOOL, "input": { "commands": [line] } } })
}

fn read(payload: &Value) -> Option<Payload> {
    let (tool, input) = match payload.get("tool_call") {
        Some(call) => (call["name"].as_str()?, &call["input"]),
        None => (payload["preToolUse"]["toolName"].as_str()?, &payload["preToolUse"]["parameters"]),
    };
    let commands = commands(input);
    let lines = || commands.iter().filter_map(|command| line(command)).collect();
    let moment = match (payload["hookName"].as_str(), tool) {
        (Some("afterTool"), SHELL_TOOL) => {
            let ran = &payload["ran"];
            let index = payload["index"].as_u64().and_then(|index| usize::try_from(index).ok());
            match (index.and_then(|index| line(commands.get(index)?)), split_status(ran)) {
                (Some(line), Some((_, status, text))) => Moment::AfterTool {
                    call: Call::shell(line),
                    output: Output { text: text.into(), whole: None },
                    status,
                },
                (line, _) => Moment::OtherOutput {
                    call: Call::shell(line),
                    content: json!({ "result": ran["result"], "error": ran["error"] }),
                },
            }
        }
        (Some("beforeTool"), SHELL_TOOL) | (_, "execute_command") => Moment::BeforeCommands(lines()),
        (Some("beforeTool"), _) if WRITE_TOOLS.contains(&tool) => native_write::moment(input),
        (Some("beforeTool"), _) => {
            Moment::BeforeNative(NATIVE_TOOLS.iter().find(|(name, _)| *name == tool)?.1)
        }
        (_, SHELL_TOOL) if commands.iter().all(|command| command.is_string()) => {
            Moment::BeforeRewritable(lines())
        }
        (_, SHELL_TOOL) => Moment::BeforeCommands(lines()),
        _ => return None,
    };
    let cwd = payload["cwd"].as_str().or(payload["workspaceRoots"][0].as_str()).map(PathBuf::from);
    let session = payload["session"].as_str().or(payload["taskId"].as_str()).map(String::from);
    Some(Payload { moment, cwd, session, context: None })
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Deny(reason) | Answer::Ask(reason) if payload["hookName"] == "beforeTool" => {
            json!({ "skip": true, "reason": reason })
        }
        // A hook file has no other way to refuse than to end the run.
        Answer::Deny(reason) | Answer::Ask(reason) => json!({ "cancel": true, "errorMessage": reason }),
        Answer::Rewrite(lines) if payload["tool_call"]["name"] == SHELL_TOOL => {
            json!({ "overrideInput": { "commands": lines } })
        }
        Answer::Replace(view) => json!({ "result": split_status(&payload["ran"])?.0.to_owned() + &view }),
        Answer::Redacted(texts) => texts,
        Answer::ReplaceRead { .. } | Answer::Neutral | Answer::Rewrite(_) => json!({}),
    };
    Some(reply.to_string())
}

const CAPTURE: Capture = Capture { read: activity, tell: |_| None };

fn activity(raw: &Value) -> Option<Activity> {
    let input = &raw["tool_call"]["input"];
    let file =
        |request: &Value| request.as_str().or(request["path"].as_str()).map(|path| Read::File(path.into()));
    let reads: Vec<Option<Read>> = match raw["tool_call"]["name"].as_str()? {
        SHELL_TOOL => commands(input).into_iter().map(|command| line(command).map(Read::Line)).collect(),
        "read_files" => {
            match ["files", "file_paths", "paths"].iter().find_map(|key| input.get(key)).unwrap_or(input) {
                Value::Array(requests) => requests.iter().map(file).collect(),
                request => vec![file(request)],
            }
        }
        _ => Vec::new(),
    };
    let done = reads.into_iter().enumerate().filter(|(index, _)| raw["succeeded"][index] != false);
    Some(
        Activity::new(&raw["workspaceRoots"][0], &raw["taskId"], done.filter_map(|(_, read)| read))
            .within(&raw["cwd"]),
    )
}
