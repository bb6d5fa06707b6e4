//! Turns a command's output into a short, complete view. Pure: no I/O, no environment.
//!
//! A [`Plan`] says how a command's output is treated, and [`view`] applies it.

mod cap;
mod filter;
mod fit;
mod focus;
mod folded_view;
mod generic;
mod json_result;
mod line_numbers;
mod mixed;
mod plan;
mod plugin;
mod readable;
mod registry;
mod repeats;
mod report;
mod rerun;
mod search_result;
mod shapes;
mod terminal;
mod text;
mod tokens;
mod tool;
mod tools;
mod verbosity;
mod view;
mod working_set;

pub use filter::{Content, Filter};
pub use fit::fit_excerpts;
pub use focus::Focus;
pub use folded_view::{FoldTarget, fold_repeats};
pub use json_result::{change_json_strings, json_view};
pub use line_numbers::{Gutter, may_be_bare, restore_line_numbers, thin_line_numbers, thin_view};
pub use plan::{Plan, Treatment};
pub use plugin::{Example, Plugin, PluginError, PluginFile};
pub use readable::rendered_text;
pub use registry::{FAMILIES, access, wraps};
pub use repeats::{
    ENTRY_BYTES, Folders, GAP, History, LastRun, MIN_FOLD_SAVING, Origin, PendingOutput, Repeats, Source,
    SourceLine, source_lines,
};
pub use report::Layout;
pub use rerun::{may_be_rerun, note_changed_failures};
pub use search_result::{as_grep_lines, regroup_matches, search_view};
pub use terminal::{has_codes as has_terminal_codes, resolve as resolve_terminal_codes};
pub use tokens::estimate_tokens;
pub use tool::{Access, Family, Tool};
pub use view::{MIN_LAYOUT_SAVING, Options, Status, View, ViewInput, view};
pub use working_set::WorkingSet;
