//! Codex writes a record for each response. Older versions wrote only running totals, which forks replay.

use std::io;
use std::path::Path;

use serde_json::Value;

use super::scan::{Scan, Unknown, count, known};
use super::{Entry, Request, UsageReader};
use crate::codex::{FORMAT, line};
use crate::lines::is_jsonl;

pub static READER: UsageReader = UsageReader {
    transcripts: &crate::codex::READER,
    is_transcript: Some(|path| is_jsonl(path) || is_compressed(path)),
    beside: Some("archived_sessions"),
    // A fork replays requests with the time of the fork.
    needs_old_files: true,
    read,
};

#[derive(Default)]
struct Thread {
    /// The thread that this one descends from by forks, or else itself.
    origin: Option<String>,
    model: Value,
    total: [u64; 4],
    has_records: bool,
}

fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst")
}

fn read(path: &Path, scan: &mut Scan) -> io::Result<()> {
    if is_compressed(path) {
        return Err(io::Error::other("it is compressed; unpack it with `zstd -d --rm`"));
    }
    let mut thread = Thread::default();
    scan.records(path, |scan, record| {
        let payload = &record["payload"];
        match record["type"].as_str().ok_or(Unknown)? {
            "session_meta" => thread.start(scan, payload)?,
            "turn_context" => thread.model = payload["model"].clone(),
            "token_usage_record" => {
                let id = payload["response_id"]
                    .as_str()
                    .filter(|_| payload["usage"].is_object())
                    .ok_or(Unknown)?;
                thread.has_records = true;
                if payload["model"].is_string() {
                    thread.model = payload["model"].clone();
                }
                scan.request(id, thread.request(scan, figures(&payload["usage"])));
            }
            "event_msg" if payload["type"] == "token_count" => {
                thread.read_totals(scan, path, &payload["info"])
            }
            "event_msg" => {}
            "response_item" => read_item(scan, payload),
            "compacted" => scan.entry(Entry::Compaction),
            kind => return known(kind, FORMAT.other_kinds),
        }
        Ok(())
    })
}

fn read_item(scan: &mut Scan, item: &Value) {
    match item["type"].as_str().unwrap_or_default() {
        "function_call" | "custom_tool_call" => {
            scan.expect_request();
            let name = match (item["namespace"].as_str(), item["name"].as_str()) {
                (Some(group), Some(name)) => format!("{group}__{name}").into(),
                _ => item["name"].clone(),
            };
            let script = || rtk_agents::codex::script::printed_last(item["input"].as_str()?);
            scan.call(&item["call_id"], &name, line(item).or_else(script).as_deref());
        }
        "function_call_output" | "custom_tool_call_output" => scan.result(&item["call_id"], &item["output"]),
        "message" if item["role"] == "user" => scan.prompt(&item["content"]),
        _ => {}
    }
}

/// All input, the parts of it read from the cache and written to it, and output with reasoning.
fn figures(usage: &Value) -> [u64; 4] {
    ["input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens"]
        .map(|key| usage[key].as_u64().unwrap_or(0))
}

impl Thread {
    fn start(&mut self, scan: &mut Scan, meta: &Value) -> Result<(), Unknown> {
        let id = meta["id"].as_str().ok_or(Unknown)?;
        if self.origin.is_none() {
            let spawner = meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"].as_str();
            scan.start(id, meta["parent_thread_id"].as_str().or(spawner), meta["cwd"].as_str());
        }
        // A fork's own header is followed by those of the threads that it replays.
        self.origin = Some(scan.origin(id, meta["forked_from_id"].as_str()));
        Ok(())
    }

    fn read_totals(&mut self, scan: &mut Scan, path: &Path, info: &Value) {
        let total = figures(&info["total_token_usage"]);
        if total == self.total || total == [0; 4] {
            return;
        }
        let growth = std::array::from_fn(|at| total[at].saturating_sub(self.total[at]));
        self.total = total;
        let id = (self.origin.as_deref().or(path.to_str()), total);
        if self.has_records {
            scan.ignore(id);
        } else {
            let last = Some(&info["last_token_usage"]).filter(|last| last.is_object());
            scan.request(id, self.request(scan, last.map_or(growth, figures)));
        }
    }

    fn request(&self, scan: &Scan, figures: [u64; 4]) -> Request {
        let [input, cache_read, cache_write_5m, output] = figures.map(|figure| count(&figure.into()));
        let input = input.saturating_sub(cache_read + cache_write_5m);
        Request { input, cache_read, cache_write_5m, output, ..scan.blank(&self.model) }
    }
}
