//! The chat-completions API, which most clients speak to a provider of the user's own.

use serde_json::{Value, json};

use crate::client::PROMPT;
use crate::model::{Request, Step, Usage, Wire, items, text};

pub struct Chat;

const CALL_ID_PREFIX: &str = "call_";

/// For a title or a summary. OpenCode 2 and Copilot offer their tools with the latter, and OpenCode 2 wants its
/// template's first heading.
fn is_side_request(body: &Value) -> bool {
    let last = items(&body["messages"]).last().map(|message| text(&message["content"]));
    items(&body["tools"]).next().is_none()
        || last.is_some_and(|text| text.contains("<template>") || text.contains("<overview>"))
}

impl Wire for Chat {
    fn read(&self, path: &str, body: &Value) -> Option<Request> {
        let from = |role| items(&body["messages"]).filter(move |message| message["role"] == role);
        let results = from("tool").filter_map(|message| {
            let (_, name) = message["tool_call_id"].as_str()?.split_once(CALL_ID_PREFIX)?;
            Some((name.to_owned(), text(&message["content"])))
        });
        path.ends_with("/chat/completions").then(|| Request {
            // Some clients put messages of their own before the user's, or leave only a summary of it.
            opening: from("user").chain(from("assistant")).map(|message| text(&message["content"])).collect(),
            offers_tools: !is_side_request(body),
            results: results.collect(),
        })
    }

    fn write(&self, body: &Value, step: Option<&Step>, usage: Usage) -> (&'static str, String) {
        // A summary repeats the prompt, by which the script is found.
        let words = if is_side_request(body) { &format!("## Objective\n{PROMPT}") } else { "Finished." };
        let mut message = json!({ "role": "assistant", "content": step.map_or(words, |_| "") });
        if let Some(Step { name, tool, input }) = step {
            let (id, function) =
                (format!("{CALL_ID_PREFIX}{name}"), json!({ "name": tool, "arguments": input.to_string() }));
            message["tool_calls"] =
                json!([{ "index": 0, "id": id, "type": "function", "function": function }]);
        }
        let reason = step.map_or("stop", |_| "tool_calls");
        let id = format!("chatcmpl-{}", fastrand::u64(..));
        let usage = json!({
            "prompt_tokens": usage.whole_input(),
            "prompt_tokens_details": { "cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write },
            "completion_tokens": usage.output,
            "completion_tokens_details": { "reasoning_tokens": usage.reasoning },
            "total_tokens": usage.whole_input() + usage.output,
        });
        let envelope = |object: &str, choice: Value| json!({ "id": id, "object": object, "created": 1, "model": body["model"], "choices": [choice], "usage": usage });
        if body["stream"] != true {
            let choice = json!({ "index": 0, "message": message, "finish_reason": reason });
            return ("application/json", envelope("chat.completion", choice).to_string());
        }
        let chunks = [(message, None), (json!({}), Some(reason))].map(|(delta, reason)| {
            let choice = json!({ "index": 0, "delta": delta, "finish_reason": reason });
            format!("data: {}\n\n", envelope("chat.completion.chunk", choice))
        });
        ("text/event-stream", chunks.concat() + "data: [DONE]\n\n")
    }
}
