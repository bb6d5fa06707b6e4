//! The payloads and replies that all of rtk's plugins share.
//!
//! A reply is one JSON object, with `refusal`, `question`, `output`, `redacted` or `context`, or with none of them.

use std::path::PathBuf;

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::capture::Telling;
use crate::hook::{Answer, Moment, Payload};

/// A plugin's request to take the secrets out of `content`, which `line` printed.
pub(crate) fn redaction(payload: &Value) -> Option<Payload> {
    let text = |key: &str| payload[key].as_str().map(String::from);
    (payload["event"] == "redact").then(|| Payload {
        moment: Moment::OtherOutput { call: Call::shell(text("line")), content: payload["content"].clone() },
        cwd: text("cwd").map(PathBuf::from),
        session: text("sessionId"),
        context: None,
    })
}

pub(crate) const ADD_CONTEXT: Telling = |_, note| json!({ "context": note });

/// `wrap` puts a view into the client's own form of a result.
pub(crate) fn reply(answer: Answer, wrap: impl FnOnce(&str) -> Option<String>) -> Value {
    match answer {
        Answer::Deny(reason) => json!({ "refusal": reason }),
        Answer::Ask(reason) => json!({ "question": reason }),
        Answer::Replace(view) => wrap(&view).map_or_else(|| json!({}), |output| json!({ "output": output })),
        Answer::Redacted(content) => json!({ "redacted": content }),
        Answer::Neutral | Answer::Rewrite(_) | Answer::ReplaceRead { .. } => json!({}),
    }
}

/// The folder that a command runs in: the tool's own `workdir`, if any, from the client's.
pub(crate) fn working_folder(base: &Value, workdir: &Value) -> Option<PathBuf> {
    let parts = [base, workdir].into_iter().filter_map(Value::as_str);
    Some(parts.collect::<PathBuf>()).filter(|folder| folder.is_absolute())
}
