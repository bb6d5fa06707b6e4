//! Pi's transcripts: a file for each session.

use rtk_agents::hook::Whole;
use rtk_agents::pi::{NO_OUTPUT, SHELL_TOOL, split_ending, status_in, whole};
use rtk_agents::settings::items;
use serde_json::Value;

use crate::lines::{Conversation, Format, is_jsonl};
use crate::{Outcome, TranscriptReader, only_text, viewed_call};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::pi::AGENT,
    min_saving_bytes: None,
    is_transcript: is_jsonl,
    read: |path, listener| FORMAT.read_file(path, listener),
};

#[rustfmt::skip]
pub const FORMAT: Format = Format {
    read_kinds: &["session", "message"],
    other_kinds: &[
        "model_change", "thinking_level_change", "compaction", "branch_summary", "custom", "custom_message",
        "label", "session_info", "usage", "context_edit",
    ],
    read,
};

fn read(conversation: &mut Conversation, record: &Value) {
    let message = &record["message"];
    if record["type"] == "session" {
        conversation.start(record["cwd"].as_str(), false);
    } else if message["role"] == "toolResult" {
        conversation.record_result(&message["toolCallId"], || outcome(message));
        let text = || only_text(&message["content"]).filter(|_| message["isError"] != true);
        conversation.record_tool_result(&message["toolCallId"], text);
    }
    for block in items(&message["content"]).filter(|block| block["type"] == "toolCall") {
        let line = block["arguments"]["command"].as_str().filter(|_| block["name"] == SHELL_TOOL);
        conversation.record_call(&block["id"], line);
        conversation.record_tool(&block["id"], viewed_call(&block["name"], &block["arguments"]));
    }
}

fn outcome(message: &Value) -> Option<Outcome> {
    let Some((text, ending)) = split_ending(message) else {
        return Some(Outcome::new(message["content"][0]["text"].as_str()?, None));
    };
    let file = whole(text);
    let outcome = Outcome::new(if text == NO_OUTPUT { "" } else { text }, status_in(ending));
    Some(outcome.cut_if(file.is_some(), || file.map(Whole::File)))
}
