//! Reads the ledger into the database, each record once.
//!
//! Entries, sums and the place reached in the file are committed together, so an import that is killed or runs
//! beside another loses and doubles nothing. Writers take no lock and never wait for an import.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use rtk_store::{Ledger, Logs, Record};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};
use xxhash_rust::xxh3::xxh3_64;

use crate::rule::Clerk;
use crate::sums::{self, Sums};
use crate::{Accounts, Error, Notice};

/// The most work that a kill can undo, and the longest that another import waits for its turn.
const BATCH_TIME: Duration = Duration::from_secs(1);
/// Command lines are forgotten after this long, as the ledger's old files are. Their figures stay.
const LINE_AGE: Duration = rtk_store::SEALED_AGE;

pub struct Sources<'s> {
    pub ledger: &'s Ledger,
    pub logs: &'s Logs,
    /// Given an agent and a project, the instructions that rtk has installed for its conversations.
    pub instructions: &'s dyn Fn(&str, &str) -> Option<String>,
    /// How many bytes of a command's output the model gets, given the client's name, its configured limit, the exit
    /// status and the output's size.
    pub bytes_sent: fn(Option<&str>, Option<usize>, i32, u64) -> u64,
}

impl Accounts {
    /// Enters the records that are new. A damaged database is set aside, and the ledger imported afresh.
    pub fn import(mut self, sources: &Sources) -> Result<Self, Error> {
        match self.import_all(sources) {
            Err(Error::Damaged(_)) => {
                self = self.set_aside()?;
                self.import_all(sources)?;
            }
            Err(Error::Busy) => self.notices.push(Notice::StillImporting),
            imported => imported?,
        }
        Ok(self)
    }

    /// Deletes old ledger files and command lines. Call it only after an import.
    pub fn expire(&self, ledger: &Ledger, now: SystemTime) -> Result<(), Error> {
        if self.notices.contains(&Notice::StillImporting) {
            return Ok(());
        }
        ledger.expire(now).map_err(Error::at(ledger.path()))?;
        let since_epoch = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        self.db.execute(
            "UPDATE entries SET line = '', session = NULL, identity = NULL \
             WHERE time_ms < ? AND line != '' AND kind != 'refusal'",
            [since_epoch.saturating_sub(LINE_AGE).as_millis() as i64],
        )?;
        self.db.execute(
            "DELETE FROM summaries WHERE time_ms < ?",
            [since_epoch.saturating_sub(LINE_AGE).as_millis() as i64],
        )?;
        Ok(())
    }

    fn import_all(&self, sources: &Sources) -> Result<(), Error> {
        let ledger = sources.ledger;
        if !sums::are_in_zone(&self.db, &self.zone)? {
            self.in_batch(sources, |_| Ok(()))?;
        }
        // Opened before the sealed files are listed, so that another import's sealing cannot hide it.
        let current = open(ledger.path())?;
        for path in ledger.sealed().map_err(Error::at(ledger.path()))? {
            open(&path)?.map_or(Ok(()), |file| self.import_file(file, &path, sources))?;
        }
        current.map_or(Ok(()), |file| self.import_file(file, ledger.path(), sources))?;
        // If it cannot be sealed now, it can be the next time.
        let _ = ledger.seal_if_full();
        Ok(())
    }

    fn import_file(&self, file: File, path: &Path, sources: &Sources) -> Result<(), Error> {
        // What is written from here on is for the next import, so that busy writers cannot keep this one going.
        let length = file.metadata().map_err(Error::at(path))?.len();
        let mut lines = Lines { reader: BufReader::new(file), line: Vec::new(), at: 0 };
        if lines.next_record().map_err(Error::at(path))?.is_none() {
            return Ok(());
        }
        let identity = xxh3_64(lines.line.trim_ascii()).cast_signed();
        let mut has_more = true;
        while has_more && imported_bytes(&self.db, identity)? < length {
            has_more = self.in_batch(sources, |clerk| {
                lines.seek(imported_bytes(&self.db, identity)?).map_err(Error::at(path))?;
                let (started, mut has_more) = (Instant::now(), true);
                while has_more && started.elapsed() < BATCH_TIME {
                    let record = lines.next_record().map_err(Error::at(path))?;
                    has_more = record.is_some() && lines.at < length;
                    record.map_or(Ok(()), |record| clerk.enter(&record))?;
                }
                self.db.execute("REPLACE INTO ledgers VALUES (?, ?)", [identity, lines.at.cast_signed()])?;
                Ok(has_more)
            })?;
        }
        Ok(())
    }

    fn in_batch<T>(
        &self,
        sources: &Sources,
        work: impl FnOnce(&mut Clerk) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let mut clerk = Clerk::new(&self.db, sources, Sums::in_zone(&self.db, &self.zone)?);
        let result = work(&mut clerk)?;
        clerk.sums.store(&self.db)?;
        transaction.commit()?;
        Ok(result)
    }
}

fn open(path: &Path) -> Result<Option<File>, Error> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => file.map(Some).map_err(Error::at(path)),
    }
}

fn imported_bytes(db: &Connection, identity: i64) -> Result<u64, Error> {
    let mut select = db.prepare_cached("SELECT folded_bytes FROM ledgers WHERE identity = ?")?;
    Ok(select.query_row([identity], |row| row.get(0)).optional()?.map_or(0, i64::cast_unsigned))
}

struct Lines {
    reader: BufReader<File>,
    line: Vec<u8>,
    /// The offset up to which lines have been read.
    at: u64,
}

impl Lines {
    fn seek(&mut self, at: u64) -> io::Result<()> {
        self.at = self.reader.seek(SeekFrom::Start(at))?;
        Ok(())
    }

    /// Damaged lines are passed over. A last line that is not whole may still be being written, and stays.
    fn next_record(&mut self) -> io::Result<Option<Record>> {
        loop {
            self.line.clear();
            let length = self.reader.read_until(b'\n', &mut self.line)?;
            let record = serde_json::from_slice(&self.line).ok();
            if record.is_none() && !self.line.ends_with(b"\n") {
                return Ok(None);
            }
            self.at += length as u64;
            if record.is_some() {
                return Ok(record);
            }
        }
    }
}
