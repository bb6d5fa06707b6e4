//! Hermes's deny rules, as rtk's plugin passes them on.

use rtk_agents::Environment;
use rtk_files::glob;
use rtk_sh::Decision;
use serde_json::Value;

/// `approvals.deny` holds patterns for a whole command, in any case.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let Some(Value::Array(patterns)) = crate::rules_from_plugin(environment) else {
        return Decision::Default;
    };
    let commands = rtk_sh::spelled_commands(line);
    let spellings: Vec<String> = (commands.iter())
        .flat_map(|command| command.spellings().chain(command.without_rtk.as_deref()))
        .map(str::to_lowercase)
        .collect();
    let is_broken = |pattern: &&str| {
        let pattern = pattern.trim().to_lowercase().replace('\\', "\\\\");
        spellings.iter().any(|command| glob::matches_name(&pattern, command))
    };
    let broken = patterns.iter().filter_map(Value::as_str).find(is_broken);
    broken.map_or(Decision::Default, |pattern| Decision::Deny(format!("\"{pattern}\"")))
}
