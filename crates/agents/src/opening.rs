//! The event by which an agent says that a conversation starts or was compacted, and the reply that adds to it.
//!
//! The client must store what is added with the conversation, or a resume would change its start.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::Environment;
use crate::subagent::Start;

#[derive(Clone, Copy)]
pub struct Opening {
    pub(crate) is_event: fn(&Value) -> bool,
    /// For that event. False if the conversation goes on with what it was given before.
    pub is_due: fn(&Environment, &Value) -> bool,
    /// For the payload and the text to add.
    pub(crate) reply: fn(&Value, &str) -> Value,
}

pub(crate) const CLAUDE_STYLE: Opening = Opening {
    is_event: |raw| raw["hook_event_name"] == "SessionStart",
    is_due: |_, raw| !matches!(raw["source"].as_str(), Some("resume" | "fork")),
    reply: crate::claude_style::ADD_CONTEXT,
};

/// The program's own plugins all ask in one way, and only when it is due.
pub(crate) const PLUGIN: Opening = Opening {
    is_event: |raw| raw["event"] == "opening",
    is_due: |_, _| true,
    reply: crate::plugin::ADD_CONTEXT,
};

impl Opening {
    /// `None` for any other event.
    pub fn start(&self, raw: &Value) -> Option<Start> {
        let text = |values: [&Value; 2]| values.into_iter().find_map(Value::as_str).map(String::from);
        (self.is_event)(raw).then(|| Start {
            cwd: text([&raw["cwd"], &raw["workspace_roots"][0]]).map(PathBuf::from),
            session: text([&raw["session_id"], &raw["sessionId"]]),
        })
    }

    pub fn reply(&self, raw: &Value, text: &str) -> String {
        (self.reply)(raw, text).to_string()
    }
}

/// Whether a transcript with one record a line has any of this type. It tells a first prompt from a later one.
pub(crate) fn has_record(transcript: &Path, kind: &str) -> bool {
    let mark = format!("\"type\":{}", json!(kind));
    let file = transcript.is_file().then(|| File::open(transcript).ok()).flatten();
    file.is_some_and(|file| {
        BufReader::new(file).lines().map_while(Result::ok).any(|line| line.contains(&mark))
    })
}
