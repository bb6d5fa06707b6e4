//! Reads what each request was billed for from the clients' own records, with the sizes of what came in between.
//! It streams, and passes on no text of a conversation but a command's line.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;
mod pi;
mod scan;
mod totals;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rtk_agents::Agent;

use crate::TranscriptReader;
use scan::Scan;

pub static READERS: &[&UsageReader] =
    &[&claude::READER, &codex::READER, &copilot::READER, &gemini::READER, &opencode::READER, &pi::READER];

pub struct UsageReader {
    transcripts: &'static TranscriptReader,
    /// Set where usage is in more files than commands are read from.
    is_transcript: Option<fn(&Path) -> bool>,
    /// A folder next to the client's place that holds transcripts too.
    beside: Option<&'static str>,
    /// A file's age is no reason to spare it.
    needs_old_files: bool,
    read: fn(&Path, &mut Scan) -> io::Result<()>,
}

/// Where one client keeps its transcripts: what its `Agent::transcripts` gives.
#[derive(Clone)]
pub struct Place {
    pub reader: &'static UsageReader,
    pub path: PathBuf,
}

/// A conversation, or one of its subagents.
#[derive(Clone)]
pub struct Context {
    pub client: &'static Agent,
    pub id: String,
    /// The id of the context that started this subagent.
    pub parent: Option<String>,
    pub project: Option<PathBuf>,
}

/// Sizes other than a request's are estimates. A fork repeats its original's entries, but for the requests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    Request(Request),
    /// `command` is a shell tool's line, not redacted.
    Result {
        tool: String,
        command: Option<String>,
        tokens: u64,
    },
    Prompt {
        tokens: u64,
    },
    Compaction,
    ToolsChanged,
}

/// The client's own figures. No token is in two of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Request {
    /// The last time that the transcript gave, or else when it was last written.
    pub at: Timestamp,
    pub model: String,
    pub kind: RequestKind,
    /// Neither read from the cache nor written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write_5m: u64,
    pub cache_write_1h: u64,
    /// With reasoning.
    pub output: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RequestKind {
    /// It carried the context.
    #[default]
    Turn,
    /// Made beside the conversation, as for an advisor or a summary. Its size says nothing about the context.
    Aside,
    /// Not one request: tokens that a later record, or the client's running total, adds to those already given.
    Remainder,
}

pub trait Listener {
    /// The entries that follow belong to this context. It may come again at the end, with remainders.
    fn start(&mut self, context: Context);
    fn entry(&mut self, entry: Entry);
    /// In bytes.
    fn progress(&mut self, _done: u64, _total: u64) {}
}

/// What a scan left out.
#[derive(Debug, Default)]
pub struct Skipped {
    /// Records that are cut off, are not JSON, or are longer than [`crate::MAX_RECORD_BYTES`].
    pub torn: u64,
    /// Records of a kind or shape that rtk does not know.
    pub unknown: u64,
    /// Files and folders that could not be read.
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

impl UsageReader {
    const fn new(
        transcripts: &'static TranscriptReader,
        read: fn(&Path, &mut Scan) -> io::Result<()>,
    ) -> Self {
        Self { transcripts, is_transcript: None, beside: None, needs_old_files: false, read }
    }

    fn files(&self, place: &Path, problems: &mut Vec<(PathBuf, io::Error)>) -> Vec<PathBuf> {
        let is_transcript = self.is_transcript.unwrap_or(self.transcripts.is_transcript);
        let finder = TranscriptReader { is_transcript, ..*self.transcripts };
        let mut files = Vec::new();
        for place in self.beside.map(|name| place.with_file_name(name)).as_deref().into_iter().chain([place])
        {
            let (found, unreadable) = finder.files(place);
            files.extend(found);
            problems.extend(unreadable);
        }
        files
    }

    pub fn agent(&self) -> &'static Agent {
        self.transcripts.agent
    }
}

/// Gives each request once, in the oldest file that has it.
///
/// `since` only spares the files that were last written before it. Earlier requests in the others are still given.
pub fn scan(places: &[Place], since: Option<Timestamp>, listener: &mut dyn Listener) -> Skipped {
    let mut skipped = Skipped::default();
    let mut files = Vec::new();
    for Place { reader, path } in places {
        for path in reader.files(path, &mut skipped.unreadable) {
            match path.metadata().and_then(|file| Ok((file.modified()?, file))) {
                Ok((modified, file)) => {
                    let written = Timestamp::try_from(modified).unwrap_or_default();
                    if reader.needs_old_files || since.is_none_or(|since| written >= since) {
                        files.push((file.created().unwrap_or(modified), path, written, file.len(), reader));
                    }
                }
                Err(error) => skipped.unreadable.push((path, error)),
            }
        }
    }
    files.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
    let total = files.iter().map(|(.., bytes, _)| bytes).sum();
    let mut scan = Scan::new(listener, skipped, total);
    for (_, path, written, bytes, reader) in files {
        scan.file(reader, path, written, bytes);
    }
    scan.finish(since)
}
