//! Gemini CLI writes a message again whenever it grows, and the whole history when that is replaced.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rtk_agents::settings::items;
use serde_json::Value;

use super::scan::{Scan, Unknown, count, hash, known, tokens};
use super::{Entry, Request, UsageReader};
use crate::MAX_RECORD_BYTES;
use crate::gemini::{FORMAT, project_folder};
use crate::lines::{is_jsonl, time};

pub static READER: UsageReader = UsageReader {
    is_transcript: Some(|path| {
        path.extension().is_some_and(|end| end == "jsonl" || end == "json") && project_folder(path).is_some()
    }),
    ..UsageReader::new(&crate::gemini::READER, read)
};

fn read(path: &Path, scan: &mut Scan) -> io::Result<()> {
    let marker = project_folder(path).map(|folder| folder.join(".project_root"));
    let root = marker.and_then(|marker| rtk_files::read_utf8(marker).ok());
    // A subagent's file lies in a folder that is named after its parent.
    let parent =
        path.parent().and_then(|folder| folder.file_name()?.to_str()).filter(|name| *name != "chats");
    let (mut has_started, mut seen) = (false, HashSet::new());
    let mut read_record = |scan: &mut Scan, record: &Value| {
        if let Some(id) = record["sessionId"].as_str().filter(|_| !has_started) {
            has_started = true;
            scan.start(id, parent, root.as_deref().map(str::trim_end));
        }
        if items(&record["$patch"]["removeIds"]).next().is_some() {
            scan.entry(Entry::Compaction);
        }
        let mut messages =
            items(&record["messages"]).chain(items(&record["$set"]["messages"])).chain([record]);
        messages.try_for_each(|message| read_message(scan, message, &mut seen))
    };
    if is_jsonl(path) {
        return scan.records(path, read_record);
    }
    // Older versions kept the conversation as one record.
    let mut whole = Vec::new();
    File::open(path)?.take(MAX_RECORD_BYTES as u64).read_to_end(&mut whole)?;
    if let Some(record) = scan.parse(&whole) {
        scan.skipped.unknown += u64::from(read_record(scan, &record).is_err());
    }
    Ok(())
}

fn read_message(scan: &mut Scan, message: &Value, seen: &mut HashSet<u64>) -> Result<(), Unknown> {
    scan.time = time(&message["timestamp"]).unwrap_or(scan.time);
    let (kind, id) = (message["type"].as_str().unwrap_or_default(), message["id"].as_str());
    if kind == "user" && seen.insert(hash(id)) {
        if items(&message["content"])
            .any(|part| part["text"].as_str().is_some_and(|text| text.contains("<state_snapshot>")))
        {
            scan.entry(Entry::Compaction);
        }
        scan.prompt(&message["content"]);
    }
    if kind != "gemini" {
        return known(kind, FORMAT.other_kinds);
    }
    if message["tokens"].is_object() {
        let [input, cache_read, tool, output, thoughts] =
            ["input", "cached", "tool", "output", "thoughts"].map(|key| count(&message["tokens"][key]));
        let (input, output) = (input.saturating_sub(cache_read) + tool, output + thoughts);
        scan.request(
            id.ok_or(Unknown)?,
            Request { input, cache_read, output, ..scan.blank(&message["model"]) },
        );
    }
    for call in items(&message["toolCalls"]) {
        if !call["result"].is_null() && seen.insert(hash(call["id"].as_str())) {
            let responses = items(&call["result"]).map(|part| &part["functionResponse"]["response"]);
            let line = call["args"]["command"].as_str().filter(|_| call["name"] == "run_shell_command");
            scan.entry(Entry::Result {
                tool: call["name"].as_str().ok_or(Unknown)?.into(),
                command: line.map(String::from),
                tokens: responses
                    .map(|response| tokens(&response["output"]) + tokens(&response["error"]))
                    .sum(),
            });
        }
    }
    Ok(())
}
