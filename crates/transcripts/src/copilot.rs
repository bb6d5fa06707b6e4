//! Copilot CLI's transcripts: a file of events for each session.

use rtk_agents::copilot::{SAVED_NOTICE, saved_file, split_status};
use rtk_agents::hook::Whole;
use serde_json::Value;

use crate::lines::{Conversation, Format};
use crate::{Outcome, TranscriptReader, only_text, viewed_call};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::copilot::AGENT,
    min_saving_bytes: None,
    is_transcript: |path| path.ends_with("events.jsonl"),
    read: |path, listener| FORMAT.read_file(path, listener),
};

#[rustfmt::skip]
pub const FORMAT: Format = Format {
    read_kinds: &["session.start", "tool.execution_start", "tool.execution_complete"],
    other_kinds: &[
        "session.", "user.", "system.", "assistant.", "tool.", "hook.", "subagent.", "skill.", "permission.", "abort",
    ],
    read,
};

fn read(conversation: &mut Conversation, record: &Value) {
    let data = &record["data"];
    if record["type"] == "session.start" {
        conversation.start(data["context"]["cwd"].as_str(), false);
    } else if record["type"] == "tool.execution_complete" {
        conversation.record_result(&data["toolCallId"], || outcome(data));
        let text = || only_text(&data["result"]["content"]).filter(|_| data["success"] != false);
        conversation.record_tool_result(&data["toolCallId"], text);
    } else if data["toolName"] == "bash" {
        conversation.record_call(&data["toolCallId"], data["arguments"]["command"].as_str());
    } else {
        // Only an MCP server's tools have a dash in their name.
        let mcp = data["toolName"]
            .as_str()
            .filter(|name| name.contains('-'))
            .map(|name| rtk_engine::Call::Mcp(name.into()));
        conversation.record_tool(
            &data["toolCallId"],
            mcp.or_else(|| viewed_call(&data["toolName"], &data["arguments"])),
        );
    }
}

fn outcome(data: &Value) -> Option<Outcome> {
    let text = data["result"]["content"].as_str().or(data["error"]["message"].as_str())?;
    let Some((output, _, status)) = split_status(text) else { return Some(Outcome::new(text, None)) };
    let outcome = Outcome::new(output, Some(status));
    Some(outcome.cut_if(output.starts_with(SAVED_NOTICE), || saved_file(output).map(Whole::File)))
}
