//! Copilot CLI writes a record for each request, with its subagents' among the others. Older versions wrote only
//! running totals, when they shut down.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde_json::Value;

use super::scan::{Scan, Unknown, count, known, tokens};
use super::{Entry, Request, RequestKind, UsageReader};
use crate::copilot::FORMAT;

pub static READER: UsageReader = UsageReader::new(&crate::copilot::READER, read);

/// An entry, after the id of its record.
type Event = (String, Entry);

#[derive(Default)]
struct Session {
    id: String,
    folder: Option<String>,
    model: Value,
    has_records: bool,
    /// Held back until the file's end, so that each context comes in one piece.
    subagents: BTreeMap<String, Vec<Event>>,
}

fn read(path: &Path, scan: &mut Scan) -> io::Result<()> {
    let id = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
    let mut session = Session { id, ..Session::default() };
    scan.start(&session.id, None, None);
    let outcome = scan.records(path, |scan, record| {
        let Some(entry) = session.read_record(scan, record)? else { return Ok(()) };
        let event = (format!("{}{}", record["id"], record["timestamp"]), entry);
        match record["agentId"].as_str() {
            Some(agent) => session.subagents.entry(agent.into()).or_default().push(event),
            None => give(scan, event),
        }
        Ok(())
    });
    for (agent, events) in session.subagents {
        scan.start(&agent, Some(&session.id), session.folder.as_deref());
        events.into_iter().for_each(|event| give(scan, event));
    }
    outcome
}

fn give(scan: &mut Scan, (id, entry): Event) {
    match entry {
        Entry::Request(request) => scan.request(id, request),
        other => scan.entry(other),
    }
}

impl Session {
    fn read_record(&mut self, scan: &mut Scan, record: &Value) -> Result<Option<Entry>, Unknown> {
        let data = &record["data"];
        match record["type"].as_str().ok_or(Unknown)? {
            "session.start" => {
                self.id = data["sessionId"].as_str().unwrap_or(&self.id).into();
                self.folder = data["context"]["cwd"].as_str().map(String::from);
                self.model = data["selectedModel"].clone();
                scan.start(&self.id, None, self.folder.as_deref());
            }
            "session.usage_record" => {
                let usage = Some(&data["usage"]).filter(|usage| usage.is_object()).ok_or(Unknown)?;
                self.has_records = true;
                return Ok(Some(Entry::Request(request(scan, &usage["model"], usage, RequestKind::Turn))));
            }
            "session.compaction_complete" => {
                // Even a compaction that failed is billed, and neither the records nor the totals hold it.
                let usage = &data["compactionTokensUsed"];
                let summary =
                    request(scan, usage.get("model").unwrap_or(&self.model), usage, RequestKind::Aside);
                scan.request((record["id"].as_str(), record["timestamp"].as_str()), summary);
                return Ok((data["success"] != false).then_some(Entry::Compaction));
            }
            "session.shutdown" if !self.has_records => {
                for (model, metrics) in data["modelMetrics"].as_object().into_iter().flatten() {
                    let total =
                        request(scan, &model.as_str().into(), &metrics["usage"], RequestKind::Remainder);
                    scan.request((&self.id, data["sessionStartTime"].to_string(), model), total);
                }
            }
            "user.message" => return Ok(Some(Entry::Prompt { tokens: tokens(&data["content"]) })),
            "tool.execution_start" => {
                let line = data["arguments"]["command"].as_str().filter(|_| data["toolName"] == "bash");
                scan.call(&data["toolCallId"], &data["toolName"], line);
            }
            "tool.execution_complete" => {
                let text = data["result"].get("content").unwrap_or(&data["error"]["message"]);
                return Ok(scan.answer(&data["toolCallId"], text));
            }
            kind => known(kind, FORMAT.other_kinds)?,
        }
        Ok(None)
    }
}

/// Copilot's input holds the cache's reads and writes, and its output holds reasoning.
fn request(scan: &Scan, model: &Value, usage: &Value, kind: RequestKind) -> Request {
    let [input, cache_read, cache_write_5m, output] =
        ["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"].map(|key| count(&usage[key]));
    let input = input.saturating_sub(cache_read + cache_write_5m);
    Request { kind, input, cache_read, cache_write_5m, output, ..scan.blank(model) }
}
