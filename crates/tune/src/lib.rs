//! The opening of Claude Code's requests: what each part costs, and which changes pay.

mod history;
mod plan;
mod report;
mod transcript;

pub use history::{History, Kind};
pub use plan::Plan;
pub use report::Report;
