//! Vibe's transcripts: a folder for each session, whose latest checkpoint lists the chunks that hold its messages.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use rtk_agents::hook::Whole;
use rtk_agents::settings::items;
use serde_json::Value;

use crate::documents::read_document;
use crate::lines::time;
use crate::{Call, Listener, Outcome, Skip, Start, TranscriptReader, only_text};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::vibe::AGENT,
    min_saving_bytes: None,
    is_transcript: |path| path.ends_with("CURRENT"),
    read,
};

const SAVED_NOTICE: &str = "<system>The tool output is large.";

fn read(path: &Path, listener: &mut dyn Listener) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let Some(meta) = read_document(&folder.join("meta.json"), listener)? else { return Ok(()) };
    let project = meta["environment"]["working_directory"].as_str().map(Path::new);
    if !listener.start(Start { folder: project, time: time(&meta["start_time"]), is_subagent: false }) {
        return Ok(());
    }
    let Some(current) = read_document(path, listener)? else { return Ok(()) };
    let generation = folder.join("generations").join(file_name(&current["generation"]));
    let Some(manifest) = read_document(&generation.join("manifest.json"), listener)? else { return Ok(()) };
    // Messages carry no time of their own.
    let time = time(&manifest["created_at"]);
    let mut lines = HashMap::new();
    for chunk in items(&manifest["checkpoint"]["chunks"]) {
        let chunk = folder.join("chunks").join(format!("{}.json", file_name(chunk)));
        let entries = read_document(&chunk, listener)?.unwrap_or_default();
        for message in items(&entries).map(|entry| &entry["message"]) {
            for call in items(&message["content"]).filter(|part| part["name"] == "bash") {
                let line = call["arguments"]["value"]["command"].as_str().map(String::from);
                lines.extend(call["id"].as_str().map(String::from).zip(line));
            }
            let Some((id, line)) = message["tool_call_id"].as_str().and_then(|id| lines.remove_entry(id))
            else {
                continue;
            };
            let saved = folder
                .join("tool-results")
                .join(format!("bash-{}.json", file_name(&message["tool_call_id"])));
            match only_text(&message["content"]).map(|text| outcome(&text, &saved, listener)) {
                Some(outcome) => listener.call(Call { id, line, time, outcome }),
                None => listener.skipped(Skip::Unknown),
            }
        }
    }
    Ok(())
}

/// Empty for a name that would lead out of its folder.
fn file_name(name: &Value) -> &str {
    name.as_str().filter(|name| !name.contains(['/', '\\']) && *name != "..").unwrap_or_default()
}

/// `saved` is where Vibe keeps a result of which it sent only an excerpt.
fn outcome(text: &str, saved: &Path, listener: &mut dyn Listener) -> Outcome {
    if text.starts_with(SAVED_NOTICE) {
        let whole = read_document(saved, listener).ok().flatten().and_then(|result| streams(&result));
        let status = whole.as_ref().map_or(0, |(_, status)| *status);
        return Outcome::new(text, Some(status)).cut_if(true, || whole.map(|(text, _)| Whole::Text(text)));
    }
    let result: Value = serde_json::from_str(text).unwrap_or_default();
    match streams(&result) {
        Some((output, status)) => {
            Outcome::new(&output, Some(status)).cut_if(result["was_truncated"] == true, || None)
        }
        None => Outcome::new(text, None),
    }
}

/// The output and status of a command that finished.
fn streams(result: &Value) -> Option<(String, i32)> {
    let status = result["returncode"].as_i64().filter(|_| result["timed_out"] != true)?;
    Some(([result["stdout"].as_str()?, result["stderr"].as_str()?].concat(), status.try_into().ok()?))
}
