//! Claude Code writes a record for each block of a reply, and each repeats the usage so far.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use rtk_agents::settings::items;
use serde_json::Value;

use super::scan::{Scan, Unknown, count, known};
use super::{Entry, Request, RequestKind, UsageReader};
use crate::claude::FORMAT;

pub static READER: UsageReader = UsageReader::new(&crate::claude::READER, read);

fn read(path: &Path, scan: &mut Scan) -> io::Result<()> {
    // A workflow's journal lies among its subagents' transcripts.
    if path.ends_with("journal.jsonl") {
        return Ok(());
    }
    let id = path.file_stem().unwrap_or_default().to_string_lossy();
    let subagents = path.ancestors().take(4).find(|folder| folder.ends_with("subagents"));
    let session = subagents.and_then(|folder| folder.parent()?.file_name()?.to_str());
    let mut has_started = false;
    scan.records(path, |scan, record| {
        if !has_started && (record["cwd"].is_string() || record["message"].is_object()) {
            has_started = true;
            let named = record["sessionId"].as_str().filter(|_| record["isSidechain"] == true);
            scan.start(&id, session.or(named).filter(|parent| *parent != id), record["cwd"].as_str());
        }
        read_record(scan, record)
    })
}

fn read_record(scan: &mut Scan, record: &Value) -> Result<(), Unknown> {
    let content = &record["message"]["content"];
    match record["type"].as_str().ok_or(Unknown)? {
        "assistant" => return read_reply(scan, record),
        // The usage in a subagent's result is left alone: its own transcript has it.
        "user" => {
            items(content).for_each(|block| scan.result(&block["tool_use_id"], &block["content"]));
            scan.prompt(content);
        }
        "system" if record["subtype"] == "compact_boundary" => scan.entry(Entry::Compaction),
        "attachment" if record["attachment"]["type"] == "deferred_tools_delta" => {
            scan.entry(Entry::ToolsChanged)
        }
        "attachment" => {}
        "cost-state" => read_totals(scan, record),
        kind => return known(kind, FORMAT.other_kinds),
    }
    Ok(())
}

fn read_reply(scan: &mut Scan, record: &Value) -> Result<(), Unknown> {
    let message = &record["message"];
    for block in items(&message["content"]).filter(|block| block["type"] == "tool_use") {
        let line = block["input"]["command"].as_str().filter(|_| block["name"] == "Bash");
        scan.call(&block["id"], &block["name"], line);
    }
    let usage = &message["usage"];
    let id = [&message["id"], &record["requestId"], &record["uuid"]].into_iter().find_map(Value::as_str);
    let id =
        id.filter(|_| usage["input_tokens"].is_u64() || usage["output_tokens"].is_u64()).ok_or(Unknown)?;
    scan.request(id, request(scan, &message["model"], usage));
    // The figures above are the sum of the iterations of the kind `message`, and leave out the others.
    let is_aside = |part: &&Value| part["type"] == "advisor_message" || part["type"] == "compaction";
    for (number, part) in items(&usage["iterations"]).filter(is_aside).enumerate() {
        let model = part.get("model").unwrap_or(&message["model"]);
        scan.request((id, number), Request { kind: RequestKind::Aside, ..request(scan, model, part) });
    }
    Ok(())
}

fn read_totals(scan: &mut Scan, record: &Value) {
    let Some(Ok(began)) = record["startTime"].as_i64().map(Timestamp::from_millisecond) else { return };
    let total = |(model, usage): (&String, &Value)| {
        let cache_write_1h = count(&usage["cacheCreationEphemeral1hInputTokens"]);
        Request {
            model: model.clone(),
            input: count(&usage["inputTokens"]),
            cache_read: count(&usage["cacheReadInputTokens"]),
            cache_write_5m: count(&usage["cacheCreationInputTokens"]).saturating_sub(cache_write_1h),
            cache_write_1h,
            output: count(&usage["outputTokens"]),
            ..Request::default()
        }
    };
    let totals: Vec<_> = record["modelUsage"].as_object().into_iter().flatten().map(total).collect();
    scan.state_totals(began, &totals);
}

fn request(scan: &Scan, model: &Value, usage: &Value) -> Request {
    let [short, long] = ["ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"]
        .map(|key| count(&usage["cache_creation"][key]));
    Request {
        input: count(&usage["input_tokens"]),
        cache_read: count(&usage["cache_read_input_tokens"]),
        // Some providers give only the sum.
        cache_write_5m: short.max(count(&usage["cache_creation_input_tokens"]).saturating_sub(long)),
        cache_write_1h: long,
        output: count(&usage["output_tokens"]),
        ..scan.blank(model)
    }
}
