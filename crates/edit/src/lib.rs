//! Atomic writes, and edits that keep every byte that they do not mean to change.

mod change;
mod diff;
mod disk;
mod document;
mod error;
pub mod marker_guard;
mod nearest;
mod plan;
mod replace;
mod secrets;
pub mod set;
mod version;
pub mod whole_file;
mod writer;

pub use change::{Change, Edit};
pub use disk::Durability;
pub use document::{encoded_like, text_of};
pub use error::{Cause, Error};
pub use plan::{PlanError, parse_plan};
pub use replace::Occurrences;
pub use secrets::{Overwritten, overwritten};
pub use version::{Hash, Mtime};
pub use writer::{Outcome, Writer};
