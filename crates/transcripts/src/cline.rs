//! Cline's transcripts: a JSON file of messages for each agent, beside a file that describes the session.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use rtk_agents::settings::items;
use serde_json::Value;

use crate::documents::read_document;
use crate::{Call, Listener, Outcome, Skip, Start, TranscriptReader};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::cline::AGENT,
    min_saving_bytes: None,
    is_transcript: |path| path.to_string_lossy().ends_with(".messages.json"),
    read,
};

fn read(path: &Path, listener: &mut dyn Listener) -> io::Result<()> {
    let Some(transcript) = read_document(path, listener)? else { return Ok(()) };
    let id = path.parent().and_then(Path::file_name).unwrap_or_default();
    let session = rtk_files::read_utf8(path.with_file_name(id).with_added_extension("json"));
    let session: Value = session.ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let folder = session["cwd"].as_str().map(Path::new);
    if !listener.start(Start { folder, time: time(&transcript["messages"][0]), is_subagent: false }) {
        return Ok(());
    }
    for message in items(&transcript["messages"]) {
        let is_result = |block: &&Value| block["type"] == "tool_result" && block["name"] == "run_commands";
        for block in items(&message["content"]).filter(is_result) {
            // One call runs several lines.
            for (number, result) in items(&block["content"]).enumerate() {
                let id = format!("{}/{number}", block["tool_use_id"].as_str().unwrap_or_default());
                match result["query"].as_str().zip(outcome(result)) {
                    Some((line, outcome)) => {
                        listener.call(Call { id, line: line.into(), time: time(message), outcome })
                    }
                    None => listener.skipped(Skip::Unknown),
                }
            }
        }
    }
    Ok(())
}

fn time(message: &Value) -> Option<Timestamp> {
    Timestamp::from_millisecond(message["ts"].as_i64()?).ok()
}

fn outcome(result: &Value) -> Option<Outcome> {
    let text = result["result"].as_str()?;
    let failure = text.strip_prefix("[Command exited with code ").and_then(|rest| rest.split_once(']'));
    let (text, status) = match failure {
        Some((code, rest)) => (rest.strip_prefix('\n').unwrap_or(rest), code.parse().ok()),
        None => (text, (result["success"] == true).then_some(0)),
    };
    let is_notice = |line: &str| line.starts_with("[... output truncated: ");
    Some(Outcome::new(text, status).cut_if(text.lines().any(is_notice), || None))
}
