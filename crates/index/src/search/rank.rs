//! Ranks the files for a query: scores from the index, rescoring of the best from their text, then fusion.

use std::collections::HashMap;

use super::SearchRequest;
use super::fusion::fuse;
use super::links::Links;
use super::query::{self, Concept};
use super::reading::Reading;
use super::score::{self, Candidate, MAX_CHUNKS_PER_FILE};
use super::store::{self, Chunk, ChunkId};
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many of the best files are read and rescored.
const MAX_RESCORED_FILES: usize = 12;
const CLOSENESS: f32 = 0.3;

#[derive(Debug, Clone)]
pub struct RankedFile {
    pub id: FileId,
    pub path: String,
    /// Comparable only within one ranking.
    pub score: f32,
    /// The file's best chunks with their scores, best first.
    pub chunks: Vec<(ChunkId, f32)>,
}

pub struct Ranking {
    pub files: Vec<RankedFile>,
    pub concepts: Vec<Concept>,
    pub rarities: Vec<f32>,
    /// The texts of the files that were read for rescoring.
    pub texts: HashMap<FileId, String>,
}

/// Ranks at least the best `wanted` files, if that many match.
pub fn rank(index: &Index, request: &SearchRequest, wanted: usize) -> Result<Ranking> {
    let concepts = query::concepts(request.query);
    let score::Scores { mut candidates, rarities } = score::scores(index, request.query, &concepts)?;
    candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));

    let mut admitted: Vec<(Candidate, String)> = Vec::new();
    for candidate in candidates {
        // Ties are all taken, so that the order does not depend on the order of indexing.
        let is_behind = admitted.last().is_some_and(|(last, _)| last.score() > candidate.score());
        if is_behind && admitted.len() >= wanted.max(MAX_RESCORED_FILES) {
            break;
        }
        let path = index.file(candidate.file)?.path;
        if request.admits(&path) {
            admitted.push((candidate, path));
        }
    }
    let by_score = |a: &(Candidate, String), b: &(Candidate, String)| {
        b.0.score().total_cmp(&a.0.score()).then_with(|| a.1.cmp(&b.1))
    };
    admitted.sort_by(by_score);

    let mut texts = HashMap::new();
    let mut links = Vec::new();
    for (candidate, path) in admitted.iter_mut().take(MAX_RESCORED_FILES) {
        let text = texts.entry(candidate.file).or_insert(index.text(path).unwrap_or_default());
        let lines: Vec<&str> = text.lines().collect();
        let mut chunks = Vec::new();
        for (id, score) in &mut candidate.chunks {
            let Some(chunk) = store::chunk(index, *id)? else { continue };
            *score += CLOSENESS * Reading::new(lines_of(&chunk, &lines), &concepts, &rarities).closeness();
            chunks.push(chunk);
        }
        candidate.sort_chunks();
        let best = chunks.iter().find(|chunk| chunk.id == candidate.chunks[0].0);
        let best_lines = best.map_or(&[][..], |chunk| lines_of(chunk, &lines));
        let imports = index.outline(candidate.file)?.imports;
        links.push(Links::new(path, candidate.score(), &chunks, best_lines, &imports));
    }
    for ((candidate, _), own) in admitted.iter_mut().zip(&links) {
        candidate.own_score += own.credit(&links);
    }
    admitted.sort_by(by_score);

    let ranked = |(found, path): (Candidate, String)| RankedFile {
        id: found.file,
        path,
        score: found.score(),
        chunks: found.chunks,
    };
    let files = fuse(index, request, admitted.into_iter().map(ranked).collect())?;
    Ok(Ranking { files, concepts, rarities, texts })
}

/// The chunk's lines. Empty if the file has shrunk since it was indexed.
pub fn lines_of<'l>(chunk: &Chunk, lines: &'l [&'l str]) -> &'l [&'l str] {
    lines.get(chunk.start_line - 1..chunk.end_line).unwrap_or_default()
}

/// Groups a ranking of chunks by file. Each file takes the rank of its best chunk.
pub fn files_of(
    index: &Index,
    request: &SearchRequest,
    chunks: &[(ChunkId, f32)],
) -> Result<Vec<RankedFile>> {
    let mut files: Vec<RankedFile> = Vec::new();
    let mut places = HashMap::new();
    for &(chunk, score) in chunks {
        let id = chunk.file();
        let place = *places.entry(id).or_insert(files.len());
        if place == files.len() {
            files.push(RankedFile { id, path: index.file(id)?.path, score, chunks: Vec::new() });
        }
        if files[place].chunks.len() < MAX_CHUNKS_PER_FILE {
            files[place].chunks.push((chunk, score));
        }
    }
    files.retain(|file| request.admits(&file.path));
    Ok(files)
}
