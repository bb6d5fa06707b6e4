//! The search's tables: the chunks of each file, and the terms of each chunk.
//!
//! FTS5 serves only as a compact inverted index that is quick to write; `score` does the scoring. Each token is
//! `TERM_MARK`, where the mark says how the term occurs, and a chunk's id encodes its file and length. So one range
//! scan gives all that scoring needs of a term, without a look-up for each chunk.

use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use super::chunks::{self, Span};
use super::role::Role;
use super::words;
use crate::FastMap;
use crate::error::Result;
use crate::facet::{Facet, Insert};
use crate::index::{FileId, Index};
use crate::source::Source;

pub static FACET: Facet = Facet {
    schema: "CREATE TABLE chunks (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, start_line INTEGER NOT NULL,
                                  end_line INTEGER NOT NULL, symbol TEXT NOT NULL, name TEXT);
             CREATE INDEX chunks_by_name ON chunks (name) WHERE name IS NOT NULL;
             CREATE TABLE search_files (file INTEGER PRIMARY KEY, words INTEGER NOT NULL,
                                        chunks INTEGER NOT NULL, role INTEGER NOT NULL);
             CREATE VIRTUAL TABLE search_tokens USING fts5(tokens, content='', contentless_delete=1,
                                                           detail=none, tokenize=\"ascii tokenchars '_'\");
             INSERT INTO search_tokens (search_tokens, rank) VALUES ('hashsize', 16777216);
             CREATE VIRTUAL TABLE search_postings USING fts5vocab(search_tokens, instance);",
    version: 3,
    extract,
    remove,
};

/// A chunk's id, which is stable while its file is unchanged and is never reused.
///
/// From the highest bits: the file, 20 bits of position in the file, one bit for a test, 7 bits of length.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct ChunkId(pub i64);

const FILE_SHIFT: u32 = 28;
const MAX_CHUNKS: usize = 1 << 20;
const TEST_BIT: i64 = 1 << 7;
const WORDS_PER_STEP: usize = 4;

impl ChunkId {
    fn new(file: FileId, position: usize, is_test: bool, words: usize) -> Self {
        let length = (words.div_ceil(WORDS_PER_STEP) as i64).min(TEST_BIT - 1);
        Self(file.0 << FILE_SHIFT | (position as i64) << 8 | (i64::from(is_test) * TEST_BIT) | length)
    }

    pub fn file(self) -> FileId {
        FileId(self.0 >> FILE_SHIFT)
    }

    pub(super) fn is_test(self) -> bool {
        self.0 & TEST_BIT != 0
    }

    pub(super) fn words(self) -> f32 {
        (self.0 & (TEST_BIT - 1)) as f32 * WORDS_PER_STEP as f32
    }
}

/// A range of lines in a file, counted from 1 and inclusive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chunk {
    pub id: ChunkId,
    pub start_line: usize,
    pub end_line: usize,
    /// The definition that the chunk is, or is part of, as in `Session.renew`. Empty between definitions.
    pub symbol: String,
}

/// How a term occurs in a chunk.
#[derive(Debug, Clone, Copy)]
pub enum Mark {
    /// About this many times in its text.
    Text(f32),
    /// In the name of something that it defines.
    Name,
    /// These two describe the file, and are kept with its first chunk.
    FileName,
    Folder,
}

/// The counts that a mark can represent. Other counts are rounded down.
const COUNTS: [u32; 10] = [1, 2, 3, 4, 5, 7, 10, 14, 20, 30];

impl Mark {
    fn read(mark: u8) -> Option<Self> {
        Some(match mark {
            b'n' => Self::Name,
            b'f' => Self::FileName,
            b'd' => Self::Folder,
            _ => Self::Text(*COUNTS.get(usize::from(mark.checked_sub(b'0')?))? as f32),
        })
    }
}

