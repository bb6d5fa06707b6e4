//! Reads the calls of tools, and what came back, from agents' transcripts. It streams, and changes nothing.

mod claude;
mod cline;
mod codex;
mod copilot;
mod documents;
mod gemini;
mod hermes;
mod lines;
mod opencode;
mod pi;
pub mod usage;
mod vibe;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rtk_agents::Agent;
use rtk_agents::hook::Whole;
use serde_json::Value;

/// A longer record is skipped. Agents cut a command's output far below this.
pub const MAX_RECORD_BYTES: usize = 8 << 20;
/// No agent nests its transcripts deeper, and links may form a circle.
const MAX_DEPTH: usize = 7;

pub static READERS: &[&TranscriptReader] = &[
    &claude::READER,
    &cline::READER,
    &codex::READER,
    &copilot::READER,
    &gemini::READER,
    &hermes::READER,
    &opencode::READER,
    &pi::READER,
    &vibe::READER,
];

pub struct TranscriptReader {
    pub agent: &'static Agent,
    /// rtk's hook replaces a result only if that saves at least this much.
    pub min_saving_bytes: Option<usize>,
    pub(crate) is_transcript: fn(&Path) -> bool,
    pub read: fn(&Path, &mut dyn Listener) -> io::Result<()>,
}

pub trait Listener {
    /// A conversation begins, and any before it has ended. False if it is not wanted.
    fn start(&mut self, start: Start) -> bool;
    fn call(&mut self, call: Call);
    /// Only results that rtk's hook could have replaced by a view are reported.
    fn tool_result(&mut self, _: ToolResult) {}
    /// Text that a hook or the client added to the context.
    fn added(&mut self, text: &str);
    fn skipped(&mut self, why: Skip);
    /// About this many more bytes of the file have been read.
    fn advanced(&mut self, bytes: u64);
}

#[derive(Default)]
pub struct Start<'s> {
    pub folder: Option<&'s Path>,
    pub time: Option<Timestamp>,
    /// Set only for clients where a hook can give the project map to a subagent.
    pub is_subagent: bool,
}

pub struct Call {
    pub id: String,
    pub line: String,
    pub time: Option<Timestamp>,
    pub outcome: Outcome,
}

/// What a read, a search or an MCP server's tool returned, if it succeeded and is only text.
pub struct ToolResult {
    pub id: String,
    pub call: rtk_engine::Call,
    pub time: Option<Timestamp>,
    pub text: String,
}

/// `None` for a tool whose results get no view, and for a shell.
pub(crate) fn viewed_call(name: &Value, input: &Value) -> Option<rtk_engine::Call> {
    use rtk_engine::Call::{Mcp, Read, Search};
    Some(rtk_agents::tools::call(name.as_str()?, input))
        .filter(|call| matches!(call, Read { .. } | Search { .. } | Mcp(_)))
}

/// The text of a string or a list of parts. `None` if one of them is a picture or the like.
pub(crate) fn only_text(content: &Value) -> Option<String> {
    let Some(parts) = content.as_array() else { return content.as_str().map(String::from) };
    Some(parts.iter().map(|part| part["text"].as_str()).collect::<Option<Vec<_>>>()?.join("\n"))
}

pub struct Outcome {
    /// As the model received it, less the client's lines about status and process.
    pub text: String,
    /// `None` if the command was refused, interrupted or left running.
    pub status: Option<i32>,
    pub extent: Extent,
    /// The record itself shows that a hook replaced the output.
    pub is_replaced: bool,
    /// The output went to a script that the model wrote, so no view could have replaced it.
    pub is_for_script: bool,
}

pub enum Extent {
    Complete,
    /// The client cut it. It may have kept the uncut output elsewhere.
    Cut(Option<Whole>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    /// The record is of a kind that rtk does not know.
    Unknown,
    /// It is cut off, or is not JSON.
    Damaged,
    /// Longer than [`MAX_RECORD_BYTES`].
    Oversized,
}

impl Outcome {
    pub(crate) fn new(text: &str, status: Option<i32>) -> Self {
        Self { text: text.into(), status, extent: Extent::Complete, is_replaced: false, is_for_script: false }
    }

    pub(crate) fn cut_if(self, is_cut: bool, whole: impl FnOnce() -> Option<Whole>) -> Self {
        if is_cut { Self { extent: Extent::Cut(whole()), ..self } } else { self }
    }
}

impl TranscriptReader {
    /// The transcripts at or below a place, and the folders there that cannot be listed.
    pub fn files(&self, place: &Path) -> (Vec<PathBuf>, Vec<(PathBuf, io::Error)>) {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        let mut pending = vec![(place.to_owned(), 0)];
        while let Some((path, depth)) = pending.pop() {
            if path.is_dir() && depth < MAX_DEPTH {
                match path.read_dir() {
                    Ok(entries) => pending.extend(entries.flatten().map(|entry| (entry.path(), depth + 1))),
                    Err(error) => problems.push((path, error)),
                }
            } else if (self.is_transcript)(&path) && path.is_file() {
                files.push(path);
            }
        }
        (files, problems)
    }
}
