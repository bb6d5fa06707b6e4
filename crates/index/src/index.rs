//! Opens an up-to-date index, on disk if possible, and provides the lookups that every query needs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rtk_code::Outline;
use rtk_redact::Redactor;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use crate::database::{self, Folder};
use crate::error::{Error, Result};
use crate::location::{self, Locations};
use crate::source;
use crate::update::{self, Update};

pub struct Options<'o> {
    pub redactor: &'o Redactor,
    /// The settings that the stored text depends on. When they change, the index is rebuilt.
    pub settings: String,
    pub locations: Locations,
    /// How long to wait for another process's update before building a temporary index instead.
    pub lock_timeout: Duration,
    pub rebuild: bool,
    /// Receives the number of files done and the total.
    pub progress: &'o dyn Fn(usize, usize),
}

/// A changed file gets a new id, and ids are never reused, so old rows cannot be mistaken for the new content's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub i64);

#[derive(Debug, Clone)]
pub struct IndexedFile {
    pub id: FileId,
    /// From the root, with forward slashes.
    pub path: String,
    /// The hash of the file's bytes.
    pub hash: i64,
    /// As `rtk_code::Language::name` has it.
    pub language: Option<String>,
    pub bytes: usize,
    pub lines: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    File(PathBuf),
    /// No folder was writable, or another process held the lock.
    Temporary,
}

pub struct Index<'i> {
    pub root: &'i Path,
    pub place: Place,
    /// What had to change to bring the index up to date.
    pub update: Update,
    pub(crate) db: Connection,
    pub redactor: &'i Redactor,
    /// The stored index's file, even while this one is temporary because another process holds the lock.
    pub(crate) stored_file: Option<PathBuf>,
}

/// Runs a query on one consistent state of the index. If it meets damage, the index is rebuilt and it runs again.
pub fn with_index<T>(root: &Path, options: &Options, query: impl Fn(&Index) -> Result<T>) -> Result<T> {
    let attempt = |rebuild: bool| {
        let index = Index::open(root, options, rebuild)?;
        let _reading = index.db.unchecked_transaction()?;
        query(&index)
    };
    attempt(options.rebuild).or_else(|error| if error.is_damage() { attempt(true) } else { Err(error) })
}

impl<'i> Index<'i> {
    fn open(root: &'i Path, options: &Options<'i>, rebuild: bool) -> Result<Self> {
        std::fs::read_dir(root).map_err(Error::on(root))?;
        let folder = options.locations.open(root);
        let stored_file = folder.as_ref().map(Folder::file);
        let index = |db, place, update| Self {
            root,
            place,
            update,
            db,
            stored_file: stored_file.clone(),
            redactor: options.redactor,
        };
        let privately = |stored: Option<Connection>| {
            let db = database::temporary(stored.as_ref())?;
            let update = update::update(&db, root, options)?;
            Ok(index(db, Place::Temporary, update))
        };
        let Some(folder) = folder else {
            return privately(None);
        };
        let edition = folder.edition(&options.settings);
        let existing = || if rebuild { None } else { folder.existing(&edition) };
        if let Some(db) = existing()
            && database::snapshot(&db)?.still_holds(root)
        {
            return Ok(index(db, Place::File(folder.file()), Update::default()));
        }
        if !folder.lock(options.lock_timeout) {
            return privately(existing());
        }
        // Whoever held the lock may have replaced the file, so it is opened anew.
        let updated = existing()
            .map_or_else(|| folder.recreate(&edition), Ok)
            .and_then(|db| Ok((update::update(&db, root, options)?, db)));
        folder.unlock();
        match updated {
            Ok((update, db)) => Ok(index(db, Place::File(folder.file()), update)),
            Err(error) if error.is_damage() && !rebuild => Err(error),
            // Other failures, such as a full disk, fall back to a temporary index.
            Err(_) => privately(None),
        }
    }

