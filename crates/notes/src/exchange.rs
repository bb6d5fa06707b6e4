//! Export and import, in a line-based text format with one block per entry, so that it diffs well.

use std::fmt::Write;

use rusqlite::Connection;
use serde::Serialize;

use crate::notes::{self, SELECT};
use crate::{Error, Item, ItemKind, Note, Outcome, Result, Store, Thought, Tie, Time, state};

const HEADING: &str = "rtk notes ";
/// The format's version. Version 1 has only notes and thoughts.
const VERSION: u32 = 2;

#[derive(Debug, Default, Serialize)]
pub struct Export {
    pub notes: Vec<Note>,
    pub thoughts: Vec<Thought>,
    /// Tasks and decisions, archived ones too.
    pub items: Vec<Item>,
    pub history: Vec<EarlierValue>,
}

/// A value that a note had until it was overwritten or deleted.
#[derive(Debug, Serialize)]
pub struct EarlierValue {
    pub key: String,
    pub value: String,
    pub updated: Time,
    pub ended: Time,
    pub deleted: bool,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Imported {
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// This and the next two fields count the entries that were new.
    pub thoughts: usize,
    pub items: usize,
    pub history: usize,
    pub redacted: usize,
}

enum Entry {
    Note(String),
    Earlier(String),
    Thought,
    Item(ItemKind),
}

struct Block {
    line: usize,
    entry: Entry,
    time: Option<Time>,
    /// When a value was overwritten or deleted, or an item was done.
    ended: Option<Time>,
    is_deleted: bool,
    archived: Option<Time>,
    about: Vec<Tie>,
    lines: Vec<String>,
}

impl Store {
    pub fn export(&self) -> Result<Export> {
        let mut export = self.read(|db| {
            let mut notes = db.prepare(&format!("{SELECT} ORDER BY key"))?;
            let mut thoughts = db.prepare("SELECT id, text, created FROM thoughts ORDER BY created, id")?;
            let mut history = db
                .prepare("SELECT key, value, updated, ended, deleted FROM history ORDER BY key, ended, id")?;
            let history = history.query_map([], |row| {
                let (key, value, updated, ended, deleted) = row.try_into()?;
                Ok(EarlierValue { key, value, updated, ended, deleted })
            })?;
            Ok(Export {
                notes: notes.query_map([], notes::note_from)?.collect::<rusqlite::Result<_>>()?,
                thoughts: thoughts.query_map([], notes::thought_from)?.collect::<rusqlite::Result<_>>()?,
                items: state::items(db, "true ORDER BY id")?,
                history: history.collect::<rusqlite::Result<_>>()?,
            })
        })?;
        let files = self.files();
        export.notes.iter_mut().for_each(|note| note.stale = files.stale(&note.about));
        Ok(export)
    }

