//! Scores chunks and files from the index alone: BM25 at both levels, with names and paths as further fields.

use super::literals;
use super::query::{Concept, Kind};
use super::role::Role;
use super::store::{self, ChunkId, FileFacts, Mark};
use crate::FastMap;
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many of a file's best chunks are kept for rescoring and for snippets.
pub const MAX_CHUNKS_PER_FILE: usize = 3;

// The weights were chosen on labelled queries (docs/measurements.md). Each multiplies a word's rarity.
const IN_CHUNK: f32 = 0.8;
const IN_NAME: f32 = 0.25;
const IN_FILE: f32 = 1.4;
const IN_FILE_NAME: f32 = 0.8;
const IN_FOLDER: f32 = 0.5;
const DEFINES_IDENTIFIER: f32 = 0.5;
const NAMED_PATH: f32 = 2.0;
const CHUNK_CURVE: Curve = Curve { k1: 1.0, b: 0.4 };
const FILE_CURVE: Curve = Curve { k1: 6.0, b: 0.5 };
/// The weight of [`density`], and the number of average words that it adds to each file (Dirichlet smoothing).
const DENSITY: f32 = 0.5;
const SMOOTHING_WORDS: f32 = 3000.0;
/// A file is a weak match if it lacks some of the query and scores under this share of the query's rarities.
const WEAK_SHARE: f32 = 0.45;

pub struct Candidate {
    pub file: FileId,
    /// The score of the file as a whole, without its chunks.
    pub own_score: f32,
    /// The multiplier for the file's role.
    pub weight: f32,
    /// Whether it has too little of the query to be a likely answer.
    pub is_weak: bool,
    /// Best first.
    pub chunks: Vec<(ChunkId, f32)>,
}

impl Candidate {
    pub fn score(&self) -> f32 {
        self.weight * (self.own_score + self.chunks[0].1)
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
    is_name: bool,
    /// The bonus for occurring in the file's path.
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

/// How much more often a file uses a term than the project does, as a logarithm. BM25 sees only how many files do.
fn density(count: f32, words: f32, share_in_project: f32) -> f32 {
    ((count / share_in_project + SMOOTHING_WORDS) / (words + SMOOTHING_WORDS)).ln().max(0.0)
}

type Tallies = (FastMap<ChunkId, Evidence>, FastMap<FileId, Evidence>);

fn evidence(index: &Index, term: &str) -> Result<Tallies> {
    let (mut chunks, mut files) = Tallies::default();
    for (id, mark) in store::postings(index, term)? {
        let (chunk, file) = (chunks.entry(id).or_default(), files.entry(id.file()).or_default());
        match mark {
            Mark::Text(count) => (chunk.count, file.count) = (count, file.count + count),
            Mark::Name => (chunk.is_name, file.is_name) = (true, true),
            Mark::FileName => file.bonus += IN_FILE_NAME,
            Mark::Folder => file.bonus += IN_FOLDER,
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
    // Each file's score, and how many of the query's own words and identifiers it has.
    let mut file_scores: FastMap<FileId, (f32, usize)> = FastMap::default();
    let (mut rarities, mut asked, mut asked_rarity) = (Vec::new(), 0, 0.0);
    for concept in concepts {
        // A concept counts once, by whichever of its terms does best.
        let (mut best_in_chunk, mut best_in_file) = (FastMap::default(), FastMap::default());
        let is_asked = concept.kind != Kind::RunTogether;
        let mut own_rarity = None;
        for (term, share) in &concept.terms {
            let (chunks, files) = evidence(index, term)?;
            let rarity = rarity(all_files, files.len());
            // A rare synonym of a common word must not score higher than the word itself.
            let capped = if is_asked { rarity.min(*own_rarity.get_or_insert(rarity)) } else { rarity };
            let worth = concept.weight() * share * capped;
            for (id, found) in chunks {
                let length = id.words() * all_chunks / all_words;
                let score = worth
                    * (IN_CHUNK * CHUNK_CURVE.at(found.count, length) + IN_NAME * f32::from(found.is_name));
                best_in_chunk.entry(id).and_modify(|best| *best = score.max(*best)).or_insert(score);
            }
            let share_in_project = files.values().map(|found| found.count).sum::<f32>().max(1.0) / all_words;
            for (id, found) in files {
                let words = facts.get(&id).map_or(0.0, |file| file.words);
                let score = worth
                    * (IN_FILE * FILE_CURVE.at(found.count, words * all_files / all_words)
                        + DENSITY * density(found.count, words, share_in_project) / rarity
                        + DEFINES_IDENTIFIER * f32::from(found.is_name && concept.kind == Kind::Identifier)
                        + found.bonus);
                best_in_file.entry(id).and_modify(|best| *best = score.max(*best)).or_insert(score);
            }
        }
        let rarity = concept.weight() * own_rarity.unwrap_or_default();
        rarities.push(rarity);
        (asked, asked_rarity) = (asked + usize::from(is_asked), asked_rarity + rarity);
        best_in_chunk.into_iter().for_each(|(id, score)| *chunk_scores.entry(id).or_default() += score);
        for (id, score) in best_in_file {
            let (total, found) = file_scores.entry(id).or_default();
            (*total, *found) = (*total + score, *found + usize::from(is_asked));
        }
    }
    for named in literals::named_files(index, query)? {
        let bonus = NAMED_PATH * rarity(all_files, named.len());
        named.into_iter().for_each(|id| file_scores.entry(id).or_default().0 += bonus);
    }

    let weights = Role::ALL.map(|role| role.weight(query));
    let mut chunks_by_file: FastMap<FileId, Vec<(ChunkId, f32)>> = FastMap::default();
    for (id, score) in chunk_scores {
        let weight = if id.is_test() { weights[Role::Test as usize] } else { 1.0 };
        chunks_by_file.entry(id.file()).or_default().push((id, weight * score));
    }
    let candidate = |(file, mut chunks): (FileId, Vec<(ChunkId, f32)>)| {
        chunks.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        chunks.truncate(MAX_CHUNKS_PER_FILE);
        let (weight, &(own_score, found)) =
            (weights[facts.get(&file)?.role as usize], file_scores.get(&file)?);
        let is_weak = found < asked && weight * (own_score + chunks[0].1) < WEAK_SHARE * asked_rarity;
        Some(Candidate { file, own_score, weight, is_weak, chunks })
    };
    Ok(Scores { candidates: chunks_by_file.into_iter().filter_map(candidate).collect(), rarities })
}
