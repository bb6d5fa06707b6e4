//! The text that the model embeds: a card for each file, and a passage for each chunk.
//!
//! Both are short lists of distinct words. They find about as much as the full text does, for a third of the work.

use std::collections::HashSet;

use rtk_text::is_among;

use super::rank::lines_of;
use super::store::{self, Chunk};
use super::words;
use crate::error::Result;
use crate::index::{Index, IndexedFile};

const MAX_PASSAGE_WORDS: usize = 64;
/// The model reads no more than this.
const MAX_QUERY_WORDS: usize = 256;
/// Keywords and small words, which make all code look alike.
const FILLER: &str = "self this def fn pub let mut const var function return if else elif for in while import from \
    use export class struct impl static void int none null true false some ok new async await crate super str the \
    an of to is and or not be it as that with param type typing optional unsigned char include define endif ifdef";

/// The file's card, and then a passage for each chunk. Empty if the file has gone, or has no chunks.
pub fn passages(index: &Index, file: &IndexedFile, chunks: &[Chunk]) -> Result<Vec<String>> {
    let Some(text) = index.text(&file.path).filter(|_| !chunks.is_empty()) else { return Ok(Vec::new()) };
    let lines: Vec<&str> = text.lines().collect();
    let (folders, name) = store::file_name(&file.path);
    let summary = index.outline(file.id)?.summary.unwrap_or_default();
    let symbols = chunks.iter().map(|chunk| chunk.symbol.as_str());
    let card = distinct_words([folders, name, &summary].into_iter().chain(symbols));

    let folder = folders.rsplit('/').next().unwrap_or_default();
    let passage = |chunk: &Chunk| {
        let head = [folder, name, &chunk.symbol];
        distinct_words(head.into_iter().chain(lines_of(chunk, &lines).iter().copied()))
    };
    Ok(std::iter::once(card).chain(chunks.iter().map(passage)).collect())
}

/// Splits identifiers into words: an English model reads `refresh auth token` better than `refreshAuthToken(`.
pub fn plain_words<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    split(texts).take(MAX_QUERY_WORDS).collect::<Vec<_>>().join(" ")
}

fn distinct_words<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    let mut seen = HashSet::new();
    let words = split(texts).filter(|word| word.len() > 1 && !word.starts_with(char::is_numeric));
    let kept =
        words.map(str::to_lowercase).filter(|word| seen.insert(word.clone()) && !is_among(FILLER, word));
    kept.take(MAX_PASSAGE_WORDS).collect::<Vec<_>>().join(" ")
}

fn split<'t>(texts: impl IntoIterator<Item = &'t str>) -> impl Iterator<Item = &'t str> {
    texts.into_iter().flat_map(words::identifiers).flat_map(words::split)
}
