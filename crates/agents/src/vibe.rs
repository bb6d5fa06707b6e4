//! Mistral Vibe: `pre_tool` guards a line, and `post_tool` replaces its output by denying it with the view as reason.

use std::path::{Path, PathBuf};

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Scope, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Abilities, Answer, ContextId, Hooks, Moment, Native, Output, Payload};
use crate::last_mark::last_mark;
use crate::tools;

pub static AGENT: Agent = Agent {
    id: AgentId::Vibe,
    name: "vibe",
    aliases: &[],
    title: "Mistral Vibe",
    way: Way::ReplacesOutput,
    tried_on: Some("3.0.2"),
    needs_restart: true,
    notes: &[
        "Vibe loads a project's hooks only in a folder that you have trusted.",
        "Commands that a run_typescript program or a background process runs are guarded, and get no view. MCP tools are called only from programs. A result with a secret reaches the program as redacted text instead of an object.",
        "A typed rtk meets the deny lists in config.toml, but not those of an agent profile or a VIBE_ variable.",
    ],
    is_present: |environment| home(environment).is_dir(),
    opening: None,
    global_folder: home,
    project_folder: ".vibe",
    transcripts: |environment| Some(home(environment).join("logs/session")),
    hooks: Hooks {
        sample,
        read,
        reply,
        abilities: Abilities { output_limit_bytes: 15_000, has_rival_hook, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

/// The journal's records after which earlier results may be gone: a prompt, and the request for a summary.
const CONTEXT_STARTS: [&str; 2] = [r#""method":"turn/start""#, r#""purpose":"compaction""#];

fn home(environment: &Environment) -> PathBuf {
    environment.folder("VIBE_HOME", ".vibe")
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
            Moment::AfterTool { call: Call::shell(line()?), output: Output { text, whole: None }, status }
        }
        ("post_tool", "read_file") if is_for_model && payload["tool_output"]["content"].is_string() => {
            let result = &payload["tool_output"];
            // Vibe counts lines from 0, and other clients from 1.
            let first_line = result["offset"].as_u64()? + 1;
            let input = json!({ "path": result["path"], "offset": first_line, "limit": payload["tool_input"]["limit"] });
            let output = Output { text: result["content"].as_str()?.into(), whole: None };
            Moment::AfterTool { call: tools::call(tool, &input), output, status: Some(0) }
        }
        // No hook sees what a program hands to the model, so a secret must not reach the program.
        ("post_tool", _) => {
            let is_shell = tool == "bash" || tool.starts_with("process.");
            let call = if is_shell { Call::shell(line()) } else { tools::call(name, &payload["tool_input"]) };
            let mut forms =
                ["tool_output", "tool_error", "tool_output_text"].into_iter().map(|key| &payload[key]);
            Moment::OtherOutput { call, content: forms.find(|form| !form.is_null())?.clone() }
        }
        _ => return None,
    };
    let context = match &moment {
        Moment::AfterTool { output, .. } => context(payload, &output.text),
        _ => None,
    };
    Some(Payload { context, ..claude_style::payload(payload, moment) })
}

/// No hook tells of a compaction, but the session's journal does. A subagent has a session of its own.
fn context(payload: &Value, text: &str) -> Option<ContextId> {
    // A result that rtk leaves alone goes out as JSON, which may be cut although its text would fit.
    let limit = AGENT.hooks.abilities.view_limit_bytes();
    if text.len() <= limit && payload["tool_output"].to_string().len() > limit {
        return None;
    }
    let session = Path::new(payload["transcript_path"].as_str()?);
    let files = session.is_absolute().then(|| session.join("journal").read_dir())?.ok()?;
    let journal = files.flatten().map(|file| file.path()).max()?;
    let start = last_mark(&journal, &CONTEXT_STARTS)?;
    Some(ContextId { member: format!("{} {start}", journal.file_name()?.display()), ..ContextId::default() })
}

/// Another hook may replace what rtk's has made.
fn has_rival_hook(environment: &Environment, _: &Call) -> bool {
    [Scope::Global, Scope::Project].into_iter().any(|scope| {
        let hooks =
            rtk_files::read_utf8(AGENT.folder(environment, scope).join("hooks.toml")).unwrap_or_default();
        let is_ours = |hook: &str| ["name = \"rtk-", "name = \"rgt-"].iter().any(|name| hook.contains(name));
        hooks.split("[[hooks]]").any(|hook| hook.contains("post_tool") && !is_ours(hook))
    })
}

fn reply(payload: &Value, answer: Answer) -> Option<String> {
    let reply = match answer {
        Answer::Neutral | Answer::ReplaceRead { .. } => return None,
        Answer::Deny(reason) | Answer::Ask(reason) => json!({ "decision": "deny", "reason": reason }),
        Answer::Rewrite(lines) => {
            let input = claude_style::with_command(&payload["tool_input"], &lines)?;
            json!({
                "hook_specific_output": { "tool_input": input },
                "system_message": "rtk: rewrote the command for a shorter output",
            })
        }
        Answer::Redacted(result) => {
            let reason = result.as_str().map_or_else(|| result.to_string(), String::from);
            json!({ "decision": "deny", "reason": reason, "system_message": "rtk: hid a secret" })
        }
        Answer::Replace(view) => {
            let result = &payload["tool_output"];
            let figures = ["returncode", "path", "offset", "lines_read", "total_lines", "next_offset"];
            let figures = figures.into_iter().filter(|&key| !result[key].is_null());
            let mut reason: String = figures.map(|key| format!("{key}: {}\n", result[key])).collect();
            for flag in ["timed_out", "was_truncated"].into_iter().filter(|&flag| result[flag] == true) {
                reason += &format!("{flag}: true\n");
            }
            if result["content"].is_string() {
                reason += "content:\n";
            }
            json!({ "decision": "deny", "reason": reason + &view, "system_message": "rtk: showed a view of the output" })
        }
    };
    Some(reply.to_string())
}

const CAPTURE: Capture = Capture {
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
