//! OpenCode: a plugin refuses a command beforehand, and replaces its output afterwards. Kilo Code shares all this.

mod rules;
pub(crate) mod transcript;

use std::path::{Path, PathBuf};

use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::hook::{Answer, Hooks, Moment, Native, Output, Payload, Whole};
use crate::install::Piece;
use crate::json::DIALECT;
use crate::mcp::{self, ServerList};
use crate::plugin::{self, Plugin};
use crate::prefix_rules::read_settings;
use crate::{claude_style, native_write};

pub static AGENT: Agent = Agent {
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
    is_present: |environment| OPENCODE.global_folder(environment).is_dir(),
    pieces: |target| {
        let rules = plugin::rules_path(target, OPENCODE.folder(target));
        Ok(OPENCODE.pieces(target, Some(rules)))
    },
    rules_file: |target| plugin::rules_file(target, OPENCODE.folder(target)),
    opening: Some(crate::opening::PLUGIN),
    mcp: |environment, scope| Some(OPENCODE.server_list(environment, scope)),
    transcripts: |environment| Some(OPENCODE.database(environment)),
    hooks: hooks(
        |environment, line| OPENCODE.decide(environment, line),
        |environment, line| OPENCODE.decide_files(environment, line),
    ),
    capture: CAPTURE,
};

const OPENCODE: Client = Client {
    agent: "opencode",
    name: "opencode",
    folder_variable: "OPENCODE_CONFIG_DIR",
    plugins: "plugins",
};

pub(crate) const CANNOT_ASK: &str =
    "A plugin cannot ask, so a typed rtk that would hide a command from an ask rule is refused.";

const SHELL_TOOL: &str = "bash";
const WRITE_TOOLS: &[&str] = &["write", "edit", "patch", "apply_patch"];
const SEARCH_TOOL: &str = "grep";
const NO_OUTPUT: &str = "(no output)";
/// Each opens the client's remark that the command timed out or was aborted, in versions 1 and 2.
const REMARKS: [&str; 2] = ["\n\n<shell_metadata>\n", "\n\nCommand exceeded timeout of "];
const SAVED_NOTICE: &str = "; full output saved to ";

/// OpenCode, or a fork that differs in its names.
pub(crate) struct Client {
    pub agent: &'static str,
    /// Names its folders, its settings file and its database.
    pub name: &'static str,
    pub folder_variable: &'static str,
    pub plugins: &'static str,
}

impl Client {
    pub fn global_folder(&self, environment: &Environment) -> PathBuf {
        let named = (environment.variable)(self.folder_variable).filter(|value| !value.is_empty());
        named.map_or_else(|| environment.folder("XDG_CONFIG_HOME", ".config").join(self.name), PathBuf::from)
    }

    fn project_folder(&self, environment: &Environment) -> PathBuf {
        environment.project_root.join(format!(".{}", self.name))
    }

    fn folder(&self, target: &Target) -> PathBuf {
        match target.scope {
            Scope::Global => self.global_folder(&target.environment),
            Scope::Project => self.project_folder(&target.environment),
        }
    }

    pub fn database(&self, environment: &Environment) -> PathBuf {
        environment.folder("XDG_DATA_HOME", ".local/share").join(self.name).join(format!("{}.db", self.name))
    }

    pub fn pieces(&self, target: &Target, rules: Option<PathBuf>) -> Vec<Piece> {
        let stem = self.folder(target).join(self.plugins).join(target.program);
        let plugin = Plugin {
            agent: self.agent,
            source: include_str!("../plugins/opencode.ts"),
            path: stem.with_extension("ts"),
            shell_tool: SHELL_TOOL,
            write_tools: WRITE_TOOLS,
            native_tools: &[SEARCH_TOOL],
            rules,
        };
        let (path, text) = (stem.with_extension("bash"), include_str!("../plugins/linger.bash").into());
        vec![plugin.piece(target), Piece::File { label: "plugin's script", path, text, executable: false }]
    }

    pub fn capture_pieces(&self, target: &Target, rules: Option<PathBuf>) -> Vec<Piece> {
        let path = self.folder(target).join(self.plugins).join(target.program).with_extension("ts");
        vec![
            Plugin::for_capture(self.agent, include_str!("../plugins/opencode-rgt.ts"), path, rules)
                .piece(target),
        ]
    }

