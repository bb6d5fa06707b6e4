//! Plays Claude Code's part in a conversation: calls the hooks in its order, with its payloads.

use std::cell::Cell;
use std::fs::OpenOptions;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub struct Session {
    pub sandbox: Sandbox,
    /// The fields that every payload has.
    pub common: Value,
    calls: Cell<usize>,
}

pub fn source(lines: Range<usize>) -> String {
    lines.map(|n| format!("let wheel_{n} = turn(axle, {n});\n")).collect()
}

impl Session {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let transcript = sandbox.home.join("s1.jsonl");
        sandbox.write(&transcript, "");
        sandbox.write(sandbox.home.join("s1/subagents/agent-a1.jsonl"), "");
        let common = json!({ "session_id": "s1", "prompt_id": "p1", "transcript_path": transcript, "cwd": sandbox.project });
        Self { sandbox, common, calls: Cell::new(0) }
    }

    pub fn transcript(&self) -> PathBuf {
        self.common["transcript_path"].as_str().unwrap().into()
    }

    pub fn transcribe(&self, record: &Value) {
        writeln!(OpenOptions::new().append(true).open(self.transcript()).unwrap(), "{record}").unwrap();
    }

    pub fn payload(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = json!(event);
        fields.as_object_mut().unwrap().extend(self.common.as_object().unwrap().clone());
        fields.to_string()
    }

    /// The hook's own part of the reply, or null.
    pub fn hook(&self, event: &str, fields: Value) -> Value {
        let ran = self.sandbox.rtk_with_input(&["hook", "claude"], self.payload(event, fields));
        ran.reply()["hookSpecificOutput"].take()
    }

    pub fn call(&self, tool: &str, input: &Value, response: Value) -> Value {
        let id = format!("toolu_{}", self.calls.get());
        json!({ "tool_name": tool, "tool_input": input, "tool_response": response, "tool_use_id": id })
    }

    /// The response that replaces this one, if any.
    pub fn finish(&self, tool: &str, input: &Value, response: Value) -> Option<Value> {
        self.hook("PostToolUse", self.call(tool, input, response)).get("updatedToolOutput").cloned()
    }

    pub fn deliver(&self, tool: &str, input: &Value, text: &str) {
        let batch = json!({ "tool_calls": [self.call(tool, input, json!(text))] });
        assert_eq!(self.hook("PostToolBatch", batch), Value::Null);
        self.calls.update(|calls| calls + 1);
    }

    /// What the model is shown for a command with this view.
    pub fn bash(&self, line: &str, view: &str) -> String {
        let input = json!({ "command": line });
        let response = json!({ "stdout": view, "stderr": "", "interrupted": false, "isImage": false });
        let response = self.finish("Bash", &input, response.clone()).unwrap_or(response);
        let shown = response["stdout"].as_str().unwrap();
        self.deliver("Bash", &input, shown);
        shown.into()
    }

    /// What the model is shown for this slice of `a.rs`.
    pub fn read(&self, text: &str, first_line: usize) -> String {
        let path = self.sandbox.project.join("a.rs");
        let input = json!({ "file_path": path, "offset": first_line });
        let file = json!({ "filePath": path, "content": text, "numLines": text.split('\n').count(), "startLine": first_line });
        let response = json!({ "type": "text", "file": file });
        let file = &self.finish("Read", &input, response.clone()).unwrap_or(response)["file"];
        let lines = file["content"].as_str().unwrap().split('\n').zip(file["startLine"].as_u64().unwrap()..);
        let shown = lines.map(|(line, number)| format!("{number}\t{line}")).collect::<Vec<_>>().join("\n");
        self.deliver("Read", &input, &shown);
        shown
    }
}
