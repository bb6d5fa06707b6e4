//! Splits text in any script into terms, for both indexing and queries. A change here needs a migration that indexes
//! every row again.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

#[derive(PartialEq, Clone, Copy)]
enum Class {
    Gap,
    Letter,
    /// A pictograph, or a character of a script that has no spaces between words.
    Unspaced,
}

fn class_of(letter: char) -> Class {
    match u32::from(letter) {
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17d3 | 0x2600..=0x27bf | 0x1f300..=0x1faff => {
            Class::Unspaced
        }
        0x3005 | 0x3041..=0x30fa | 0x30fc..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff => Class::Unspaced,
        0xff66..=0xff9f | 0x20000..=0x323af => Class::Unspaced,
        0x0964 | 0x0965 => Class::Gap,
        // Combining accents, and the Indic marks that are not letters.
        0x0300..=0x036f | 0x0900..=0x0dff => Class::Letter,
        _ if letter.is_alphanumeric() => Class::Letter,
        _ => Class::Gap,
    }
}

fn runs(text: &str) -> Vec<(Class, Range<usize>)> {
    let mut runs: Vec<(Class, Range<usize>)> = Vec::new();
    for (at, letter) in text.char_indices() {
        let (class, end) = (class_of(letter), at + letter.len_utf8());
        match runs.last_mut() {
            Some((last, range)) if *last == class => range.end = end,
            _ => runs.push((class, at..end)),
        }
    }
    runs
}

/// Where the parts of `parseHTTPHeader` start, and where the last ends.
fn camel_case_bounds(word: &str) -> Vec<usize> {
    let letters: Vec<_> = word.char_indices().collect();
    let is_lower = |index: usize| letters.get(index).is_some_and(|(_, letter)| letter.is_lowercase());
    let starts_part =
        |&index: &usize| letters[index].1.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1));
    let inner = (1..letters.len()).filter(starts_part).map(|index| letters[index].0);
    [0].into_iter().chain(inner).chain([word.len()]).collect()
}

/// Lower-case words with their offsets. Unspaced text gives each pair of adjacent characters. With `parts`, the parts
/// of a camel-case name and single unspaced characters are given as well.
pub fn words(text: &str, parts: bool) -> Vec<(usize, String)> {
    let mut words = Vec::new();
    for (class, range) in runs(text).into_iter().filter(|(class, _)| *class != Class::Gap) {
        let run = &text[range.clone()];
        let mut add = |from: usize, to: usize| words.push((range.start + from, run[from..to].to_lowercase()));
        if class == Class::Letter {
            add(0, run.len());
            let edges = camel_case_bounds(run);
            edges.windows(2).filter(|_| parts && edges.len() > 2).for_each(|part| add(part[0], part[1]));
        } else {
            let edges: Vec<_> = run.char_indices().map(|(at, _)| at).chain([run.len()]).collect();
            edges.windows(3).for_each(|pair| add(pair[0], pair[2]));
            edges.windows(2).filter(|_| parts || edges.len() == 2).for_each(|one| add(one[0], one[1]));
        }
    }
    words
}

/// Words for an embedding model: camel-case names are split, and punctuation is dropped.
pub fn prose(text: &str) -> impl Iterator<Item = &str> {
    runs(text).into_iter().filter(|(class, _)| *class != Class::Gap).flat_map(|(_, range)| {
        let run = &text[range];
        camel_case_bounds(run).windows(2).map(|part| &run[part[0]..part[1]]).collect::<Vec<_>>()
    })
}

pub fn stem(word: &str) -> String {
    let language = match word.chars().next().map_or(0, u32::from) {
        0..=0x024f => Algorithm::English,
        0x0400..=0x04ff => Algorithm::Russian,
        _ => return word.into(),
    };
    Stemmer::create(language).stem(word).into_owned()
}

/// The text to index: each word and its stem. Both are needed, since a prefix of a word need not be one of its stem.
pub fn indexed(text: &str) -> String {
    let mut terms = String::new();
    for (_, word) in words(text, true) {
        let stem = stem(&word);
        terms.extend([word.as_str(), " ", if stem == word { "" } else { &stem }, " "]);
    }
    terms
}
