//! Hermes: a plugin refuses a command beforehand, and replaces the output in its result afterwards.

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload};
use crate::native_write;
use crate::plugin;

pub static AGENT: Agent = Agent {
    id: AgentId::Hermes,
    name: "hermes",
    aliases: &[],
    title: "Hermes",
    way: Way::ReplacesOutput,
    tried_on: Some("0.19.0"),
    needs_restart: true,
    notes: &[
        "Hermes enables plugins only globally, so views and guardrails need rtk init -g.",
        "Hermes cuts the middle from output over 50,000 characters before rtk sees it, and that part cannot be recalled.",
        "Output from a remote terminal backend, a background process or an execute_code script is only redacted.",
    ],
    is_present: |environment| folder(environment).is_dir(),
    opening: Some(crate::opening::PLUGIN),
    global_folder: folder,
    project_folder: "",
    transcripts: |environment| Some(folder(environment).join("state.db")),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities { can_ask: true, output_limit_bytes: 50_000, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

pub const SHELL_TOOL: &str = "terminal";
const SCRIPT_TOOL: &str = "execute_code";
pub const WRITE_TOOLS: &[&str] = &["write_file", "patch", SCRIPT_TOOL];
pub const SEARCH_TOOL: &str = "search_files";
const CUT_NOTICE: &str = "... [OUTPUT TRUNCATED - ";

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("HERMES_HOME", ".hermes")
}

fn sample(line: &str) -> Value {
    json!({ "event": "pre_tool_call", "tool_name": SHELL_TOOL, "args": { "command": line } })
}

fn read(payload: &Value) -> Option<Payload> {
    let args = &payload["args"];
    let line = || args["command"].as_str().map(String::from);
    let moment = match (payload["event"].as_str()?, payload["tool_name"].as_str()?) {
        ("pre_tool_call", SHELL_TOOL) => Moment::BeforeCommands(vec![line()?]),
        ("pre_tool_call", SCRIPT_TOOL) => {
            Moment::BeforeCommands(vec![rtk_sh::join(&["python3", "-c", args["code"].as_str()?])])
        }
        ("pre_tool_call", tool) if WRITE_TOOLS.contains(&tool) => native_write::moment(args),
        ("pre_tool_call", SEARCH_TOOL) if args["target"] != "files" => Moment::BeforeNative(Native::Search),
        // A remote shell could not recall a view's log.
        ("transform_tool_result", SHELL_TOOL)
            if args["background"] != true && payload["is_remote"] != true =>
        {
            let result = result(payload)?;
            let text = result["output"].as_str().filter(|text| !text.is_empty())?.into();
            let status = result["exit_code"].as_i64().and_then(|code| code.try_into().ok());
            Moment::AfterTool { call: Call::shell(line()?), output: Output { text, whole: None }, status }
        }
        ("transform_tool_result", _) => {
            Moment::OtherOutput { call: Call::shell(line()), content: result(payload)? }
        }
        _ => return None,
    };
    let cwd = plugin::working_folder(&payload["cwd"], &args["workdir"]);
    Some(Payload { moment, cwd, session: payload["session_id"].as_str().map(String::from), context: None })
}

/// A result is JSON in a string.
fn result(payload: &Value) -> Option<Value> {
    serde_json::from_str(payload["result"].as_str()?).ok()
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let wrap = |view: &str| {
        let mut result = result(payload)?;
        let (raw, view) = (result["output"].as_str()?, view.trim_end());
        // The view's counts cover only what Hermes left, so its notice of a cut must stay.
        let lost_notice = raw.lines().find(|line| line.starts_with(CUT_NOTICE) && !view.contains(line));
        result["output"] =
            lost_notice.map_or_else(|| view.into(), |notice| format!("{notice}\n{view}")).into();
        Some(result.to_string())
    };
    let mut reply = match answer {
        Answer::Redacted(result) => json!({ "output": result.to_string() }),
        answer => plugin::reply(answer, wrap),
    };
    // The plugin puts these to Hermes's built-in checks, which no file holds.
    let line = payload["args"]["command"].as_str().filter(|_| payload["event"] == "pre_tool_call");
    if let Some(line) = line.filter(|line| rtk_sh::typed_rtk(line)) {
        let hidden = rtk_sh::spelled_commands(line).into_iter().filter_map(|command| command.without_rtk);
        reply["hidden"] = json!(hidden.collect::<Vec<_>>());
    }
    Some(reply.to_string())
}

const CAPTURE: Capture =
    Capture { read: activity, tell: |raw| (raw["event"] == "pre_llm_call").then_some(plugin::ADD_CONTEXT) };

fn activity(raw: &Value) -> Option<Activity> {
    let (args, result) = (&raw["args"], result(raw).unwrap_or_default());
    let has_failed =
        result["error"].is_string() || result["exit_code"].as_i64().is_some_and(|status| status != 0);
    let read = match raw["tool_name"].as_str().or(raw["event"].as_str())? {
        _ if has_failed => None,
        "read_file" => capture::file(args, &["path"]),
        SHELL_TOOL => capture::line(&args["command"]),
        _ => None,
    };
    Some(Activity::new(&raw["cwd"], &raw["session_id"], read).within(&args["workdir"]))
}
