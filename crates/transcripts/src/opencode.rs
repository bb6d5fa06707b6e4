//! OpenCode's transcripts: one SQLite database for all sessions, whose tables differ between versions 1 and 2.

use std::io;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use rtk_agents::opencode::{NO_OUTPUT, SHELL_TOOL, saved_output, status};
use rtk_agents::settings::items;
use rusqlite::{Connection, OpenFlags, Row};
use serde_json::Value;

use crate::{
    Call, Listener, MAX_RECORD_BYTES, Outcome, Skip, Start, ToolResult, TranscriptReader, only_text,
    viewed_call,
};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::opencode::AGENT,
    min_saving_bytes: None,
    is_transcript: |path| path.extension().is_some_and(|extension| extension == "db"),
    read: |path, listener| read(path, listener).map_err(io::Error::other),
};

#[rustfmt::skip]
pub const OTHER_KINDS: [&str; 11] = [
    "text", "reasoning", "file", "step-start", "step-finish", "snapshot", "patch", "agent", "subtask", "retry",
    "compaction",
];

struct Tables {
    sessions: &'static str,
    records: &'static str,
    calls: fn(&Value, Option<Timestamp>) -> Result<Vec<Call>, Skip>,
}

const VERSION_1: Tables = Tables { sessions: "session", records: "part", calls: calls_in_part };
const VERSION_2: Tables =
    Tables { sessions: "session_v2", records: "session_message", calls: calls_in_message };

pub fn open(path: &Path) -> rusqlite::Result<Connection> {
    // Unless the database is opened as immutable, even a reader creates a journal file beside it.
    let is_in_use = path.with_extension("db-wal").exists();
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let address = format!("file:{escaped}?immutable={}", u8::from(!is_in_use));
    let database =
        Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    database.busy_timeout(Duration::from_secs(2))?;
    Ok(database)
}

fn read(path: &Path, listener: &mut dyn Listener) -> rusqlite::Result<()> {
    let database = open(path)?;
    let has = |tables: &Tables| database.table_exists(None, tables.sessions);
    if !has(&VERSION_2)? {
        return read_tables(&database, &VERSION_1, "", listener);
    }
    if has(&VERSION_1)? {
        // Version 2 copies the old sessions into its own tables.
        read_tables(&database, &VERSION_1, "WHERE id NOT IN (SELECT id FROM session_v2)", listener)?;
    }
    read_tables(&database, &VERSION_2, "", listener)
}

fn read_tables(
    database: &Connection,
    Tables { sessions, records, calls }: &Tables,
    condition: &str,
    listener: &mut dyn Listener,
) -> rusqlite::Result<()> {
    let mut sessions =
        database.prepare(&format!("SELECT id, directory, time_created FROM {sessions} {condition}"))?;
    let mut parts = database.prepare(&format!(
        "SELECT iif(octet_length(data) <= ?2, data, NULL), time_created FROM {records} WHERE session_id = ?1"
    ))?;
    let mut sessions = sessions.query([])?;
    while let Some(session) = sessions.next()? {
        let (id, folder): (String, String) = (session.get(0)?, session.get(1)?);
        if !listener.start(Start {
            folder: Some(folder.as_ref()),
            time: time(session, 2),
            is_subagent: false,
        }) {
            continue;
        }
        let mut parts = parts.query((id, MAX_RECORD_BYTES as i64))?;
        while let Some(part) = parts.next()? {
            let data = part.get_ref(0)?.as_bytes().ok();
            listener.advanced(data.map_or(0, <[u8]>::len) as u64);
            let parse = |data| serde_json::from_slice(data).map_err(|_| Skip::Damaged);
            let record = data.ok_or(Skip::Oversized).and_then(parse);
            for result in record.iter().flat_map(|record| tool_results(record, time(part, 1))) {
                listener.tool_result(result);
            }
            match record.and_then(|record| calls(&record, time(part, 1))) {
                Ok(calls) => calls.into_iter().for_each(|call| listener.call(call)),
                Err(why) => listener.skipped(why),
            }
        }
    }
    Ok(())
}

fn time(row: &Row, column: usize) -> Option<Timestamp> {
    Timestamp::from_millisecond(row.get(column).ok()?).ok()
}

fn calls_in_part(part: &Value, time: Option<Timestamp>) -> Result<Vec<Call>, Skip> {
    if part["type"] != "tool" && !OTHER_KINDS.iter().any(|kind| part["type"] == *kind) {
        return Err(Skip::Unknown);
    }
    let state = &part["state"];
    let text = state["output"].as_str().or(state["error"].as_str());
    Ok(Vec::from_iter(call(&part["callID"], state, text, time).filter(|_| part["tool"] == SHELL_TOOL)))
}

fn calls_in_message(message: &Value, time: Option<Timestamp>) -> Result<Vec<Call>, Skip> {
    let parts =
        items(&message["content"]).filter(|part| part["name"] == "shell" || part["name"] == SHELL_TOOL);
    let calls = parts.filter_map(|part| {
        let state = &part["state"];
        let text = state["content"][0]["text"].as_str().or(state["error"]["message"].as_str());
        call(&part["id"], state, text, time)
    });
    Ok(calls.collect())
}

/// A record of version 1 is one part, and one of version 2 holds several.
fn tool_results(record: &Value, time: Option<Timestamp>) -> impl Iterator<Item = ToolResult> {
    items(&record["content"]).chain([record]).filter_map(move |part| {
        let state = Some(&part["state"]).filter(|state| state["status"] == "completed")?;
        Some(ToolResult {
            id: part.get("callID").unwrap_or(&part["id"]).as_str().unwrap_or_default().into(),
            call: viewed_call(part.get("tool").unwrap_or(&part["name"]), &state["input"])?,
            time,
            text: only_text(state.get("output").unwrap_or(&state["content"]))?,
        })
    })
}

fn call(id: &Value, state: &Value, text: Option<&str>, time: Option<Timestamp>) -> Option<Call> {
    let (metadata, text) = (&state["metadata"], text.filter(|text| *text != NO_OUTPUT).unwrap_or_default());
    Some(Call {
        id: id.as_str().unwrap_or_default().into(),
        line: state["input"]["command"].as_str()?.into(),
        time,
        outcome: Outcome::new(text, status(state))
            .cut_if(metadata["truncated"] == true, || saved_output(metadata, text)),
    })
}
