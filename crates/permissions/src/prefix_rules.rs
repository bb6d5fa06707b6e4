//! Permission rules that name a command by its first words, as several agents write them.

use rtk_agents::settings::strings;
use rtk_sh::{Decision, Rules};
use serde_json::Value;

/// Each rule is a command's first words, in which `*` is any text.
#[derive(Debug, Default)]
pub(crate) struct PrefixRules {
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
}

impl PrefixRules {
    pub fn decide(&self, line: &str) -> Decision {
        let entries = |prefixes: &[String]| -> Vec<String> {
            prefixes
                .iter()
                .filter(|prefix| !prefix.trim().is_empty())
                .map(|prefix| format!("Bash({prefix}:*)"))
                .collect()
        };
        let as_written =
            |entry: String| format!("`{}`", entry.trim_start_matches("Bash(").trim_end_matches(":*)"));
        match Rules::new(&entries(&self.allow), &entries(&self.ask), &entries(&self.deny)).decide(line) {
            Decision::Deny(entry) => Decision::Deny(as_written(entry)),
            Decision::Ask(entry) => Decision::Ask(as_written(entry)),
            other => other,
        }
    }
}

/// What is between the brackets of each `TOOL(…)` in the list.
pub(crate) fn rules_for_tool<'v>(list: &'v Value, tool: &'v str) -> impl Iterator<Item = &'v str> {
    strings(list).filter_map(move |rule| rule.strip_prefix(tool)?.strip_prefix('(')?.strip_suffix(')'))
}
