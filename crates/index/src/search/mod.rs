//! Search by intent: finds the files, and the places in them, that a few words describe.
//!
//! `store` keeps the terms of each chunk. `query` expands the query with synonyms, `score` scores the indexed terms,
//! `rank` rescores the best files from their text and merges any other ranking, and `answer` picks the lines.

mod answer;
mod bodies;
mod chunks;
mod external;
mod fusion;
mod literals;
mod passage;
mod query;
mod rank;
mod reading;
mod role;
mod score;
mod similarity;
mod store;
mod substring;
mod text;
mod vectors;
mod words;

pub use answer::{Hit, Snippet};
pub use external::{grepai, ripgrep};
pub use passage::plain_words;
pub use query::keywords;
pub use rank::RankedFile;
pub use reading::Line;
pub(crate) use store::FACET;
pub use store::{Chunk, ChunkId, chunk, chunks_of};
pub use substring::{Occurrence, Occurrences, find_text};
pub use text::{Composer, NO_MATCHES, render};
pub use vectors::Vectors;
pub(crate) use vectors::{APPLICATION_ID as VECTORS_ID, FILE as VECTORS_FILE};

use crate::error::Result;
use crate::index::Index;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Normal,
    /// One line of one place in each file.
    Compact,
}

#[derive(Clone, Copy)]
pub struct SearchRequest<'r> {
    pub query: &'r str,
    /// A file or folder, from the root; empty for all.
    pub scope: &'r str,
    /// Whether the caller may read a file, given its path from the root. Other files are neither read nor named.
    pub may_read: &'r dyn Fn(&str) -> bool,
    pub max_files: usize,
    pub detail: Detail,
    /// A ranking by meaning, best first: each file's nearest chunk, with the file's similarity to the query.
    pub other_ranking: &'r [(ChunkId, f32)],
}

impl<'r> SearchRequest<'r> {
    pub fn new(query: &'r str) -> Self {
        Self {
            query,
            scope: "",
            may_read: &|_| true,
            max_files: 8,
            detail: Detail::Normal,
            other_ranking: &[],
        }
    }

    fn admits(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.scope);
        rest.is_some_and(|rest| self.scope.is_empty() || rest.is_empty() || rest.starts_with('/'))
            && (self.may_read)(path)
    }
}

/// The best files, with snippets.
pub fn search(index: &Index, request: &SearchRequest) -> Result<Vec<Hit>> {
    // Fusion may promote files that the ranking by words puts just beyond the limit.
    let wanted = request.max_files.max(if request.other_ranking.is_empty() { 0 } else { fusion::CANDIDATES });
    answer::hits(index, request, rank::rank(index, request, wanted)?)
}

/// Every file that matches any of the query, best first.
pub fn rank_files(index: &Index, query: &str) -> Result<Vec<RankedFile>> {
    Ok(rank::rank(index, &SearchRequest::new(query), usize::MAX)?.files)
}

/// A line that another search tool found.
#[derive(Debug, Clone)]
pub struct Lead {
    /// From the root.
    pub path: String,
    pub line: usize,
    pub score: f32,
}

/// Turns another tool's results into hits, in its order. The text is read again, so it is current and redacted, and
/// files that the index excludes are dropped.
pub fn present(index: &Index, request: &SearchRequest, leads: &[Lead]) -> Result<Vec<Hit>> {
    let mut chunks: Vec<(ChunkId, f32)> = Vec::new();
    let mut files = std::collections::HashSet::new();
    for lead in leads.iter().filter(|lead| request.admits(&lead.path)) {
        let Some(file) = index.file_at(&lead.path)? else { continue };
        let Some(chunk) = chunks_of(index, file.id)?.into_iter().find(|chunk| chunk.end_line >= lead.line)
        else {
            continue;
        };
        if files.insert(file.id) && files.len() > request.max_files {
            break;
        }
        if chunks.iter().all(|&(known, _)| known != chunk.id) {
            chunks.push((chunk.id, lead.score));
        }
    }
    let concepts = query::concepts(request.query);
    let ranking = rank::Ranking {
        files: rank::files_of(index, request, &chunks)?,
        rarities: concepts.iter().map(query::Concept::weight).collect(),
        concepts,
        texts: Default::default(),
        is_weak: false,
    };
    answer::hits(index, request, ranking)
}
