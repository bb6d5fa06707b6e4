//! The OpenAI Responses API, as far as a scripted model needs it.

use serde_json::{Value, json};

use crate::model::{Request, Step, Usage, Wire, items, text};

pub struct Responses;

/// The tool of code mode, whose input is JavaScript.
pub const SCRIPT_TOOL: &str = "exec";

impl Wire for Responses {
    fn read(&self, path: &str, body: &Value) -> Option<Request> {
        let outputs = items(&body["input"]).filter(|item| !item["output"].is_null());
        let results =
            outputs.filter_map(|item| Some((item["call_id"].as_str()?.into(), text(&item["output"]))));
        let said = items(&body["input"]).filter(|item| item["role"] == "user");
        path.ends_with("/responses").then(|| Request {
            opening: said.map(|message| text(&message["content"])).collect(),
            offers_tools: items(&body["tools"]).next().is_some()
                || body["input"][0]["type"] == "additional_tools",
            results: results.collect(),
        })
    }

    fn write(&self, _: &Value, step: Option<&Step>, usage: Usage) -> (&'static str, String) {
        let item = match step {
            Some(Step { name, tool: SCRIPT_TOOL, input }) => {
                json!({ "type": "custom_tool_call", "call_id": name, "name": SCRIPT_TOOL, "input": input })
            }
            Some(Step { name, tool, input }) => {
                let (namespace, tool) =
                    tool.split_once('.').map_or((None, *tool), |(group, tool)| (Some(group), tool));
                json!({ "type": "function_call", "call_id": name, "namespace": namespace, "name": tool, "arguments": input.to_string() })
            }
            None => {
                let content = json!([{ "type": "output_text", "text": "Finished." }]);
                json!({ "type": "message", "role": "assistant", "content": content })
            }
        };
        let usage = json!({
            "input_tokens": usage.whole_input(),
            "input_tokens_details": { "cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write },
            "output_tokens": usage.output,
            "output_tokens_details": { "reasoning_tokens": usage.reasoning },
            "total_tokens": usage.whole_input() + usage.output,
        });
        let response = json!({ "id": format!("resp_{}", fastrand::u64(..)), "usage": usage });
        let events = [
            json!({ "type": "response.created", "response": response }),
            json!({ "type": "response.output_item.done", "item": item }),
            json!({ "type": "response.completed", "response": response }),
        ];
        ("text/event-stream", events.map(|event| format!("data: {event}\n\n")).concat())
    }
}
