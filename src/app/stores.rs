//! The stores in the data folder, and what goes on record.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Context as _;
use rtk_agents::claude::output_limit;
use rtk_store::{AuditLog, Contexts, Event, Ledger, Logs, Parses, Record, Retention, Trust};

use super::App;

/// Keeps a ledger record small when a command carries a whole file in a heredoc.
const MAX_RECORDED_COMMAND_BYTES: usize = 2_000;
const MAX_PARSE_BYTES: u64 = 50_000_000;

/// The sizes of texts that no log may keep for reports to count.
pub fn unlogged(raw: &str, view: &str) -> Record {
    let estimate = |text: &str| Some(rtk_filters::estimate_tokens(text.as_bytes()) as u64);
    Record {
        raw_bytes: raw.len() as u64,
        view_bytes: view.len() as u64,
        estimated_raw_tokens: estimate(raw),
        estimated_view_tokens: estimate(view),
        ..Record::default()
    }
}

impl App {
    /// What a command writes to as it runs: some folders, and last the ledger.
    pub fn command_stores(&self) -> Vec<PathBuf> {
        let Some(data) = &self.places.data else { return Vec::new() };
        let others = [rtk_notes::Place::copies_in(data), rtk_store::ledger_file(data)];
        rtk_store::command_folders(data).into_iter().chain(others).collect()
    }

    /// A sandbox opens only the paths that exist when a command starts, and the command cannot make them.
    pub fn create_command_stores(&self) {
        let stores = self.command_stores();
        let Some((ledger, folders)) = stores.split_last().filter(|_| self.settings.tracking) else { return };
        // Commands run without a store too.
        folders
            .iter()
            .filter(|folder| !folder.exists())
            .for_each(|folder| _ = rtk_files::create_private_folder(folder));
        if !ledger.exists() {
            let _ = rtk_store::create_private_file(ledger);
        }
    }

    fn log_age(&self) -> Duration {
        Duration::from_secs(self.settings.log_age_days.saturating_mul(24 * 60 * 60))
    }

    pub fn parses(&self) -> anyhow::Result<Parses> {
        Ok(Parses::new(
            self.tracking_folder()?,
            Retention { age: self.log_age(), total_bytes: MAX_PARSE_BYTES },
        ))
    }

    pub fn logs(&self) -> anyhow::Result<Logs> {
        let age = self.log_age();
        let total_bytes = self.settings.log_total_mb.saturating_mul(1_000_000);
        Ok(Logs::new(self.tracking_folder()?, Retention { age, total_bytes }))
    }

    pub fn contexts(&self) -> anyhow::Result<Contexts> {
        Ok(Contexts::new(self.tracking_folder()?))
    }

    pub fn audit_log(&self) -> anyhow::Result<AuditLog> {
        Ok(AuditLog::new(self.tracking_folder()?))
    }

    pub fn ledger(&self) -> anyhow::Result<Ledger> {
        Ok(Ledger::new(self.tracking_folder()?))
    }

    pub fn trust(&self) -> anyhow::Result<Trust> {
        self.trust_in(self.project_root.as_ref().context("the working folder no longer exists")?)
    }

    pub fn trust_in(&self, root: &Path) -> anyhow::Result<Trust> {
        Ok(Trust::new(self.data_folder()?, root))
    }

    /// Appends to the ledger, adding when, where and who. A failure must not disturb the command's work.
    pub fn record(&self, event: Event, command: &str, figures: Record) {
        let milliseconds = |span: Duration| span.as_millis().try_into().unwrap_or(u64::MAX);
        let record = Record {
            time_ms: self.started.duration_since(UNIX_EPOCH).map_or(0, milliseconds),
            duration_ms: self.elapsed().map_or(0, milliseconds),
            event,
            project: self.project_name(),
            agent: self.agent.clone(),
            session: self.session.clone(),
            command: self.for_the_record(command),
            output_limit_bytes: self.claude_limit().filter(|&bytes| bytes != output_limit::DEFAULT_BYTES),
            ..figures
        };
        if let Err(error) = self.ledger().and_then(|ledger| Ok(ledger.append(&record)?)) {
            self.explain(1, || format!("not recorded: {error}"));
        }
    }

    /// A command line as it may be stored.
    pub fn for_the_record(&self, command: &str) -> String {
        let mut command = self.redactor().redact_command(command);
        command.truncate(command.floor_char_boundary(MAX_RECORDED_COMMAND_BYTES));
        command
    }
}
