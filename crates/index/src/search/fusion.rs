//! Merges the ranking by meaning into the ranking by words.

use std::collections::{HashMap, HashSet};

use super::rank::{RankedFile, files_of, lines_of};
use super::{SearchRequest, query, store, words};
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many files each ranking puts forward.
pub const CANDIDATES: usize = 40;
/// Similarities lie closer together than the scores of words, so they need the greater weight to count as much.
const MEANING_WEIGHT: f32 = 3.0;
/// The weight where the query names an identifier, whose spelling says more than its meaning.
const WEIGHT_BESIDE_NAME: f32 = 1.5;
/// The weight where one chunk holds every word of the query, as it does those of an error message.
const WEIGHT_BESIDE_QUOTE: f32 = 0.75;

/// Reorders `files`, which are ranked by words, by [`SearchRequest::other_ranking`], and adds those that only it found.
///
/// A file that the other ranking lacks keeps its place, so it neither gains nor loses by having no vectors yet.
pub fn fuse(index: &Index, request: &SearchRequest, mut files: Vec<RankedFile>) -> Result<Vec<RankedFile>> {
    let mut similarities = HashMap::new();
    let mut near = Vec::new();
    for &(chunk, similarity) in request.other_ranking {
        similarities.entry(chunk.file()).or_insert(similarity);
        if near.len() < CANDIDATES && similarity > 0.0 {
            near.extend(files_of(index, request, &[(chunk, similarity)])?);
        }
    }
    let Some(nearest) = near.first().map(|file| file.score) else { return Ok(files) };

    // `settled` counts the first files, which stay as the words ranked them. A query of one word is a name.
    let (settled, weight) = match files.first() {
        _ if request.query.is_ascii() && request.query.split_whitespace().count() == 1 => {
            (files.len(), WEIGHT_BESIDE_QUOTE)
        }
        Some(first) if holds_every_word(index, first, request.query)? => (1, WEIGHT_BESIDE_QUOTE),
        _ if names_an_identifier(request.query) => (0, WEIGHT_BESIDE_NAME),
        _ => (0, MEANING_WEIGHT),
    };
    let best = files.first().map_or(1.0, |file| file.score).max(f32::MIN_POSITIVE);
    // Squaring leaves little to the many files that share only a common word with the query.
    files.iter_mut().for_each(|file| file.score = (file.score / best).powi(2));
    let mut listed: HashSet<FileId> = files.iter().map(|file| file.id).collect();
    near.retain(|file| listed.insert(file.id));
    files.extend(near.into_iter().map(|file| RankedFile { score: 0.0, ..file }));

    let places: Vec<usize> =
        (settled..files.len()).filter(|&place| similarities.contains_key(&files[place].id)).collect();
    for file in &mut files {
        file.score += weight * similarities.get(&file.id).map_or(1.0, |similarity| similarity / nearest);
    }
    let mut moved: Vec<RankedFile> = places.iter().map(|&place| files[place].clone()).collect();
    moved.sort_by(|a, b| b.score.total_cmp(&a.score));
    places.into_iter().zip(moved).for_each(|(place, file)| files[place] = file);

    // Scores fall down the list, also past the files that kept their places.
    for place in 1..files.len() {
        files[place].score = files[place].score.min(files[place - 1].score);
    }
    Ok(files)
}

fn holds_every_word(index: &Index, file: &RankedFile, query: &str) -> Result<bool> {
    let text = index.text(&file.path).unwrap_or_default().to_lowercase();
    let lines: Vec<&str> = text.lines().collect();
    let keywords = query::keywords(query);
    for &(id, _) in &file.chunks {
        let Some(chunk) = store::chunk(index, id)? else { continue };
        let lines = lines_of(&chunk, &lines);
        if keywords.iter().all(|keyword| lines.iter().any(|line| line.contains(keyword.as_str()))) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn names_an_identifier(query: &str) -> bool {
    let is_qualified =
        |word: &str| word.trim_matches('.').contains('.') || word.contains("::") || word.contains("()");
    query.split_whitespace().any(is_qualified)
        || words::identifiers(query).any(|word| word.is_ascii() && words::split(word).len() > 1)
}
