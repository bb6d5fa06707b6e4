//! `hook-audit.log`: one line of JSON for each decision of a hook. It is rotated, and one older file is kept.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::private;

pub(crate) const FILE: &str = "hook-audit.log";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 2 << 20;

#[derive(Debug, Serialize)]
pub struct HookDecision<'d> {
    /// UTC, in RFC 3339's form.
    pub time: &'d str,
    pub agent: &'d str,
    /// `wrap`, `rewrite`, `replace`, `leave`, `ask` or `deny`.
    pub action: &'d str,
    /// `read_only` or `mutating`.
    pub class: &'d str,
    pub original: &'d str,
    /// The rewritten command, the reason for the decision, or the sizes of a replaced result.
    pub result: &'d str,
}

pub struct AuditLog {
    path: PathBuf,
}

impl AuditLog {
    pub fn new(data_folder: &Path) -> Self {
        Self { path: data_folder.join(FILE) }
    }

    pub fn append(&self, decision: &HookDecision) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'l> {
            v: u32,
            #[serde(flatten)]
            decision: &'l HookDecision<'l>,
        }
        let mut line = serde_json::to_vec(&Line { v: VERSION, decision })?;
        line.push(b'\n');
        // Read access is needed because Windows cannot lock a file that is open only for appending.
        let mut file = private::open(&self.path, OpenOptions::new().read(true).append(true).create(true))?;
        file.write_all(&line)?;
        // Only the writer that gets the lock rotates. It checks the size again, in case another just rotated.
        let is_full = |metadata: io::Result<fs::Metadata>| metadata.is_ok_and(|file| file.len() > MAX_BYTES);
        if is_full(file.metadata()) && file.try_lock().is_ok() && is_full(self.path.metadata()) {
            fs::rename(&self.path, self.older())?;
        }
        Ok(())
    }

    /// The time of this agent's latest decision about a command that is still in the log. `replace` lines are skipped,
    /// since they concern results.
    pub fn last_time(&self, agent: &str) -> Option<String> {
        #[derive(Deserialize)]
        struct Line {
            time: String,
            agent: String,
            action: String,
        }
        [self.path.clone(), self.older()].into_iter().filter(|path| path.is_file()).find_map(|path| {
            let lines = BufReader::new(File::open(path).ok()?).split(b'\n').map_while(Result::ok);
            let decisions = lines.filter_map(|line| serde_json::from_slice::<Line>(&line).ok());
            decisions
                .filter(|line| line.agent == agent && line.action != "replace")
                .last()
                .map(|line| line.time)
        })
    }

    fn older(&self) -> PathBuf {
        self.path.with_added_extension("1")
    }
}
