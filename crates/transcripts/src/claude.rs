//! Claude Code's transcripts: a file for each session, and one for each of its subagents.

use std::path::Path;

use rtk_agents::hook::Whole;
use rtk_agents::settings::items;
use serde_json::Value;

use crate::lines::{Conversation, Format, is_jsonl};
use crate::{Outcome, TranscriptReader, only_text, viewed_call};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::claude::AGENT,
    min_saving_bytes: None,
    is_transcript: is_jsonl,
    read: |path, listener| FORMAT.read_file(path, listener),
};

#[rustfmt::skip]
pub const FORMAT: Format = Format {
    read_kinds: &["user", "assistant", "attachment"],
    other_kinds: &[
        "system", "summary", "progress", "file-history-snapshot", "queue-operation", "last-prompt", "custom-title",
        "ai-title", "agent-name", "permission-mode", "pr-link", "tag", "api-request", "api-request-route",
        "api-request-shape", "api-request-blob", "atis-latch", "tools-used", "call-started", "cost-state",
        "mode",
    ],
    read,
};
const NO_OUTPUT: &str = "(Bash completed with no output)";
const IN_BACKGROUND: &str = "Command running in background";
/// Starts a result that Claude Code saved to a file, and of which the model got only the beginning.
const PREVIEW_TAG: &str = "<persisted-output>";
/// What Claude Code leaves where it cut text out of a result.
const GAP_NOTICES: [&str; 2] = [" characters truncated] ...\n", " lines truncated] ..."];

fn read(conversation: &mut Conversation, record: &Value) {
    if let Some(folder) = record["cwd"].as_str()
        && !conversation.start(Some(folder), record["isSidechain"] == true)
    {
        return;
    }
    if record["attachment"]["type"] == "hook_additional_context" {
        let texts = items(&record["attachment"]["content"]).filter_map(Value::as_str);
        texts.for_each(|text| conversation.listener.added(text));
    }
    for block in items(&record["message"]["content"]) {
        if block["type"] == "tool_use" && block["name"] == "Bash" {
            conversation.record_call(&block["id"], block["input"]["command"].as_str());
        } else if block["type"] == "tool_use" {
            conversation.record_tool(&block["id"], viewed_call(&block["name"], &block["input"]));
        } else if block["type"] == "tool_result" {
            let text = || only_text(&block["content"]).filter(|_| block["is_error"] != true);
            conversation.record_tool_result(&block["tool_use_id"], text);
            conversation.record_result(&block["tool_use_id"], || outcome(block));
        }
    }
}

fn outcome(result: &Value) -> Option<Outcome> {
    let text = result["content"].as_str().or(result["content"][0]["text"].as_str())?;
    if result["is_error"] == true {
        let (first, output) = text.split_once('\n').unwrap_or((text, ""));
        return Some(match first.strip_prefix("Exit code ").and_then(|code| code.parse().ok()) {
            Some(status) => finished(output, status),
            None => Outcome::new(text, None),
        });
    }
    Some(match text {
        NO_OUTPUT => finished("", 0),
        _ if text.starts_with(IN_BACKGROUND) => Outcome::new(text, None),
        _ => finished(text, 0),
    })
}

fn finished(text: &str, status: i32) -> Outcome {
    let is_cut = text.starts_with(PREVIEW_TAG) || GAP_NOTICES.iter().any(|gap| text.contains(gap));
    Outcome::new(text, Some(status)).cut_if(is_cut, || {
        let (_, path) = text.strip_prefix(PREVIEW_TAG)?.lines().nth(1)?.split_once("saved to: ")?;
        // A command could fake this notice, so only a path in Claude Code's folder for results is believed.
        Path::new(path).parent()?.ends_with("tool-results").then(|| Whole::File(path.into()))
    })
}
