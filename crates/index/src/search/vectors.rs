//! Stores a vector for each chunk, and finds the chunks nearest to a query. The caller supplies the model.
//!
//! Vectors take minutes to make where the index takes seconds, so they are kept in `vectors.db`, keyed by the hash of
//! the embedded text, and survive rebuilds of the index. The `files` table caches those hashes for unchanged files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

use rtk_database::Owner;
use rusqlite::Connection;
use xxhash_rust::xxh3::xxh3_64;

use super::SearchRequest;
use super::passage::passages;
use super::role::Role;
use super::similarity::{self, FileVectors, Stored, packed};
use super::store::{self, ChunkId};
use crate::database;
use crate::error::{Error, Result};
use crate::index::{Index, Place};

pub const FILE: &str = "vectors.db";
/// "rtkV"
pub const APPLICATION_ID: u32 = 0x7274_6b56;
/// Raise it whenever the tables, or the way that a vector is stored, change.
const VERSION: u32 = 2;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS vectors (hash INTEGER PRIMARY KEY, vector BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS files (key INTEGER PRIMARY KEY, hashes BLOB NOT NULL);";
/// This many passages are embedded and stored at a time, so an interrupted run loses one batch at most.
const BATCH: usize = 64;

pub struct Vectors {
    db: Connection,
    files: Vec<FileVectors>,
    percent: usize,
    edition: Option<Vec<u8>>,
    /// The passages that have no vector yet, with their hashes, in the order in which they are embedded.
    missing: BTreeMap<(Turn, i64), String>,
}

/// Orders the work, most useful first. Cards are a small part of it, and serve a query by themselves.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    is_chunk: bool,
    is_outside_source: bool,
    file_size: Reverse<usize>,
    file: i64,
}

impl Vectors {
    /// Opens the store and finds the chunks that lack a vector from the model of this `edition`. Once more than
    /// `max_missing` are found, no more files are read, which bounds a query's work. `None` if vectors cannot be stored.
    pub fn open(index: &Index, edition: &str, max_missing: usize) -> Result<Option<Self>> {
        let Place::File(index_file) = &index.place else { return Ok(None) };
        let paths = ["", "-journal"].map(|ending| index_file.with_file_name(format!("{FILE}{ending}")));
        // A sandboxed command could have left links that redirect these writes to any of the user's files.
        paths.iter().filter(|path| path.is_symlink()).try_for_each(|path| remove(path))?;
        if rtk_database::owner(&paths[0], APPLICATION_ID).map_err(Error::on(&paths[0]))? == Owner::Others {
            return Ok(None);
        }
        let attempt = || Self::survey(index, connect(&paths[0], edition)?, max_missing).map(Some);
        attempt().or_else(|error| {
            if !error.is_damage() {
                return Err(error);
            }
            paths.iter().filter(|path| path.exists()).try_for_each(|path| remove(path))?;
            attempt()
        })
    }

    fn survey(index: &Index, db: Connection, max_missing: usize) -> Result<Self> {
        let edition = database::meta(&db, "edition")?;
        // Both tables are read at once, because a lock that is held for long would make other processes wait.
        let mut cached = cached_hashes(&db)?;
        let stored: HashSet<i64> = numbers(&db, "SELECT hash FROM vectors")?;
        let facts = store::file_facts(index)?;
        let index_edition = database::meta(&index.db, "edition")?;
        let (mut files, mut missing, mut read) = (Vec::new(), BTreeMap::new(), Vec::new());
        let (mut all, mut embedded) = (0, 0_usize);
        for file in index.files()? {
            let Some(role) = facts.get(&file.id).map(|facts| facts.role) else { continue };
            if matches!(role, Role::Data | Role::Translation | Role::Generated) {
                continue;
            }
            let key = hash(&format!("{:?}", (&index_edition, &file.path, file.hash)));
            let chunks = store::chunks_of(index, file.id)?;
            let may_read = missing.len() <= max_missing;
            let is_whole = |hashes: &Vec<i64>| hashes.iter().all(|hash| stored.contains(hash));
            let known = cached.remove(&key).filter(|hashes| !may_read || is_whole(hashes));
            let hashes = if known.is_some() || !may_read {
                known.unwrap_or_default()
            } else {
                let passages = passages(index, &file, &chunks)?;
                let hashes: Vec<i64> = passages.iter().map(|passage| hash(passage)).collect();
                let turn = |place: usize| Turn {
                    is_chunk: place > 0,
                    is_outside_source: role != Role::Source,
                    file_size: Reverse(chunks.len()),
                    file: key,
                };
                let all = hashes.iter().enumerate().map(|(place, &hash)| (turn(place), hash)).zip(passages);
                missing.extend(all.filter(|((_, hash), _)| !stored.contains(hash)));
                if !hashes.is_empty() {
                    read.push((key, hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect::<Vec<u8>>()));
                }
                hashes
            };
            all += if hashes.is_empty() { chunks.len() + 1 } else { hashes.len() };
            embedded += hashes.iter().filter(|hash| stored.contains(hash)).count();
            let Some((&card, hashes)) = hashes.split_first() else { continue };
            let chunks = chunks.iter().map(|chunk| chunk.id).zip(hashes.iter().copied()).collect();
            files.push(FileVectors { key, role, card, chunks });
        }
        let writing = db.unchecked_transaction()?;
        for row in read {
            db.prepare_cached("REPLACE INTO files VALUES (?, ?)")?.execute(row)?;
        }
        writing.commit()?;
        Ok(Self { edition, db, files, missing, percent: (100 * embedded).checked_div(all).unwrap_or(100) })
    }

