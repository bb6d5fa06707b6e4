//! A facet is a part of the index with its own tables of per-file rows. `update` keeps all facets in step.

use rusqlite::Connection;

use crate::error::Result;
use crate::index::FileId;
use crate::source::Source;

pub static FACETS: &[&Facet] = &[&crate::search::FACET, &crate::map::names::FACET, &crate::graph::FACET];

/// Stores what was extracted from one file. It runs on the one thread that writes.
pub type Insert = Box<dyn FnOnce(&Connection, FileId) -> Result<()> + Send>;

pub struct Facet {
    /// Changing this or `version` makes every index rebuild.
    pub schema: &'static str,
    /// Raise it whenever the same file would give other rows.
    pub version: u32,
    /// Runs on all cores, so do the expensive work here and not in the returned `Insert`.
    pub extract: fn(&Source) -> Insert,
    pub remove: fn(&Connection, FileId) -> Result<()>,
}
