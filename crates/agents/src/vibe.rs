//! Mistral Vibe: `pre_tool` guards a line, and `post_tool` replaces its output by denying it with the view as reason.

use std::path::PathBuf;

use rtk_sh::{Decision, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::{Agent, Environment, RulesFile, Scope, Target, Way};
use crate::capture::{self, Activity, Capture};
use crate::foreign_rules::gravest;
use crate::hidden_files::{self, HiddenFile};
use crate::hook::{Answer, Hooks, Moment, Native, Output, Payload};
use crate::install::{BlockSyntax, Error, Piece, SectionSyntax};
use crate::mcp::{self, ServerList};
use crate::prefix_rules::PrefixRules;
use crate::{claude_style, glob, guidance};

pub static AGENT: Agent = Agent {
    name: "vibe",
    aliases: &[],
    title: "Mistral Vibe",
    way: Way::ReplacesOutput,
    tried_on: Some("3.0.2"),
    needs_restart: true,
    notes: &[
        "Vibe loads a project's hooks only in a folder that you have trusted.",
        "Commands that a run_typescript program or a background process runs are guarded, and get no view. A result with a secret reaches the program as redacted text instead of an object.",
        "A typed rtk meets the deny lists in config.toml, but not those of an agent profile or a VIBE_ variable.",
    ],
    is_present: |environment| home(environment).is_dir(),
    pieces,
    rules_file,
    opening: None,
    mcp: server_list,
    transcripts: |environment| Some(home(environment).join("logs/session")),
    hooks: Hooks { sample, read, reply, decide, decide_files, can_ask: false, output_limit_bytes: 15_000 },
    capture: CAPTURE,
};

const PROMPT_FILE: &str = "prompts/rtk.md";

fn home(environment: &Environment) -> PathBuf {
    environment.folder("VIBE_HOME", ".vibe")
}

fn rules_file(target: &Target) -> Option<RulesFile> {
    Some(RulesFile::Shared(instructions(target)))
}

fn instructions(target: &Target) -> PathBuf {
    match target.scope {
        Scope::Global => home(&target.environment).join("AGENTS.md"),
        Scope::Project => target.environment.project_root.join("AGENTS.md"),
    }
}

fn folder(target: &Target) -> PathBuf {
    match target.scope {
        Scope::Global => home(&target.environment),
        Scope::Project => target.environment.project_root.join(".vibe"),
    }
}

fn pieces(target: &Target) -> Result<Vec<Piece>, Error> {
    let folder = folder(target);
    let mut hooks = vec![
        ("guard", "pre_tool", "bash", " --no-rewrite"),
        ("view", "post_tool", "bash", ""),
        ("guard-write", "pre_tool", "write_file", ""),
        ("guard-edit", "pre_tool", "edit", ""),
        ("guard-process", "pre_tool", "process.start", ""),
        ("redact-process", "post_tool", "process.*", ""),
    ];
    if target.enforce {
        hooks.extend([
            ("search", "pre_tool", "grep", " --enforce"),
            ("read", "pre_tool", "read_file", " --enforce"),
        ]);
    }
    let mut pieces = vec![hooks_block(target, "vibe", &hooks)?];
    if !target.hook_only {
        // Vibe does not load that file by itself.
        let place = match target.scope {
            Scope::Global => folder.join(PROMPT_FILE).display().to_string(),
            Scope::Project => format!(".vibe/{PROMPT_FILE}"),
        };
        let pointer =
            format!("In Vibe, if long command output arrives unfiltered, read `{place}` and follow it.\n");
        let (path, text) = (folder.join(PROMPT_FILE), guidance::fallback_prompt());
        let syntax = BlockSyntax::Markdown;
        pieces.extend([
            Piece::File { label: "fallback prompt", path, text, executable: false },
            Piece::Block {
                label: "Vibe's fallback prompt",
                path: instructions(target),
                text: pointer,
                syntax,
            },
        ]);
    }
    Ok(pieces)
}

/// Each hook is a name, an event, the tools, and a flag to follow `arguments`.
fn hooks_block(target: &Target, arguments: &str, hooks: &[(&str, &str, &str, &str)]) -> Result<Piece, Error> {
    let binary = rtk_sh::quote(target.binary_text()?);
    // Of two hooks with one name, Vibe keeps the project's, so a command is not handled twice.
    let table = |(name, event, tools, flag): &(&str, &str, &str, &str)| {
        let (program, command) = (target.program, json!(format!("{binary} hook {arguments}{flag}")));
        format!(
            "[[hooks]]\nname = \"{program}-{name}\"\ntype = \"{event}\"\nmatch = \"{tools}\"\n\
             command = {command}\ntimeout = 10.0\nstrict = false\n"
        )
    };
    let text = hooks.iter().map(table).collect::<Vec<_>>().join("\n");
    Ok(Piece::Block {
        label: "hooks",
        path: folder(target).join("hooks.toml"),
        text,
        syntax: BlockSyntax::Toml,
    })
}

/// A new `config.toml` in a project would hide the user's own.
fn server_list(environment: &Environment, scope: Scope) -> Option<ServerList> {
    let path = home(environment).join("config.toml");
    (scope == Scope::Global).then(|| ServerList {
        syntax: SectionSyntax::TomlList,
        keys: &["mcp_servers", mcp::NAME],
        // Vibe splits the command into words.
        launch: |binary, args| json!({ "command": rtk_sh::quote(binary), "args": args }),
        defaults: json!({ "transport": "stdio" }),
        ..ServerList::usual(path)
    })
}

fn sample(line: &str) -> Value {
    crate::claude_style::sample("pre_tool", "bash", line)
}

fn read(payload: &Value) -> Option<Payload> {
    let name = payload["tool_name"].as_str()?;
    let tool = name.strip_prefix("file_system.").unwrap_or(name);
    let line = || claude_style::command(payload);
    // A program that the model wrote parses the result, and a replacement would turn that object into a string.
    let is_for_model = !payload["tool_call_id"].as_str().is_some_and(|id| id.starts_with("typescript:"));
    // A subagent may have no shell to be steered to.
    let may_steer = is_for_model && payload["parent_session_id"].is_null();
    let moment = match (payload["hook_event_name"].as_str().unwrap_or("pre_tool"), tool) {
        ("pre_tool", "bash") if is_for_model => Moment::BeforeRewritable(vec![line()?]),
        ("pre_tool", "bash" | "process.start") => Moment::BeforeCommands(vec![line()?]),
        ("pre_tool", "write_file" | "edit") => claude_style::writing(payload),
        ("pre_tool", "grep") if may_steer => claude_style::steered(payload, Native::Search)?,
        ("pre_tool", "read_file") if may_steer => claude_style::steered(payload, Native::Read)?,
        ("post_tool", "bash") if is_for_model && payload["tool_output"]["returncode"].is_i64() => {
            let result = &payload["tool_output"];
            let (stdout, stderr) =
                (result["stdout"].as_str()?, result["stderr"].as_str().unwrap_or_default());
            let is_mid_line = !(stdout.is_empty() || stdout.ends_with('\n') || stderr.is_empty());
            let text = [stdout, if is_mid_line { "\n" } else { "" }, stderr].concat();
            let status = result["returncode"].as_i64()?.try_into().ok();
            Moment::AfterCommand { line: line()?, output: Output { text, whole: None }, status }
        }
        // No hook sees what a program hands to the model, so a secret must not reach the program.
        ("post_tool", _) if tool == "bash" || tool.starts_with("process.") => {
            let content = Some(&payload["tool_output"]).filter(|output| !output.is_null());
            Moment::OtherOutput { line: line(), content: content.unwrap_or(&payload["tool_error"]).clone() }
        }
        _ => return None,
    };
    Some(claude_style::payload(payload, moment))
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Neutral => return None,
        Answer::Deny(reason) | Answer::Ask(reason) => json!({ "decision": "deny", "reason": reason }),
        Answer::Rewrite(lines) => {
            let input = claude_style::with_command(&payload["tool_input"], &lines)?;
            json!({
                "hook_specific_output": { "tool_input": input },
                "system_message": "rtk: rewrote the command for a shorter output",
            })
        }
        Answer::Redacted(result) => {
            json!({ "decision": "deny", "reason": result.to_string(), "system_message": "rtk: hid a secret" })
        }
        Answer::Replace(view) => {
            let result = &payload["tool_output"];
            let mut reason = format!("returncode: {}\n", result["returncode"]);
            for flag in ["timed_out", "was_truncated"].into_iter().filter(|&flag| result[flag] == true) {
                reason += &format!("{flag}: true\n");
            }
            json!({ "decision": "deny", "reason": reason + &view, "system_message": "rtk: showed a view of the output" })
        }
    };
    Some(reply.to_string())
}

