//! Claude Code's permission rules, and its limit on output, which comes from the same settings.

mod file_checks;
mod sources;
mod special_paths;

use rtk_agents::Environment;
use rtk_agents::claude::output_limit::DEFAULT_BYTES;
use rtk_agents::claude::project_folder;
use rtk_sh::Decision;

pub use file_checks::GuardedFiles;
pub(crate) use file_checks::decide as decide_files;
use sources::Permissions;

/// The bounds of the setting `bashOutputMaxChars`.
const MIN_SETTING: u64 = 4_000;
const MAX_SETTING: u64 = 128_000;
/// It can only lower the limit, and the setting overrides it.
const VARIABLE: &str = "BASH_MAX_OUTPUT_LENGTH";

/// The user's `Bash(…)` rules.
pub fn permission_rules(environment: &Environment) -> rtk_sh::Rules {
    Permissions::load(environment, &project_folder(environment)).command_rules()
}

/// A line with no typed `rtk` is Claude Code's own business.
pub(crate) fn decide(environment: &Environment, line: &str) -> Decision {
    match rtk_sh::typed_rtk(line).then(|| permission_rules(environment).decide(line)) {
        Some(decision @ (Decision::Deny(_) | Decision::Ask(_))) => decision,
        _ => Decision::Default,
    }
}

/// The limit is in characters, and none is shorter than a byte.
pub fn output_limit(environment: &Environment) -> usize {
    let variable =
        || (environment.variable)(VARIABLE)?.to_str()?.trim().parse().ok().filter(|&bytes| bytes > 0);
    match Permissions::load(environment, &project_folder(environment)).output_limit {
        Some(bytes) => bytes.clamp(MIN_SETTING, MAX_SETTING) as usize,
        None => variable().map_or(DEFAULT_BYTES, |bytes: usize| bytes.min(DEFAULT_BYTES)),
    }
}
