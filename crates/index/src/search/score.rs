//! Scores chunks and files from the index alone: BM25 at both levels, with names and paths as further fields.

use super::query::Concept;
use super::role::Role;
use super::store::{self, ChunkId, FileFacts, Mark};
use crate::FastMap;
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many of a file's best chunks are kept for rescoring and for snippets.
pub const MAX_CHUNKS_PER_FILE: usize = 3;

// The weights were tuned on labelled queries. Each is relative to a chunk that is saturated with the word.
const IN_FILE: f32 = 0.8;
const IN_NAME: f32 = 0.25;
const IN_FILE_NAME: f32 = 0.5;
const IN_FOLDER: f32 = 0.2;
const IN_SUMMARY: f32 = 0.2;
const SECOND_CHUNK: f32 = 0.15;
/// In a file's score, a definition with the name counts as this many mentions, and a mention in a test as this much.
const MENTIONS_PER_NAME: f32 = 2.0;
const MENTION_IN_TEST: f32 = 0.3;
const CHUNK_CURVE: Curve = Curve { k1: 1.0, b: 0.7 };
const FILE_CURVE: Curve = Curve { k1: 2.0, b: 0.85 };

pub struct Candidate {
    pub file: FileId,
    /// The score of the file as a whole, without its chunks.
    pub own_score: f32,
    /// The multiplier for the file's role.
    pub weight: f32,
    /// Best first.
    pub chunks: Vec<(ChunkId, f32)>,
}

impl Candidate {
    pub fn score(&self) -> f32 {
        let chunk = |rank: usize| self.chunks.get(rank).map_or(0.0, |&(_, score)| score);
        self.weight * (self.own_score + chunk(0) + SECOND_CHUNK * chunk(1))
    }

    pub fn sort_chunks(&mut self) {
        self.chunks.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }
}

pub struct Scores {
    pub candidates: Vec<Candidate>,
    /// For each concept, its weight times its inverse document frequency.
    pub rarities: Vec<f32>,
}

/// The occurrences of one term in a chunk or a file.
#[derive(Default, Clone, Copy)]
struct Evidence {
    count: f32,
    names: f32,
    /// The bonus for occurring in the file's path or summary.
    bonus: f32,
}

fn rarity(among: f32, having: usize) -> f32 {
    (1.0 + ((among - having as f32).max(0.0) + 0.5) / (having as f32 + 0.5)).ln()
}

/// BM25's parameters, by their usual names.
struct Curve {
    k1: f32,
    b: f32,
}

impl Curve {
    /// BM25's term saturation, from 0 towards 1. `length` is the text's length relative to the average.
    fn at(&self, count: f32, length: f32) -> f32 {
        count / (count + self.k1 * (1.0 - self.b + self.b * length))
    }
}

type Tallies = (FastMap<ChunkId, Evidence>, FastMap<FileId, Evidence>);

fn evidence(index: &Index, term: &str) -> Result<Tallies> {
    let (mut chunks, mut files) = Tallies::default();
    for (id, mark) in store::postings(index, term)? {
        let (chunk, file) = (chunks.entry(id).or_default(), files.entry(id.file()).or_default());
        let share = if id.is_test() { MENTION_IN_TEST } else { 1.0 };
        match mark {
            Mark::Text(count) => (chunk.count, file.count) = (count, file.count + share * count),
            Mark::Name => (chunk.names, file.names) = (1.0, file.names + share),
            Mark::FileName => file.bonus += IN_FILE_NAME,
            Mark::Folder => file.bonus += IN_FOLDER,
            Mark::Summary => file.bonus += IN_SUMMARY,
        }
    }
    Ok((chunks, files))
}

pub fn scores(index: &Index, query: &str, concepts: &[Concept]) -> Result<Scores> {
    let facts = store::file_facts(index)?;
    let total = |of: fn(&FileFacts) -> f32| {
        facts.values().map(|file| f64::from(of(file))).sum::<f64>().max(1.0) as f32
    };
    let (all_files, all_chunks, all_words) = (total(|_| 1.0), total(|f| f.chunks), total(|f| f.words));

    let mut chunk_scores: FastMap<ChunkId, f32> = FastMap::default();
    let mut file_scores: FastMap<FileId, f32> = FastMap::default();
    let mut rarities = Vec::new();
    for concept in concepts {
        // A concept counts once, by whichever of its terms does best.
        let (mut best_in_chunk, mut best_in_file) = (FastMap::default(), FastMap::default());
        let mut own_rarity = None;
        for (term, share) in &concept.terms {
            let (chunks, files) = evidence(index, term)?;
            let rarity = rarity(all_files, files.len()).midpoint(rarity(all_chunks, chunks.len()));
            // A rare synonym of a common word must not score higher than the word itself.
            let worth = concept.weight * share * rarity.min(*own_rarity.get_or_insert(rarity));
            for (id, found) in chunks {
                let length = id.words() * all_chunks / all_words;
                let score = worth * (CHUNK_CURVE.at(found.count, length) + IN_NAME * found.names);
                best_in_chunk.entry(id).and_modify(|best| *best = score.max(*best)).or_insert(score);
            }
            for (id, found) in files {
                let length = facts.get(&id).map_or(1.0, |file| file.words * all_files / all_words);
                let score = worth
                    * (IN_FILE * FILE_CURVE.at(found.count + MENTIONS_PER_NAME * found.names, length)
                        + found.bonus);
                best_in_file.entry(id).and_modify(|best| *best = score.max(*best)).or_insert(score);
            }
        }
        rarities.push(concept.weight * own_rarity.unwrap_or_default());
        best_in_chunk.into_iter().for_each(|(id, score)| *chunk_scores.entry(id).or_default() += score);
        best_in_file.into_iter().for_each(|(id, score)| *file_scores.entry(id).or_default() += score);
    }

    let weights = Role::ALL.map(|role| role.weight(query));
    let mut chunks_by_file: FastMap<FileId, Vec<(ChunkId, f32)>> = FastMap::default();
    for (id, score) in chunk_scores {
        let weight = if id.is_test() { weights[Role::Test as usize] } else { 1.0 };
        chunks_by_file.entry(id.file()).or_default().push((id, weight * score));
    }
    let candidate = |(file, chunks)| {
        let weight = weights[facts.get(&file)?.role as usize];
        let mut candidate = Candidate { file, own_score: *file_scores.get(&file)?, weight, chunks };
        candidate.sort_chunks();
        candidate.chunks.truncate(MAX_CHUNKS_PER_FILE);
        Some(candidate)
    };
    Ok(Scores { candidates: chunks_by_file.into_iter().filter_map(candidate).collect(), rarities })
}