    /// Imports everything or nothing. An overwritten note goes to the history, and nothing is removed.
    pub fn import(&self, text: &str) -> Result<Imported> {
        let (mut blocks, mut redacted) = (Vec::new(), 0);
        for mut block in parse(text)? {
            let text = block.lines.join("\n");
            let accepted = match &mut block.entry {
                Entry::Note(key) | Entry::Earlier(key) => {
                    self.accept_key(key).map(String::from).and_then(|accepted| {
                        *key = accepted;
                        self.accept_value(key, &text)
                    })
                }
                Entry::Thought => self.accept("thought", &text),
                Entry::Item(kind) => self.accept(kind.name(), &text),
            };
            let accepted =
                accepted.map_err(|error| Error::Invalid(format!("line {}: {error}", block.line)))?;
            redacted += accepted.redacted;
            blocks.push((block, accepted.text));
        }
        self.write(|db| {
            let mut imported = Imported { redacted, ..Imported::default() };
            blocks.iter().try_for_each(|(block, text)| block.store(db, text, &mut imported))?;
            Ok(imported)
        })
    }
}

impl Block {
    /// Stores the block. `text` is its redacted text.
    fn store(&self, db: &Connection, text: &str, imported: &mut Imported) -> Result<()> {
        let time = self.time.unwrap_or_else(Time::now);
        match &self.entry {
            Entry::Note(key) => {
                let (key, value, about) = (key.clone(), text.into(), self.about.clone());
                match notes::put(db, &Note { key, value, updated: time, about, stale: Vec::new() })? {
                    Outcome::Created => imported.created += 1,
                    Outcome::Updated => imported.updated += 1,
                    Outcome::Unchanged => imported.unchanged += 1,
                }
            }
            Entry::Earlier(key) => {
                let insert =
                    "INSERT INTO history (key, value, updated, ended, deleted) SELECT ?1, ?2, ?3, ?4, ?5
                     WHERE NOT EXISTS (SELECT 1 FROM history WHERE (key, value, updated) = (?1, ?2, ?3))";
                let row = (key, text, time, self.ended.unwrap_or(time), self.is_deleted);
                imported.history += db.prepare_cached(insert)?.execute(row)?;
            }
            Entry::Thought => {
                let insert = "INSERT INTO thoughts (text, created) SELECT ?1, ?2
                     WHERE NOT EXISTS (SELECT 1 FROM thoughts WHERE text = ?1 AND created = ?2)";
                imported.thoughts += db.prepare_cached(insert)?.execute((text, time))?;
            }
            Entry::Item(kind) => {
                let update = "UPDATE items SET done = coalesce(done, ?4), archived = coalesce(archived, ?5)
                     WHERE (kind, text, created) = (?1, ?2, ?3)";
                let insert = "INSERT INTO items (kind, text, created, done, archived) VALUES (?, ?, ?, ?, ?)";
                let row = (kind.name(), text, time, self.ended, self.archived);
                if db.prepare_cached(update)?.execute(row)? == 0 {
                    imported.items += db.prepare_cached(insert)?.execute(row)?;
                }
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Export {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(out, "{HEADING}{VERSION}")?;
        for note in &self.notes {
            writeln!(out, "\nnote {}\ntime {}", field(&note.key), note.updated)?;
            note.about.iter().try_for_each(|tie| writeln!(out, "about {} {}", tie.hash, field(&tie.path)))?;
            write_text(out, &note.value)?;
        }
        for thought in &self.thoughts {
            writeln!(out, "\nthought\ntime {}", thought.created)?;
            write_text(out, &thought.text)?;
        }
        for item in &self.items {
            writeln!(out, "\n{}\ntime {}", item.kind.name(), item.created)?;
            item.done.iter().try_for_each(|time| writeln!(out, "done {time}"))?;
            item.archived.iter().try_for_each(|time| writeln!(out, "archived {time}"))?;
            write_text(out, &item.text)?;
        }
        self.history.iter().try_for_each(|EarlierValue { key, value, updated, ended, deleted }| {
            let end = if *deleted { "deleted" } else { "replaced" };
            writeln!(out, "\nearlier {}\ntime {updated}\n{end} {ended}", field(key))?;
            write_text(out, value)
        })
    }
}

fn write_text(out: &mut impl Write, text: &str) -> std::fmt::Result {
    text.split('\n').try_for_each(|line| match line {
        "" => writeln!(out, "|"),
        _ if is_fragile(line) => writeln!(out, "{}", serde_json::Value::from(line)),
        _ => writeln!(out, "| {line}"),
    })
}

/// Whether git or an editor might alter the line, so that it must be written as a JSON string.
fn is_fragile(line: &str) -> bool {
    line.ends_with(char::is_whitespace) || line.contains(|letter: char| letter.is_control() && letter != '\t')
}

fn field(text: &str) -> String {
    if is_fragile(text) || text.starts_with('"') {
        serde_json::Value::from(text).to_string()
    } else {
        text.into()
    }
}

fn unquoted(field: &str) -> Option<String> {
    if field.starts_with('"') { serde_json::from_str(field).ok() } else { Some(field.into()) }
}

fn parse(text: &str) -> Result<Vec<Block>> {
    let refuse = |why: String| Err(Error::Invalid(format!("{why}; nothing was imported")));
    let mut lines = (1..).zip(text.lines()).filter(|(_, it)| !it.trim().is_empty());
    match lines.next().and_then(|(_, first)| first.strip_prefix(HEADING)?.trim().parse::<u32>().ok()) {
        None => return refuse(format!("this is no export of notes, which starts with `{HEADING}{VERSION}`")),
        Some(version) if version > VERSION => return refuse(format!("format {version} needs a newer rtk")),
        Some(_) => {}
    }
    let mut blocks = Vec::new();
    for (number, line) in lines {
        if add_line(&mut blocks, number, line).is_none() {
            let is_conflict = ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
            let why = if is_conflict {
                "an unresolved merge conflict"
            } else {
                "neither the start of an entry, such as `note KEY`, nor one of its fields or `|` lines"
            };
            return refuse(format!("line {number} is {why}"));
        }
    }
    Ok(blocks)
}

fn add_line(blocks: &mut Vec<Block>, number: usize, line: &str) -> Option<()> {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let entry = match (word, rest) {
        ("note", key) => Entry::Note(unquoted(key)?),
        ("earlier", key) => Entry::Earlier(unquoted(key)?),
        ("thought", "") => Entry::Thought,
        ("task", "") => Entry::Item(ItemKind::Task),
        ("decision", "") => Entry::Item(ItemKind::Decision),
        _ => return add_field(blocks.last_mut()?, line, word, rest),
    };
    let (about, lines) = (Vec::new(), Vec::new());
    blocks.push(Block {
        line: number,
        entry,
        time: None,
        ended: None,
        is_deleted: false,
        archived: None,
        about,
        lines,
    });
    Some(())
}

fn add_field(block: &mut Block, line: &str, word: &str, rest: &str) -> Option<()> {
    let time = || rest.trim().parse().ok();
    match (word, &block.entry) {
        ("time", _) => block.time = Some(time()?),
        ("done", Entry::Item(_)) | ("replaced" | "deleted", Entry::Earlier(_)) => {
            (block.ended, block.is_deleted) = (Some(time()?), word == "deleted");
        }
        ("archived", Entry::Item(_)) => block.archived = Some(time()?),
        ("about", Entry::Note(_)) => {
            let (hash, path) = rest.split_once(' ')?;
            block.about.push(Tie { path: unquoted(path)?, hash: hash.into() });
        }
        ("|", _) => block.lines.push(rest.into()),
        _ => block.lines.push(serde_json::from_str(line).ok()?),
    }
    Some(())
}
