//! Brings the rows in step with the tree: changed files are read on all cores, and written by one thread.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use rtk_code::Language;
use rusqlite::Connection;

use crate::database;
use crate::error::Result;
use crate::facet::{FACETS, Insert};
use crate::index::{FileId, Options};
use crate::snapshot::Snapshot;
use crate::source::{self, Skip, Source};
use crate::walk::walk;

/// Limits how many extracted files wait in memory for the writer.
const MAX_QUEUED_FILES: usize = 64;
/// Parsers recurse on some inputs.
pub const STACK_BYTES: usize = 16 << 20;

/// How many files an update touched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Update {
    pub added: usize,
    pub changed: usize,
    pub removed: usize,
}

#[derive(Clone, Copy)]
struct Stored {
    id: FileId,
    hash: i64,
}

struct Extracted {
    hash: i64,
    content: Result<Content, Skip>,
}

struct Content {
    language: Option<Language>,
    bytes: usize,
    lines: usize,
    outline: String,
    inserts: Vec<Insert>,
}

/// The files that may differ from their rows, and the rows whose files are gone.
struct Difference<'d> {
    suspects: Vec<(&'d str, Option<Stored>)>,
    gone: Vec<FileId>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Updates the index in one transaction, so readers never see half an update and a killed writer changes nothing.
pub fn update(db: &Connection, root: &Path, options: &Options) -> Result<Update> {
    let tree = walk(root);
    let transaction = db.unchecked_transaction()?;
    let Difference { suspects, gone } = difference(db, &tree)?;
    let mut update = Update { removed: gone.len(), ..Update::default() };
    gone.into_iter().try_for_each(|id| remove(db, id))?;

    let (next, redactor) = (AtomicUsize::new(0), options.redactor);
    std::thread::scope(|scope| -> Result<()> {
        let (sender, results) = mpsc::sync_channel(MAX_QUEUED_FILES);
        for _ in 0..cores().min(suspects.len()) {
            let (sender, next, suspects) = (sender.clone(), &next, &suspects);
            let work = move || {
                while let Some(&(path, stored)) = suspects.get(next.fetch_add(1, Relaxed))
                    && sender.send((path, stored, extract(root, path, stored, redactor))).is_ok()
                {
                }
            };
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .map_err(crate::Error::on(root))?;
        }
        drop(sender);
        for (done, (path, stored, extracted)) in results.into_iter().enumerate() {
            (options.progress)(done + 1, suspects.len());
            let Some(extracted) = extracted else { continue };
            stored.iter().try_for_each(|stored| remove(db, stored.id))?;
            insert(db, path, extracted)?;
            *if stored.is_some() { &mut update.changed } else { &mut update.added } += 1;
        }
        Ok(())
    })?;
    database::set_meta(db, "snapshot", &tree.0)?;
    transaction.commit()?;
    Ok(update)
}

/// How many files an update would look at or remove.
pub fn pending(db: &Connection, root: &Path) -> Result<usize> {
    let tree = walk(root);
    let Difference { suspects, gone } = difference(db, &tree)?;
    let differs = |(path, stored): &&(&str, Option<Stored>)| {
        stored.is_none_or(|stored| stored.hash != hash(&source::read_bytes(root, path)))
    };
    Ok(suspects.iter().filter(differs).count() + gone.len())
}

fn difference<'t>(db: &Connection, tree: &'t Snapshot) -> Result<Difference<'t>> {
    let before = database::snapshot(db)?;
    let stamps: HashMap<_, _> =
        before.entries().filter(|entry| entry.is_content).map(|entry| (entry.path, entry.stamp)).collect();
    let mut stored: HashMap<String, Stored> = (db.prepare("SELECT path, id, hash FROM files")?)
        .query_map([], |row| Ok((row.get(0)?, Stored { id: FileId(row.get(1)?), hash: row.get(2)? })))?
        .collect::<Result<_, _>>()?;
    let suspects = tree.entries().filter(|entry| entry.is_content).filter_map(|entry| {
        let row = stored.remove(entry.path);
        let is_same = row.is_some() && stamps.get(entry.path).is_some_and(|stamp| stamp.matches(entry.stamp));
        (!is_same).then_some((entry.path, row))
    });
    let suspects = suspects.collect();
    Ok(Difference { suspects, gone: stored.into_values().map(|row| row.id).collect() })
}

fn hash(bytes: &Result<Vec<u8>, Skip>) -> i64 {
    bytes.as_ref().map_or_else(|&skip| skip as i64, |bytes| xxhash_rust::xxh3::xxh3_64(bytes).cast_signed())
}

/// `None` if the content is as stored.
fn extract(
    root: &Path,
    path: &str,
    stored: Option<Stored>,
    redactor: &rtk_redact::Redactor,
) -> Option<Extracted> {
    let bytes = source::read_bytes(root, path);
    let hash = hash(&bytes);
    if stored.is_some_and(|stored| stored.hash == hash) {
        return None;
    }
    let analyse = |text: String| {
        let language = Language::detect(Path::new(path), &text);
        let (outline, facts) = rtk_code::outline_and_facts(language, &text);
        let source = Source { path, text: &text, language, outline: &outline, facts: facts.as_ref() };
        let inserts = FACETS.iter().map(|facet| (facet.extract)(&source)).collect();
        let outline = serde_json::to_string(&outline).expect("an outline is plain data");
        Content { language, bytes: text.len(), lines: text.lines().count(), outline, inserts }
    };
    // One file that trips a parser must not cost the whole index.
    let analyse = |text| std::panic::catch_unwind(|| analyse(text)).map_err(|_| Skip::Unreadable);
    // What is stored must not depend on the conversation that happened to build the index.
    let redactor = &redactor.renumbered();
    Some(Extracted {
        hash,
        content: bytes.and_then(|bytes| source::text_of(path, &bytes, redactor)).and_then(analyse),
    })
}

fn insert(db: &Connection, path: &str, Extracted { hash, content }: Extracted) -> Result<()> {
    let mut add = db.prepare_cached(
        "INSERT INTO files (path, hash, skipped, language, bytes, lines) VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    let content = match content {
        Ok(content) => content,
        Err(skip) => return Ok(add.execute((path, hash, skip.name(), None::<&str>, 0, 0)).map(drop)?),
    };
    let language = content.language.map(Language::name);
    let id = FileId(add.insert((
        path,
        hash,
        None::<&str>,
        language,
        content.bytes as i64,
        content.lines as i64,
    ))?);
    db.prepare_cached("INSERT INTO outlines VALUES (?, ?)")?.execute((id.0, content.outline))?;
    content.inserts.into_iter().try_for_each(|insert| insert(db, id))
}

fn remove(db: &Connection, id: FileId) -> Result<()> {
    FACETS.iter().try_for_each(|facet| (facet.remove)(db, id))?;
    db.prepare_cached("DELETE FROM outlines WHERE file = ?")?.execute([id.0])?;
    db.prepare_cached("DELETE FROM files WHERE id = ?")?.execute([id.0])?;
    Ok(())
}
