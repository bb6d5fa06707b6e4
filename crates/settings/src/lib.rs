//! Global and project settings, and the folders that rtk uses.

mod amounts;
mod keys;
mod load;
mod places;

pub use amounts::{Amount, LongContext, Price};
pub use keys::{KEYS, Key, MutatingPolicy, Scope, SearchBackend, Settings};
pub use load::{Loaded, Origin, Owner, Problem, load, parse, read_text, value_at};
pub use places::{Places, is_project_root, project_root};

/// A smaller cap would leave no room for a view's errors and last line.
pub const MIN_VIEW_BYTES: usize = 2_000;
