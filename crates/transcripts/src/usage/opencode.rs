//! OpenCode keeps usage on each step (version 1) or each message (version 2). A fork's copies get new ids, so a
//! request is known by its message's time and its figures.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use rtk_agents::opencode::SHELL_TOOL;
use rtk_agents::settings::items;
use rusqlite::{Connection, Row};
use serde_json::Value;

use super::scan::{Scan, Unknown, count, known, tokens};
use super::{Entry, Request, RequestKind, UsageReader};
use crate::MAX_RECORD_BYTES;
use crate::opencode::{OTHER_KINDS, open};

pub static READER: UsageReader = UsageReader {
    // The database's own time says nothing while its changes are in the journal.
    needs_old_files: true,
    ..UsageReader::new(&crate::opencode::READER, |path, scan| read(path, scan).map_err(io::Error::other))
};

fn read(path: &Path, scan: &mut Scan) -> rusqlite::Result<()> {
    let database = open(path)?;
    let has_version_2 = database.table_exists(None, "session_v2")?;
    if !has_version_2 || database.table_exists(None, "session")? {
        // Version 2 copies the old sessions into its own tables.
        let sessions =
            if has_version_2 { "session WHERE id NOT IN (SELECT id FROM session_v2)" } else { "session" };
        each_session(&database, sessions, scan, read_version_1)?;
    }
    if has_version_2 {
        each_session(&database, "session_v2", scan, read_version_2)?;
    }
    Ok(())
}

fn each_session(
    database: &Connection,
    sessions: &str,
    scan: &mut Scan,
    read: fn(&Connection, &Row, &mut Scan) -> rusqlite::Result<()>,
) -> rusqlite::Result<()> {
    let mut sessions = database.prepare(&format!("SELECT * FROM {sessions} ORDER BY time_created"))?;
    let mut sessions = sessions.query([])?;
    while let Some(session) = sessions.next()? {
        let text = |column| session.get_ref(column).ok()?.as_str().ok();
        scan.start(text("id").unwrap_or_default(), text("parent_id"), text("directory"));
        read(database, session, scan)?;
    }
    Ok(())
}

fn read_version_1(database: &Connection, session: &Row, scan: &mut Scan) -> rusqlite::Result<()> {
    let mut parts = database.prepare(
        "SELECT iif(octet_length(part.data) <= ?2, part.data, ''), part.time_created,
                iif(json_valid(message.data), json_remove(message.data, '$.summary.diffs'), '')
         FROM message JOIN part ON part.message_id = message.id
         WHERE message.session_id = ?1 ORDER BY message.time_created, message.id, part.id",
    )?;
    let mut parts = parts.query((session.get::<_, String>("id")?, MAX_RECORD_BYTES as i64))?;
    while let Some(row) = parts.next()? {
        let Some(part) = record(row, 0, scan) else { continue };
        let message = record(row, 2, scan).unwrap_or_default();
        set_time(scan, &message, row);
        match part["type"].as_str().unwrap_or_default() {
            "text" if message["role"] == "user" => scan.prompt(&part["text"]),
            "tool" => {
                scan.expect_request();
                read_result(scan, &part["tool"], &part["state"]);
            }
            "step-finish" => {
                let is_summary = message["summary"] == true;
                read_usage(scan, &message["modelID"], &part["tokens"], is_summary);
            }
            kind => scan.skipped.unknown += u64::from(known(kind, &OTHER_KINDS).is_err()),
        }
    }
    Ok(())
}

fn read_version_2(database: &Connection, session: &Row, scan: &mut Scan) -> rusqlite::Result<()> {
    let mut messages = database.prepare(
        "SELECT iif(octet_length(data) <= ?2, data, ''), time_created, type FROM session_message
         WHERE session_id = ?1 ORDER BY seq",
    )?;
    let id: String = session.get("id")?;
    let mut messages = messages.query((&id, MAX_RECORD_BYTES as i64))?;
    let total = |name: &str| session.get::<_, u32>(format!("tokens_{name}").as_str()).map_or(0, u64::from);
    let mut rest =
        [total("input"), total("cache_read"), total("cache_write"), total("output") + total("reasoning")];
    while let Some(row) = messages.next()? {
        let Some(message) = record(row, 0, scan) else { continue };
        set_time(scan, &message, row);
        let outcome = read_message(scan, &row.get::<_, String>(2)?, &message);
        scan.skipped.unknown += u64::from(outcome.is_err());
        for (rest, figure) in rest.iter_mut().zip(figures(&message["tokens"])) {
            *rest = rest.saturating_sub(figure);
        }
    }
    // Only the session's totals hold the request for its title, and they do not name the model.
    if session.get::<_, String>("fork_session_id").is_err() {
        scan.request(id, request(scan, &Value::Null, rest, RequestKind::Remainder));
    }
    Ok(())
}

fn read_message(scan: &mut Scan, kind: &str, message: &Value) -> Result<(), Unknown> {
    match kind {
        "user" | "synthetic" => scan.prompt(&message["text"]),
        "assistant" | "compaction" => {
            read_usage(scan, &message["model"]["id"], &message["tokens"], kind == "compaction");
            for part in items(&message["content"]).filter(|part| part["type"] == "tool") {
                read_result(scan, &part["name"], &part["state"]);
            }
        }
        _ => known(kind, &["idle", "system", "shell", "skill", "agent-switched", "model-switched"])?,
    }
    Ok(())
}

fn record(row: &Row, column: usize, scan: &mut Scan) -> Option<Value> {
    let data = row.get_ref(column).ok()?.as_bytes().unwrap_or_default();
    scan.advance(data.len());
    scan.parse(data)
}

/// A fork keeps the time inside the message, but not the row's.
fn set_time(scan: &mut Scan, message: &Value, row: &Row) {
    let time = message["time"]["created"].as_i64().or(row.get(1).ok());
    scan.time = time.and_then(|time| Timestamp::from_millisecond(time).ok()).unwrap_or(scan.time);
}

fn read_usage(scan: &mut Scan, model: &Value, usage: &Value, is_summary: bool) {
    let kind = if is_summary { RequestKind::Aside } else { RequestKind::Turn };
    scan.request((scan.time, figures(usage)), request(scan, model, figures(usage), kind));
    if is_summary {
        scan.entry(Entry::Compaction);
    }
}

fn read_result(scan: &mut Scan, tool: &Value, state: &Value) {
    let line = state["input"]["command"].as_str().filter(|_| tool == SHELL_TOOL || tool == "shell");
    let texts = [&state["output"], &state["content"], &state["error"], &state["error"]["message"]];
    scan.entry(Entry::Result {
        tool: tool.as_str().unwrap_or("unknown").into(),
        command: line.map(String::from),
        tokens: texts.into_iter().map(tokens).sum(),
    });
}

fn figures(usage: &Value) -> [u64; 4] {
    let output = count(&usage["output"]) + count(&usage["reasoning"]);
    [count(&usage["input"]), count(&usage["cache"]["read"]), count(&usage["cache"]["write"]), output]
}

fn request(scan: &Scan, model: &Value, figures: [u64; 4], kind: RequestKind) -> Request {
    let [input, cache_read, cache_write_5m, output] = figures;
    Request { kind, input, cache_read, cache_write_5m, output, ..scan.blank(model) }
}