    /// The share of the passages that had a vector when the store was opened.
    pub fn percent_made(&self) -> usize {
        self.percent
    }

    pub fn missing(&self) -> usize {
        self.missing.len()
    }

    /// Embeds the missing chunks. `progress` receives the number done and the total.
    pub fn fill<E: From<Error>>(
        &mut self,
        embed: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, E>,
        progress: &dyn Fn(usize, usize),
    ) -> Result<(), E> {
        let missing: Vec<_> = std::mem::take(&mut self.missing).into_iter().collect();
        for (number, batch) in missing.chunks(BATCH).enumerate() {
            let vectors = embed(&batch.iter().map(|(_, passage)| passage.as_str()).collect::<Vec<_>>())?;
            self.store(batch.iter().map(|&((_, hash), _)| hash).zip(vectors))?;
            progress(number * BATCH + batch.len(), missing.len());
        }
        Ok(self.prune()?)
    }

    fn store(&self, vectors: impl Iterator<Item = (i64, Vec<f32>)>) -> Result<()> {
        let writing = self.db.unchecked_transaction()?;
        for (hash, vector) in vectors {
            self.db.prepare_cached("REPLACE INTO vectors VALUES (?, ?)")?.execute((hash, packed(&vector)))?;
        }
        // Checked once the write lock is held. Vectors of two models must never be mixed.
        if database::meta(&self.db, "edition")? != self.edition {
            return Err(Error::OtherModel);
        }
        Ok(writing.commit()?)
    }

    /// Deletes unused vectors once they exceed a fifth of all. Until then they speed up a return to another branch.
    fn prune(&self) -> Result<()> {
        let chunks = self.files.iter().flat_map(|file| &file.chunks).map(|&(_, hash)| hash);
        let hashes = chunks.chain(self.files.iter().map(|file| file.card)).collect();
        let keys = self.files.iter().map(|file| file.key).collect();
        for (table, column, used) in [("vectors", "hash", hashes), ("files", "key", keys)] {
            let stored = numbers(&self.db, &format!("SELECT {column} FROM {table}"))?;
            let unused: Vec<_> = stored.difference(&used).collect();
            if unused.len() * 5 > stored.len() {
                let writing = self.db.unchecked_transaction()?;
                let mut delete = self.db.prepare(&format!("DELETE FROM {table} WHERE {column} = ?"))?;
                unused.into_iter().try_for_each(|number| delete.execute([number]).map(drop))?;
                writing.commit()?;
            }
        }
        Ok(())
    }

    /// The files that have vectors, nearest to the query first, for [`SearchRequest::other_ranking`].
    pub fn nearest(&self, request: &SearchRequest, query: &[f32]) -> Result<Vec<(ChunkId, f32)>> {
        let mut all = self.db.prepare("SELECT hash, vector FROM vectors")?;
        let stored: Stored =
            all.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        Ok(similarity::nearest(&self.files, &stored, request.query, query))
    }
}

fn connect(path: &Path, edition: &str) -> Result<Connection> {
    let db = Connection::open(path)?;
    rtk_database::run_no_stored_code(&db)?;
    if db.pragma_query_value(None, "application_id", |row| row.get::<_, u32>(0))? != APPLICATION_ID {
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    db.execute_batch(SCHEMA)?;
    let edition = format!("{VERSION} {edition}").into_bytes();
    if database::meta(&db, "edition")?.as_ref() != Some(&edition) {
        let writing = db.unchecked_transaction()?;
        db.execute_batch("DELETE FROM vectors; DELETE FROM files")?;
        database::set_meta(&db, "edition", &edition)?;
        writing.commit()?;
    }
    Ok(db)
}

fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(Error::on(path))
}

fn numbers(db: &Connection, select: &str) -> Result<HashSet<i64>> {
    Ok(db.prepare(select)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

fn cached_hashes(db: &Connection) -> Result<HashMap<i64, Vec<i64>>> {
    let hashes = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
    let mut all = db.prepare("SELECT key, hashes FROM files")?;
    Ok(all
        .query_map([], |row| Ok((row.get(0)?, hashes(row.get_ref(1)?.as_blob()?))))?
        .collect::<Result<_, _>>()?)
}

fn hash(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}
