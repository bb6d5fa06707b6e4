//! Finds a literal text in the indexed files. It sees them redacted, so it cannot be used to probe a secret.

use serde::Serialize;

use super::SearchRequest;
use super::reading::Line;
use crate::error::Result;
use crate::index::Index;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Occurrences {
    /// By path, then by line.
    pub lines: Vec<Occurrence>,
    /// Matching lines in all, listed or not.
    pub total: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Occurrence {
    pub path: String,
    #[serde(flatten)]
    pub line: Line,
}

/// The first `max_lines` lines that contain the query. Case matters only if the query has a capital.
pub fn find_text(index: &Index, request: &SearchRequest, max_lines: usize) -> Result<Occurrences> {
    let wanted = request.query;
    let ignores_case = !wanted.contains(char::is_uppercase);
    let mut found = Occurrences::default();
    for file in index.files()?.into_iter().filter(|file| !wanted.is_empty() && request.admits(&file.path)) {
        let Some(text) = index.text(&file.path) else { continue };
        let lowercased = ignores_case.then(|| text.to_lowercase());
        for (number, (line, searched)) in
            (1..).zip(text.lines().zip(lowercased.as_ref().unwrap_or(&text).lines()))
        {
            let Some(offset) = searched.find(wanted) else { continue };
            found.total += 1;
            if found.lines.len() < max_lines {
                found
                    .lines
                    .push(Occurrence { path: file.path.clone(), line: Line::new(number, line, offset) });
            }
        }
    }
    Ok(found)
}
