//! A search's answer as text, in the order of the ranking: the best definitions' source, and a line for each other hit.

use std::collections::HashSet;

use rtk_text::is_hidden;

use super::bodies::body;
use super::{Hit, Snippet};
use crate::error::Result;
use crate::excerpt::{self, Excerpt};
use crate::index::Index;

/// The source shown for one query, and for all of a call's queries. More would cost more than the read that it saves.
const BYTES_PER_QUERY: usize = 6_000;
const BYTES_PER_CALL: usize = 15_000;
/// No body takes more than this share of a query's bytes.
const MIN_BODIES: usize = 2;
/// With less room than this, a hit gets its line instead of a scrap.
const MIN_BODY_BYTES: usize = 500;
const FILES_WITH_BODIES: usize = 3;
/// A file gets a body only if it scores at least this share of the best one.
const MIN_SCORE: f64 = 0.6;
pub const NO_MATCHES: &str = "no matches: try other words, or grep for a literal";
const WEAK: &str = "[weak matches: the project may lack this, or use other words for it]";

/// Writes the answers to one call's queries. A body that one of them shows is not shown again.
pub struct Composer<'c> {
    index: &'c Index<'c>,
    options: excerpt::Options<'c>,
    /// Turns a path from the root into one that [`excerpt::render`] shows rightly.
    locate: &'c dyn Fn(&str) -> String,
    bytes_per_query: usize,
    shown: HashSet<(String, usize)>,
}

impl<'c> Composer<'c> {
    pub fn new(
        index: &'c Index,
        options: excerpt::Options<'c>,
        locate: &'c dyn Fn(&str) -> String,
        queries: usize,
    ) -> Self {
        let bytes_per_query = BYTES_PER_QUERY.min(BYTES_PER_CALL.min(options.max_bytes / 2) / queries.max(1));
        Self { index, options, locate, bytes_per_query, shown: HashSet::new() }
    }

    pub fn answer(&mut self, hits: &[Hit]) -> Result<String> {
        let (mut text, mut room) = (String::new(), self.bytes_per_query);
        text.extend(caution(hits).map(|line| line + "\n"));
        for (rank, hit) in hits.iter().enumerate() {
            let path = (self.locate)(&hit.path);
            let name = excerpt::path_from(self.options.folder, &path).replace(is_hidden, "\u{fffd}");
            let mut unshown: Vec<_> = hit.snippets.iter().collect();
            if rank < FILES_WITH_BODIES && hit.score >= MIN_SCORE && !path.contains(is_hidden) {
                let source = self.source(hit, &path, &name, &mut unshown, room)?;
                room = room.saturating_sub(source.len());
                text += &source;
            }
            text.extend(unshown.iter().map(|snippet| {
                let line = snippet.lines.first().map_or("", |line| line.text.trim());
                format!("{}: {line}\n", place(&name, snippet))
            }));
        }
        Ok(if hits.is_empty() { format!("{NO_MATCHES}\n") } else { text })
    }

    /// The bodies of a file's snippets. Those that get none stay in `snippets`.
    fn source(
        &mut self,
        hit: &Hit,
        path: &str,
        name: &str,
        snippets: &mut Vec<&Snippet>,
        mut room: usize,
    ) -> Result<String> {
        let Some((file, text)) = self.index.file_at(&hit.path)?.zip(self.index.text(&hit.path)) else {
            return Ok(String::new());
        };
        let symbols = self.index.outline(file.id)?.symbols;
        let lengths: Vec<usize> = text.lines().map(str::len).collect();
        let (mut excerpts, mut notes) = (Vec::new(), String::new());
        snippets.retain(|snippet| {
            let is_new = |line: &super::Line| !self.shown.contains(&(hit.path.clone(), line.number));
            let max_bytes = room.min(self.bytes_per_query / MIN_BODIES);
            let is_wanted = max_bytes >= MIN_BODY_BYTES && snippet.lines.iter().any(is_new);
            let Some(body) = is_wanted.then(|| body(snippet, &symbols, &text, max_bytes)).flatten() else {
                return true;
            };
            for number in body.lines.iter().cloned().flatten() {
                self.shown.insert((hit.path.clone(), number));
                room = room.saturating_sub(lengths.get(number - 1).map_or(0, |length| length + 1));
            }
            if let Some((whole, symbol)) = body.whole.zip(snippet.symbol.as_ref()) {
                let fetch = format!("{name}:{}-{}", whole.start(), whole.end());
                let note = format!("[part of {symbol}; all of it: rtk read {}]\n", rtk_sh::quote(&fetch));
                if !notes.contains(&note) {
                    notes += &note;
                }
            }
            let chunk = Excerpt::of_lines(path, snippet.start_line..=snippet.end_line);
            excerpts.push(Excerpt { lines: body.lines, ..chunk });
            false
        });
        Ok(excerpt::render(self.index.root, &excerpts, &self.options) + &notes)
    }
}

/// Only the places, each with its best lines.
pub fn render(hits: &[Hit]) -> String {
    let mut lines = Vec::from_iter(caution(hits));
    for hit in hits {
        for snippet in &hit.snippets {
            lines.push(place(&hit.path.replace(is_hidden, "\u{fffd}"), snippet));
            lines.extend(snippet.lines.iter().map(|line| format!("  {}:{}", line.number, line.text)));
        }
    }
    if lines.is_empty() { NO_MATCHES.into() } else { lines.join("\n") }
}

fn caution(hits: &[Hit]) -> Option<String> {
    hits.first().filter(|best| best.is_weak).map(|_| WEAK.into())
}

/// `path:line`, then the definition there with its span.
fn place(path: &str, snippet: &Snippet) -> String {
    let (start, end) = (snippet.start_line, snippet.end_line);
    let first = snippet.lines.first().map_or(start, |line| line.number);
    let symbol = snippet.symbol.as_ref().map_or(String::new(), |symbol| format!(" {symbol}"));
    format!("{path}:{first}{symbol} ({start}-{end})")
}
