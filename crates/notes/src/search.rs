//! Ranked search over notes, thoughts and archived items. The query is only ever words, never FTS5 syntax.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use crate::notes::first;
use crate::{Note, Result, Stale, Store, Tie, Time, terms};

const TELLING_STEM_CHARS: usize = 5;
const MAX_QUERY_WORDS: usize = 32;
/// A word in this many entries is only used to filter: ranking by it, or expanding it as a prefix, would read them all.
const COMMON: usize = 500;
const SNIPPET_CHARS: usize = 160;
const SNIPPET_LEAD_CHARS: usize = 40;
const FILLERS: &str = "a an and are as at be by do does for from how i in is it of on or our the to we what \
                       when where which who why with";

/// Each searchable table, its columns for `title, text, updated, about`, and the condition on its rows. An entry's
/// number is its row's id times four, plus the table's index in this list.
const SOURCES: [(&str, &str, &str); 3] = [
    ("notes", "key AS title, value AS text, updated, about", "1"),
    ("thoughts", "'', text, created, '[]'", "1"),
    ("items", "kind, text, created, '[]'", "archived IS NOT NULL"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Note,
    Thought,
    Task,
    Decision,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub kind: Kind,
    /// A note's key; for the other kinds, the kind and id, as in `thought:7`.
    pub key: String,
    pub snippet: String,
    pub updated: Time,
    pub stale: Vec<Stale>,
}

#[derive(Debug, Serialize)]
pub struct Found {
    pub hits: Vec<Hit>,
    /// Whether there are more hits than the limit.
    pub more: bool,
}

pub(crate) struct Entry {
    kind: Kind,
    id: i64,
    pub title: String,
    pub text: String,
    updated: Time,
    about: Vec<Tie>,
}

struct Word {
    text: String,
    stem: String,
}

impl Word {
    /// The prefix to match. A long stem also finds related words that stem differently, such as `expiry` for `expire`.
    fn prefix(&self) -> &str {
        let is_telling = self.stem.chars().count() >= TELLING_STEM_CHARS && self.text.starts_with(&self.stem);
        if is_telling { &self.stem } else { &self.text }
    }
}

impl Store {
    /// The entries with all of the query's words, best first. If there are none, the entries with any of them.
    pub fn search(&self, query: &str, limit: usize) -> Result<Found> {
        self.present(query, limit, |db| rank(db, query, limit.saturating_add(1)))
    }

    pub(crate) fn present(
        &self,
        query: &str,
        limit: usize,
        ranking: impl Fn(&Connection) -> Result<Vec<i64>>,
    ) -> Result<Found> {
        let (entries, more) = self.read(|db| {
            let ranked = ranking(db)?;
            let entries = ranked.iter().take(limit).filter_map(|&entry| load(db, entry).transpose());
            Ok((entries.collect::<Result<Vec<_>>>()?, ranked.len() > limit))
        })?;
        let (files, words) = (self.files(), query_words(query));
        let hit = |entry: Entry| Hit {
            kind: entry.kind,
            snippet: snippet(&entry.text, query, &words),
            key: match entry.kind {
                Kind::Note => entry.title,
                Kind::Thought => format!("thought:{}", entry.id),
                _ => format!("{}:{}", entry.title, entry.id),
            },
            updated: entry.updated,
            stale: files.stale(&entry.about),
        };
        Ok(Found { hits: entries.into_iter().map(hit).collect(), more })
    }
}

pub(crate) fn load(db: &Connection, entry: i64) -> Result<Option<Entry>> {
    let Some(&(table, columns, condition)) = SOURCES.get((entry & 3) as usize) else { return Ok(None) };
    let mut select =
        db.prepare_cached(&format!("SELECT {columns} FROM {table} WHERE id = ? AND {condition}"))?;
    let found = select.query_row([entry >> 2], |row| {
        let title: String = row.get(0)?;
        let kind = match (table, &*title) {
            ("notes", _) => Kind::Note,
            ("thoughts", _) => Kind::Thought,
            (_, "task") => Kind::Task,
            _ => Kind::Decision,
        };
        let about = serde_json::from_str(&row.get::<_, String>(3)?).unwrap_or_default();
        Ok(Entry { kind, id: entry >> 2, title, text: row.get(1)?, updated: row.get(2)?, about })
    });
    Ok(found.optional()?)
}

/// The thought or archived item with a name such as `thought:7`, presented as a note.
pub(crate) fn named(db: &Connection, name: &str) -> Result<Option<Note>> {
    let Some((kind, Ok(id))) = name.split_once(':').map(|(kind, id)| (kind, id.parse::<u32>())) else {
        return Ok(None);
    };
    let entry = load(db, i64::from(id) << 2 | if kind == "thought" { 1 } else { 2 })?;
    Ok(entry.filter(|entry| entry.kind == Kind::Thought || entry.title == kind).map(|entry| Note {
        key: name.into(),
        value: entry.text,
        updated: entry.updated,
        about: Vec::new(),
        stale: Vec::new(),
    }))
}

/// Makes the search index agree with a row that was added, changed or removed.
pub(crate) fn reindex(db: &Connection, table: &str, id: i64) -> Result<()> {
    let Some(place) = SOURCES.iter().position(|source| source.0 == table) else { return Ok(()) };
    let entry = id << 2 | place as i64;
    db.prepare_cached("DELETE FROM vectors WHERE entry = ?")?.execute([entry])?;
    db.prepare_cached("DELETE FROM search WHERE rowid = ?")?.execute([entry])?;
    if let Some(Entry { title, text, .. }) = load(db, entry)? {
        let row = (entry, terms::indexed(&title), terms::indexed(&text));
        db.prepare_cached("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)")?.execute(row)?;
    }
    Ok(())
}

fn query_words(query: &str) -> Vec<Word> {
    let mut seen = HashSet::new();
    let mut words: Vec<_> = terms::words(query, false).into_iter().map(|(_, word)| word).collect();
    // Drops words of combining accents alone. FTS5 strips those, and the empty prefix would match every word.
    words.retain(|word| !word.chars().all(|letter| matches!(letter, '\u{300}'..='\u{36f}')));
    let is_filler = |word: &String| FILLERS.split(' ').any(|filler| filler == word);
    let has_others = !words.iter().all(is_filler);
    words.retain(|word| !(has_others && is_filler(word)) && seen.insert(word.clone()));
    words.into_iter().take(MAX_QUERY_WORDS).map(|text| Word { stem: terms::stem(&text), text }).collect()
}

pub(crate) fn rank(db: &Connection, query: &str, limit: usize) -> Result<Vec<i64>> {
    let (query, words) = (query.trim(), query_words(query));
    let entries = |sql: &str, parameter: &str, limit: usize| -> Result<Vec<i64>> {
        let limit = i64::try_from(limit).unwrap_or(-1);
        let mut select = db.prepare_cached(&format!("{sql} LIMIT ?2"))?;
        Ok(select.query_map((parameter, limit), first)?.collect::<rusqlite::Result<_>>()?)
    };
    if words.is_empty() {
        let holding = "SELECT id * 4 FROM notes WHERE instr(key || ' ' || value, ?1)
            UNION ALL SELECT id * 4 + 1 FROM thoughts WHERE instr(text, ?1)
            UNION ALL SELECT id * 4 + 2 FROM items WHERE archived IS NOT NULL AND instr(text, ?1)";
        return entries(holding, query, if query.is_empty() { 0 } else { limit });
    }
    let matching = "SELECT rowid FROM search WHERE search MATCH ?1";
    let best = format!("{matching} ORDER BY bm25(search, 4.0, 1.0), rowid DESC");
    let (mut all, mut rare) = (Vec::new(), Vec::new());
    for word in &words {
        let (prefix, stem) = (word.prefix(), &word.stem);
        if entries(matching, &format!("\"{stem}\""), COMMON)?.len() == COMMON {
            all.push(format!("\"{stem}\""));
        } else {
            let star = if prefix.len() > 1 { "*" } else { "" };
            rare.push(format!("(\"{stem}\" OR \"{prefix}\"{star})"));
        }
    }
    let has_common = !all.is_empty();
    all.extend(rare.iter().cloned());
    let mut ranked = if has_common && !rare.is_empty() {
        let complete: HashSet<_> = entries(matching, &all.join(" AND "), usize::MAX)?.into_iter().collect();
        let mut ranked = entries(&best, &rare.join(" OR "), usize::MAX)?;
        ranked.retain(|entry| complete.is_empty() || complete.contains(entry));
        ranked
    } else {
        entries(&best, &all.join(" AND "), limit)?
    };
    if ranked.is_empty() && all.len() > 1 {
        ranked = entries(&best, &all.join(" OR "), limit)?;
    }
    if let Some(&named) = entries("SELECT id * 4 FROM notes WHERE key = ?1", query, 1)?.first() {
        ranked.retain(|&entry| entry != named);
        ranked.insert(0, named);
    }
    ranked.truncate(limit);
    Ok(ranked)
}

/// An excerpt on one line, starting a little before the place with the most query words close together.
fn snippet(text: &str, query: &str, words: &[Word]) -> String {
    let line = rtk_text::squeezed(text);
    if line.chars().count() <= SNIPPET_CHARS {
        return line;
    }
    let which = |(at, found): (usize, String)| {
        let stem = terms::stem(&found);
        Some((at, words.iter().position(|word| found.starts_with(word.prefix()) || stem == word.stem)?))
    };
    let mut places: Vec<_> = terms::words(&line, true).into_iter().filter_map(which).collect();
    places.sort_unstable();
    let company = |&index: &usize| {
        let end = places[index].0 + SNIPPET_CHARS - SNIPPET_LEAD_CHARS;
        places[index..]
            .iter()
            .take_while(|(at, _)| *at < end)
            .map(|place| place.1)
            .collect::<HashSet<_>>()
            .len()
    };
    let densest = (0..places.len()).rev().max_by_key(company).map(|index| places[index].0);
    let at = densest.or_else(|| line.find(query.trim())).unwrap_or(0);
    let lead = line[..at].char_indices().rev().nth(SNIPPET_LEAD_CHARS).map(|(start, _)| start);
    let start = lead.map_or(0, |start| line[start..at].find(' ').map_or(start, |gap| start + gap + 1));
    let shown: String = line[start..].chars().take(SNIPPET_CHARS).collect();
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("{}{shown}{}", mark(start > 0), mark(start + shown.len() < line.len()))
}
