//! Finds and opens the database.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rtk_database::{Format, Owner};
use rusqlite::{Connection, OpenFlags};

use crate::Error;

/// The id is "rtkA".
const FORMAT: Format = Format {
    application_id: 0x7274_6b41,
    migrations: &[include_str!("schema-v1.sql"), include_str!("schema-turns.sql")],
};
const MAX_WAIT: Duration = Duration::from_secs(30);

pub struct Accounts {
    pub(crate) db: Connection,
    pub(crate) zone: TimeZone,
    path: PathBuf,
    pub(crate) notices: Vec<Notice>,
}

/// Something that the user should hear of, though the figures can be given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Foreign { theirs: PathBuf, ours: PathBuf },
    SetAside(PathBuf),
    StillImporting,
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign { theirs, ours } => {
                write!(
                    out,
                    "{} is another program's and is left alone; using {}",
                    theirs.display(),
                    ours.display()
                )
            }
            Self::SetAside(path) => write!(
                out,
                "the database was damaged and is kept as {}; the figures are made afresh from what the ledger still holds",
                path.display()
            ),
            Self::StillImporting => {
                out.write_str("another rtk is still importing the ledger, so the latest runs are missing")
            }
        }
    }
}

impl Accounts {
    /// Makes the database if there is none. Days are those of `zone`.
    ///
    /// Within `data_folder`, a file that is no database counts as damaged. Elsewhere it may be another program's, and is left alone.
    pub fn open(wanted: &Path, data_folder: &Path, zone: TimeZone) -> Result<Self, Error> {
        let (path, notices) = place(wanted, data_folder)?;
        match connect(&path) {
            Err(Error::Damaged(_)) => Self::afresh(path, zone, notices),
            db => Ok(Self { db: db?, zone, path, notices }),
        }
    }

    /// As the last import left it, with that import's days. No file is made or changed.
    pub fn open_read_only(wanted: &Path, data_folder: &Path, zone: TimeZone) -> Result<Self, Error> {
        let (path, notices) = place(wanted, data_folder)?;
        if owner(&path)? == Owner::Nobody {
            return Ok(Self { path, notices, ..Self::empty(zone)? });
        }
        let db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        db.busy_timeout(MAX_WAIT)?;
        // A database that may not be changed cannot be migrated, so views stand in for its tables.
        if !db.column_exists(None, "sums", "turn_tokens")? {
            db.execute_batch(
                "PRAGMA temp_store = MEMORY;
                 CREATE TEMP VIEW sums AS SELECT *, 0 AS turn_tokens FROM main.sums;
                 CREATE TEMP VIEW entries AS SELECT *, 0 AS turn_tokens FROM main.entries;",
            )?;
        }
        Ok(Self { db, zone, path, notices })
    }

    /// The file that [`Self::open`] would use.
    pub fn locate(wanted: &Path, data_folder: &Path) -> Result<PathBuf, Error> {
        Ok(place(wanted, data_folder)?.0)
    }

    /// With nothing on record, and no file.
    pub fn empty(zone: TimeZone) -> Result<Self, Error> {
        let db = Connection::open_in_memory()?;
        FORMAT.migrate(&db)?;
        Ok(Self { db, zone, path: PathBuf::new(), notices: Vec::new() })
    }

    /// After [`Error::Damaged`]: keeps the file under another name, and begins an empty one.
    pub fn set_aside(self) -> Result<Self, Error> {
        drop(self.db);
        Self::afresh(self.path, self.zone, self.notices)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    fn afresh(path: PathBuf, zone: TimeZone, mut notices: Vec<Notice>) -> Result<Self, Error> {
        let aside = path.with_added_extension(format!("damaged-{}", Timestamp::now().as_millisecond()));
        fs::rename(&path, &aside).map_err(Error::at(&path))?;
        notices.push(Notice::SetAside(aside));
        Ok(Self { db: connect(&path)?, zone, path, notices })
    }
}

fn place(wanted: &Path, data_folder: &Path) -> Result<(PathBuf, Vec<Notice>), Error> {
    let is_foreign = |path: &Path| match owner(path)? {
        Owner::Us { version } if version as usize > FORMAT.migrations.len() => {
            Err(Error::Newer { path: path.into(), version })
        }
        Owner::Us { .. } | Owner::Nobody => Ok(false),
        Owner::Unclear => Ok(path != data_folder.join(rtk_store::DATABASE_FILE) && !is_beside(path)),
        Owner::Others => Ok(true),
    };
    let beside = wanted.with_extension(BESIDE_EXTENSION);
    let is_taken = is_foreign(wanted)?;
    // Keep using the alternative file once it exists, even if the other program's file has been removed.
    let has_moved = owner(wanted)? == Owner::Nobody && matches!(owner(&beside)?, Owner::Us { .. });
    if !(is_taken || has_moved) {
        return Ok((wanted.into(), Vec::new()));
    }
    if is_foreign(&beside)? {
        return Err(Error::Foreign(beside));
    }
    let notice = is_taken.then(|| Notice::Foreign { theirs: wanted.into(), ours: beside.clone() });
    Ok((beside, notice.into_iter().collect()))
}

const BESIDE_EXTENSION: &str = "accounts.db";

fn is_beside(path: &Path) -> bool {
    path.to_string_lossy().ends_with(&format!(".{BESIDE_EXTENSION}"))
}

fn owner(path: &Path) -> Result<Owner, Error> {
    rtk_database::owner(path, FORMAT.application_id).map_err(Error::at(path))
}

fn connect(path: &Path) -> Result<Connection, Error> {
    if !path.exists() {
        rtk_store::create_private_file(path).map_err(Error::at(path))?;
    }
    // Without the flag for URIs, so that a path that starts with `file:` is not read as one.
    let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(MAX_WAIT)?;
    db.pragma_update(None, "cache_size", -32_000)?;
    FORMAT.migrate(&db)?;
    Ok(db)
}
