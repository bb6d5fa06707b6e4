//! Hermes's transcripts: one SQLite database for all sessions.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use rtk_agents::settings::items;
use rusqlite::Row;
use serde_json::Value;

use crate::{Call, Listener, MAX_RECORD_BYTES, Outcome, Skip, Start, TranscriptReader, opencode};

pub static READER: TranscriptReader = TranscriptReader {
    agent: &rtk_agents::hermes::AGENT,
    min_saving_bytes: None,
    is_transcript: |path| path.ends_with("state.db"),
    read: |path, listener| read(path, listener).map_err(io::Error::other),
};

const CUT_NOTICE: &str = "\n... [OUTPUT TRUNCATED - ";

fn read(path: &Path, listener: &mut dyn Listener) -> rusqlite::Result<()> {
    let database = opencode::open(path)?;
    let mut sessions = database.prepare("SELECT id, cwd, started_at FROM sessions")?;
    // A message either makes calls or answers one.
    let mut messages = database.prepare(
        "SELECT iif(octet_length(data) <= ?2, data, NULL), tool_call_id, timestamp \
         FROM (SELECT *, iif(role = 'tool', content, tool_calls) AS data FROM messages) \
         WHERE session_id = ?1 AND data IS NOT NULL ORDER BY id",
    )?;
    let mut sessions = sessions.query([])?;
    while let Some(session) = sessions.next()? {
        let (id, folder): (String, Option<String>) = (session.get(0)?, session.get(1)?);
        let folder = folder.as_deref().map(Path::new);
        if !listener.start(Start { folder, time: time(session), is_subagent: false }) {
            continue;
        }
        let (mut messages, mut lines) = (messages.query((id, MAX_RECORD_BYTES as i64))?, HashMap::new());
        while let Some(message) = messages.next()? {
            let Ok(data) = message.get_ref(0)?.as_str() else {
                listener.skipped(Skip::Oversized);
                continue;
            };
            listener.advanced(data.len() as u64);
            let Some(id) = message.get::<_, Option<String>>(1)? else {
                match serde_json::from_str(data) {
                    Ok(calls) => lines.extend(items(&calls).filter_map(shell_line)),
                    Err(_) => listener.skipped(Skip::Damaged),
                }
                continue;
            };
            if let Some(line) = lines.remove(&id) {
                listener.call(Call { id, line, time: time(message), outcome: outcome(data) });
            }
        }
    }
    Ok(())
}

/// Both queries have it third, in seconds.
fn time(row: &Row) -> Option<Timestamp> {
    Timestamp::from_millisecond((row.get::<_, f64>(2).ok()? * 1000.0) as i64).ok()
}

/// The id and line of a call of the shell.
fn shell_line(call: &Value) -> Option<(String, String)> {
    let function = Some(&call["function"]).filter(|function| function["name"] == "terminal")?;
    let arguments: Value = serde_json::from_str(function["arguments"].as_str()?).ok()?;
    Some((call["id"].as_str()?.into(), arguments["command"].as_str()?.into()))
}

fn outcome(content: &str) -> Outcome {
    // Hermes may add a warning after the JSON.
    let result = serde_json::Deserializer::from_str(content).into_iter::<Value>().next();
    let result = result.and_then(Result::ok).unwrap_or_default();
    let text = result["output"].as_str().unwrap_or(content);
    // A command that was refused or could not start has -1.
    let status = result["exit_code"].as_u64().and_then(|status| status.try_into().ok());
    Outcome::new(text, status).cut_if(text.contains(CUT_NOTICE), || None)
}
