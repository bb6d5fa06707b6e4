//! Opens and migrates a store's database.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::{Error, Owner, Result, disk, owner};

/// SQLite's own wait, which matters only for other programs: rtk's writers queue on the lock files.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Format {
    pub application_id: u32,
    /// `user_version` counts the migrations applied. Append new ones, and never edit an existing one.
    pub migrations: &'static [&'static str],
}

impl Format {
    /// Opens or creates the file, without migrating it.
    pub fn connect(&self, path: &Path) -> Result<Connection> {
        match owner(path, self.application_id).map_err(Error::on(path))? {
            Owner::Nobody => {}
            Owner::Us { version } => self.check_version(path, version)?,
            Owner::Others => return Err(Error::OtherProgram(path.to_owned())),
            Owner::Unclear => return Err(Error::Damaged(path.to_owned())),
        }
        if !path.exists() {
            disk::open_private(path).map_err(Error::on(path))?;
        }
        let db = Connection::open(path)?;
        db.busy_timeout(BUSY_TIMEOUT)?;
        run_no_stored_code(&db)?;
        self.check_version(path, version(&db)?)?;
        db.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000")?;
        Ok(db)
    }

    fn check_version(&self, path: &Path, version: u32) -> Result<()> {
        if version as usize > self.migrations.len() {
            Err(Error::Newer { path: path.to_owned(), version })
        } else {
            Ok(())
        }
    }

    /// Applies the missing migrations in one transaction.
    pub fn migrate(&self, db: &Connection) -> rusqlite::Result<()> {
        if version(db)? as usize >= self.migrations.len() {
            return Ok(());
        }
        let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
        // Another process may have applied some while this one waited.
        for (step, version) in self.migrations.iter().zip(1_u32..).skip(version(db)? as usize) {
            db.execute_batch(step)?;
            db.pragma_update(None, "user_version", version)?;
        }
        db.pragma_update(None, "application_id", self.application_id)?;
        transaction.commit()
    }
}

/// Disables triggers and views, because a database may come with a cloned repository.
pub fn run_no_stored_code(db: &Connection) -> rusqlite::Result<()> {
    use DbConfig::{
        SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA,
    };
    [SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA]
        .into_iter()
        .try_for_each(|feature| db.set_db_config(feature, false).map(drop))
}

fn version(db: &Connection) -> rusqlite::Result<u32> {
    db.query_row("PRAGMA user_version", [], |row| row.get(0))
}

/// Checks the database for damage, which reads every page.
pub fn verify(db: &Connection, path: &Path) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Error::Damaged(path.to_owned())) }
}
