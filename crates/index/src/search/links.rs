//! Boosts a file that other good matches call or import: a wrapper often has the query's words, while the work is done
//! in what it calls. Only the best few files are compared, so matching by name is exact enough.

use std::collections::HashSet;

use super::store::{self, Chunk};
use super::words::identifiers;

/// The boost, as a share of the calling or importing file's score.
const CALLED: f32 = 0.15;
const IMPORTED: f32 = 0.1;
/// Shorter names, such as `new` and `parse`, are everywhere.
const MIN_NAME_BYTES: usize = 6;

pub struct Links {
    score: f32,
    module: String,
    /// The names of its best chunks.
    defines: Vec<String>,
    /// The identifiers in its best chunk.
    mentions: HashSet<String>,
    imports: HashSet<String>,
}

impl Links {
    pub fn new(path: &str, score: f32, chunks: &[Chunk], best_lines: &[&str], imports: &[String]) -> Self {
        let names = chunks.iter().flat_map(|chunk| identifiers(&chunk.symbol));
        Self {
            score,
            module: store::file_name(path).1.into(),
            defines: names.filter(|name| name.len() >= MIN_NAME_BYTES).map(String::from).collect(),
            mentions: best_lines.iter().flat_map(|line| identifiers(line)).map(String::from).collect(),
            imports: imports.iter().flat_map(|import| identifiers(import)).map(String::from).collect(),
        }
    }

    pub fn credit(&self, all: &[Self]) -> f32 {
        let best = |links_here: &dyn Fn(&Self) -> bool| {
            let others = all.iter().filter(|other| !std::ptr::eq(*other, self) && links_here(other));
            others.map(|other| other.score).fold(0.0, f32::max)
        };
        let calls = |other: &Self| {
            self.defines.iter().any(|name| other.mentions.contains(name) && !other.defines.contains(name))
        };
        CALLED * best(&calls) + IMPORTED * best(&|other| other.imports.contains(&self.module))
    }
}
