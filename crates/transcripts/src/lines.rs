//! Transcripts that hold one JSON record a line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{Call, Listener, MAX_RECORD_BYTES, Outcome, Skip, Start, ToolResult};

/// Calls that were never answered are forgotten once there are this many.
const MAX_PENDING: usize = 1_000;

/// A kind is the value of a record's `type`. A kind that ends in a dot is a prefix.
pub struct Format {
    /// The records that are parsed and passed to `read`.
    pub read_kinds: &'static [&'static str],
    /// Known to hold no command and no result. A kind in neither list is reported as [`Skip::Unknown`].
    pub other_kinds: &'static [&'static str],
    pub read: fn(&mut Conversation, &Value),
}

/// The state that is kept from one record to the next.
pub struct Conversation<'c> {
    pub path: &'c Path,
    pub listener: &'c mut dyn Listener,
    /// Outputs that the client recorded ahead of their results, by call.
    pub kept_outputs: HashMap<String, String>,
    /// The shell lines that have no result yet, by call id.
    lines: HashMap<String, String>,
    /// The calls of other tools that have no result yet.
    tools: HashMap<String, rtk_engine::Call>,
    time: Option<Timestamp>,
    /// `None` until it has started.
    is_wanted: Option<bool>,
}

#[derive(Deserialize)]
struct Head {
    #[serde(rename = "type", default)]
    kind: String,
}

pub fn is_jsonl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

impl Format {
    pub fn read_file(&self, path: &Path, listener: &mut dyn Listener) -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let (kept_outputs, lines, tools, time, is_wanted) = Default::default();
        let mut conversation = Conversation { path, listener, kept_outputs, lines, tools, time, is_wanted };
        let mut line = Vec::new();
        while conversation.is_wanted != Some(false) {
            line.clear();
            let mut bytes = file.by_ref().take(MAX_RECORD_BYTES as u64).read_until(b'\n', &mut line)?;
            let outcome = match bytes {
                0 => break,
                MAX_RECORD_BYTES if !line.ends_with(b"\n") => {
                    bytes += file.skip_until(b'\n')?;
                    Err(Skip::Oversized)
                }
                _ if line.trim_ascii().is_empty() => Ok(()),
                _ => self.read_record(&line, &mut conversation),
            };
            outcome.unwrap_or_else(|why| conversation.listener.skipped(why));
            conversation.listener.advanced(bytes as u64);
        }
        Ok(())
    }

    /// Most records are of no use, and are only scanned for their kind.
    fn read_record(&self, line: &[u8], conversation: &mut Conversation) -> Result<(), Skip> {
        let why = |error: serde_json::Error| if error.is_data() { Skip::Unknown } else { Skip::Damaged };
        let Head { kind } = serde_json::from_slice(line).map_err(why)?;
        let is_among = |kinds: &[&str]| {
            kinds.iter().any(|&known| kind == known || known.ends_with('.') && kind.starts_with(known))
        };
        if !is_among(self.read_kinds) {
            return if is_among(self.other_kinds) { Ok(()) } else { Err(Skip::Unknown) };
        }
        let record: Value = serde_json::from_slice(line).map_err(why)?;
        conversation.time = time(&record["timestamp"]).or(conversation.time);
        (self.read)(conversation, &record);
        Ok(())
    }
}

impl Conversation<'_> {
    /// Announces the conversation to the listener, the first time only. Returns whether the listener wants it.
    pub fn start(&mut self, folder: Option<&str>, is_subagent: bool) -> bool {
        let start = Start { folder: folder.map(Path::new), time: self.time, is_subagent };
        *self.is_wanted.get_or_insert_with(|| self.listener.start(start))
    }

    pub fn has_started(&self) -> bool {
        self.is_wanted.is_some()
    }

    pub fn record_call(&mut self, id: &Value, line: Option<&str>) {
        if self.lines.len() >= MAX_PENDING {
            self.lines.clear();
            self.kept_outputs.clear();
        }
        self.lines.extend(id.as_str().zip(line).map(|(id, line)| (id.into(), line.into())));
    }

    pub fn record_tool(&mut self, id: &Value, call: Option<rtk_engine::Call>) {
        if self.tools.len() >= MAX_PENDING {
            self.tools.clear();
        }
        self.tools.extend(id.as_str().map(String::from).zip(call));
    }

    /// `text` gives `None` for a result that can get no view.
    pub fn record_tool_result(&mut self, id: &Value, text: impl FnOnce() -> Option<String>) {
        let Some((id, call)) = id.as_str().and_then(|id| self.tools.remove_entry(id)) else { return };
        if let Some(text) = text().filter(|_| self.start(None, false)) {
            self.listener.tool_result(ToolResult { id, call, time: self.time, text });
        }
    }

    pub fn is_waiting_for(&self, id: &str) -> bool {
        self.lines.contains_key(id)
    }

    /// The id of a call of this line that has no result yet.
    pub fn call_waiting_with(&self, line: &str) -> Option<String> {
        self.lines.iter().find(|(_, waiting)| *waiting == line).map(|(id, _)| id.clone())
    }

    /// Does nothing for the result of another tool. `outcome` gives `None` for a shape that it does not know.
    pub fn record_result(&mut self, id: &Value, outcome: impl FnOnce() -> Option<Outcome>) {
        let Some((id, line)) = id.as_str().and_then(|id| self.lines.remove_entry(id)) else { return };
        if self.start(None, false) {
            match outcome() {
                Some(outcome) => self.listener.call(Call { id, line, time: self.time, outcome }),
                None => self.listener.skipped(Skip::Unknown),
            }
        }
    }
}
