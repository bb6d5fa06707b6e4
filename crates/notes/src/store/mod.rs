//! The store and its backup copy in the data folder. Each read or write locks and opens both again, so a long-lived
//! caller holds nothing and notices a `git clean`. A write returns once it is in both.

mod place;
mod rows;
mod schema;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use place::Place;
use rtk_database::{disk, verify};
use rtk_redact::Redactor;
use rusqlite::Connection;
use schema::FORMAT;

use crate::notes::first;
use crate::{Error, Result};

const LOCK_TIMEOUT: Duration = Duration::from_secs(120);
/// An operation is retried after damage, or if the store was removed while it ran.
const MAX_ATTEMPTS: usize = 4;

pub struct Store {
    place: Place,
    pub(crate) redactor: Redactor,
    lock_timeout: Duration,
    notices: Mutex<Vec<Notice>>,
}

/// Something that happened to the store, and that the user should be told.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Restored(PathBuf),
    Merged(PathBuf),
    SetAside(PathBuf),
    NoCopy(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Restored(copy) => write!(out, "restored the notes from their copy, {}", copy.display()),
            Self::Merged(copy) => {
                write!(out, "the store was replaced; merged in its copy, {}", copy.display())
            }
            Self::SetAside(file) => write!(out, "a damaged store was kept aside as {}", file.display()),
            Self::NoCopy(why) => write!(out, "saved, but with no copy to outlast `git clean -x`: {why}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// This user's rtk created the store, or there is none yet.
    Own,
    /// It came from elsewhere, as with a cloned repository. Writing to it does not change that.
    Foreign,
}

struct Session {
    db: Connection,
    /// The backup copy, in sync with the store, or else the reason that there is none.
    copy: Result<Connection>,
}

impl Store {
    /// Does no I/O. The first write creates the store.
    pub fn new(place: Place, redactor: Redactor) -> Self {
        Self { place, redactor, lock_timeout: LOCK_TIMEOUT, notices: Mutex::default() }
    }

    /// How long to wait for other writers.
    pub fn with_lock_timeout(self, lock_timeout: Duration) -> Self {
        Self { lock_timeout, ..self }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.notices.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn origin(&self) -> Result<Origin> {
        let is_own = !self.place.exists() || self.read(|db| self.is_own(db))?;
        Ok(if is_own { Origin::Own } else { Origin::Foreign })
    }

    /// Runs a query. If there is no store, it sees empty tables and none is created. It may run more than once, and
    /// must not call the store again, since the lock is held.
    pub(crate) fn read<T>(&self, mut query: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        if !self.place.exists() {
            let empty = Connection::open_in_memory()?;
            FORMAT.migrate(&empty)?;
            return query(&empty);
        }
        self.in_session(|session| query(&session.db))
    }

    /// Runs one transaction, under the same rules as [`Self::read`]. The search index and the copy are updated to
    /// match. Text must have been through [`Self::accept`].
    pub(crate) fn write<T>(&self, mut change: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        self.in_session(|Session { db, copy }| {
            let (result, changed) = rows::transact(&db, &mut change)?;
            let copied = copy.and_then(|copy| rows::replay(&db, &copy, &changed)).or_else(|error| {
                if !error.is_damage() {
                    return Err(error);
                }
                rows::refresh(&db, &self.open_copy(true)?, self.is_own(&db)?)
            });
            match copied {
                Err(error) if !self.place.file().exists() => return Err(error),
                Err(error) => self.notify(Notice::NoCopy(error.to_string())),
                Ok(()) => {}
            }
            Ok(result)
        })
    }

    /// Counts the notes and thoughts, or reports what is wrong. It never repairs or creates anything.
    pub fn inspect(&self, read_every_page: bool) -> Result<Option<(u32, u32)>> {
        let file = self.place.file();
        if !file.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(None);
        }
        let count = |db: Connection| {
            if read_every_page {
                verify(&db, &file)?;
            }
            let counts = "SELECT (SELECT count(*) FROM notes), (SELECT count(*) FROM thoughts)";
            Ok(Some(db.query_row(counts, [], |row| row.try_into())?))
        };
        let counted = FORMAT.connect(&file).map_err(Error::from).and_then(count);
        counted.map_err(|error| if error.is_damage() { Error::Damaged(file.clone()) } else { error })
    }

    fn in_session<T>(&self, mut work: impl FnMut(Session) -> Result<T>) -> Result<T> {
        let file = self.place.file();
        // Two locks are taken: `git clean` can delete the project's, and a sandbox may forbid the data folder's.
        let _outer = self.place.copy().map(|copy| disk::lock(&copy, self.lock_timeout)).transpose()?;
        let mut attempts = 1..MAX_ATTEMPTS;
        loop {
            disk::prepare_folder(&file)?;
            let _inner = disk::lock(&file, self.lock_timeout)?;
            match self.open().and_then(&mut work) {
                Err(error @ (Error::Invalid(_) | Error::Newer { .. })) => return Err(error),
                Err(error) if attempts.next().is_none() => return Err(error),
                Err(error) if error.is_damage() => self.notify(Notice::SetAside(disk::set_aside(&file)?)),
                Err(_) if !file.exists() => {}
                result => return result,
            }
        }
    }

    fn open(&self) -> Result<Session> {
        let file = self.place.file();
        let copy = match self.open_copy(false) {
            // Creating an empty store now would hide the notes in the newer copy.
            Err(error @ Error::Newer { .. }) if !file.exists() => return Err(error),
            copy => copy,
        };
        let db = FORMAT.connect(&file)?;
        FORMAT.migrate(&db)?;
        if rows::latest(&db)?.is_none() && self.is_blank(&db)? {
            self.set_own(&db, true)?;
        }
        let copy = match copy {
            Ok(copy) => self.reconcile(&db, copy)?,
            missing => missing,
        };
        Ok(Session { db, copy })
    }

    /// Brings the store and its copy into sync. The outer error is the store's, and the inner one the copy's.
    fn reconcile(&self, db: &Connection, mut copy: Connection) -> Result<Result<Connection>> {
        let ours = rows::latest(db)?;
        let is_own = self.is_own(db)?;
        if ours.is_some()
            && rows::latest(&copy).is_ok_and(|theirs| theirs == ours)
            && rows::was_own(&copy).is_ok_and(|was_own| was_own == is_own)
        {
            return Ok(Ok(copy));
        }
        // One database is about to overwrite the other, so both are checked for damage first.
        let path = self.place.copy().unwrap_or_default();
        verify(db, &self.place.file())?;
        if let Err(error) = verify(&copy, &path).map_err(Error::from) {
            drop(copy);
            match if error.is_damage() { self.open_copy(true) } else { Err(error) } {
                Ok(fresh) => copy = fresh,
                failed => return Ok(failed),
            }
        }
        if let Some(theirs) = rows::latest(&copy)?
            && !rows::has_revision(db, theirs)?
        {
            if !rows::was_own(&copy)? {
                self.set_own(db, false)?;
            }
            if self.is_blank(db)? {
                rows::transact(db, |db| rows::copy_all(&copy, db))?;
                self.notify(Notice::Restored(path));
            } else if !rows::transact(db, |db| rows::merge(&copy, db))?.1.is_empty() {
                self.notify(Notice::Merged(path));
            }
        }
        Ok(rows::refresh(db, &copy, self.is_own(db)?).map(|()| copy))
    }

    fn open_copy(&self, is_damaged: bool) -> Result<Connection> {
        let path = self.place.copy().ok_or_else(|| Error::Invalid("no data folder is in use".into()))?;
        if is_damaged {
            self.notify(Notice::SetAside(disk::set_aside(&path)?));
        }
        match FORMAT
            .connect(&path)
            .and_then(|copy| Ok(FORMAT.migrate(&copy).map(|()| copy)?))
            .map_err(Error::from)
        {
            Err(error) if error.is_damage() && !is_damaged => self.open_copy(true),
            opened => opened,
        }
    }

    fn is_blank(&self, db: &Connection) -> Result<bool> {
        let any = schema::BACKED_UP_TABLES.map(|table| format!("SELECT 1 FROM {table}")).join(" UNION ALL ");
        Ok(!db.prepare(&any)?.exists([])?)
    }

    /// The file in the data folder whose existence marks this store as the user's own. A clone cannot supply it.
    fn ownership_file(&self, db: &Connection) -> Result<Option<PathBuf>> {
        let id: String = db.query_row("SELECT value FROM meta WHERE key = 'id'", [], first)?;
        let name = |identity| xxhash_rust::xxh3::xxh3_128(format!("{id} {identity}").as_bytes());
        let name = disk::identity(&self.place.file()).map(name);
        Ok(self.place.copies.as_ref().zip(name).map(|(copies, name)| copies.join(format!("{name:032x}.own"))))
    }

    fn is_own(&self, db: &Connection) -> Result<bool> {
        Ok(self.ownership_file(db)?.as_deref().is_some_and(Path::exists))
    }

    fn set_own(&self, db: &Connection, is_own: bool) -> Result<()> {
        match self.ownership_file(db)? {
            // A failure is harmless: the store then counts as foreign.
            Some(ownership_file) if is_own && !ownership_file.is_symlink() => {
                drop(disk::open_private(&ownership_file))
            }
            Some(ownership_file) if ownership_file.exists() => {
                std::fs::remove_file(&ownership_file).map_err(Error::on(&ownership_file))?
            }
            _ => {}
        }
        Ok(())
    }

    fn notify(&self, notice: Notice) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
    }
}
