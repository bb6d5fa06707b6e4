//! How much each file matters to someone who is new to the project.

use std::collections::HashMap;

use crate::error::Result;
use crate::graph::ImportGraph;
use crate::index::{FileId, Index, IndexedFile};
use crate::map::role::Role;
use crate::scope::Scope;

/// Below this, a file merely shares a word with the query.
const MIN_SHARE_OF_BEST: f32 = 0.3;
/// The importance of a file whose imports are not analysed: about that of a file which few others import.
const DEFAULT_IMPORTANCE: f64 = 0.7;
const OTHER_WEIGHT: f64 = 0.1;

/// A weight for each file. Only the ratios between weights are meaningful.
pub fn weights(index: &Index, files: &[IndexedFile]) -> Result<HashMap<FileId, f64>> {
    let imports = ImportGraph::of(index)?;
    let importance = imports.importance();
    let weight = |file: &IndexedFile| {
        // Damped, or a small helper that everything imports would outweigh the project's real work.
        let reliance = importance.get(file.path.as_str()).map_or(DEFAULT_IMPORTANCE, |rank| rank.powf(0.4));
        let size = (2.0 + file.lines as f64).ln().powi(2) / 5.0 * reliance;
        match Role::of(file) {
            Role::Introduction => 40.0 / (1 + file.path.matches('/').count()).pow(3) as f64,
            Role::Source => OTHER_WEIGHT + size,
            Role::Test | Role::Aside => size / 20.0,
            Role::Other => OTHER_WEIGHT,
        }
    };
    Ok(files.iter().map(|file| (file.id, weight(file))).collect())
}

/// The files in the scope that match the query well, best first.
pub fn found_by(index: &Index, scope: Scope, query: &str) -> Result<Vec<FileId>> {
    let mut ranked = crate::search::rank_files(index, query)?;
    ranked.retain(|file| scope.spans(&file.path));
    let min_score = ranked.first().map_or(0.0, |best| best.score * MIN_SHARE_OF_BEST);
    Ok(ranked.iter().take_while(|file| file.score >= min_score).map(|file| file.id).collect())
}
