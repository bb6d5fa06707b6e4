//! Source files by their syntax: outlines, and views without comments or without bodies.
//!
//! `survey` walks a file's tree once and asks the language's `Grammar` what each node is. `outline` and
//! `reduce` both work from its findings. `facts` reads the same tree for the symbol graph. Any depth is safe.

mod comments;
pub mod facts;
mod grammars;
mod language;
mod outline;
mod parse;
mod pattern;
mod prose;
mod reduce;
mod site;
mod skeleton;
mod survey;
mod symbol;

pub use language::Language;
pub use outline::{outline, outline_and_facts};
pub use reduce::{Level, Line, prose_lines, reduce};
pub use skeleton::skeleton;
pub use symbol::{Kind, Outline, Symbol};

/// Part of every cache key. Raise it whenever the same text would give another result.
pub const PARSER_VERSION: u32 = 7;
