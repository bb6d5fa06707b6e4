//! The hook events that tell what a context is shown, and the replies that change it.

use std::path::PathBuf;

use rtk_sh::NewContent;
use serde_json::{Value, json};

use super::native_read::{self, Slice};
use crate::native_write;

/// What a picture or a document in a result is taken to cost.
const ATTACHMENT_TOKENS: u32 = 2_000;
/// A Bash result with one of these is a notice, a preview or a picture rather than the command's text.
const NOT_THE_TEXT: [&str; 4] = ["backgroundTaskId", "persistedOutputPath", "isImage", "interrupted"];

pub struct Payload(Value);

pub enum Event<'p> {
    /// A native tool is about to change a file.
    Changing(Vec<NewContent>),
    /// A call has succeeded, and its output can still be replaced.
    Finished { id: &'p str, request: Request<'p>, output: Output<'p> },
    /// The results of one turn of the model's, as it will get them: after every hook, and failures too.
    Delivered(Vec<Delivery<'p>>),
    /// The conversation starts, is resumed, cleared or compacted.
    Reset,
}

pub enum Request<'p> {
    Command(&'p str),
    /// The file's path, and words that name the file and the range.
    Read(&'p str, String),
    Change(&'p str),
    Other(&'p str),
}

pub enum Output<'p> {
    Stdout(&'p str),
    File(Slice<'p>),
    Matches(&'p str),
}

pub struct Delivery<'p> {
    pub id: &'p str,
    pub request: Request<'p>,
    /// A file's lines come without their numbers.
    pub lines: Vec<&'p str>,
    pub attachment_tokens: u32,
}

/// One agent, from one prompt of the user's to the next. A rewind fires no hook, but a prompt always follows it.
pub struct Reader {
    pub member: String,
    pub transcript: PathBuf,
}

impl Payload {
    pub fn new(payload: Value) -> Self {
        Self(payload)
    }

    pub fn session(&self) -> Option<&str> {
        self.0["session_id"].as_str()
    }

    pub fn cwd(&self) -> Option<PathBuf> {
        self.0["cwd"].as_str().map(PathBuf::from)
    }

    pub fn call_id(&self) -> &str {
        id(&self.0)
    }

    /// The file or folder that Grep was given. Matches in a single file do not name it.
    pub fn searched_path(&self) -> Option<&str> {
        self.0["tool_input"]["path"].as_str()
    }

    /// `None` if the payload does not say for certain who will read.
    pub fn reader(&self) -> Option<Reader> {
        let prompt = self.0["prompt_id"].as_str().filter(|id| !id.is_empty())?;
        let main = PathBuf::from(self.0["transcript_path"].as_str()?);
        let (agent, transcript) = match &self.0["agent_id"] {
            Value::Null => ("", main),
            Value::String(id) => {
                (id.as_str(), main.with_extension("").join(format!("subagents/agent-{id}.jsonl")))
            }
            _ => return None,
        };
        Some(Reader { member: format!("{agent}\n{prompt}"), transcript })
    }

    pub fn event(&self) -> Option<Event<'_>> {
        let call = &self.0;
        match call["hook_event_name"].as_str()? {
            "PreToolUse" if matches!(call["tool_name"].as_str()?, "Edit" | "MultiEdit" | "Write") => {
                Some(Event::Changing(native_write::new_contents(&call["tool_input"])))
            }
            "PreToolUse" if call["tool_name"] == "NotebookEdit" => {
                Some(Event::Changing(vec![super::notebook::new_content(&call["tool_input"])?]))
            }
            "PostToolUse" => {
                Some(Event::Finished { id: id(call), request: request(call), output: output(call)? })
            }
            "PostToolBatch" => {
                Some(Event::Delivered(call["tool_calls"].as_array()?.iter().map(delivery).collect()))
            }
            "SessionStart" | "PreCompact" | "PostCompact" => Some(Event::Reset),
            _ => None,
        }
    }

    /// The reply to a finished call whose texts `edit` changes, if it does. It is told whether each is source code.
    /// This is for results that are only redacted: a notebook, and a command that did not run through the prefix.
    pub fn edit_texts(&self, edit: impl Fn(&str, bool) -> Option<String>) -> Option<String> {
        let mut response = self.0["tool_response"].clone();
        let apply = |holder: &mut Value, key: &str| {
            if let Some(text) = holder[key].as_str().and_then(|text| edit(text, key == "source")) {
                holder[key] = text.into();
            }
        };
        ["stdout", "stderr"].into_iter().for_each(|key| apply(&mut response, key));
        for cell in items_mut(&mut response, "/file/cells") {
            apply(cell, "source");
            items_mut(cell, "/outputs").for_each(|output| apply(output, "text"));
        }
        (response != self.0["tool_response"]).then(|| replacement(&response))
    }

    /// The line of a command that has succeeded.
    pub fn finished_command(&self) -> Option<&str> {
        let is_one = self.0["hook_event_name"] == "PostToolUse" && self.0["tool_name"] == "Bash";
        self.0["tool_input"]["command"].as_str().filter(|_| is_one)
    }

    pub fn is_notebook(&self) -> bool {
        self.0["tool_response"]["type"] == "notebook"
    }

    /// The reply to [`Event::Finished`]. The client ignores anything but the whole response, edited.
    pub fn replace_output(&self, output: &Output) -> String {
        let mut response = self.0["tool_response"].clone();
        match *output {
            Output::Stdout(text) => response["stdout"] = json!(text),
            Output::Matches(text) => response["content"] = json!(text),
            Output::File(Slice { text, first_line, .. }) => {
                let file = &mut response["file"];
                file["content"] = json!(text);
                file["startLine"] = json!(first_line);
                file["numLines"] = json!(text.split('\n').count());
            }
        }
        replacement(&response)
    }
}

fn replacement(response: &Value) -> String {
    json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "updatedToolOutput": response } })
        .to_string()
}

fn items_mut<'v>(value: &'v mut Value, pointer: &str) -> impl Iterator<Item = &'v mut Value> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

