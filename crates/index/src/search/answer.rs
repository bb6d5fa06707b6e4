//! Turns a ranking into search hits: for each file, its best chunks and a few of their lines.

use serde::Serialize;

use super::rank::{Ranking, lines_of};
use super::reading::{Line, Reading};
use super::{Detail, SearchRequest, chunks, store};
use crate::error::Result;
use crate::index::Index;

/// This many top files get more lines and a second snippet.
const LEADING_FILES: usize = 3;
/// A file's second chunk is shown if it scores at least this share of the first.
const SECOND_PLACE_SHARE: f32 = 0.8;

#[derive(Debug, Clone, Serialize)]
pub struct Hit {
    /// From the root.
    pub path: String,
    /// The score as a share of the best file's.
    pub score: f64,
    /// Set on every hit when even the best has little of the query.
    #[serde(rename = "weak", skip_serializing_if = "std::ops::Not::not")]
    pub is_weak: bool,
    pub snippets: Vec<Snippet>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Snippet {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The range of the whole chunk, of which `lines` are the best matches.
    pub start_line: usize,
    pub end_line: usize,
    pub lines: Vec<Line>,
}

pub fn hits(index: &Index, request: &SearchRequest, mut ranking: Ranking) -> Result<Vec<Hit>> {
    let best = ranking.files.first().map_or(1.0, |file| file.score).max(f32::MIN_POSITIVE);
    let mut hits = Vec::new();
    for file in ranking.files.into_iter().take(request.max_files) {
        let Some(text) = ranking.texts.remove(&file.id).or_else(|| index.text(&file.path)) else { continue };
        let lines: Vec<&str> = text.lines().collect();
        let outline = index.outline(file.id)?;
        let definitions = chunks::definitions(&outline.symbols);
        let line_counts: &[usize] = match (request.detail, hits.len() < LEADING_FILES) {
            (Detail::Normal, true) => &[2, 1],
            _ => &[1],
        };
        let mut snippets = Vec::new();
        for (&(id, score), &max_lines) in file.chunks.iter().zip(line_counts) {
            let is_worth_showing = snippets.is_empty() || score >= SECOND_PLACE_SHARE * file.chunks[0].1;
            let Some(chunk) = store::chunk(index, id)?.filter(|_| is_worth_showing) else { continue };
            let head = definitions.iter().find(|symbol| {
                (chunk.start_line..=chunk.end_line).contains(&symbol.line)
                    && chunk.symbol.ends_with(&symbol.name)
            });
            let reading = Reading::new(lines_of(&chunk, &lines), &ranking.concepts, &ranking.rarities);
            snippets.push(Snippet {
                lines: reading.best_lines(chunk.start_line, head.map(|symbol| symbol.line), max_lines),
                symbol: Some(chunk.symbol).filter(|symbol| !symbol.is_empty()),
                start_line: chunk.start_line,
                end_line: chunk.end_line,
            });
        }
        let score = (f64::from(file.score / best) * 1000.0).round() / 1000.0;
        hits.push(Hit { path: file.path, score, is_weak: ranking.is_weak, snippets });
    }
    Ok(hits)
}
