//! The symbol graph: definitions, references, imports and impact.
//!
//! The index stores only each file's own facts (`rtk_code::facts`). Names are resolved at query time, in the few files
//! that mention them, so a change to one file never makes another's rows stale.

mod choice;
mod dialects;
mod family;
mod impact;
mod imports;
mod layout;
mod lookup;
mod names;
mod project;
mod references;
mod store;
mod symbols;
mod text;
mod trace;
mod uses;
mod values;

pub use choice::choose;
pub use impact::{Caller, Impact, impact};
pub use imports::{Dependencies, ImportGraph, dependencies};
pub use names::{Located, Named, locate};
pub use references::{Reference, References, references};
pub(crate) use store::FACET;
pub use symbols::{Definition, Definitions, find_symbols};
pub use text::{GraphView, Hints};
pub use trace::{Trace, TraceQuery, called_elsewhere, trace};
pub use uses::{Page, Uses, UsesQuery, uses};

pub struct Query<'q> {
    /// `[PATH:][LINE:]NAME`. The name may be qualified by its types, namespace or module.
    pub name: &'q str,
    pub kind: Option<rtk_code::Kind>,
    /// The folder, relative to the root, against which a path in `name` is resolved first.
    pub folder: &'q str,
    /// The limit on the length of each list in the answer.
    pub max: usize,
    /// Files for which this returns false are left out of the answer.
    pub may_read: &'q dyn Fn(&str) -> bool,
}

/// The answer to a question about one symbol.
#[derive(Debug, serde::Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Answer<T> {
    Found(T),
    Ambiguous(Definitions),
    NotFound,
}
