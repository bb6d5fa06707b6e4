//! Stores a vector for each chunk, and finds the chunks nearest to a query. The caller supplies the model.
//!
//! Vectors take minutes to make where the index takes seconds, so they are kept in `vectors.db`, keyed by the hash of
//! the embedded text, and survive rebuilds of the index. The `files` table caches those hashes for unchanged files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;

use rtk_database::Owner;
use rusqlite::{Connection, OptionalExtension};
use xxhash_rust::xxh3::xxh3_64;

use super::rank::lines_of;
use super::role::Role;
use super::store::{self, Chunk, ChunkId};
use super::{SearchRequest, words};
use crate::database;
use crate::error::{Error, Result};
use crate::index::{Index, IndexedFile, Place};

pub const FILE: &str = "vectors.db";
/// "rtkV"
pub const APPLICATION_ID: u32 = 0x7274_6b56;
/// Raise it whenever the tables, or the way that a vector is stored, change.
const VERSION: u32 = 1;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS vectors (hash INTEGER PRIMARY KEY, vector BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS files (key INTEGER PRIMARY KEY, hashes BLOB NOT NULL);";
/// The limit on words embedded for a chunk, which is already more than a small model reads.
const MAX_PASSAGE_WORDS: usize = 128;
/// This many passages are embedded and stored at a time, so an interrupted run loses one batch at most.
const BATCH: usize = 64;
const MAX_NEAREST: usize = 40;

pub struct Vectors {
    db: Connection,
    files: Vec<FileVectors>,
    /// The passages that have no vector yet, by their hashes.
    missing: BTreeMap<i64, String>,
}

struct FileVectors {
    key: i64,
    path: String,
    role: Role,
    /// The file's chunks, each with the hash of its passage.
    chunks: Vec<(ChunkId, i64)>,
}

impl Vectors {
    /// Opens the store and finds the chunks that lack a vector from the model of this `edition`. `None` if more than
    /// `max_missing` do, or if vectors cannot be stored.
    pub fn open(index: &Index, edition: &str, max_missing: usize) -> Result<Option<Self>> {
        let Place::File(index_file) = &index.place else { return Ok(None) };
        let paths = ["", "-journal"].map(|ending| index_file.with_file_name(format!("{FILE}{ending}")));
        // A sandboxed command could have left links that redirect these writes to any of the user's files.
        paths.iter().filter(|path| path.is_symlink()).try_for_each(|path| remove(path))?;
        if rtk_database::owner(&paths[0], APPLICATION_ID).map_err(Error::on(&paths[0]))? == Owner::Others {
            return Ok(None);
        }
        let attempt = || Self::survey(index, connect(&paths[0], edition)?, max_missing);
        attempt().or_else(|error| {
            if !error.is_damage() {
                return Err(error);
            }
            paths.iter().filter(|path| path.exists()).try_for_each(|path| remove(path))?;
            attempt()
        })
    }

    fn survey(index: &Index, db: Connection, max_missing: usize) -> Result<Option<Self>> {
        let reading = db.unchecked_transaction()?;
        let stored: HashSet<i64> = numbers(&db, "SELECT hash FROM vectors")?;
        let facts = store::file_facts(index)?;
        let index_edition = database::meta(&index.db, "edition")?;
        let (mut files, mut missing, mut read) = (Vec::new(), BTreeMap::new(), Vec::new());
        for file in index.files()? {
            let Some(role) = facts.get(&file.id).map(|facts| facts.role) else { continue };
            if matches!(role, Role::Data | Role::Translation | Role::Generated) {
                continue;
            }
            let key = hash(&format!("{:?}", (&index_edition, &file.path, file.hash)));
            let chunks = store::chunks_of(index, file.id)?;
            let known = hashes_of(&db, key)?.filter(|hashes| hashes.iter().all(|hash| stored.contains(hash)));
            let hashes = known.unwrap_or_else(|| {
                let passages = passages(index, &file, &chunks);
                let hashes: Vec<i64> = passages.iter().map(|passage| hash(passage)).collect();
                missing
                    .extend(hashes.iter().copied().zip(passages).filter(|(hash, _)| !stored.contains(hash)));
                if hashes.len() == chunks.len() {
                    read.push((key, hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect::<Vec<u8>>()));
                }
                hashes
            });
            if missing.len() > max_missing {
                return Ok(None);
            }
            let chunks = chunks.iter().map(|chunk| chunk.id).zip(hashes).collect();
            files.push(FileVectors { key, path: file.path, role, chunks });
        }
        drop(reading);
        let writing = db.unchecked_transaction()?;
        for row in read {
            db.prepare_cached("REPLACE INTO files VALUES (?, ?)")?.execute(row)?;
        }
        writing.commit()?;
        Ok(Some(Self { db, files, missing }))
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
            self.store(batch.iter().map(|&(hash, _)| hash).zip(vectors))?;
            progress(number * BATCH + batch.len(), missing.len());
        }
        Ok(self.prune()?)
    }

    fn store(&self, vectors: impl Iterator<Item = (i64, Vec<f32>)>) -> Result<()> {
        let writing = self.db.unchecked_transaction()?;
        for (hash, vector) in vectors {
            self.db.prepare_cached("REPLACE INTO vectors VALUES (?, ?)")?.execute((hash, packed(&vector)))?;
        }
        Ok(writing.commit()?)
    }

    /// Deletes unused vectors once they exceed a fifth of all. Until then they speed up a return to another branch.
    fn prune(&self) -> Result<()> {
        let hashes = self.files.iter().flat_map(|file| &file.chunks).map(|&(_, hash)| hash).collect();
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

    /// The chunks with the highest cosine similarity to the query, for [`SearchRequest::other_ranking`].
    pub fn nearest(&self, request: &SearchRequest, query: &[f32]) -> Result<Vec<(ChunkId, f32)>> {
        let mut all = self.db.prepare("SELECT hash, vector FROM vectors")?;
        let cosines: HashMap<i64, f32> = all
            .query_map([], |row| Ok((row.get(0)?, cosine(query, row.get_ref(1)?.as_blob()?))))?
            .collect::<Result<_, _>>()?;
        let weights = Role::ALL.map(|role| role.weight(request.query));
        let mut scored = Vec::new();
        for file in &self.files {
            for (id, hash) in &file.chunks {
                let weight = weights[if id.is_test() { Role::Test } else { file.role } as usize];
                scored.extend(cosines.get(hash).map(|cosine| (file, *id, cosine * weight)));
            }
        }
        scored.sort_by(|a, b| b.2.total_cmp(&a.2));
        let admitted =
            scored.into_iter().filter(|(file, _, score)| *score > 0.0 && request.admits(&file.path));
        Ok(admitted.map(|(_, id, score)| (id, score)).take(MAX_NEAREST).collect())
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

fn hashes_of(db: &Connection, key: i64) -> Result<Option<Vec<i64>>> {
    let mut one = db.prepare_cached("SELECT hashes FROM files WHERE key = ?")?;
    let bytes: Option<Vec<u8>> = one.query_row([key], |row| row.get(0)).optional()?;
    Ok(bytes.map(|bytes| bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect()))
}

fn hash(text: &str) -> i64 {
    xxh3_64(text.as_bytes()).cast_signed()
}

/// The text to embed for each chunk. Empty if the file has gone.
fn passages(index: &Index, file: &IndexedFile, chunks: &[Chunk]) -> Vec<String> {
    let Some(text) = index.text(&file.path) else { return Vec::new() };
    let lines: Vec<&str> = text.lines().collect();
    let (_, name) = store::file_name(&file.path);
    let passage = |chunk: &Chunk| {
        let parts = [name, &chunk.symbol].into_iter().chain(lines_of(chunk, &lines).iter().copied());
        plain_words(parts)
    };
    chunks.iter().map(passage).collect()
}

/// Splits identifiers into words: an English model reads `refresh auth token` better than `refreshAuthToken(`.
pub fn plain_words<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    let words = texts.into_iter().flat_map(words::identifiers).flat_map(words::split);
    words.take(MAX_PASSAGE_WORDS).collect::<Vec<_>>().join(" ")
}

/// Quantises a vector to one byte per dimension. Only the direction matters, so the scale is not kept.
fn packed(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

/// The cosine similarity of a unit vector and a quantised one.
fn cosine(query: &[f32], packed: &[u8]) -> f32 {
    let values = packed.iter().map(|&byte| f32::from(byte.cast_signed()));
    let (product, square) = values.zip(query).fold((0.0, 0.0), |(product, square), (value, asked)| {
        (product + value * asked, square + value * value)
    });
    product / f32::sqrt(square).max(1.0)
}
