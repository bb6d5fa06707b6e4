//! How much of a command's output Claude Code passes on. A longer success becomes a short preview, and a longer
//! failure loses its end.

pub const DEFAULT_BYTES: usize = 30_000;
/// The limit for a failure, where the general one is not lower.
pub const FAILURE_BYTES: usize = 10_000;
