//! Gemini CLI's transcripts. A message is written again whenever it grows, so a call may come more than once.

use std::path::Path;

use rtk_agents::gemini::result::{MIN_SAVING_BYTES, SUCCESS_HEADING, ShellResult};
use rtk_agents::hook::Whole;
use rtk_agents::settings::items;
use serde_json::Value;

use crate::lines::{Conversation, Format, is_jsonl};
use crate::{Outcome, TranscriptReader};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::gemini::AGENT,
    min_saving_bytes: Some(MIN_SAVING_BYTES),
    is_transcript: |path| is_jsonl(path) && project_folder(path).is_some(),
    read: |path, listener| FORMAT.read_file(path, listener),
};

/// The header and the updates to it have no type.
pub const FORMAT: Format =
    Format { read_kinds: &["gemini"], other_kinds: &["", "user", "info", "warning", "error"], read };
const CUT_NOTICE: &str = "Output too large.";
const NO_OUTPUT: &str = "(empty)";

/// Gemini's own folder for the project. Subagents' files are one level below the others.
pub fn project_folder(path: &Path) -> Option<&Path> {
    path.ancestors().take(3).find(|folder| folder.ends_with("chats"))?.parent()
}

fn read(conversation: &mut Conversation, record: &Value) {
    if !conversation.has_started() {
        let marker = project_folder(conversation.path).map(|folder| folder.join(".project_root"));
        let root = marker.and_then(|marker| rtk_files::read_utf8(marker).ok());
        conversation.start(root.as_deref().map(str::trim_end), false);
    }
    let is_done = |call: &&Value| call["name"] == "run_shell_command" && !call["result"].is_null();
    for call in items(&record["toolCalls"]).filter(is_done) {
        conversation.record_call(&call["id"], call["args"]["command"].as_str());
        conversation.record_result(&call["id"], || outcome(call));
    }
}

fn outcome(call: &Value) -> Option<Outcome> {
    let response = &call["result"][0]["functionResponse"]["response"];
    // A hook's replacement is recorded as an error.
    let is_error = response["output"].is_null();
    let text = response[if is_error { "error" } else { "output" }].as_str()?;
    let after_notice = text.strip_prefix(CUT_NOTICE).and_then(|rest| Some(rest.split_once('\n')?.1));
    let body = after_notice.or(text.strip_prefix(SUCCESS_HEADING)).unwrap_or(text);
    let Some(result) = ShellResult::of_text(body) else { return Some(Outcome::new(text, None)) };
    let output = if result.output == NO_OUTPUT { "" } else { result.output };
    let outcome = Outcome { is_replaced: is_error, ..Outcome::new(output, Some(result.status)) };
    Some(outcome.cut_if(after_notice.is_some(), || {
        let shown_to_user = call["resultDisplay"].as_str().filter(|whole| whole.len() > output.len())?;
        Some(Whole::Text(shown_to_user.into()))
    }))
}
