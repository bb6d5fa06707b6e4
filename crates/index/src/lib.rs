//! The code index: one disposable database behind search, the graph, packs and the map.
//!
//! [`with_index`] brings it up to date and then runs a query, so no answer is ever stale.

mod database;
mod error;
pub mod excerpt;
mod facet;
pub mod graph;
mod index;
pub mod likeness;
mod location;
pub mod map;
pub mod pack;
mod scope;
pub mod search;
mod snapshot;
mod source;
mod tracked;
mod update;
mod walk;
mod weight;

pub use error::{Error, Result};
pub use index::{FileId, Index, IndexedFile, Options, Place, Status, exists, status, with_index};
pub use location::Locations;
pub use scope::Scope;
pub use source::Skip;
pub use update::Update;

/// A map with a fast hasher, since hashing is much of the work of counting, scoring and resolving.
type FastMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
