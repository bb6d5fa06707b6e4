//! What the `rtk` and `rgt` programs share at their edge: the environment, flags and printing.

pub mod args;
pub mod completion;
pub mod findings;
mod host;
pub mod installs;
pub mod output;
pub mod payload;

pub use host::{Host, INSIDE_VARIABLE};
