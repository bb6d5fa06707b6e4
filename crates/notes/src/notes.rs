//! Notes by key, the values that they had before, and thoughts.

use std::collections::HashSet;
use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use crate::about::Files;
use crate::{MAX_KEY_BYTES, Result, Stale, Store, Tie, Time, search};

pub(crate) const SELECT: &str = "SELECT key, value, updated, about FROM notes";
const MAX_NEAREST_KEYS: usize = 5;
const MIN_LIKENESS: f32 = 0.3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Note {
    pub key: String,
    pub value: String,
    pub updated: Time,
    pub about: Vec<Tie>,
    /// The tied files that have changed, so that the note may be out of date.
    pub stale: Vec<Stale>,
}

#[derive(Debug, Serialize)]
pub struct Listing {
    pub notes: Vec<Note>,
    /// How many notes match, ignoring the limit.
    pub total: usize,
}

#[derive(Debug, Serialize)]
pub struct Saved {
    pub key: String,
    pub outcome: Outcome,
    pub redacted: usize,
    pub about: Vec<Tie>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
}

#[derive(Debug, Serialize)]
pub struct Version {
    pub value: String,
    pub updated: Time,
    /// When it was overwritten or deleted; `None` for the current value.
    pub ended: Option<Time>,
    pub deleted: bool,
}

#[derive(Debug, Serialize)]
pub struct Thought {
    pub id: i64,
    pub text: String,
    pub created: Time,
}

impl Store {
    /// Saves a note. Paths in `about` are absolute or relative to the project's root. If it is empty, the note keeps
    /// its earlier files, with their current content.
    pub fn set(&self, key: &str, value: &str, about: &[PathBuf]) -> Result<Saved> {
        let key = self.accept_key(key)?;
        let value = self.accept_value(key, value)?;
        let files = self.files();
        let mut ties = about.iter().map(|path| files.tie(path)).collect::<Result<Vec<_>>>()?;
        if ties.is_empty() {
            let earlier = self.read(|db| find(db, key))?.into_iter().flat_map(|note| note.about);
            ties.extend(earlier.filter_map(|tie| files.tie(tie.path.as_ref()).ok()));
        }
        ties.sort_by(|one, other| one.path.cmp(&other.path));
        ties.dedup();
        let mut note =
            Note { key: key.into(), value: value.text, updated: Time(0), about: ties, stale: Vec::new() };
        let outcome = self.write(|db| {
            note.updated = Time::now();
            put(db, &note)
        })?;
        Ok(Saved { key: note.key, outcome, redacted: value.redacted, about: note.about })
    }

    /// The note with this key. The names that a search gives to other entries, such as `thought:7`, work too.
    pub fn get(&self, key: &str) -> Result<Option<Note>> {
        let key = key.trim();
        let note =
            self.read(|db| find(db, key)?.map_or_else(|| search::named(db, key), |it| Ok(Some(it))))?;
        Ok(note.map(|note| Note { stale: self.files().stale(&note.about), ..note }))
    }

    /// The notes whose keys start with `prefix`, sorted by key.
    pub fn list(&self, prefix: &str, limit: usize) -> Result<Listing> {
        const RANGE: &str = "WHERE key >= ?1 AND key < ?1 || char(1114111)";
        let mut listing = self.read(|db| {
            let total: u32 = db.query_row(&format!("SELECT count(*) FROM notes {RANGE}"), [prefix], first)?;
            let mut rows = db.prepare(&format!("{SELECT} {RANGE} ORDER BY key"))?;
            let notes = rows.query_map([prefix], note_from)?.take(limit).collect::<rusqlite::Result<_>>()?;
            Ok(Listing { notes, total: total as usize })
        })?;
        let files = self.files();
        listing.notes.iter_mut().for_each(|note| note.stale = files.stale(&note.about));
        Ok(listing)
    }

    /// Deletes a note, and returns whether it existed. Its value stays in the history.
    pub fn delete(&self, key: &str) -> Result<bool> {
        let key = key.trim();
        Ok(self.read(|db| find(db, key))?.is_some()
            && self.write(|db| {
                retire(db, key, true)?;
                Ok(db.execute("DELETE FROM notes WHERE key = ?", [key])? > 0)
            })?)
    }

