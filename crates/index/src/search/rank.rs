//! Ranks the files for a query: scores from the index, rescoring of the best from their text, then fusion.

use std::collections::{HashMap, HashSet};

use super::fusion::fuse;
use super::query::{self, Concept};
use super::reading::Reading;
use super::score::{self, Candidate, MAX_CHUNKS_PER_FILE};
use super::store::{self, Chunk, ChunkId};
use super::{SearchRequest, literals, words};
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many of the best files are read and rescored.
const MAX_RESCORED_FILES: usize = 12;
const PHRASE: f32 = 0.8;
const QUOTED: f32 = 0.5;
/// A wrapper often has the query's words, while the work is done in what it calls. So each of the first few files
/// gives a share of its score to the files, not too far behind, that define what its best chunk uses.
const CALLERS: usize = 5;
const CALLED: f32 = 0.07;
const MAX_CALLED_RANK: usize = 40;
/// Shorter names, such as `new` and `parse`, are also those of other libraries and of local variables.
const MIN_CALLED_BYTES: usize = 6;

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
    /// Whether even the best file has little of the query.
    pub is_weak: bool,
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
        if is_behind && admitted.len() >= wanted.max(MAX_CALLED_RANK) {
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

    let is_weak = admitted.first().is_some_and(|(best, _)| best.is_weak);

    let (mut texts, mut used) = (HashMap::new(), HashMap::new());
    for (candidate, path) in admitted.iter_mut().take(MAX_RESCORED_FILES) {
        let text = texts.entry(candidate.file).or_insert(index.text(path).unwrap_or_default());
        let lines: Vec<&str> = text.lines().collect();
        let mut best_lines = Vec::new();
        for &(id, _) in &candidate.chunks {
            let Some(chunk) = store::chunk(index, id)? else { continue };
            best_lines.extend(lines_of(&chunk, &lines));
            used.entry(candidate.file).or_insert_with(|| names_in(&best_lines));
        }
        candidate.own_score += PHRASE * Reading::new(&best_lines, &concepts, &rarities).phrases()
            + QUOTED * literals::quoted(request.query, &best_lines, &concepts, &rarities);
    }
    admitted.sort_by(by_score);

    let mut credits: HashMap<FileId, f32> = HashMap::new();
    for (caller, _) in admitted.iter().take(CALLERS) {
        let definers =
            used.get(&caller.file).into_iter().flatten().map(|name| store::only_definer(index, name));
        for file in
            definers.collect::<Result<HashSet<_>>>()?.into_iter().flatten().filter(|&it| it != caller.file)
        {
            *credits.entry(file).or_default() += CALLED * caller.score();
        }
    }
    for (candidate, _) in admitted.iter_mut().take(MAX_CALLED_RANK) {
        candidate.own_score += credits.get(&candidate.file).unwrap_or(&0.0);
    }
    admitted.sort_by(by_score);

    let ranked = |(found, path): (Candidate, String)| RankedFile {
        id: found.file,
        path,
        score: found.score(),
        chunks: found.chunks,
    };
    let files = fuse(index, request, admitted.into_iter().map(ranked).collect())?;
    Ok(Ranking { files, concepts, rarities, texts, is_weak })
}

fn names_in(lines: &[&str]) -> HashSet<String> {
    let names = lines.iter().flat_map(|line| words::identifiers(line));
    names.filter(|name| name.len() >= MIN_CALLED_BYTES).map(String::from).collect()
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