/// A table under `tools` in `config.toml`. A list that is given takes the place of Vibe's own.
#[derive(Default, Deserialize)]
struct ToolSettings {
    allowlist: Option<Vec<String>>,
    denylist: Option<Vec<String>>,
    denylist_standalone: Option<Vec<String>>,
    sensitive_patterns: Option<Vec<String>>,
}

const ALLOWED: &str = "cd,echo,git diff,git log,git status,tree,whoami,basename,cat,comm,cut,date,diff,dirname,du,\
    file,find,fmt,fold,grep,head,join,less,ls,md5sum,more,nl,od,paste,pwd,readlink,sha1sum,sha256sum,shasum,sort,\
    stat,sum,tac,tail,tr,uname,uniq,wc,which";
const DENIED: &str = "gdb,pdb,passwd,nano,vim,vi,emacs,bash -i,sh -i,zsh -i,fish -i,dash -i,screen,tmux";
const DENIED_ALONE: &str = "python,python3,ipython,bash,sh,nohup,vi,vim,emacs,nano,su";
const SENSITIVE: &str = "sudo";

/// What the file tools ask about even inside the project.
const SENSITIVE_FILES: [&str; 6] = ["*/.env", "*/.env.*", "*/.env~", "*/.envrc", "*/.envrc.*", "*/.envrc~"];

