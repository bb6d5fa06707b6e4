//! The OpenAI Responses API, as far as a scripted model needs it.

use serde_json::{Value, json};

use crate::model::{OVERFLOWING_STEP, Request, Step, Wire, items, text};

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

    fn write(&self, _: &Value, step: Option<&Step>) -> (&'static str, String) {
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
        let tokens = if step.is_some_and(|step| step.name == OVERFLOWING_STEP) { 990_000 } else { 10 };
        let usage = json!({ "input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10 });
        let response = json!({ "id": format!("resp_{}", fastrand::u64(..)), "usage": usage });
        let events = [
            json!({ "type": "response.created", "response": response }),
            json!({ "type": "response.output_item.done", "item": item }),
            json!({ "type": "response.completed", "response": response }),
        ];
        ("text/event-stream", events.map(|event| format!("data: {event}\n\n")).concat())
    }
}
