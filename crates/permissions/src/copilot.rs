//! Copilot CLI's deny rules.

use rtk_agents::Environment;
use rtk_sh::Decision;

use crate::path_rules::{Anchors, PathRules};
use crate::rule_files::{option_values, runs};
use crate::{caller, file_arguments};

/// The CLI takes rules that deny only on its command line: `--deny-tool 'shell(git push)'`.
pub fn decide(_: &Environment, line: &str) -> Decision {
    let denies = |rule: &&str| {
        let command = rule.strip_prefix("shell(").and_then(|rest| rest.strip_suffix(')'));
        command.is_some_and(|command| runs(line, command.trim_end_matches(":*").trim_end_matches(" *")))
    };
    let arguments = caller::arguments();
    let rule = option_values(&arguments, "--deny-tool").into_iter().find(denies);
    rule.map_or(Decision::Default, |rule| Decision::Deny(rule.into()))
}

/// `--deny-tool 'read(.env)'` and `'write(*.lock)'`. A relative pattern holds at any depth.
pub fn decide_files(environment: &Environment, line: &str) -> Decision {
    file_arguments::denied(environment, line, || {
        let entries: Vec<String> =
            option_values(&caller::arguments(), "--deny-tool").into_iter().map(String::from).collect();
        ["read", "write"].map(|tool| {
            PathRules::new(&entries, tool, Anchors { is_any_depth: true, ..Anchors::project(environment) })
        })
    })
}