impl ToolSettings {
    /// The user's and the project's.
    fn both(environment: &Environment, tool: &str) -> [ToolSettings; 2] {
        [home(environment), environment.project_root.join(".vibe")]
            .map(|folder| Self::read(folder, tool).unwrap_or_default())
    }

    fn read(folder: PathBuf, tool: &str) -> Option<ToolSettings> {
        let mut config: toml::Table =
            toml::from_str(&rtk_files::read_utf8(folder.join("config.toml")).ok()?).ok()?;
        config.get_mut("tools")?.as_table_mut()?.remove(tool)?.try_into().ok()
    }
}

/// Whether Vibe trusts the project's file is not known here, so the lists of both files count.
fn decide(environment: &Environment, line: &str) -> Decision {
    let [user, project] = ToolSettings::both(environment, "bash");
    let list = |of: fn(&ToolSettings) -> &Option<Vec<String>>, built_in: &str| -> Vec<String> {
        let global = of(&user).clone().unwrap_or_else(|| built_in.split(',').map(String::from).collect());
        [global, of(&project).clone().unwrap_or_default()].concat()
    };
    let alone = list(|bash| &bash.denylist_standalone, DENIED_ALONE);
    let exact: Vec<String> = alone.iter().map(|name| format!("Bash({name})")).collect();
    if let Decision::Deny(entry) = Rules::new(&[], &[], &exact).decide(line) {
        let name = entry.trim_start_matches("Bash(").trim_end_matches(')');
        return Decision::Deny(format!("`{name}` (without arguments)"));
    }
    PrefixRules {
        allow: list(|bash| &bash.allowlist, ALLOWED),
        ask: list(|bash| &bash.sensitive_patterns, SENSITIVE),
        deny: list(|bash| &bash.denylist, DENIED),
    }
    .decide(line)
}

fn decide_files(environment: &Environment, line: &str) -> Decision {
    let verdict = |file: &HiddenFile| {
        let Some(path) = file.real.as_ref().map(|path| path.to_string_lossy()) else {
            return Decision::Default;
        };
        let tools = [(file.reads, "read_file"), (file.writes, "edit"), (file.writes, "write_file")];
        let tools = tools.into_iter().filter(|(applies, _)| *applies && file.is_own());
        let settings: Vec<_> = tools.flat_map(|(_, tool)| ToolSettings::both(environment, tool)).collect();
        let listed = |list: fn(&ToolSettings) -> &Option<Vec<String>>| {
            settings
                .iter()
                .filter_map(|tool| list(tool).as_ref())
                .flatten()
                .find(|pattern| glob::matches_name(pattern, &path))
        };
        if let Some(pattern) = listed(|tool| &tool.denylist) {
            return Decision::Deny(format!("`{pattern}`"));
        }
        let is_sensitive = file.is_own()
            && SENSITIVE_FILES.iter().any(|pattern| glob::matches_name(pattern, &path.to_lowercase()));
        let asks = (is_sensitive || file.is_outside(environment)) && listed(|tool| &tool.allowlist).is_none();
        // Vibe asks by itself about a line that its allow list does not name.
        match asks && decide(environment, line) == Decision::Allow {
            true => Decision::Ask(format!("for sensitive files and those outside the project ({path})")),
            false => Decision::Default,
        }
    };
    gravest(hidden_files::of_line(environment, line).iter().map(verdict))
}

const CAPTURE: Capture = Capture {
    notes: &["Vibe loads a project's hooks only in a folder that you have trusted."],
    pieces: |target| {
        Ok(vec![hooks_block(target, &capture::arguments(AGENT.name), &[("capture", "post_tool", "*", "")])?])
    },
    rules_files: |_| None,
    read: activity,
    // What a program that the model wrote gets back must stay parsable.
    tell: |raw| {
        let is_for_program = raw["tool_call_id"].as_str().is_some_and(|id| id.starts_with("typescript:"));
        (!is_for_program)
            .then_some(|_, note| json!({ "hook_specific_output": { "additional_context": note } }))
    },
};

fn activity(raw: &Value) -> Option<Activity> {
    let has_failed = raw["tool_status"].as_str().is_some_and(|status| status != "success")
        || raw["tool_output"]["returncode"].as_i64().is_some_and(|status| status != 0);
    let read = match raw["tool_name"].as_str()?.trim_start_matches("file_system.") {
        _ if has_failed => None,
        "read_file" => capture::file(&raw["tool_input"], &["path", "file_path"]),
        "bash" => capture::line(&raw["tool_input"]["command"]),
        _ => None,
    };
    Some(claude_style::activity(raw, read))
}
