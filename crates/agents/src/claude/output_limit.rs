//! How much of a command's output Claude Code passes on. A longer success becomes a short preview, and a longer
//! failure loses its end.

use super::agent::project_folder;
use super::permissions::Permissions;
use crate::agent::Environment;

pub const DEFAULT_BYTES: usize = 30_000;
/// The limit for a failure, where the general one is not lower.
pub const FAILURE_BYTES: usize = 10_000;
/// The bounds of the setting `bashOutputMaxChars`.
const MIN_SETTING: u64 = 4_000;
const MAX_SETTING: u64 = 128_000;
/// It can only lower the limit, and the setting overrides it.
const VARIABLE: &str = "BASH_MAX_OUTPUT_LENGTH";

/// The limit is in characters, and none is shorter than a byte.
pub fn bytes(environment: &Environment) -> usize {
    let variable =
        || (environment.variable)(VARIABLE)?.to_str()?.trim().parse().ok().filter(|&bytes| bytes > 0);
    match Permissions::load(environment, &project_folder(environment)).output_limit {
        Some(bytes) => bytes.clamp(MIN_SETTING, MAX_SETTING) as usize,
        None => variable().map_or(DEFAULT_BYTES, |bytes: usize| bytes.min(DEFAULT_BYTES)),
    }
}
