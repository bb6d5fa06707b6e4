//! Cursor CLI's permission rules.

use rtk_agents::Environment;
use rtk_agents::settings::{read_settings, strings};
use rtk_sh::Decision;
use serde_json::Value;

use crate::file_arguments;
use crate::path_rules::{Anchors, PathRules};
use crate::prefix_rules::{PrefixRules, rules_for_tool};

fn cli_settings(environment: &Environment) -> [Value; 2] {
    let global = environment.folder("CURSOR_CONFIG_DIR", ".cursor").join("cli-config.json");
    [global, environment.project_root.join(".cursor/cli.json")].map(|path| read_settings(&path))
}

/// The CLI's rules: `Shell(git)`, or `Shell(git:push*)` with a pattern for the arguments.
pub fn decide(environment: &Environment, line: &str) -> Decision {
    let files = cli_settings(environment);
    let prefix = |rule: &str| match rule.split_once(':') {
        Some((program, args)) if !program.contains(' ') => {
            format!("{program} {args}").trim_end_matches(" *").to_owned()
        }
        _ => rule.to_owned(),
    };
    let list = |name: &str| {
        files
            .iter()
            .flat_map(|file| rules_for_tool(&file["permissions"][name], "Shell"))
            .map(prefix)
            .collect()
    };
    PrefixRules { allow: list("allow"), ask: Vec::new(), deny: list("deny") }.decide(line)
}

/// The CLI's `Read(…)` and `Write(…)` rules.
pub fn decide_files(environment: &Environment, line: &str) -> Decision {
    file_arguments::denied(environment, line, || {
        let files = cli_settings(environment);
        let entries: Vec<String> =
            files.iter().flat_map(|file| strings(&file["permissions"]["deny"])).map(String::from).collect();
        ["Read", "Write"].map(|tool| PathRules::new(&entries, tool, Anchors::project(environment)))
    })
}
