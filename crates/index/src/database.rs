//! The database file: its schema, its lock, and recreating it. All of its content can be rebuilt from the source.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rtk_database::{Owner, disk, owner};
use rusqlite::{Connection, OptionalExtension};

use crate::error::{Error, Result};
use crate::facet::FACETS;
use crate::snapshot::Snapshot;

pub const FILE: &str = "index.db";
pub const LOCK_FILE: &str = "index.lock";
/// "rtkI"
pub const APPLICATION_ID: u32 = 0x7274_6b49;
/// Raise it whenever the same source tree would give different rows in the tables of `SCHEMA`.
const VERSION: u32 = 3;
const SCHEMA: &str = "
    CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash INTEGER NOT NULL,
        skipped TEXT, language TEXT, bytes INTEGER NOT NULL, lines INTEGER NOT NULL);
    CREATE TABLE outlines (file INTEGER PRIMARY KEY, outline TEXT NOT NULL);";
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// A folder that an index can be written in.
pub struct Folder {
    path: PathBuf,
    lock: File,
}

impl Folder {
    /// Opens the folder. If it is missing, it is created with a `.gitignore` that ignores it.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = path.join(FILE);
        disk::prepare_folder(&file).map_err(|_| io::Error::other("it cannot be written, or holds a link"))?;
        if owner(&file, APPLICATION_ID)? == Owner::Others {
            return Err(io::Error::other("its index is another program's"));
        }
        // Read access is needed because Windows cannot lock a file that is open only for appending.
        let lock = File::options().read(true).append(true).create(true).open(path.join(LOCK_FILE))?;
        Ok(Self { path: path.to_owned(), lock })
    }

    pub fn file(&self) -> PathBuf {
        self.path.join(FILE)
    }

    /// Takes the write lock until [`Self::unlock`] or the end of the process. False if the wait times out.
    pub fn lock(&self, timeout: Duration) -> bool {
        !matches!(rtk_files::lock(&self.lock, timeout, LOCK_PAUSE), Err(TryLockError::WouldBlock))
    }

    pub fn unlock(&self) {
        // A failure is harmless: closing the file releases the lock.
        let _ = self.lock.unlock();
    }

    /// A hash of everything that the rows depend on. It includes the folder's identity, so a copied index is rebuilt.
    pub fn edition(&self, settings: &str) -> Vec<u8> {
        let identity = self.lock.metadata().map_or(0, |lock| rtk_files::change_time(&lock).as_nanos());
        let facets: Vec<_> = FACETS.iter().map(|facet| (facet.version, facet.schema)).collect();
        let parts =
            (env!("CARGO_PKG_VERSION"), VERSION, rtk_code::PARSER_VERSION, facets, settings, identity);
        xxhash_rust::xxh3::xxh3_64(format!("{parts:?}").as_bytes()).to_le_bytes().into()
    }

    /// Opens the stored index. `None` if there is none of this edition.
    pub fn existing(&self, edition: &[u8]) -> Option<Connection> {
        let db = self.file().exists().then(|| Connection::open(self.file()).ok())??;
        (configure(&db).is_ok() && meta(&db, "edition").ok()?? == edition).then_some(db)
    }

    /// Replaces the index with an empty one. The caller must hold the lock.
    pub fn recreate(&self, edition: &[u8]) -> Result<Connection> {
        for ending in ["", "-wal", "-shm", "-journal"] {
            let path = self.path.join(format!("{FILE}{ending}"));
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::on(&path)(error)),
                _ => {}
            }
        }
        let db = Connection::open(self.file())?;
        db.pragma_update(None, "page_size", 8192)?;
        // Set before WAL mode is on, so that the id is in the main file's header from the start.
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        configure(&db)?;
        db.pragma_update(None, "journal_mode", "WAL")?;
        create(&db)?;
        set_meta(&db, "edition", edition)?;
        Ok(db)
    }
}

/// A temporary index for one query, which starts as a copy of `stored` if there is one.
pub fn temporary(stored: Option<&Connection>) -> Result<Connection> {
    // SQLite keeps a database with no name in memory, and spills it to a temporary file if it grows large.
    let mut db = Connection::open("")?;
    let copied = stored.is_some_and(|stored| {
        rusqlite::backup::Backup::new(stored, &mut db)
            .is_ok_and(|backup| matches!(backup.step(-1), Ok(rusqlite::backup::StepResult::Done)))
    });
    if !copied {
        db = Connection::open("")?;
        create(&db)?;
    }
    configure(&db)?;
    Ok(db)
}

fn configure(db: &Connection) -> Result<()> {
    rtk_database::run_no_stored_code(db)?;
    db.set_prepared_statement_cache_capacity(64);
    // Damage from a power cut only costs a rebuild.
    Ok(db.execute_batch(
        "PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; PRAGMA mmap_size = 268435456",
    )?)
}

fn create(db: &Connection) -> Result<()> {
    let schemas: String = FACETS.iter().map(|facet| format!("{};", facet.schema)).collect();
    Ok(db.execute_batch(&format!("BEGIN; {SCHEMA} {schemas} COMMIT"))?)
}

pub fn meta(db: &Connection, key: &str) -> Result<Option<Vec<u8>>> {
    Ok(db.query_row("SELECT value FROM meta WHERE key = ?", [key], |row| row.get(0)).optional()?)
}

pub fn set_meta(db: &Connection, key: &str, value: &[u8]) -> Result<()> {
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))?;
    Ok(())
}

pub fn snapshot(db: &Connection) -> Result<Snapshot> {
    Ok(Snapshot(meta(db, "snapshot")?.unwrap_or_default()))
}
