//! Cline: a plugin guards each line and replaces its output. A `PreToolUse` file, which cannot replace output, is
//! answered too, for those who register one by hand.

use std::path::PathBuf;

use rtk_sh::{Decision, Invocation};
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{Activity, Capture, Read};
use crate::hook::{Answer, Hooks, Moment, Native, Output, Payload};
use crate::install::{Error, Piece};
use crate::mcp::{Client, ServerList};
use crate::plugin::Plugin;
use crate::{hidden_files, native_write};

pub static AGENT: Agent = Agent {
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
    pieces,
    rules_file,
    opening: None,
    mcp: server_list,
    transcripts: |environment| Some(home(environment).join("data/sessions")),
    hooks: Hooks { sample, read, reply, decide, decide_files, can_ask: false, output_limit_bytes: 47_000 },
    capture: CAPTURE,
};

const PLUGIN: &str = include_str!("../plugins/cline.js");
const SHELL_TOOL: &str = "run_commands";
const WRITE_TOOLS: [&str; 2] = ["editor", "apply_patch"];
const NATIVE_TOOLS: [(&str, Native); 2] = [("search_codebase", Native::Search), ("read_files", Native::Read)];
const STATUS_START: &str = "[Command exited with code ";

fn home(environment: &Environment) -> PathBuf {
    environment.folder("CLINE_DIR", ".cline")
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(match target.scope {
        Scope::Global => RulesFile::Own {
            path: home(&target.environment).join(format!("rules/{}.md", target.program)),
            front_matter: "",
        },
        // Cline and Roo Code both read this one.
        Scope::Project => RulesFile::Shared(target.environment.project_root.join("AGENTS.md")),
    })
}

fn folder(target: &Target) -> PathBuf {
    match target.scope {
        Scope::Global => home(&target.environment),
        Scope::Project => target.environment.project_root.join(".cline"),
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = folder(target);
    let native = NATIVE_TOOLS.iter().filter(|_| target.enforce).map(|(name, _)| *name);
    let tools: Vec<&str> = std::iter::once(SHELL_TOOL).chain(WRITE_TOOLS).chain(native).collect();
    let text = PLUGIN
        .replace("__PROGRAM__", target.program)
        .replace("[\"__TOOLS__\"]", &json!(tools).to_string())
        .replace("\"__BINARY__\"", &json!(target.binary_text()?).to_string());
    let path = folder.join(format!("plugins/{}.js", target.program));
    Ok(vec![Piece::File { label: "plugin", path, text, executable: false }])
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

fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let named = (environment.variable)("CLINE_MCP_SETTINGS_PATH").filter(|path| !path.is_empty());
    let path =
        named.map_or_else(|| home(environment).join("data/settings/cline_mcp_settings.json"), PathBuf::from);
    (scope == Scope::Global).then(|| ServerList::usual(path))
}

pub(crate) const ROO_CODE: Client = Client {
    name: "roo-code",
    aliases: &[],
    title: "Roo Code",
    file: |environment, scope| {
        (scope == Scope::Project).then(|| ServerList::usual(environment.project_root.join(".roo/mcp.json")))
    },
};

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
                (Some(line), Some((_, status, text))) => {
                    Moment::AfterCommand { line, output: Output { text: text.into(), whole: None }, status }
                }
                (line, _) => Moment::OtherOutput {
                    line,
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
    Some(Payload { moment, cwd, session, member: None })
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
        Answer::Neutral | Answer::Rewrite(_) => json!({}),
    };
    Some(reply.to_string())
}

/// The plugin says which mode the conversation is in. A hook file is not told.
const MODE_VARIABLE: &str = "RTK_CLINE_MODE";
const PLAN_RULE: &str = "against changes in plan mode";
const FILE_CHANGERS: &str = "rm rmdir unlink mv cp dd touch mkdir ln link chmod chown chgrp truncate shred install \
    patch rsync mkfifo mknod tee wget";
const PACKAGE_MANAGERS: &str =
    "npm pnpm yarn bun pip pip3 pipx uv cargo apt apt-get dnf yum apk brew snap gem composer go dotnet nuget";
const PACKAGE_CHANGES: &str = "add autoremove ci cleanup dedupe del delete get i init install link new prune publish \
    purge push reinstall remove require rm uninstall unlink up update upgrade";
const GIT_CHANGES: &str = "add am apply checkout cherry-pick clean clone commit init merge mv pull push rebase reset \
    restore revert rm stash submodule switch worktree";

/// Plan mode blocks commands by their first word, which `rtk` would hide. This errs towards leaving a line as typed,
/// for Cline's own check.
fn decide(environment: &Environment, line: &str) -> Decision {
    let may_be_planning =
        (environment.variable)(MODE_VARIABLE).is_none_or(|mode| mode.is_empty() || mode == "plan");
    if may_be_planning && rtk_sh::commands(line).is_none_or(|commands| commands.iter().any(changes_files)) {
        return Decision::Ask(PLAN_RULE.into());
    }
    Decision::Default
}

fn decide_files(environment: &Environment, line: &str) -> Decision {
    let is_planning = (environment.variable)(MODE_VARIABLE).is_some_and(|mode| mode == "plan");
    match is_planning
        && hidden_files::of_line(environment, line).iter().any(|file| file.is_own() && file.writes)
    {
        true => Decision::Deny(PLAN_RULE.into()),
        false => Decision::Default,
    }
}

fn changes_files(Invocation { program, args, .. }: &Invocation) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let has_any = |list: &str| args.iter().any(|arg| is_in(list, arg));
    let has_flag = |letters: &[char], long: &[&str]| {
        args.iter().any(|arg| match arg.strip_prefix("--") {
            Some(name) => long.iter().any(|start| name.starts_with(start)),
            None => arg.starts_with('-') && arg.contains(letters),
        })
    };
    match program.as_str() {
        "git" => has_any(GIT_CHANGES),
        "yarn" if args.is_empty() => true,
        "sed" | "gsed" | "perl" | "awk" | "gawk" => has_flag(&['i'], &["in-place", "include"]),
        "curl" | "sort" => has_flag(&['o', 'O'], &["output", "remote-name"]),
        "find" => has_any("-delete"),
        other => is_in(FILE_CHANGERS, other) || (is_in(PACKAGE_MANAGERS, other) && has_any(PACKAGE_CHANGES)),
    }
}

const CAPTURE: Capture = Capture {
    notes: &["Roo Code has no hooks, and gets only the instructions in a project."],
    pieces: |target| {
        let path = folder(target).join(format!("plugins/{}.js", target.program));
        Ok(vec![
            Plugin::for_capture(AGENT.name, include_str!("../plugins/cline-rgt.js"), path, None)
                .piece(target),
        ])
    },
    // Roo Code reads `.clinerules` only as a fallback, so `AGENTS.md` has the text too.
    rules_files: |target| {
        let path = target.environment.project_root.join(".clinerules");
        let own = match path.is_dir() {
            true => RulesFile::Own { path: path.join(format!("{}.md", target.program)), front_matter: "" },
            false => RulesFile::Shared(path),
        };
        (target.scope == Scope::Project).then(|| [own].into_iter().chain(rules_file(target)).collect())
    },
    read: activity,
    tell: |_| None,
};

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