/// Counts a file's terms, a chunk at a time. Each identifier is split and stemmed once.
#[derive(Default)]
struct Tally<'t> {
    identifiers: FastMap<&'t str, Vec<usize>>,
    numbers: FastMap<String, usize>,
    counts: Vec<(String, u32)>,
    counted: Vec<usize>,
    words: usize,
}

impl<'t> Tally<'t> {
    fn add(&mut self, text: &'t str) {
        for identifier in words::identifiers(text) {
            let numbers = self.identifiers.entry(identifier).or_insert_with(|| {
                let number = |term: String| {
                    *self.numbers.entry(term).or_insert_with_key(|term| {
                        self.counts.push((term.clone(), 0));
                        self.counts.len() - 1
                    })
                };
                words::terms_of(identifier).into_iter().map(number).collect()
            });
            self.words += numbers.len();
            for &number in numbers.iter() {
                if self.counts[number].1 == 0 {
                    self.counted.push(number);
                }
                self.counts[number].1 += 1;
            }
        }
    }

    /// Appends the counted terms to `tokens`, each with `mark` or else its count, and resets the counts.
    fn drain(&mut self, mark: Option<char>, tokens: &mut String) {
        for number in self.counted.drain(..) {
            let (term, count) = &mut self.counts[number];
            let step = COUNTS.partition_point(|step| step <= count) - 1;
            tokens.push_str(term);
            tokens.extend(['_', mark.unwrap_or(char::from(b'0' + step as u8)), ' ']);
            *count = 0;
        }
    }
}

fn extract(source: &Source) -> Insert {
    let lines: Vec<&str> = source.text.lines().collect();
    let mut definitions = chunks::definitions(&source.outline.symbols).into_iter().peekable();
    let spans = chunks::spans(&source.outline.symbols, lines.len());
    let mut tally = Tally::default();
    let mut tokens = String::new();
    let (folder, name) = file_name(source.path);
    for (text, mark) in [(name, 'f'), (folder, 'd')] {
        tally.add(text);
        tally.drain(Some(mark), &mut tokens);
    }
    let mut rows: Vec<(Span, usize, String)> = Vec::new();
    for span in spans.iter().take(MAX_CHUNKS) {
        tally.words = 0;
        for line in &lines[span.start_line - 1..span.end_line] {
            tally.add(line);
        }
        let words = tally.words;
        if words == 0 {
            continue;
        }
        tally.add(&span.symbol);
        tally.drain(None, &mut tokens);
        while let Some(symbol) = definitions.next_if(|symbol| symbol.line <= span.end_line) {
            tally.add(&symbol.name);
        }
        tally.drain(Some('n'), &mut tokens);
        rows.push((span.clone(), words, std::mem::take(&mut tokens)));
    }
    let role = Role::of(source);
    Box::new(move |db, file| {
        let words: usize = rows.iter().map(|(_, words, _)| words).sum();
        db.prepare_cached("INSERT INTO search_files VALUES (?, ?, ?, ?)")?.execute((
            file.0,
            words as i64,
            rows.len() as i64,
            role as i64,
        ))?;
        let mut add_chunk = db.prepare_cached("INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?)")?;
        let mut add_tokens = db.prepare_cached("INSERT INTO search_tokens (rowid, tokens) VALUES (?, ?)")?;
        for (position, (span, words, tokens)) in rows.into_iter().enumerate() {
            let id = ChunkId::new(file, position, span.is_test, words).0;
            let name = span.symbol.rsplit('.').next().filter(|name| role == Role::Source && !name.is_empty());
            add_chunk.execute((
                id,
                file.0,
                span.start_line as i64,
                span.end_line as i64,
                &span.symbol,
                name,
            ))?;
            add_tokens.execute((id, tokens))?;
        }
        Ok(())
    })
}

/// Splits a path into its folders and its stem. A file such as `mod.rs` takes its folder's name.
pub fn file_name(path: &str) -> (&str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    match name.rsplit_once('.') {
        Some(("mod" | "index" | "__init__", _)) => folder.rsplit_once('/').unwrap_or(("", folder)),
        Some((name, _)) if !name.is_empty() => (folder, name),
        _ => (folder, name),
    }
}