    /// The file that has the server already, else one that exists.
    pub fn server_list(&self, environment: &Environment, scope: Scope) -> ServerList {
        let folders = match scope {
            Scope::Global => vec![self.global_folder(environment)],
            Scope::Project => vec![environment.project_root.into(), self.project_folder(environment)],
        };
        let files: Vec<PathBuf> = folders.iter().flat_map(|folder| self.settings_files(folder)).collect();
        let has_server = |file: &&PathBuf| read_settings(file)["mcp"].get(mcp::NAME).is_some();
        let file = files.iter().find(has_server).or_else(|| files.iter().find(|file| file.is_file()));
        ServerList {
            keys: &["mcp", mcp::NAME],
            launch: |binary, args| json!({ "command": ([&[binary], args].concat()) }),
            defaults: json!({ "type": "local" }),
            ..ServerList::usual(file.unwrap_or(&files[0]).clone())
        }
    }

    fn settings_files(&self, folder: &Path) -> [PathBuf; 2] {
        ["json", "jsonc"].map(|extension| folder.join(self.name).with_extension(extension))
    }

    pub fn decide(&self, environment: &Environment, line: &str) -> Decision {
        rules::decide(&self.permissions(environment), line)
    }

    pub fn decide_files(&self, environment: &Environment, line: &str) -> Decision {
        let data = environment.folder("XDG_DATA_HOME", ".local/share").join(self.name);
        let own_folders = [data.join("tool-output"), std::env::temp_dir().join(self.name)];
        rules::decide_files(&self.permissions(environment), &own_folders, environment, line)
    }

    /// The plugin knows the rules best: they also come from variables, agents' files and an organisation's server.
    fn permissions(&self, environment: &Environment) -> Vec<Value> {
        match plugin::handed_rules(environment) {
            Some(Value::Array(layers)) => layers,
            _ => self.permissions_in_files(environment),
        }
    }

    fn permissions_in_files(&self, environment: &Environment) -> Vec<Value> {
        let folders = [
            self.global_folder(environment),
            environment.project_root.into(),
            self.project_folder(environment),
        ];
        let files = folders.iter().flat_map(|folder| self.settings_files(folder));
        let permission = |file| {
            let text = rtk_files::read_utf8(file).ok()?;
            let mut settings = jsonc_parser::parse_to_serde_value::<Value>(&text, &DIALECT).ok()?;
            Some(settings.get_mut("permission")?.take())
        };
        files.filter_map(permission).collect()
    }
}

pub(crate) const fn hooks(
    decide: fn(&Environment, &str) -> Decision,
    decide_files: fn(&Environment, &str) -> Decision,
) -> Hooks {
    let read = |payload: &Value| plugin::redaction(payload).or_else(|| read(payload));
    Hooks { sample, read, reply, decide, decide_files, can_ask: false, output_limit_bytes: 50 * 1024 }
}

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
            Moment::AfterCommand {
                line: line()?,
                output: Output { text: text.into(), whole },
                status: status(payload),
            }
        }
        _ => return None,
    };
    let cwd = plugin::working_folder(&payload["directory"], &payload["args"]["workdir"]);
    Some(Payload { moment, cwd, session: payload["sessionID"].as_str().map(String::from), member: None })
}

fn status(payload: &Value) -> Option<i32> {
    payload["metadata"]["exit"].as_i64()?.try_into().ok()
}

/// The output, and the remark after it. Only a command without a status has one.
fn split_remark(payload: &Value) -> Option<(&str, &str)> {
    let output = payload["output"].as_str()?;
    let remark = REMARKS.iter().find_map(|start| output.rfind(start)).filter(|_| status(payload).is_none());
    Some(output.split_at(remark.unwrap_or(output.len())))
}

/// The file with the whole of an output that was cut. Version 2 names it only in the text's last line.
fn saved_output(metadata: &Value, text: &str) -> Option<Whole> {
    let in_text = || {
        let (_, path) = text.lines().next_back()?.strip_suffix(']')?.split_once(SAVED_NOTICE)?;
        (metadata["truncated"] == true).then_some(path)
    };
    metadata["outputPath"].as_str().or_else(in_text).map(|path| Whole::File(path.into()))
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let wrap = |view: &str| {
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
    notes: &[],
    pieces: |target| {
        Ok(OPENCODE.capture_pieces(target, Some(plugin::rules_path(target, OPENCODE.folder(target)))))
    },
    rules_files: |_| None,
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
