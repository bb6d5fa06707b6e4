//! Finds in Codex's transcript what a hook's payload lacks: the exit status, more output, and the calling script.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::last_mark::last_mark;

/// The record is nearly always the last one. Commands that ran beside it may have added theirs.
const TAIL_BYTES: [u64; 2] = [16 * 1024, 2 * 1024 * 1024];
/// Codex writes the transcript from another task, which may lag behind the hook.
const PAUSES_MS: [u64; 4] = [0, 2, 10, 40];
const GAP: &str = "\n... command output truncated for persistence ...\n";
const GAP_EXPLAINED: &str =
    "\n[warning: Codex dropped the middle of this output; to see it, redirect the command to a file]\n";

/// The records after which earlier results may be gone: a prompt, which every rewind and resume leads to, and each
/// kind of compaction.
const CONTEXT_STARTS: [&str; 3] =
    [r#""type":"task_started""#, r#""type":"compact"#, r#""type":"context_compact"#];

pub struct Ending {
    pub status: i32,
    pub output: Option<String>,
    /// Where the command ran. A hook's payload names only the session's folder.
    pub folder: Option<PathBuf>,
}

/// Changes whenever the thread's context may have lost a result.
pub fn context_start(transcript: &Path) -> Option<u64> {
    last_mark(transcript, &CONTEXT_STARTS)
}

pub fn ending(transcript: &Path, call: &str) -> Option<Ending> {
    let mut file = open(transcript)?;
    PAUSES_MS.into_iter().find_map(|pause| {
        std::thread::sleep(Duration::from_millis(pause));
        find_last(&mut file, call, |payload| {
            let item = &payload["item"];
            (item["type"] == "CommandExecution" && item["id"] == call).then(|| ending_of(item))?
        })
    })
}

pub fn last_script(transcript: &Path) -> Option<String> {
    find_last(&mut open(transcript)?, "\"custom_tool_call\"", |payload| script_in(payload).map(String::from))
}

pub fn script_in(payload: &Value) -> Option<&str> {
    payload["input"].as_str().filter(|_| payload["type"] == "custom_tool_call" && payload["name"] == "exec")
}

fn open(transcript: &Path) -> Option<File> {
    transcript.is_file().then(|| File::open(transcript))?.ok()
}

/// Only the records that hold `mark` are parsed.
fn find_last<T>(file: &mut File, mark: &str, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
    TAIL_BYTES.into_iter().find_map(|bytes| {
        let tail = tail(file, bytes)?;
        let tail = String::from_utf8_lossy(&tail);
        let mut lines = tail.rsplit('\n').filter(|line| line.contains(mark));
        lines.find_map(|line| read(&serde_json::from_str::<Value>(line).ok()?["payload"]))
    })
}

fn tail(file: &mut File, bytes: u64) -> Option<Vec<u8>> {
    let length = file.metadata().ok()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(bytes))).ok()?;
    let mut tail = Vec::new();
    file.take(bytes).read_to_end(&mut tail).ok()?;
    Some(tail)
}

pub fn ending_of(item: &Value) -> Option<Ending> {
    Some(Ending {
        status: item["exit_code"].as_i64()?.try_into().ok()?,
        output: item["aggregated_output"].as_str().map(|output| output.replacen(GAP, GAP_EXPLAINED, 1)),
        folder: item["cwd"].as_str().and_then(rtk_files::path_of_uri),
    })
}
