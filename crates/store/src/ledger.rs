//! One line of JSON for each run and recall, appended in a single write. Reports are made from it later.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::logs::LogId;
use crate::private;

/// The name carries the version of the record format. Adding an optional field does not change the version.
pub(crate) const FILE: &str = "ledger-v1.jsonl";
/// Where full ledger files go. They are kept for a time, so that a lost database can be rebuilt.
pub(crate) const SEALED_FOLDER: &str = "ledgers-v1";
const MAX_FILE_BYTES: u64 = 4 << 20;
pub const SEALED_AGE: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// How far back [`Ledger::recent`] looks: some thousands of records.
const RECENT_BYTES: u64 = 1 << 20;
const LATEST_BYTES: u64 = 16 << 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// `rtk CMD`
    #[default]
    Run,
    /// A whole shell line.
    Line,
    /// `rtk proxy`, or `RTK_DISABLED=1`: filtering was declined.
    Proxy,
    Pipe,
    Read,
    /// Output went to a program, a file or an interactive terminal, unseen by rtk.
    Passthrough,
    /// `rtk show-log`; `log` is the one that was recalled.
    Recall,
    /// A guardrail stopped the command.
    Refusal,
    /// Text that rtk added to a context on its own, such as a subagent's map. `view_bytes` is its size.
    Context,
    /// Written by a later version.
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The start, in milliseconds since the epoch.
    pub time_ms: u64,
    pub event: Event,
    pub project: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    pub command: String,
    /// Filter names joined by `+`; or `generic`, `capped` or `verbatim`.
    pub filter: String,
    pub status: i32,
    pub duration_ms: u64,
    pub raw_bytes: u64,
    pub view_bytes: u64,
    pub omitted_lines: u64,
    /// How many of the omitted lines the context had been shown before.
    pub repeated_lines: u64,
    pub redactions: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<LogId>,
    /// Token estimates made when no log keeps the text. They are more accurate than an estimate from the size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_raw_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_view_tokens: Option<u64>,
    /// The size at which the client truncates a result, if its settings change the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit_bytes: Option<usize>,
    /// Set when a hook saw the output of an explicit `rtk` command, which has already made its own record.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_echo: bool,
}

impl Record {
    /// The `filter` of a record that is not a separate run: a hook folded repeats in a view already recorded.
    pub const REFOLDED: &str = "repeats";
}

pub struct Ledger {
    path: PathBuf,
}

impl Ledger {
    pub fn new(data_folder: &Path) -> Self {
        Self { path: data_folder.join(FILE) }
    }

    pub fn append(&self, record: &Record) -> io::Result<()> {
        // The line break comes first, so that a write cut short by a full disk cannot spoil the next record.
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, record)?;
        private::open(&self.path, OpenOptions::new().append(true).create(true))?.write_all(&line)
    }

    /// The file that is being written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The full ledger files, oldest first. A writer that still had one open may append to it a moment longer.
    pub fn sealed(&self) -> io::Result<Vec<PathBuf>> {
        let mut paths = match fs::read_dir(self.path.with_file_name(SEALED_FOLDER)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?,
        };
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.sort();
        Ok(paths)
    }

    pub fn seal_if_full(&self) -> io::Result<()> {
        if fs::metadata(&self.path)?.len() < MAX_FILE_BYTES {
            return Ok(());
        }
        let folder = self.path.with_file_name(SEALED_FOLDER);
        rtk_files::create_private_folder(&folder)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        fs::rename(&self.path, folder.join(format!("{now:020}-{}.jsonl", std::process::id())))
    }

    /// Removes the sealed files older than [`SEALED_AGE`]. Import them into the database first.
    pub fn expire(&self, now: SystemTime) -> io::Result<()> {
        let is_old = |path: &PathBuf| {
            let written = path.metadata().and_then(|metadata| metadata.modified());
            written.is_ok_and(|written| now.duration_since(written).is_ok_and(|age| age > SEALED_AGE))
        };
        self.sealed()?
            .into_iter()
            .filter(is_old)
            .try_for_each(|path| private::ignore_not_found(fs::remove_file(path)))
    }

    /// The latest records, newest first. Damaged lines are passed over.
    pub fn recent(&self) -> io::Result<Vec<Record>> {
        let mut tail = tail_of(&self.path, RECENT_BYTES)?;
        let room = RECENT_BYTES.saturating_sub(tail.len() as u64);
        if let Some(sealed) = self.sealed()?.last() {
            tail.splice(..0, tail_of(sealed, room)?);
        }
        Ok(newest_first(&tail))
    }

    /// Like [`Self::recent`], but only the last few dozen records, which is cheap enough for a hook.
    pub fn latest(&self) -> io::Result<Vec<Record>> {
        Ok(newest_first(&tail_of(&self.path, LATEST_BYTES)?))
    }
}

fn newest_first(lines: &[u8]) -> Vec<Record> {
    lines.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

fn tail_of(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        file => file?,
    };
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    Ok(tail)
}
