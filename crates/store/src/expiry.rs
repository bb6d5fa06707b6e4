//! Removes raw logs and cached parses by age and total size. It touches no other file.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::logs::LogId;
use crate::private;

#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub age: Duration,
    pub total_bytes: u64,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Expired {
    pub removed: usize,
    pub removed_bytes: u64,
    pub kept: usize,
    pub kept_bytes: u64,
}

/// Files that expire together, such as one run's raw output and view.
#[derive(Default)]
pub struct Stored {
    pub files: Vec<PathBuf>,
    pub bytes: u64,
    pub written: Option<SystemTime>,
}

pub fn stored(folder: &Path) -> io::Result<BTreeMap<LogId, Stored>> {
    let mut logs = BTreeMap::<LogId, Stored>::new();
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(logs),
        entries => entries?,
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let Some((id, "log" | "view" | "folded")) = name.to_str().and_then(|name| name.split_once('.'))
        else {
            continue;
        };
        // Another process may have removed it meanwhile.
        let (Ok(id), Ok(metadata)) = (id.parse(), entry.metadata()) else { continue };
        let log = logs.entry(id).or_default();
        log.files.push(entry.path());
        log.bytes += metadata.len();
        log.written = log.written.max(metadata.modified().ok());
    }
    Ok(logs)
}

pub fn expire(folder: &Path, retention: Retention, now: SystemTime) -> io::Result<Expired> {
    remove_oldest(stored(folder)?.into_values().collect(), retention, now)
}

pub fn remove_oldest(mut logs: Vec<Stored>, retention: Retention, now: SystemTime) -> io::Result<Expired> {
    // Sorted by last write, not by id: a running server's log has an old id but is still in use.
    logs.sort_by_key(|log| log.written);
    let mut result = Expired::default();
    let mut total = 0;
    for log in logs.into_iter().rev() {
        total += log.bytes;
        let age = log.written.and_then(|written| now.duration_since(written).ok()).unwrap_or_default();
        // The newest log is exempt from the size limit, because a view has just referred to it.
        if age <= retention.age && (total <= retention.total_bytes || result.kept == 0) {
            result.kept += 1;
            result.kept_bytes += log.bytes;
            continue;
        }
        log.files.iter().try_for_each(|file| private::ignore_not_found(fs::remove_file(file)))?;
        result.removed += 1;
        result.removed_bytes += log.bytes;
    }
    Ok(result)
}
