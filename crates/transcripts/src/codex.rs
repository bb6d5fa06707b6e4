//! Codex's transcripts: a "rollout" file for each thread.

use rtk_agents::codex::{CUT_NOTICE, mcp, rollout, script};
use rtk_agents::hook::Whole;
use rtk_agents::settings::items;
use serde_json::Value;

use crate::lines::{Conversation, Format, is_jsonl};
use crate::{Outcome, TranscriptReader, only_text};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::codex::AGENT,
    min_saving_bytes: None,
    is_transcript: is_jsonl,
    read: |path, listener| FORMAT.read_file(path, listener),
};

pub const FORMAT: Format = Format {
    read_kinds: &["session_meta", "response_item", "event_msg"],
    other_kinds: &["turn_context", "world_state", "compacted", "token_usage_record"],
    read,
};
const STATUS_LABELS: [&str; 2] = ["Process exited with code ", "Exit code: "];
/// Part of what Codex leaves where it cut text out of a result.
const GAP_NOTICE: &str = " truncated…";

fn read(conversation: &mut Conversation, record: &Value) {
    let payload = &record["payload"];
    if record["type"] == "session_meta" {
        conversation
            .start(payload["cwd"].as_str(), payload["source"]["subagent"]["thread_spawn"].is_object());
    }
    match payload["type"].as_str().unwrap_or_default() {
        "function_call" => {
            conversation.record_call(&payload["call_id"], line(payload).as_deref());
            conversation.record_tool(&payload["call_id"], mcp_call(payload));
        }
        "function_call_output" => {
            // Structured content is recorded as a string, and text as a list with Codex's own heading first.
            let parts = || payload["output"].as_array()?.get(1..).map(Value::from);
            conversation.record_tool_result(&payload["call_id"], || only_text(&parts()?));
            let kept = payload["call_id"].as_str().and_then(|id| conversation.kept_outputs.remove(id));
            conversation
                .record_result(&payload["call_id"], || Some(outcome(payload["output"].as_str()?, kept)));
        }
        "custom_tool_call" => {
            let line = rollout::script_in(payload).and_then(script::printed_last);
            conversation.record_call(&payload["call_id"], line.as_deref());
        }
        "custom_tool_call_output" => {
            let kept = payload["call_id"].as_str().and_then(|id| conversation.kept_outputs.remove(id));
            conversation.record_result(&payload["call_id"], || printed_outcome(&payload["output"], kept));
        }
        "item_completed" if payload["item"]["id"].as_str().is_some_and(script::is_its_call) => {
            read_scripts_command(conversation, &payload["item"]);
        }
        "item_completed" => {
            let item = &payload["item"];
            if let (Some(id), Some(output)) = (item["id"].as_str(), item["aggregated_output"].as_str())
                && conversation.is_waiting_for(id)
            {
                conversation.kept_outputs.insert(id.into(), output.into());
            }
        }
        "message" if payload["role"] == "developer" => {
            let texts = items(&payload["content"]).filter_map(|part| part["text"].as_str());
            texts.for_each(|text| conversation.listener.added(text));
        }
        _ => {}
    }
}

/// A command that a script prints last is reported with the script's result, which may be a view.
fn read_scripts_command(conversation: &mut Conversation, item: &Value) {
    let Some(line) = items(&item["command"]).last().and_then(Value::as_str) else { return };
    if let Some(script) = conversation.call_waiting_with(line) {
        conversation.kept_outputs.insert(script, item.to_string());
    } else {
        conversation.record_call(&item["id"], Some(line));
        conversation
            .record_result(&item["id"], || Some(Outcome { is_for_script: true, ..own_outcome(item) }));
    }
}

fn own_outcome(item: &Value) -> Outcome {
    let status = rollout::ending_of(item).map(|ending| ending.status);
    Outcome::new(item["aggregated_output"].as_str().unwrap_or_default(), status)
}

fn printed_outcome(result: &Value, item: Option<String>) -> Option<Outcome> {
    let last = items(result).last().and_then(|part| part["text"].as_str()).or(result.as_str())?;
    let replaced =
        [script::VIEW_HEADING, script::SECRET_HEADING].iter().find_map(|heading| last.split_once(heading));
    Some(match (replaced, item) {
        (Some((_, result)), _) => outcome(result, None),
        (None, Some(item)) => {
            let outcome = own_outcome(&serde_json::from_str(&item).ok()?);
            Outcome { is_for_script: outcome.text.len() <= script::MIN_SAVING_BYTES, ..outcome }
        }
        (None, None) => Outcome::new(last, None),
    })
}

fn mcp_call(call: &Value) -> Option<rtk_engine::Call> {
    let server = call["namespace"].as_str().filter(|name| name.starts_with(mcp::TOOL_PREFIX))?;
    Some(rtk_agents::tools::call(&format!("{server}__{}", call["name"].as_str()?), &Value::Null))
}

pub fn line(call: &Value) -> Option<String> {
    let key = match call["name"].as_str()? {
        "exec_command" => "cmd",
        "shell_command" => "command",
        _ => return None,
    };
    let arguments: Value = serde_json::from_str(call["arguments"].as_str()?).ok()?;
    arguments[key].as_str().map(String::from)
}

fn outcome(result: &str, kept: Option<String>) -> Outcome {
    let Some((header, text)) = result.split_once("\nOutput:\n") else { return Outcome::new(result, None) };
    let status = header
        .lines()
        .find_map(|line| STATUS_LABELS.iter().find_map(|label| line.strip_prefix(label)?.parse().ok()));
    // Codex's own header has a line for the time as well.
    let is_replaced = status.is_some() && !header.contains('\n');
    let is_cut = text.starts_with(CUT_NOTICE) || text.contains(GAP_NOTICE);
    Outcome { is_replaced, ..Outcome::new(text, status) }.cut_if(is_cut, || kept.map(Whole::Text))
}
