//! The result of an MCP server's tool, which a hook gets as the server sent it and can replace only by text.

use serde_json::Value;

use crate::hook::{Moment, Output};
use crate::text_parts::TextParts;
use crate::tools;

pub const TOOL_PREFIX: &str = "mcp__";

pub(super) fn after_call(raw: &Value, is_from_script: bool) -> Option<Moment> {
    let call = tools::call(raw["tool_name"].as_str()?, &raw["tool_input"]);
    let result = &raw["tool_response"];
    // Codex shows the model this in place of the text.
    if !result["structuredContent"].is_null() {
        return Some(Moment::OtherOutput { call, content: result.clone() });
    }
    let parts = TextParts::of(result.get("content").unwrap_or(result));
    Some(if parts.has_others || is_from_script || result["isError"] == true {
        Moment::OtherOutput { call, content: parts.replacement().into() }
    } else {
        Moment::AfterTool { call, output: Output { text: parts.text, whole: None }, status: Some(0) }
    })
}

/// What the model reads of a result that [`after_call`] gave to be redacted.
pub(super) fn text_of(raw: &Value, redacted: Value) -> String {
    let failure = if raw["tool_response"]["isError"] == true { "The tool reported an error.\n" } else { "" };
    match redacted {
        Value::String(text) => format!("{failure}{text}"),
        result => format!("{failure}{}", result["structuredContent"]),
    }
}
