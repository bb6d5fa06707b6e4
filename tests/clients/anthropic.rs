//! The Anthropic Messages API, as far as a scripted model needs it.

use serde_json::{Value, json};

use crate::model::{Request, Step, Usage, Wire, items, text};

pub struct Anthropic;

const SUMMARY_REQUEST: &str = "create a detailed summary";
const CALL_ID_PREFIX: &str = "toolu_";

fn wants_summary(body: &Value) -> bool {
    items(&body["messages"]).any(|message| text(&message["content"]).contains(SUMMARY_REQUEST))
}

impl Wire for Anthropic {
    fn read(&self, path: &str, body: &Value) -> Option<Request> {
        let blocks = items(&body["messages"]).flat_map(|message| items(&message["content"]));
        let results = blocks.filter_map(|block| {
            let name = block["tool_use_id"].as_str()?.strip_prefix(CALL_ID_PREFIX)?;
            Some((name.to_owned(), text(&block["content"])))
        });
        (path == "/v1/messages").then(|| Request {
            // A mentioned file comes in a message of its own, before the prompt.
            opening: items(&body["messages"])
                .take_while(|message| message["role"] == "user")
                .map(|message| text(&message["content"]))
                .collect(),
            offers_tools: items(&body["tools"]).next().is_some() && !wants_summary(body),
            results: results.collect(),
        })
    }

    fn write(&self, body: &Value, step: Option<&Step>, usage: Usage) -> (&'static str, String) {
        // A summary repeats the prompt, by which the script is found.
        let words =
            if wants_summary(body) { text(&body["messages"][0]["content"]) } else { "Finished.".into() };
        let (stop_reason, block, delta) = match step {
            Some(Step { name, tool, input }) => (
                "tool_use",
                json!({ "type": "tool_use", "id": format!("{CALL_ID_PREFIX}{name}"), "name": tool, "input": {} }),
                json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            ),
            None => (
                "end_turn",
                json!({ "type": "text", "text": "" }),
                json!({ "type": "text_delta", "text": words }),
            ),
        };
        let long = usage.cache_write / 3;
        let usage = json!({
            "input_tokens": usage.input,
            "cache_read_input_tokens": usage.cache_read,
            "cache_creation_input_tokens": usage.cache_write,
            "cache_creation": { "ephemeral_5m_input_tokens": usage.cache_write - long, "ephemeral_1h_input_tokens": long },
            "output_tokens": usage.output,
        });
        // The output is known only at the end.
        let mut early_usage = usage.clone();
        early_usage["output_tokens"] = json!(1);
        let id = format!("msg_{}", fastrand::u64(..));
        let message = json!({ "id": id, "type": "message", "role": "assistant", "model": body["model"], "content": [], "usage": early_usage });
        let events = [
            ("message_start", json!({ "message": message })),
            ("content_block_start", json!({ "index": 0, "content_block": block })),
            ("content_block_delta", json!({ "index": 0, "delta": delta })),
            ("content_block_stop", json!({ "index": 0 })),
            ("message_delta", json!({ "delta": { "stop_reason": stop_reason }, "usage": usage })),
            ("message_stop", json!({})),
        ];
        let stream = events.map(|(kind, mut event)| {
            event["type"] = json!(kind);
            format!("event: {kind}\ndata: {event}\n\n")
        });
        ("text/event-stream", stream.concat())
    }
}