    /// Every indexed file, sorted by path.
    pub fn files(&self) -> Result<Vec<IndexedFile>> {
        let mut all = self.db.prepare_cached(&format!("{SELECT_FILES} ORDER BY path"))?;
        Ok(all.query_map([], indexed_file)?.collect::<Result<_, _>>()?)
    }

    pub fn file(&self, id: FileId) -> Result<IndexedFile> {
        Ok(self.db.prepare_cached(&format!("{SELECT_FILES} AND id = ?"))?.query_row([id.0], indexed_file)?)
    }

    pub fn file_at(&self, path: &str) -> Result<Option<IndexedFile>> {
        Ok(self
            .db
            .prepare_cached(&format!("{SELECT_FILES} AND path = ?"))?
            .query_row([path], indexed_file)
            .optional()?)
    }

    pub fn outline(&self, id: FileId) -> Result<Outline> {
        let mut stored = self.db.prepare_cached("SELECT outline FROM outlines WHERE file = ?")?;
        Ok(serde_json::from_str(&stored.query_row([id.0], |row| row.get::<_, String>(0))?)?)
    }

    /// The file as it is now, decoded and redacted. `None` if it has gone since the update.
    pub fn text(&self, path: &str) -> Option<String> {
        source::text_of(path, &source::read_bytes(self.root, path).ok()?, self.redactor).ok()
    }

    /// The files that are not indexed, by path, each with the name of its [`crate::Skip`].
    pub fn skipped(&self) -> Result<Vec<(String, String)>> {
        let mut all =
            self.db.prepare("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")?;
        Ok(all.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }
}

const SELECT_FILES: &str = "SELECT id, path, hash, language, bytes, lines FROM files WHERE skipped IS NULL";

fn indexed_file(row: &Row) -> rusqlite::Result<IndexedFile> {
    let count = |column: usize| row.get::<_, u32>(column).map(|count| count as usize);
    Ok(IndexedFile {
        id: FileId(row.get(0)?),
        path: row.get(1)?,
        hash: row.get(2)?,
        language: row.get(3)?,
        bytes: count(4)?,
        lines: count(5)?,
    })
}

fn stored(root: &Path, options: &Options) -> Option<(Folder, Connection)> {
    options.locations.folders(root).filter(|path| path.join(database::FILE).is_file()).find_map(|path| {
        let folder = location::open(&path)?;
        let db = folder.existing(&folder.edition(&options.settings))?;
        database::meta(&db, "snapshot").ok()?.map(|_| (folder, db))
    })
}

/// Whether a query would find a finished index to start from.
pub fn exists(root: &Path, options: &Options) -> bool {
    stored(root, options).is_some()
}

#[derive(Debug, Serialize)]
pub struct Status {
    pub path: PathBuf,
    pub database_bytes: u64,
    pub files: u32,
    pub lines: i64,
    pub languages: BTreeMap<String, u32>,
    pub skipped: BTreeMap<String, u32>,
    /// Files that the next query will read again or drop.
    pub pending: usize,
}

/// Reports without updating. `None` if there is no index that this version can use.
pub fn status(root: &Path, options: &Options) -> Result<Option<Status>> {
    let Some((folder, db)) = stored(root, options) else { return Ok(None) };
    let counts = |column: &str| -> Result<BTreeMap<String, u32>> {
        let mut counts = db.prepare(&format!(
            "SELECT {column}, count(*) FROM files WHERE {column} IS NOT NULL GROUP BY 1"
        ))?;
        Ok(counts.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    };
    let totals = "SELECT count(*), coalesce(sum(lines), 0) FROM files WHERE skipped IS NULL";
    let (files, lines) = db.query_row(totals, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(Some(Status {
        database_bytes: folder.file().metadata().map_or(0, |file| file.len()),
        path: folder.file(),
        files,
        lines,
        languages: counts("language")?,
        skipped: counts("skipped")?,
        pending: update::pending(&db, root)?,
    }))
}
