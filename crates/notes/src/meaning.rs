//! Merges a ranking by embeddings into the ranking by words. The caller supplies the model; vectors are only a cache.

use std::collections::HashMap;

use rusqlite::Connection;

use crate::notes::first;
use crate::{Error, Found, Result, Store, search, terms};

/// One search embeds at most this many entries, so that it never takes long.
const MAX_ON_DEMAND: u32 = 256;
const MAX_PASSAGE_WORDS: usize = 120;
/// Unrelated short texts score about 0.1 with all-MiniLM-L6-v2.
const MIN_COSINE: f32 = 0.25;
/// The constant of reciprocal rank fusion.
const RANK_OFFSET: f32 = 60.0;
const LACKING: &str = "FROM search WHERE rowid NOT IN (SELECT entry FROM vectors WHERE edition = ?1)";

impl Store {
    /// Searches by words and embeddings. `embed` gives a unit vector for each text, and `edition` names its model. Also
    /// returns how many entries still lack a vector, and so are found by their words alone.
    pub fn search_by_meaning<E: From<Error>>(
        &self,
        query: &str,
        limit: usize,
        edition: &str,
        embed: impl FnOnce(&[String]) -> std::result::Result<Vec<Vec<f32>>, E>,
    ) -> std::result::Result<(Found, usize), E> {
        let asked = plain_words(query);
        if asked.is_empty() || !self.place().exists() {
            return Ok((self.search(query, limit)?, 0));
        }
        let (entries, mut texts, lacking) = self.read(|db| {
            let mut newest = db.prepare(&format!("SELECT rowid {LACKING} ORDER BY rowid DESC"))?;
            let mut entries = newest.query_map([edition], first)?.collect::<rusqlite::Result<Vec<i64>>>()?;
            let lacking = entries.split_off(entries.len().min(MAX_ON_DEMAND as usize)).len();
            let texts = entries.iter().map(|&entry| passage(db, entry)).collect::<Result<Vec<_>>>()?;
            Ok((entries, texts, lacking))
        })?;
        texts.push(asked);
        // The model runs without the lock, so an entry may change meanwhile. Its text is compared again below.
        let mut vectors = embed(&texts)?;
        let asked = vectors.pop().unwrap_or_default();
        let found = self.present(query, limit, |db| {
            let transaction = db.unchecked_transaction()?;
            for ((&entry, text), vector) in entries.iter().zip(&texts).zip(&vectors) {
                if passage(db, entry)? == *text {
                    db.execute("REPLACE INTO vectors VALUES (?, ?, ?)", (entry, edition, packed(vector)))?;
                }
            }
            transaction.commit()?;
            let depth = limit.saturating_add(1);
            Ok(fuse([search::rank(db, query, depth)?, nearest(db, edition, &asked, depth)?]))
        })?;
        Ok((found, lacking))
    }
}

fn passage(db: &Connection, entry: i64) -> Result<String> {
    let entry = search::load(db, entry)?;
    Ok(entry.map(|entry| plain_words(&format!("{} {}", entry.title, entry.text))).unwrap_or_default())
}

fn plain_words(text: &str) -> String {
    terms::prose(text).take(MAX_PASSAGE_WORDS).collect::<Vec<_>>().join(" ")
}

fn packed(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn nearest(db: &Connection, edition: &str, asked: &[f32], limit: usize) -> Result<Vec<i64>> {
    let mut rows = db.prepare("SELECT entry, vector FROM vectors WHERE edition = ?")?;
    let scored = rows.query_map([edition], |row| {
        let vector: Vec<u8> = row.get(1)?;
        let values = vector.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        Ok((values.zip(asked).map(|(value, asked)| value * asked).sum(), row.get(0)?))
    })?;
    let mut scored = scored.collect::<rusqlite::Result<Vec<(f32, i64)>>>()?;
    scored.retain(|(cosine, _)| *cosine >= MIN_COSINE);
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    Ok(scored.into_iter().take(limit).map(|(_, entry)| entry).collect())
}

/// Reciprocal rank fusion. The first ranking wins ties.
fn fuse(rankings: [Vec<i64>; 2]) -> Vec<i64> {
    let (mut scores, mut entries) = (HashMap::new(), Vec::new());
    for (rank, &entry) in rankings.iter().flat_map(|ranking| ranking.iter().enumerate()) {
        entries.extend((!scores.contains_key(&entry)).then_some(entry));
        *scores.entry(entry).or_insert(0.0) += 1.0 / (RANK_OFFSET + rank as f32);
    }
    entries.sort_by(|one, other| f32::total_cmp(&scores[other], &scores[one]));
    entries
}
