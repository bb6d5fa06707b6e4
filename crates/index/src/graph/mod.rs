//! The symbol graph: definitions, references, imports and impact.
//!
//! The index stores only each file's own facts (`rtk_code::facts`). Names are resolved at query time, in the few files
//! that mention them, so a change to one file never makes another's rows stale.

mod dialects;
mod impact;
mod imports;
mod layout;
mod lookup;
mod project;
mod references;
mod store;
mod symbols;
mod text;
mod values;

pub use impact::{Caller, Impact, impact};
pub use imports::{Dependencies, ImportGraph, dependencies};
pub use references::{Reference, References, references};
pub(crate) use store::FACET;
pub use symbols::{Definition, Definitions, find_symbols};
pub use text::{GraphView, Hints};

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

/// A `test` folder inside a package is often a library for other people's tests, so it does not count.
pub fn is_test_path(path: &str) -> bool {
    let (folders, name) = (layout::folder_of(path), layout::name_of(path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_for_tests =
        |folder: &str| matches!(folder, "tests" | "__tests__" | "spec") || folder.ends_with(".Tests");
    stem.starts_with("test_")
        || matches!(stem, "tests" | "conftest")
        || ["_test", "_tests", ".test", ".spec", "_spec", "Test", "Tests"].iter().any(|it| stem.ends_with(it))
        || folders.split('/').any(is_for_tests)
        || path.starts_with("test/")
        || path.contains("src/test/")
}
