//! Gemini's generateContent API, as far as a scripted model needs it.

use serde_json::{Value, json};

use crate::client::PROMPT;
use crate::model::{Request, Step, Usage, Wire, items, text};

pub struct GenerateContent;

const CALL_ID_PREFIX: &str = "call_";

fn wants_summary(body: &Value) -> bool {
    text(&body["systemInstruction"]["parts"]).contains("<state_snapshot>")
}

impl Wire for GenerateContent {
    fn read(&self, path: &str, body: &Value) -> Option<Request> {
        let said = || items(&body["contents"]).filter(|content| content["role"] == "user");
        let results = said().flat_map(|content| items(&content["parts"])).filter_map(|part| {
            let result = &part["functionResponse"];
            let (_, name) = result["id"].as_str()?.split_once(CALL_ID_PREFIX)?;
            let shown = ["output", "error"].map(|key| text(&result["response"][key]));
            Some((name.to_owned(), shown.concat()))
        });
        (path.ends_with(":streamGenerateContent") || wants_summary(body)).then(|| Request {
            opening: said().map(|content| text(&content["parts"])).collect(),
            offers_tools: items(&body["tools"]).next().is_some(),
            results: results.collect(),
        })
    }

    fn write(&self, body: &Value, step: Option<&Step>, usage: Usage) -> (&'static str, String) {
        // A summary repeats the prompt, by which the script is found.
        let words = if wants_summary(body) { PROMPT } else { "Finished." };
        let part = step.map_or(json!({ "text": words }), |Step { name, tool, input }| {
            json!({ "functionCall": { "id": format!("{CALL_ID_PREFIX}{name}"), "name": tool, "args": input } })
        });
        let candidate = json!({ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" });
        let usage = json!({
            "promptTokenCount": usage.whole_input(),
            "cachedContentTokenCount": usage.cache_read,
            "candidatesTokenCount": usage.output - usage.reasoning,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.whole_input() + usage.output,
        });
        let reply = json!({ "candidates": [candidate], "usageMetadata": usage });
        if wants_summary(body) {
            ("application/json", reply.to_string())
        } else {
            ("text/event-stream", format!("data: {reply}\n\n"))
        }
    }

    fn has_cache_writes(&self) -> bool {
        false
    }
}
