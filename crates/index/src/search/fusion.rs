//! Merges the ranking by meaning into the ranking by words.

use std::collections::{HashMap, HashSet};

use super::SearchRequest;
use super::rank::{RankedFile, files_of};
use crate::error::Result;
use crate::index::{FileId, Index};

/// How many files each ranking puts forward.
pub const CANDIDATES: usize = 40;
/// Similarities lie closer together than the scores of words, so they need the greater weight to count as much.
const MEANING_WEIGHT: f32 = 3.0;
/// The best file by words stays first if the next one scores less than this share of it.
const CLEAR_LEAD: f32 = 0.6;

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

    let settled = settled(request.query, &files);
    let best = files.first().map_or(1.0, |file| file.score).max(f32::MIN_POSITIVE);
    // Squaring leaves little to the many files that share only a common word with the query.
    files.iter_mut().for_each(|file| file.score = (file.score / best).powi(2));
    let mut listed: HashSet<FileId> = files.iter().map(|file| file.id).collect();
    near.retain(|file| listed.insert(file.id));
    files.extend(near.into_iter().map(|file| RankedFile { score: 0.0, ..file }));

    let places: Vec<usize> =
        (settled..files.len()).filter(|&place| similarities.contains_key(&files[place].id)).collect();
    for file in &mut files {
        file.score +=
            MEANING_WEIGHT * similarities.get(&file.id).map_or(1.0, |similarity| similarity / nearest);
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

/// How many of the first files stay as the words ranked them. A query of one word is a name, which words find best.
fn settled(query: &str, files: &[RankedFile]) -> usize {
    match files {
        _ if query.is_ascii() && query.split_whitespace().count() == 1 => files.len(),
        [_] => 1,
        [first, second, ..] if second.score < CLEAR_LEAD * first.score => 1,
        _ => 0,
    }
}
