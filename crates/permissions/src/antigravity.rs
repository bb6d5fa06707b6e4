//! Antigravity's permission rules.

use rtk_agents::Environment;
use rtk_agents::settings::read_settings;
use rtk_sh::Decision;

use crate::prefix_rules::{PrefixRules, rules_for_tool};

/// The CLI's rules: `command(git push)`.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let settings = read_settings(&environment.home.join(".gemini/antigravity-cli/settings.json"));
    let list =
        |name: &str| rules_for_tool(&settings["permissions"][name], "command").map(String::from).collect();
    PrefixRules { allow: list("allow"), ask: list("ask"), deny: list("deny") }.decide(line)
}
