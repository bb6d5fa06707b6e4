//! The text of a result that is a string or a list of parts, for clients whose hooks can reply only with text.

use serde_json::Value;

const LOST_PARTS: &str =
    "\n[rtk hid a secret in this result, and could not pass on its parts that are not text]";

pub(crate) struct TextParts {
    pub text: String,
    /// There is a picture or the like too, which a replacement would lose.
    pub has_others: bool,
}

impl TextParts {
    pub fn of(content: &Value) -> Self {
        let parts = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        let texts = parts
            .iter()
            .filter_map(|part| part.as_str().or(part["text"].as_str()).or(part["resource"]["text"].as_str()));
        let is_plain = |part: &Value| part.is_string() || part["text"].is_string();
        Self { text: texts.collect::<Vec<_>>().join("\n"), has_others: !parts.iter().all(is_plain) }
    }

    /// What takes the result's place if it holds a secret.
    pub fn replacement(self) -> String {
        if self.has_others { self.text + LOST_PARTS } else { self.text }
    }
}
