//! Takes the secrets out of commands' output that gets no view, and changes nothing else.

use rtk_redact::Origin;
use serde_json::Value;

use crate::app::App;
use crate::viewer::{self, UNNAMED};
use rtk_cli::payload::MAX_LINE_BYTES;

pub struct Redaction<'c> {
    app: &'c App,
    origin: Origin,
}

impl<'c> Redaction<'c> {
    /// `line` is what printed the output, where that is known.
    pub fn for_line(app: &'c App, line: Option<&str>) -> Self {
        let line = line.filter(|line| line.len() <= MAX_LINE_BYTES).unwrap_or(UNNAMED);
        Self { app, origin: viewer::origin_of(line, &rtk_filters::Plan::for_line(line)) }
    }

    /// Redacts every string in place, and says whether any held a secret.
    pub fn value(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => self.text(text).map(|clean| *text = clean).is_some(),
            Value::Array(items) => items.iter_mut().fold(false, |found, item| self.value(item) | found),
            Value::Object(fields) => {
                // Where a command prints a bare secret, the word in `type` would be taken for one.
                let texts = fields.iter_mut().filter(|(name, _)| *name != "type");
                texts.fold(false, |found, (_, field)| self.value(field) | found)
            }
            _ => false,
        }
    }

    /// `None` if the text holds no secret.
    pub fn text(&self, text: &str) -> Option<String> {
        let lines = text.split('\n').map(|line| self.json_line(line).unwrap_or_else(|| line.into()));
        let lines = lines.collect::<Vec<_>>().join("\n");
        let clean = self.app.redactor().redact(lines.as_bytes(), self.origin.clone());
        (*clean != *text.as_bytes()).then(|| String::from_utf8_lossy(&clean).into_owned())
    }

    /// Scripts print a command's result as JSON, where its lines are one string and no rule about a line would apply.
    fn json_line(&self, line: &str) -> Option<String> {
        let mut value = line.contains("\\n").then(|| serde_json::from_str(line).ok())??;
        self.value(&mut value).then(|| value.to_string())
    }
}
