//! The working state: tasks and decisions. Items are never deleted, only archived, and search finds them there.

use std::collections::HashMap;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use crate::notes::first;
use crate::{Error, Result, Store, Time};

const COLUMNS: &str = "id, kind, text, created, done, archived";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Task,
    Decision,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Item {
    /// Unique across both kinds, and never reused.
    pub id: i64,
    pub kind: ItemKind,
    pub text: String,
    pub created: Time,
    /// When a task was finished, or a decision ceased to hold.
    pub done: Option<Time>,
    pub archived: Option<Time>,
}

/// Each list has the oldest first.
#[derive(Debug, Serialize)]
pub struct State {
    pub tasks: Vec<Item>,
    pub decisions: Vec<Item>,
    /// How many items the archive holds.
    pub archived: u32,
}

#[derive(Debug, Serialize)]
pub struct Added {
    #[serde(flatten)]
    pub item: Item,
    pub redacted: usize,
}

/// The ids that were archived, grouped by reason.
#[derive(Debug, Default, Serialize)]
pub struct Compacted {
    pub finished: Vec<i64>,
    pub duplicates: Vec<i64>,
    pub old: Vec<i64>,
    /// How many items stay.
    pub kept: usize,
}

/// What a new conversation is told. Each list has the latest first, and may be truncated.
#[derive(Debug)]
pub struct Agenda {
    pub tasks: Vec<Item>,
    pub open_tasks: usize,
    pub keys: Vec<String>,
    pub notes: usize,
}

impl ItemKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Decision => "decision",
        }
    }
}

impl Store {
    pub fn state(&self) -> Result<State> {
        self.read(|db| state_where(db, "archived IS NULL"))
    }

    pub fn archive(&self) -> Result<State> {
        self.read(|db| state_where(db, "archived IS NOT NULL"))
    }

    pub fn add_item(&self, kind: ItemKind, text: &str) -> Result<Added> {
        let accepted = self.accept(kind.name(), text.trim())?;
        let insert = format!("INSERT INTO items (kind, text, created) VALUES (?, ?, ?) RETURNING {COLUMNS}");
        let item = self.write(|db| {
            Ok(db.query_row(&insert, (kind.name(), &accepted.text, Time::now()), item_from)?)
        })?;
        Ok(Added { item, redacted: accepted.redacted })
    }

    /// Finishing an item again changes nothing.
    pub fn finish_item(&self, id: i64) -> Result<Item> {
        let update = format!("UPDATE items SET done = coalesce(done, ?) WHERE id = ? RETURNING {COLUMNS}");
        let finished =
            self.change_items(|db| Ok(db.query_row(&update, (Time::now(), id), item_from).optional()?))?;
        finished.ok_or_else(|| Error::Invalid(format!("no task or decision has the id {id}")))
    }

    /// Archives every item, and returns how many there were.
    pub fn clear_state(&self) -> Result<usize> {
        self.change_items(|db| {
            Ok(db.execute("UPDATE items SET archived = ? WHERE archived IS NULL", [Time::now()])?)
        })
    }

    /// Archives the items that are finished, repeated by a later item, or older than `age`.
    pub fn compact_state(&self, age: Duration) -> Result<Compacted> {
        self.change_items(|db| {
            let now = Time::now();
            let oldest = Time(now.0.saturating_sub(age.as_millis().try_into().unwrap_or(i64::MAX)));
            let compacted = select_for_archive(&items(db, "archived IS NULL ORDER BY id")?, oldest);
            let mut archive = db.prepare("UPDATE items SET archived = ? WHERE id = ?")?;
            for id in compacted.finished.iter().chain(&compacted.duplicates).chain(&compacted.old) {
                archive.execute((now, id))?;
            }
            Ok(compacted)
        })
    }

    /// At most `limit` open tasks, and as many keys.
    pub fn agenda(&self, limit: u32) -> Result<Agenda> {
        const OPEN: &str = "archived IS NULL AND done IS NULL AND kind = 'task'";
        self.read(|db| {
            let count = |rows: &str| db.query_row(&format!("SELECT count(*) FROM {rows}"), [], first::<u32>);
            let mut keys = db.prepare("SELECT key FROM notes ORDER BY updated DESC, id DESC LIMIT ?")?;
            Ok(Agenda {
                tasks: items(db, &format!("{OPEN} ORDER BY id DESC LIMIT {limit}"))?,
                open_tasks: count(&format!("items WHERE {OPEN}"))? as usize,
                keys: keys.query_map([limit], first)?.collect::<rusqlite::Result<_>>()?,
                notes: count("notes")? as usize,
            })
        })
    }

    /// Runs a write, unless there is no store: then there is nothing to change, and none is created.
    fn change_items<T: Default>(&self, change: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        if self.place().exists() { self.write(change) } else { Ok(T::default()) }
    }
}

/// Decides what to archive. Of duplicates the latest stays, unless another was finished while it was open.
fn select_for_archive(items: &[Item], oldest: Time) -> Compacted {
    let mut twins: HashMap<_, Vec<&Item>> = HashMap::new();
    items.iter().for_each(|item| twins.entry(duplicate_key(item)).or_default().push(item));
    let mut compacted = Compacted::default();
    for item in items {
        let takes_its_place =
            |twin: &&Item| twin.id > item.id || twin.done.is_some_and(|done| done > item.created);
        if item.done.is_some() {
            compacted.finished.push(item.id);
        } else if twins[&duplicate_key(item)].iter().rev().any(takes_its_place) {
            compacted.duplicates.push(item.id);
        } else if item.created < oldest {
            compacted.old.push(item.id);
        } else {
            compacted.kept += 1;
        }
    }
    compacted
}

/// The key for finding duplicates, which ignores case, spacing and a closing full stop.
fn duplicate_key(item: &Item) -> (ItemKind, String) {
    let words: Vec<_> = item.text.trim_end_matches('.').split_whitespace().collect();
    (item.kind, words.join(" ").to_lowercase())
}

fn state_where(db: &Connection, condition: &str) -> Result<State> {
    let all = items(db, &format!("{condition} ORDER BY id"))?;
    let (tasks, decisions) = all.into_iter().partition(|item| item.kind == ItemKind::Task);
    let archived = db.query_row("SELECT count(*) FROM items WHERE archived IS NOT NULL", [], first)?;
    Ok(State { tasks, decisions, archived })
}

pub(crate) fn items(db: &Connection, clauses: &str) -> Result<Vec<Item>> {
    let mut select = db.prepare(&format!("SELECT {COLUMNS} FROM items WHERE {clauses}"))?;
    Ok(select.query_map([], item_from)?.collect::<rusqlite::Result<_>>()?)
}

fn item_from(row: &Row) -> rusqlite::Result<Item> {
    let is_task = row.get::<_, String>(1)? == ItemKind::Task.name();
    Ok(Item {
        id: row.get(0)?,
        kind: if is_task { ItemKind::Task } else { ItemKind::Decision },
        text: row.get(2)?,
        created: row.get(3)?,
        done: row.get(4)?,
        archived: row.get(5)?,
    })
}
