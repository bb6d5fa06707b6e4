//! Gemini CLI. Its policies see only a rewritten line, so the line runs untouched and its output is replaced.

mod policy;
mod result;
pub(crate) mod transcript;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Answer, Hooks, Moment, Native, Output, Payload};
use crate::hook_site::{HookSite, NestedHook, Role};
use crate::install::{EACH, Error, Piece};
use crate::mcp::ServerList;
use crate::opening::{self, Opening};
use result::ShellResult;

pub static AGENT: Agent = Agent {
    name: "gemini",
    aliases: &[],
    title: "Gemini CLI",
    way: Way::ReplacesOutput,
    tried_on: Some("0.72.0"),
    needs_restart: true,
    notes: &[
        "Gemini labels a replaced result as blocked and sends it as an error; the view states the real exit code and stays marked as untrusted.",
        "Gemini's check for arguments copied from earlier output does not look into replaced results, so output that it marks as remote is replaced only to hide a secret.",
        claude_style::CANNOT_ASK_NOTE,
        "Policies on read_file and replace hold for rtk read and rtk write. The bounds of the workspace and .geminiignore do not, as for any shell command.",
        claude_style::ENFORCE_NOTE,
    ],
    is_present,
    pieces,
    rules_file,
    opening: Some(OPENING),
    mcp: server_list,
    transcripts: |environment| Some(folder(environment).join("tmp")),
    hooks: Hooks {
        sample,
        read,
        reply,
        decide: policy::decide,
        decide_files: policy::decide_files,
        can_ask: false,
        output_limit_bytes: 40_000,
    },
    capture: CAPTURE,
};

const FOLDER: &str = ".gemini";
const SETTINGS_FILE: &str = "settings.json";
const SHELL_TOOL: &str = "run_shell_command";
const TIMEOUT_MS: u32 = 10_000;
const BEFORE: &[&str] = &["hooks", "BeforeTool", EACH, "hooks", EACH, "command"];
const AFTER: &[&str] = &["hooks", "AfterTool", EACH, "hooks", EACH, "command"];
const START: &[&str] = &["hooks", "SessionStart", EACH, "hooks", EACH, "command"];
const GUARDED_TOOLS: &str = "^(run_shell_command|write_file|replace)$";
const PROMPT: &[&str] = &["hooks", "BeforeAgent", EACH, "hooks", EACH, "command"];
const BACKGROUND_TOOL: &str = "read_background_output";
const OUTPUT_TOOLS: &str = "^(run_shell_command|read_background_output)$";
const SEARCH_TOOLS: &str = "^(grep_search|search_file_content)$";
const HOOKS: [NestedHook; 5] = [
    NestedHook { label: "BeforeTool hook", path: BEFORE, matcher: GUARDED_TOOLS, role: Role::BeforeCommand },
    NestedHook { label: "AfterTool hook", path: AFTER, matcher: OUTPUT_TOOLS, role: Role::AfterCommand },
    NestedHook { label: "BeforeAgent hook", path: PROMPT, matcher: "", role: Role::Start },
    NestedHook { label: "SessionStart hook", path: START, matcher: "", role: Role::Retired },
    NestedHook { label: "policy hook", path: BEFORE, matcher: SEARCH_TOOLS, role: Role::Policy },
];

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

fn site<'t>(target: &'t Target) -> HookSite<'t> {
    HookSite {
        target,
        agent: AGENT.name,
        global_folder: folder(&target.environment),
        global_folder_in_shell: "${GEMINI_CLI_HOME:-$HOME}/.gemini",
        project_folder: FOLDER,
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    Ok(vec![site(target).nested(SETTINGS_FILE, &HOOKS, TIMEOUT_MS)?])
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(RulesFile::Shared(match target.scope {
        Scope::Global => folder(&target.environment).join("GEMINI.md"),
        Scope::Project => target.environment.project_root.join("GEMINI.md"),
    }))
}

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = match scope {
        Scope::Global => folder(environment).join(SETTINGS_FILE),
        Scope::Project => environment.project_root.join(FOLDER).join(SETTINGS_FILE),
    };
    Some(ServerList {
        note: Some("Gemini starts servers only in a folder that you have trusted."),
        ..ServerList::usual(path)
    })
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
                Some(result) => Moment::AfterCommand {
                    line: line?,
                    output: Output { text: format!("{}\n", result.output), whole: None },
                    status: Some(result.status),
                },
                None => Moment::OtherOutput { line, content: response["llmContent"].as_str()?.into() },
            }
        }
        _ => return None,
    };
    Some(claude_style::payload(raw, moment))
}

fn reply(raw: &Value, answer: Answer) -> Option<String> {
    let reason = match answer {
        Answer::Deny(reason) | Answer::Redacted(Value::String(reason)) => reason,
        Answer::Replace(view) => ShellResult::parse(&raw["tool_response"])?.replacement(&view)?,
        _ => return None,
    };
    Some(json!({ "decision": "deny", "reason": reason }).to_string())
}

const CAPTURE: Capture = Capture {
    notes: &[],
    pieces: |target| Ok(vec![site(target).nested(SETTINGS_FILE, &CAPTURE_HOOKS, TIMEOUT_MS)?]),
    rules_files: |_| None,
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
const CAPTURED_TOOLS: &str = "^(read_file|read_many_files|run_shell_command|replace|write_file)$";
const CAPTURE_HOOKS: [NestedHook; 2] = [
    NestedHook { label: "AfterTool hook", path: AFTER, matcher: CAPTURED_TOOLS, role: Role::Capture },
    NestedHook { label: "BeforeAgent hook", path: PROMPT, matcher: "", role: Role::Capture },
];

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
