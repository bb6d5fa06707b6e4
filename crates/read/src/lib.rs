//! The views of files that rtk's own commands show: the text, an outline, one definition, changes or a digest.

mod changes;
mod code;
mod digest;
mod document;
pub mod git;
mod input;
pub mod manifests;
mod printer;
mod summary;
mod window;

use rtk_engine::OwnView;
use rtk_store::Parses;

pub use input::Input;
pub use printer::{PrintOptions, Printer, View};
pub use summary::summary;
pub use window::Window;

/// What the files of one command share.
pub struct Reading<'r> {
    /// Redacts, and keeps the figures for the ledger.
    pub view: OwnView<'r>,
    pub cache: Option<ParseCache>,
    /// Receives the details that `-v` shows.
    pub explain: Box<dyn Fn(String) + 'r>,
}

pub struct ParseCache {
    pub parses: Parses,
    /// The user's redaction patterns. A parse that was made under other patterns is not reused.
    pub secret_patterns: Vec<String>,
}
