//! A conversation only grows: each request begins with the one before, after a resume too. Anything else breaks the
//! prompt cache, and some models refuse it.

use serde_json::{Value, json};

use crate::client::{PROMPT, Shown};
use crate::model::{LAST_REQUEST, OVERFLOWING_STEP, REQUESTS, Step, items};
use crate::sandbox::Sandbox;

const FIRST_TASK: &str = "Refund the late orders";
const LATER_TASK: &str = "Oil the wheel";

/// `drive` takes some steps, in the last conversation if it is told to resume. The working state changes in between.
/// Gives how many times the last request holds the state that the conversation started with.
pub fn assert_only_grows(
    sandbox: &Sandbox,
    shell: impl Fn(&'static str, &str) -> Step,
    drive: impl Fn(bool, Vec<Step>) -> Shown,
) -> usize {
    add_task(sandbox, FIRST_TASK);
    let before = drive(false, vec![shell("noisy", "cargo build"), shell("quiet", "git stash")]);
    add_task(sandbox, LATER_TASK);
    let after = drive(true, vec![shell("later", "cargo build")]);
    assert!(after[PROMPT].contains("git stash"), "the conversation was not resumed");
    assert_each_extends_the_last(&[&*before[REQUESTS], &after[REQUESTS]].concat());
    assert!(!after[LAST_REQUEST].contains(LATER_TASK));
    after[LAST_REQUEST].matches(FIRST_TASK).count()
}

pub fn assert_each_extends_the_last(requests: &str) {
    let requests: Vec<_> = requests.lines().map(parts).collect();
    for (number, pair) in requests.windows(2).enumerate() {
        assert!(pair[0].len() < pair[1].len(), "request {number} was followed by one no longer");
        for (earlier, later) in pair[0].iter().zip(&pair[1]) {
            assert_eq!(earlier, later, "after request {number}");
        }
    }
}

/// A task that was added during a conversation must reach the model after a compaction.
pub fn assert_hand_over_after_compaction(
    shell: impl Fn(&'static str, &str) -> Step,
    drive: impl FnOnce(Vec<Step>) -> Shown,
) {
    // In two parts, so that the call itself does not hold the task's text.
    let add = shell("add", "rtk context add task Oil the wh''eel > /dev/null");
    let shown =
        drive(vec![add, shell(OVERFLOWING_STEP, "true"), shell("after", "true"), shell("last", "true")]);
    assert!(!shown[PROMPT].contains("<working-state>"));
    assert_eq!(shown[LAST_REQUEST].matches(LATER_TASK).count(), 1, "{}", shown[LAST_REQUEST]);
}

fn add_task(sandbox: &Sandbox, task: &str) {
    assert_eq!(sandbox.rtk(&["context", "add", "task", task]).code, 0);
}

/// The tools, the system prompt and each message, in any provider's format.
fn parts(request: &str) -> Vec<Value> {
    let body: Value = serde_json::from_str(request).unwrap();
    let fixed = ["tools", "system", "instructions", "systemInstruction"].map(|key| &body[key]);
    let messages = ["messages", "input", "contents"].into_iter().flat_map(|key| items(&body[key]));
    fixed.into_iter().chain(messages).map(as_the_model_reads).collect()
}

/// Without what clients vary by themselves: where they ask to cache, how they spell plain text or nothing, and a
/// result's name and source.
fn as_the_model_reads(value: &Value) -> Value {
    let field = |(key, field): (&String, &Value)| match (key.as_str(), field) {
        ("cache_control" | "__copilotMessageSource", _) | (_, Value::Null) => None,
        ("name", _) if value["role"] == "tool" => None,
        ("content", Value::String(text)) => Some((key.clone(), json!([{ "type": "text", "text": text }]))),
        _ => Some((key.clone(), as_the_model_reads(field))),
    };
    match value {
        Value::Object(fields) => Value::Object(fields.iter().filter_map(field).collect()),
        Value::Array(items) => items.iter().map(as_the_model_reads).collect(),
        other => other.clone(),
    }
}
