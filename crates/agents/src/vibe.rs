//! Mistral Vibe: `pre_tool` guards a line, and `post_tool` replaces its output by denying it with the view as reason.

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::agent::{Agent, AgentId, Environment, Way};
use crate::capture::{self, Activity, Capture};
use crate::claude_style;
use crate::hook::{Abilities, Answer, Hooks, Moment, Native, Output, Payload};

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
        "Commands that a run_typescript program or a background process runs are guarded, and get no view. A result with a secret reaches the program as redacted text instead of an object.",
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
        abilities: Abilities { output_limit_bytes: 15_000, ..Abilities::NONE },
    },
    capture: CAPTURE,
};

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
        // No hook sees what a program hands to the model, so a secret must not reach the program.
        ("post_tool", _) if tool == "bash" || tool.starts_with("process.") => {
            let content = Some(&payload["tool_output"]).filter(|output| !output.is_null());
            Moment::OtherOutput {
                call: Call::shell(line()),
                content: content.unwrap_or(&payload["tool_error"]).clone(),
            }
        }
        _ => return None,
    };
    Some(claude_style::payload(payload, moment))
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
