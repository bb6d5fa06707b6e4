//! OpenCode: a plugin refuses a command beforehand, and replaces any tool's result afterwards. Kilo Code shares all this.

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Scope, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload, Whole};
use crate::plugin;
use crate::{claude_style, native_write};

pub static AGENT: Agent = Agent {
    id: AgentId::OpenCode,
    name: "opencode",
    aliases: &[],
    title: "OpenCode",
    way: Way::ReplacesOutput,
    tried_on: Some("1.19.5 and 2.2.5"),
    needs_restart: true,
    notes: &[
        CANNOT_ASK,
        claude_style::ENFORCE_NOTE,
        "OpenCode 1 can drop the end of an output over 50 KiB; with bash on Linux the plugin makes such a command wait 0.2 s for it, and elsewhere use rtk-shell.",
    ],
    is_present: |environment| global_folder(&AGENT, environment).is_dir(),
    opening: Some(crate::opening::PLUGIN),
    global_folder: |environment| global_folder(&AGENT, environment),
    project_folder: ".opencode",
    transcripts: |environment| Some(database(&AGENT, environment)),
    hooks: HOOKS,
    capture: CAPTURE,
};

pub(crate) const CANNOT_ASK: &str =
    "A plugin cannot ask, so a typed rtk that would hide a command from an ask rule is refused.";

pub const SHELL_TOOL: &str = "bash";
pub const WRITE_TOOLS: &[&str] = &["write", "edit", "patch", "apply_patch"];
pub const SEARCH_TOOL: &str = "grep";
pub const NO_OUTPUT: &str = "(no output)";
/// Each opens the client's remark that the command timed out or was aborted, in versions 1 and 2.
const REMARKS: [&str; 2] = ["\n\n<shell_metadata>\n", "\n\nCommand exceeded timeout of "];
const SAVED_NOTICE: &str = "; full output saved to ";

/// The name in the folders, settings files and database of OpenCode or its fork.
pub fn program(agent: &Agent) -> &'static str {
    if agent.id == AgentId::Kilo { "kilo" } else { "opencode" }
}

pub(crate) fn global_folder(agent: &Agent, environment: &Environment) -> PathBuf {
    let variable = format!("{}_CONFIG_DIR", program(agent).to_uppercase());
    let named = (environment.variable)(&variable).filter(|value| !value.is_empty());
    named.map_or_else(|| environment.folder("XDG_CONFIG_HOME", ".config").join(program(agent)), PathBuf::from)
}

pub fn data_folder(agent: &Agent, environment: &Environment) -> PathBuf {
    environment.folder("XDG_DATA_HOME", ".local/share").join(program(agent))
}

pub(crate) fn database(agent: &Agent, environment: &Environment) -> PathBuf {
    data_folder(agent, environment).join(program(agent)).with_extension("db")
}

/// In the order in which the client loads them.
pub fn settings_files(agent: &Agent, environment: &Environment, scope: Scope) -> Vec<PathBuf> {
    let root = (scope == Scope::Project).then(|| environment.project_root.into());
    let folders = root.into_iter().chain([agent.folder(environment, scope)]);
    folders
        .flat_map(|folder| ["json", "jsonc"].map(|end| folder.join(program(agent)).with_extension(end)))
        .collect()
}

pub(crate) const HOOKS: Hooks = Hooks {
    sample,
    read: |payload| plugin::redaction(payload).or_else(|| plugin::result(payload)).or_else(|| read(payload)),
    reply,
    abilities: Abilities { output_limit_bytes: 50 * 1024, ..Abilities::NONE },
};

fn sample(line: &str) -> Value {
    json!({ "event": "tool.execute.before", "tool": SHELL_TOOL, "args": { "command": line } })
}

fn read(payload: &Value) -> Option<Payload> {
    let line = || payload["args"]["command"].as_str().map(String::from);
    let moment = match (payload["event"].as_str()?, payload["tool"].as_str()?) {
        ("tool.execute.before", SHELL_TOOL) => Moment::BeforeCommands(vec![line()?]),
        ("tool.execute.before", tool) if WRITE_TOOLS.contains(&tool) => {
            native_write::moment(&payload["args"])
        }
        ("tool.execute.before", SEARCH_TOOL) => Moment::BeforeNative(Native::Search),
        ("tool.execute.after", SHELL_TOOL) => {
            let (text, _) = split_remark(payload).filter(|(text, _)| *text != NO_OUTPUT)?;
            let whole = saved_output(&payload["metadata"], text);
            Moment::AfterTool {
                call: Call::shell(line()?),
                output: Output { text: text.into(), whole },
                status: status(payload),
            }
        }
        _ => return None,
    };
    let cwd = plugin::working_folder(&payload["directory"], &payload["args"]["workdir"]);
    Some(Payload {
        moment,
        cwd,
        session: payload["sessionID"].as_str().map(String::from),
        context: plugin::context(payload),
    })
}

pub fn status(payload: &Value) -> Option<i32> {
    payload["metadata"]["exit"].as_i64()?.try_into().ok()
}

/// The output, and the remark after it. Only a command without a status has one.
fn split_remark(payload: &Value) -> Option<(&str, &str)> {
    let output = payload["output"].as_str()?;
    let remark = REMARKS.iter().find_map(|start| output.rfind(start)).filter(|_| status(payload).is_none());
    Some(output.split_at(remark.unwrap_or(output.len())))
}

/// The file with the whole of an output that was cut. Version 2 names it only in the text's last line.
pub fn saved_output(metadata: &Value, text: &str) -> Option<Whole> {
    let in_text = || {
        let (_, path) = text.lines().next_back()?.strip_suffix(']')?.split_once(SAVED_NOTICE)?;
        (metadata["truncated"] == true).then_some(path)
    };
    metadata["outputPath"].as_str().or_else(in_text).map(|path| Whole::File(path.into()))
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let wrap = |view: &str| {
        if plugin::is_result(payload) {
            return Some(view.into());
        }
        let (_, remark) = split_remark(payload)?;
        // Version 1 never tells the model the status, and a view's footer tells only some.
        let footer = view.lines().next_back().unwrap_or_default();
        let is_told =
            |code: &i32| [']', ';'].iter().any(|end| footer.starts_with(&format!("[exit {code}{end}")));
        let untold = status(payload).filter(|code| payload["version"].is_null() && !is_told(code));
        let opening = untold.map(|code| format!("[exit {code}]\n")).unwrap_or_default();
        Some(format!("{opening}{view}{remark}"))
    };
    Some(plugin::reply(answer, wrap).to_string())
}

pub(crate) const CAPTURE: Capture = Capture {
    read: activity,
    // rtk makes its view of a cut result from the saved file, which has no note.
    tell: |raw| raw["metadata"]["outputPath"].is_null().then_some(plugin::ADD_CONTEXT),
};

fn activity(raw: &Value) -> Option<Activity> {
    let args = &raw["args"];
    let read = match raw["tool"].as_str()? {
        "read" | SEARCH_TOOL => capture::file(args, &["filePath", "path"]),
        SHELL_TOOL if status(raw).is_none_or(|status| status == 0) => capture::line(&args["command"]),
        _ => None,
    };
    Some(Activity::new(&raw["directory"], &raw["sessionID"], read).within(&args["workdir"]))
}
