//! Remembers which files an outline or a digest was credited with, so that a later read takes the credit back.

use std::path::Path;

use rtk_store::Record;
use rusqlite::{Connection, params};

use crate::Error;
use crate::rule::{DAY_MS, NEAR_MS, number};

pub(crate) struct Summary {
    entry: i64,
    pub filter: String,
    /// The raw tokens that the agent has not read since.
    pub credit: i64,
    /// A later read has been charged the turn already.
    pub is_followed: bool,
}

pub(crate) fn add(
    db: &Connection,
    entry: i64,
    time_ms: i64,
    files: &[String],
    credit: i64,
) -> Result<(), Error> {
    db.prepare_cached("DELETE FROM summaries WHERE time_ms < ?")?.execute([time_ms - number(DAY_MS)])?;
    let mut insert = db.prepare_cached("INSERT INTO summaries VALUES (?, ?, ?, ?, ?, 0)")?;
    for path in files {
        insert.execute(params![entry, time_ms, name_of(path), path, credit])?;
    }
    Ok(())
}

/// The last summary of one of these files in this conversation, or lately if either has none.
pub(crate) fn find(db: &Connection, record: &Record, files: &[String]) -> Result<Option<Summary>, Error> {
    let mut select = db.prepare_cached(
        "SELECT entry, filter, credit, is_followed, path FROM summaries CROSS JOIN entries ON id = entry \
         WHERE name = ?1 AND project = ?2 AND entries.time_ms >= ?4 - ?5 \
         AND (session = ?3 OR (session IS NULL OR ?3 IS NULL) AND entries.time_ms >= ?4 - ?6) \
         ORDER BY entry DESC",
    )?;
    for file in files {
        let (now, day) = (number(record.time_ms), number(DAY_MS));
        let mut rows =
            select.query(params![name_of(file), record.project, record.session, now, day, NEAR_MS])?;
        while let Some(row) = rows.next()? {
            // The ledger has no working folder, so a relative path stands for any that ends in it.
            let path: String = row.get(4)?;
            if Path::new(&path).ends_with(file) || Path::new(file).ends_with(&path) {
                let (entry, filter) = (row.get(0)?, row.get(1)?);
                return Ok(Some(Summary { entry, filter, credit: row.get(2)?, is_followed: row.get(3)? }));
            }
        }
    }
    Ok(None)
}

impl Summary {
    pub fn take_back(&self, db: &Connection, tokens: i64) -> Result<(), Error> {
        db.prepare_cached("UPDATE summaries SET credit = credit - ?, is_followed = 1 WHERE entry = ?")?
            .execute([tokens, self.entry])?;
        Ok(())
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
