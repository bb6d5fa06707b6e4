//! Pi puts usage on replies, and on entries for its own requests. A fork copies entries with their ids and times.

use std::io;
use std::path::Path;

use rtk_agents::pi::SHELL_TOOL;
use rtk_agents::settings::items;
use serde_json::Value;

use super::scan::{Scan, Unknown, count, known};
use super::{Entry, Request, RequestKind, UsageReader};
use crate::pi::FORMAT;

pub static READER: UsageReader = UsageReader::new(&crate::pi::READER, read);

fn read(path: &Path, scan: &mut Scan) -> io::Result<()> {
    let mut model = Value::Null;
    scan.records(path, |scan, record| {
        let message = &record["message"];
        let is_reply = message["role"] == "assistant";
        if is_reply {
            model = message["model"].clone();
        }
        let holder = if message.is_object() { message } else { record };
        if holder["usage"].is_object() {
            let kind = if is_reply { RequestKind::Turn } else { RequestKind::Aside };
            let request = request(scan, holder.get("model").unwrap_or(&model), &holder["usage"]);
            scan.request((record["id"].as_str(), record["timestamp"].as_str()), Request { kind, ..request });
        }
        match record["type"].as_str().ok_or(Unknown)? {
            "session" => scan.start(record["id"].as_str().ok_or(Unknown)?, None, record["cwd"].as_str()),
            "model_change" => model = record["modelId"].clone(),
            "compaction" => scan.entry(Entry::Compaction),
            "message" if message["role"] == "user" => scan.prompt(&message["content"]),
            "message" if message["role"] == "toolResult" => {
                scan.result(&message["toolCallId"], &message["content"])
            }
            "message" => {
                for block in items(&message["content"]).filter(|block| block["type"] == "toolCall") {
                    let line = block["arguments"]["command"].as_str().filter(|_| block["name"] == SHELL_TOOL);
                    scan.call(&block["id"], &block["name"], line);
                }
            }
            kind => return known(kind, FORMAT.other_kinds),
        }
        Ok(())
    })
}

fn request(scan: &Scan, model: &Value, usage: &Value) -> Request {
    let cache_write_1h = count(&usage["cacheWrite1h"]);
    Request {
        input: count(&usage["input"]),
        cache_read: count(&usage["cacheRead"]),
        cache_write_5m: count(&usage["cacheWrite"]).saturating_sub(cache_write_1h),
        cache_write_1h,
        output: count(&usage["output"]),
        ..scan.blank(model)
    }
}
