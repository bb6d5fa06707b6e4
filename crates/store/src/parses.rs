//! Caches parse results by content and parser version. A missing or damaged entry is simply parsed again.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::expiry::{self, Expired, Retention, Stored};
use crate::private;

pub(crate) const FOLDER: &str = "parses-v1";

pub struct Parses {
    folder: PathBuf,
    retention: Retention,
}

/// A file with a checksum line and then JSON. The checksum detects a write that was cut short or is in progress.
pub struct ParseEntry {
    path: PathBuf,
}

impl Parses {
    pub fn new(data_folder: &Path, retention: Retention) -> Self {
        Self { folder: data_folder.join(FOLDER), retention }
    }

    /// `job` must name everything besides `content` that the result depends on, including the parser's version.
    pub fn entry(&self, job: &str, content: &[u8]) -> ParseEntry {
        let [content, job] = [content, job.as_bytes()].map(private::file_name_for);
        ParseEntry { path: self.folder.join(format!("{content}-{job}.parse")) }
    }

    pub fn expire(&self, now: SystemTime) -> io::Result<Expired> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries = files.filter(|file| file.path().extension().is_some_and(|ending| ending == "parse"));
        let stored = entries.filter_map(|file| {
            let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
            Some(Stored {
                files: vec![file.path()],
                bytes: metadata.len(),
                written: metadata.modified().ok(),
            })
        });
        expiry::remove_oldest(stored.collect(), self.retention, now)
    }
}

impl ParseEntry {
    pub fn get<T: DeserializeOwned>(&self) -> Option<T> {
        let stored = fs::read_to_string(&self.path).ok()?;
        let (checksum, json) = stored.split_once('\n')?;
        (checksum == private::file_name_for(json.as_bytes())).then(|| serde_json::from_str(json).ok())?
    }

    pub fn put(&self, parsed: &impl Serialize) -> io::Result<()> {
        let json = serde_json::to_string(parsed)?;
        private::open(&self.path, OpenOptions::new().write(true).create(true).truncate(true))?
            .write_all(format!("{}\n{json}", private::file_name_for(json.as_bytes())).as_bytes())
    }
}