fn ids_of(file: FileId) -> [i64; 2] {
    [file.0 << FILE_SHIFT, ((file.0 + 1) << FILE_SHIFT) - 1]
}

fn remove(db: &Connection, file: FileId) -> Result<()> {
    for chunk in chunks_in(db, file)? {
        db.prepare_cached("DELETE FROM search_tokens WHERE rowid = ?")?.execute([chunk.id.0])?;
    }
    db.prepare_cached("DELETE FROM chunks WHERE id BETWEEN ? AND ?")?.execute(ids_of(file))?;
    db.prepare_cached("DELETE FROM search_files WHERE file = ?")?.execute([file.0])?;
    Ok(())
}

const SELECT_CHUNKS: &str = "SELECT id, start_line, end_line, symbol FROM chunks";

fn read_chunk(row: &Row) -> rusqlite::Result<Chunk> {
    let line = |column: usize| row.get::<_, u32>(column).map(|line| line as usize);
    Ok(Chunk { id: ChunkId(row.get(0)?), start_line: line(1)?, end_line: line(2)?, symbol: row.get(3)? })
}

fn chunks_in(db: &Connection, file: FileId) -> Result<Vec<Chunk>> {
    let mut all = db.prepare_cached(&format!("{SELECT_CHUNKS} WHERE id BETWEEN ? AND ?"))?;
    Ok(all.query_map(ids_of(file), read_chunk)?.collect::<Result<_, _>>()?)
}

/// A file's chunks, in order. Stretches without a word are in none.
pub fn chunks_of(index: &Index, file: FileId) -> Result<Vec<Chunk>> {
    chunks_in(&index.db, file)
}

pub fn chunk(index: &Index, id: ChunkId) -> Result<Option<Chunk>> {
    let mut one = index.db.prepare_cached(&format!("{SELECT_CHUNKS} WHERE id = ?"))?;
    Ok(one.query_row([id.0], read_chunk).optional()?)
}

/// The source file that defines a name, if exactly one does.
pub fn only_definer(index: &Index, name: &str) -> Result<Option<FileId>> {
    let mut definers = index.db.prepare_cached("SELECT DISTINCT file FROM chunks WHERE name = ? LIMIT 2")?;
    let files: Vec<i64> = definers.query_map([name], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(if let [file] = files[..] { Some(FileId(file)) } else { None })
}

pub fn postings(index: &Index, term: &str) -> Result<Vec<(ChunkId, Mark)>> {
    let mut scan =
        index.db.prepare_cached("SELECT term, doc FROM search_postings WHERE term >= ? AND term <= ?")?;
    let mut rows = scan.query([format!("{term}_"), format!("{term}_z")])?;
    let mut postings = Vec::new();
    while let Some(row) = rows.next()? {
        let mark = row.get_ref(0)?.as_bytes().ok().and_then(|token| Mark::read(*token.last()?));
        let chunk = ChunkId(row.get(1)?);
        postings.extend(mark.map(|mark| (chunk, mark)));
    }
    Ok(postings)
}

pub struct FileFacts {
    pub words: f32,
    pub chunks: f32,
    pub role: Role,
}

pub fn file_facts(index: &Index) -> Result<FastMap<FileId, FileFacts>> {
    let mut all = index.db.prepare_cached("SELECT file, words, chunks, role FROM search_files")?;
    let facts = |row: &Row| {
        let role = Role::ALL.get(usize::from(row.get::<_, u8>(3)?)).copied().unwrap_or(Role::Source);
        Ok((FileId(row.get(0)?), FileFacts { words: row.get(1)?, chunks: row.get(2)?, role }))
    };
    Ok(all.query_map([], facts)?.collect::<Result<_, _>>()?)
}