    /// Every value that the key has had, the latest first.
    pub fn history(&self, key: &str) -> Result<Vec<Version>> {
        self.read(|db| {
            let mut rows = db.prepare(
                "SELECT value, updated, NULL AS ended, 0, 1 AS is_current, id FROM notes WHERE key = ?1
                 UNION ALL SELECT value, updated, ended, deleted, 0, id FROM history WHERE key = ?1
                 ORDER BY is_current DESC, ended DESC, id DESC",
            )?;
            let versions = rows.query_map([key.trim()], |row| {
                Ok(Version {
                    value: row.get(0)?,
                    updated: row.get(1)?,
                    ended: row.get(2)?,
                    deleted: row.get(3)?,
                })
            })?;
            Ok(versions.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// The existing keys most similar to `key`, best first.
    pub fn nearest_keys(&self, key: &str) -> Result<Vec<String>> {
        let keys: Vec<String> = self.read(|db| {
            Ok(db.prepare("SELECT key FROM notes")?.query_map([], first)?.collect::<rusqlite::Result<_>>()?)
        })?;
        let wanted = letter_pairs(key);
        let likeness = |key: &str| {
            let pairs = letter_pairs(key);
            let (shared, lengths) = (pairs.intersection(&wanted).count() as f32, [pairs.len(), wanted.len()]);
            // The mean of the Dice coefficient, which tolerates a typo, and overlap, which tolerates a partial key.
            shared / (lengths[0] + lengths[1]) as f32 + shared / 2.0 / lengths[0].min(lengths[1]) as f32
        };
        let mut scored: Vec<_> = keys.into_iter().map(|key| (likeness(&key), key)).collect();
        scored.retain(|(likeness, _)| *likeness >= MIN_LIKENESS);
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        Ok(scored.into_iter().take(MAX_NEAREST_KEYS).map(|(_, key)| key).collect())
    }

    /// Returns the thought's id, and how many secrets were redacted.
    pub fn think(&self, text: &str) -> Result<(i64, usize)> {
        let accepted = self.accept("thought", text)?;
        let insert = "INSERT INTO thoughts (text, created) VALUES (?, ?) RETURNING id";
        let id = self.write(|db| Ok(db.query_row(insert, (&accepted.text, Time::now()), first)?))?;
        Ok((id, accepted.redacted))
    }

    pub(crate) fn files(&self) -> Files<'_> {
        Files::new(&self.place().checkout)
    }
}

fn letter_pairs(key: &str) -> HashSet<[char; 2]> {
    let letters = key.chars().take(MAX_KEY_BYTES).flat_map(char::to_lowercase);
    let padded = [' '].into_iter().chain(letters.map(|it| if it.is_alphanumeric() { it } else { ' ' }));
    padded.chain([' ']).collect::<Vec<_>>().windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

pub(crate) fn first<T: rusqlite::types::FromSql>(row: &Row) -> rusqlite::Result<T> {
    row.get(0)
}

pub(crate) fn note_from(row: &Row) -> rusqlite::Result<Note> {
    let about = serde_json::from_str(&row.get::<_, String>(3)?).unwrap_or_default();
    Ok(Note { key: row.get(0)?, value: row.get(1)?, updated: row.get(2)?, about, stale: Vec::new() })
}

pub(crate) fn thought_from(row: &Row) -> rusqlite::Result<Thought> {
    Ok(Thought { id: row.get(0)?, text: row.get(1)?, created: row.get(2)? })
}

pub(crate) fn find(db: &Connection, key: &str) -> Result<Option<Note>> {
    Ok(db.prepare_cached(&format!("{SELECT} WHERE key = ?"))?.query_row([key], note_from).optional()?)
}

pub(crate) fn put(db: &Connection, note: &Note) -> Result<Outcome> {
    let outcome = match find(db, &note.key)? {
        None => Outcome::Created,
        Some(old) if old.value != note.value => retire(db, &note.key, false).map(|()| Outcome::Updated)?,
        Some(old) if old.about != note.about => Outcome::Updated,
        Some(_) => return Ok(Outcome::Unchanged),
    };
    let about = serde_json::to_string(&note.about).expect("ties are strings");
    db.prepare_cached(
        "INSERT INTO notes (key, value, updated, about) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT (key) DO UPDATE SET value = ?2, updated = ?3, about = ?4",
    )?
    .execute((&note.key, &note.value, note.updated, about))?;
    Ok(outcome)
}

fn retire(db: &Connection, key: &str, deleted: bool) -> Result<()> {
    db.prepare_cached(
        "INSERT INTO history (key, value, updated, ended, deleted)
         SELECT key, value, updated, ?, ? FROM notes WHERE key = ?",
    )?
    .execute((Time::now(), deleted, key))?;
    Ok(())
}