fn id(call: &Value) -> &str {
    call["tool_use_id"].as_str().unwrap_or_default()
}

fn request(call: &Value) -> Request<'_> {
    let input = &call["tool_input"];
    match (call["tool_name"].as_str().unwrap_or_default(), input["command"].as_str()) {
        ("Bash", Some(line)) => Request::Command(line),
        ("Read", _) => {
            let range = format!("Read {} {} {}", input["file_path"], input["offset"], input["limit"]);
            Request::Read(input["file_path"].as_str().unwrap_or_default(), range)
        }
        (tool @ ("Edit" | "Write" | "NotebookEdit"), _) => Request::Change(tool),
        (tool, _) => Request::Other(tool),
    }
}

fn output(call: &Value) -> Option<Output<'_>> {
    let response = &call["tool_response"];
    let is_unset = |key: &&str| matches!(response[key], Value::Null | Value::Bool(false));
    match call["tool_name"].as_str()? {
        "Bash" if NOT_THE_TEXT.iter().all(is_unset) => response["stdout"].as_str().map(Output::Stdout),
        "Grep" => response["content"].as_str().map(Output::Matches),
        "Read" if response["type"] == "text" => {
            let file = &response["file"];
            Some(Output::File(Slice {
                path: file["filePath"].as_str()?,
                text: file["content"].as_str()?,
                first_line: u32::try_from(file["startLine"].as_u64()?).ok()? as usize,
            }))
        }
        _ => None,
    }
}

fn delivery(call: &Value) -> Delivery<'_> {
    let (request, response) = (request(call), &call["tool_response"]);
    let blocks = response.as_array().map_or(&[][..], Vec::as_slice);
    let texts = response.as_str().into_iter().chain(blocks.iter().filter_map(|block| block["text"].as_str()));
    let lines = texts.flat_map(|text| text.split('\n'));
    let attachments = blocks.iter().filter(|block| !block["text"].is_string());
    Delivery {
        id: id(call),
        lines: match request {
            Request::Read(..) => lines.filter_map(native_read::without_number).collect(),
            _ => lines.collect(),
        },
        request,
        attachment_tokens: attachments.fold(0, |sum, _| sum.saturating_add(ATTACHMENT_TOKENS)),
    }
}
