//! Finds what a query gives literally among its other words: a file's path, or the text of a message.

use std::collections::BTreeSet;

use super::query::{self, Concept};
use super::words;
use crate::error::Result;
use crate::index::{FileId, Index};

/// This many words in a row seldom agree by chance.
const MIN_QUOTED_WORDS: usize = 4;
/// These bound the work for a pasted page of text.
const MAX_PATHS: usize = 16;
const MAX_WORDS: usize = 128;

/// For each path or dotted module name in the query, the files that it may mean.
pub fn named_files(index: &Index, query: &str) -> Result<Vec<Vec<FileId>>> {
    let query = query.replace('\\', "/");
    let runs = query.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c));
    let names: BTreeSet<&str> = runs
        .map(|run| run.trim_matches(['.', '/']))
        .filter(|run| run.contains(['.', '/']))
        .take(MAX_PATHS)
        .collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let files = index.files()?;
    let ends_in =
        |path: &str, end: &str| path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'));
    let named = |name: &str| {
        let module = name.replace('.', "/");
        let is_named = |path: &str| {
            let without_extension = path.rsplit_once('.').map_or(path, |(start, _)| start);
            // A stack trace gives more of a path than the project has.
            ends_in(path, name) || ends_in(name, path) || ends_in(without_extension, &module)
        };
        files.iter().filter(|file| is_named(&file.path)).map(|file| file.id).collect()
    };
    Ok(names.into_iter().map(named).collect())
}

/// The summed rarity of the query's words that the lines repeat word for word.
pub fn quoted(query: &str, lines: &[&str], concepts: &[Concept], rarities: &[f32]) -> f32 {
    let asked: Vec<&str> = words::identifiers(query).take(MAX_WORDS).collect();
    let text: Vec<&str> = lines.iter().flat_map(|line| words::identifiers(line)).collect();
    let is_in_text = |run: &&[&str]| {
        text.windows(run.len()).any(|here| here.iter().zip(*run).all(|(a, b)| a.eq_ignore_ascii_case(b)))
    };
    let repeated = asked.windows(MIN_QUOTED_WORDS).filter(is_in_text).flatten();
    let places: BTreeSet<usize> = repeated.filter_map(|word| query::place_of(concepts, word)).collect();
    places.into_iter().map(|place| rarities[place]).sum()
}
