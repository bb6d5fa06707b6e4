//! The payloads and replies that all of rtk's plugins share.
//!
//! A reply is one JSON object, with `refusal`, `question`, `output`, `redacted` or `context`, or with none of them.

use std::path::{Path, PathBuf};

use rtk_engine::Call;
use serde_json::{Value, json};

use crate::capture::Telling;
use crate::hook::{Answer, ContextId, Moment, Output, Payload};
use crate::tools;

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

/// A plugin's request for the view of what any tool but the shell returned.
pub(crate) fn result(payload: &Value) -> Option<Payload> {
    let text = |key: &str| payload[key].as_str().map(String::from);
    let tool = payload["tool"].as_str().filter(|_| is_result(payload))?;
    let cwd = text("cwd").map(PathBuf::from);
    let moment = Moment::AfterTool {
        call: own_call(tool, &payload["input"], payload["isMcp"] == true, cwd.as_deref()),
        output: Output { text: text("text")?, whole: None },
        status: Some((payload["isError"] == true).into()),
    };
    Some(Payload { moment, cwd, session: text("sessionId"), context: context(payload) })
}

pub(crate) fn is_result(payload: &Value) -> bool {
    payload["event"] == "result"
}

/// The call of a tool other than the client's shell.
pub(crate) fn own_call(tool: &str, input: &Value, is_mcp: bool, cwd: Option<&Path>) -> Call {
    match tools::call(tool, input) {
        _ if is_mcp => Call::Mcp(tool.into()),
        // A read of a folder lists its entries.
        Call::Read { path, .. } if cwd.is_some_and(|cwd| cwd.join(&path).is_dir()) => {
            Call::Other(tool.into())
        }
        // An extension's tool can have a shell's name, but how it reports a failure is not known.
        Call::Shell(_) => Call::Other(tool.into()),
        call => call,
    }
}

/// The plugin sees each request, and names a new context whenever one lacks an earlier result.
pub(crate) fn context(payload: &Value) -> Option<ContextId> {
    Some(ContextId { member: payload["contextId"].as_str()?.into(), ..ContextId::default() })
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
