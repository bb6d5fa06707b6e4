//! Stores raw output, one file per run. Ids count up, so they are short and an expired id differs from an unknown one.

use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::counter::{Counter, Counts};
use crate::expiry::{self, Expired, Retention};
use crate::private;

/// The folder's name carries the version of its layout.
pub(crate) const FOLDER: &str = "logs-v1";
const EXPIRY_PERIOD_SECONDS: u64 = 6 * 60 * 60;
/// A new log counts as this many bytes towards the next expiry, so a small log updates the counter only once.
const SMALL_LOG_BYTES: u64 = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LogId(u64);

impl fmt::Display for LogId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<u64> for LogId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<LogId> for u64 {
    fn from(id: LogId) -> Self {
        id.0
    }
}

impl FromStr for LogId {
    type Err = RecallError;

    fn from_str(text: &str) -> Result<Self, RecallError> {
        text.parse().map(Self).map_err(|_| RecallError::Unknown(text.to_owned()))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecallError {
    #[error("unknown log id {0}: use the number that a view ends with, or `last`")]
    Unknown(String),
    #[error("log {0} has expired: run the command again")]
    Expired(LogId),
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
}

#[derive(Debug, Clone)]
pub struct Logs {
    folder: PathBuf,
    retention: Retention,
}

impl Logs {
    pub fn new(data_folder: &Path, retention: Retention) -> Self {
        Self { folder: data_folder.join(FOLDER), retention }
    }

    pub fn create(&self) -> io::Result<LogWriter> {
        let mut counter = Counter::lock(&self.folder)?;
        let mut counts = counter.read().unwrap_or_else(|| self.recovered_counts());
        let (id, file) = loop {
            counts.last_id = counts.last_id.wrapping_add(1);
            let id = LogId(counts.last_id);
            match private::open(&self.path(id, "log"), OpenOptions::new().write(true).create_new(true)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                opened => break (id, opened?),
            }
        };
        let expiry_due = self.charge(&mut counts, SMALL_LOG_BYTES);
        counter.write(counts)?;
        Ok(LogWriter { logs: self.clone(), id, file, bytes: 0, expiry_due })
    }

    pub fn open(&self, id: LogId) -> Result<File, RecallError> {
        let path = self.path(id, "log");
        private::open_to_read(&path).map_err(|source| match source.kind() {
            io::ErrorKind::NotFound if (1..=self.last_id()).contains(&id.0) => RecallError::Expired(id),
            io::ErrorKind::NotFound => RecallError::Unknown(id.to_string()),
            _ => RecallError::Unreadable { path, source },
        })
    }

    /// Opens the view that was shown for this log. No view is stored if it was the same as the raw output.
    pub fn open_view(&self, id: LogId) -> io::Result<File> {
        private::open_to_read(&self.path(id, "view"))
    }

    /// Stores what a hook made of this log's view by folding its repeats. The first view stays, as its record has its size.
    pub fn store_folded_view(&self, id: LogId, view: &[u8]) -> io::Result<()> {
        private::open(&self.path(id, "folded"), OpenOptions::new().write(true).create_new(true))?
            .write_all(view)
    }

    pub fn open_folded_view(&self, id: LogId) -> io::Result<File> {
        private::open_to_read(&self.path(id, "folded"))
    }

    pub fn expire(&self, now: SystemTime) -> io::Result<Expired> {
        expiry::expire(&self.folder, self.retention, now)
    }

    /// Whether the caller should run [`Logs::expire`] now. If so, the expiry is recorded as started.
    pub fn claim_expiry(&self) -> bool {
        self.folder.is_dir() && self.update(|counts| self.charge(counts, 0)).unwrap_or(false)
    }

    fn update<T>(&self, change: impl FnOnce(&mut Counts) -> T) -> Option<T> {
        let mut counter = Counter::lock(&self.folder).ok()?;
        let mut counts = counter.read()?;
        let result = change(&mut counts);
        counter.write(counts).ok().map(|()| result)
    }

    fn last_id(&self) -> u64 {
        let counts = Counter::lock(&self.folder).ok().and_then(|mut counter| counter.read());
        counts.unwrap_or_else(|| self.recovered_counts()).last_id
    }

    fn recovered_counts(&self) -> Counts {
        let newest = expiry::stored(&self.folder).ok().and_then(|logs| logs.keys().next_back().copied());
        Counts { last_id: newest.map_or(0, |id| id.0), expired_at: seconds_now(), bytes_since_expiry: 0 }
    }

    /// Adds to the bytes written since the last expiry, and returns whether this caller should start the next expiry.
    fn charge(&self, counts: &mut Counts, bytes: u64) -> bool {
        let now = seconds_now();
        counts.bytes_since_expiry = counts.bytes_since_expiry.saturating_add(bytes);
        let due = now.abs_diff(counts.expired_at) > EXPIRY_PERIOD_SECONDS
            || counts.bytes_since_expiry > self.retention.total_bytes / 8;
        if due {
            (counts.expired_at, counts.bytes_since_expiry) = (now, 0);
        }
        due
    }

    fn path(&self, id: LogId, extension: &str) -> PathBuf {
        self.folder.join(format!("{id}.{extension}"))
    }
}

pub struct LogWriter {
    logs: Logs,
    id: LogId,
    file: File,
    bytes: u64,
    expiry_due: bool,
}

impl LogWriter {
    pub fn id(&self) -> LogId {
        self.id
    }

    /// Unbuffered, so that a log can be recalled while its command runs.
    pub fn append(&mut self, output: &[u8]) -> io::Result<()> {
        self.bytes += output.len() as u64;
        if self.bytes > self.logs.retention.total_bytes {
            return Err(io::Error::other("the output is larger than logs.max_total_mb"));
        }
        self.file.write_all(output)
    }

    /// Stores the view beside the raw output, for reports to count and compare.
    pub fn append_view(&self, view: &[u8]) -> io::Result<()> {
        let path = self.logs.path(self.id, "view");
        private::open(&path, OpenOptions::new().append(true).create(true))?.write_all(view)
    }

    /// Closes the log, and returns whether the caller should run [`Logs::expire`].
    pub fn close(self) -> bool {
        let charge_the_rest = || self.logs.update(|counts| self.logs.charge(counts, self.bytes));
        let due_now = self.bytes > SMALL_LOG_BYTES && charge_the_rest().unwrap_or(false);
        self.expiry_due || due_now
    }

    /// Closes the log for a caller that cannot run an expiry. If one is due, the next caller is asked to run it.
    pub fn close_deferring_expiry(self) {
        let logs = self.logs.clone();
        if self.close() {
            logs.update(|counts| counts.expired_at = 0);
        }
    }
}

fn seconds_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
