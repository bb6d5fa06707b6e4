//! The stores in the data folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context as _;
use rtk_store::{AuditLog, Contexts, Ledger, Logs, Parses, Retention, Trust};

use super::App;

const MAX_PARSE_BYTES: u64 = 50_000_000;

impl App {
    /// What a command writes to as it runs: some folders, and last the ledger.
    pub fn command_stores(&self) -> Vec<PathBuf> {
        let Some(data) = &self.places.data else { return Vec::new() };
        let others = [
            rtk_notes::Place::copies_in(data),
            rtk_index::Locations::in_data_folder(data),
            rtk_store::ledger_file(data),
        ];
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
}
