//! What OpenCode's `permission` settings say of a shell line, and of the files that it names to rtk.

use std::path::PathBuf;

use rtk_agents::opencode::{self, SHELL_TOOL};
use rtk_agents::settings::read_settings;
use rtk_agents::{Agent, Environment, Scope};
use rtk_files::glob;
use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::file_arguments::{self, FileArgument, shell_text};
use crate::rule_files::strictest;

/// The programs whose paths the client checks for `external_directory`.
const CHECKED_PROGRAMS: [&str; 6] = ["cat", "cp", "mv", "rm", "mkdir", "touch"];

struct Rule<'v> {
    pattern: &'v str,
    action: &'v str,
}

impl Rule<'_> {
    /// Only `*` and `?` are special, and a final ` *` may match nothing.
    fn matches(&self, command: &str) -> bool {
        let (pattern, command) =
            (self.pattern.replace('\\', "/").replace('[', "\\["), command.replace('\\', "/"));
        let mut alternatives = std::iter::once(pattern.as_str()).chain(pattern.strip_suffix(" *"));
        alternatives.any(|pattern| glob::matches_name(pattern, &command))
    }
}

/// The patterns of an object with their values. A bare value stands for everything.
fn entries(value: &Value) -> Vec<(&str, &Value)> {
    let pairs = |object| serde_json::Map::iter(object).map(|(key, value)| (key.as_str(), value)).collect();
    value.as_object().map_or_else(|| vec![("*", value)], pairs)
}

/// The rules for one tool or permission, in order. Of those that match, the last one counts.
fn rules_for<'v>(layers: &'v [Value], permission: &str) -> Vec<Rule<'v>> {
    (layers.iter().flat_map(entries))
        .filter(|(name, _)| glob::matches_name(name, permission))
        .flat_map(|(_, patterns)| entries(patterns))
        .filter_map(|(pattern, action)| Some(Rule { pattern, action: action.as_str()? }))
        .collect()
}

/// The plugin knows the rules best: they also come from variables, agents' files and an organisation's server.
fn layers(agent: &Agent, environment: &Environment) -> Vec<Value> {
    if let Some(Value::Array(layers)) = crate::rules_from_plugin(environment) {
        return layers;
    }
    let files =
        [Scope::Global, Scope::Project].map(|scope| opencode::settings_files(agent, environment, scope));
    files
        .iter()
        .flatten()
        .filter_map(|file| read_settings(file).get_mut("permission").map(Value::take))
        .collect()
}

/// What the rules say of the commands that a typed `rtk` hides.
pub fn decide(agent: &Agent, environment: &Environment, line: &str) -> Decision {
    let layers = layers(agent, environment);
    let rules = rules_for(&layers, SHELL_TOOL);
    let rule_for = |command: &str| rules.iter().rfind(|rule| rule.matches(command));
    let mut decision = Decision::Default;
    for command in rtk_sh::spelled_commands(line) {
        // The catch-all rule `*` is skipped, since it would match some spelling of any command.
        let looked_through = command.spellings().filter_map(rule_for).filter(|rule| rule.pattern != "*");
        let is_asked_anyway = rule_for(&command.typed).is_some_and(|rule| rule.action == "ask");
        for rule in command.without_rtk.as_deref().and_then(rule_for).into_iter().chain(looked_through) {
            match rule.action {
                "deny" => return Decision::Deny(format!("\"{}\"", rule.pattern)),
                "ask" if !is_asked_anyway => decision = Decision::Ask(format!("\"{}\"", rule.pattern)),
                _ => {}
            }
        }
    }
    decision
}

pub fn decide_files(agent: &Agent, environment: &Environment, line: &str) -> Decision {
    // The client's own folders are outside the project, and open all the same.
    let own_folders = [
        opencode::data_folder(agent, environment).join("tool-output"),
        std::env::temp_dir().join(opencode::program(agent)),
    ];
    let built_in = json!({
        "external_directory": "ask",
        "read": { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" },
    });
    let layers = [vec![built_in], layers(agent, environment)].concat();
    let shell_rules = rules_for(&layers, SHELL_TOOL);
    let is_asked_anyway = || {
        let asks = |typed: &str| {
            shell_rules.iter().rfind(|rule| rule.matches(typed)).is_some_and(|rule| rule.action == "ask")
        };
        rtk_sh::spelled_commands(line).iter().any(|command| asks(&command.typed))
    };
    let verdict = |permission: &str, subject: PathBuf| {
        let (rules, subject) = (rules_for(&layers, permission), shell_text(subject));
        // A pattern may start with `~`.
        let short = subject.strip_prefix(&shell_text(environment.home.into())).map(|rest| format!("~{rest}"));
        let rule = rules.iter().rfind(|rule| {
            rule.matches(&subject) || short.as_ref().is_some_and(|short| rule.matches(short))
        })?;
        let name = format!("{permission} \"{}\"", rule.pattern);
        match rule.action {
            "deny" => Some(Decision::Deny(name)),
            "ask" if !is_asked_anyway() => Some(Decision::Ask(name)),
            _ => None,
        }
    };
    let verdicts = |file: &FileArgument| {
        let path = file.real.clone()?;
        let is_checked = file.program.as_deref().is_none_or(|program| CHECKED_PROGRAMS.contains(&program));
        let is_external = is_checked
            && file.is_outside(environment)
            && !own_folders.iter().any(|own| path.starts_with(own));
        let folder = if path.is_dir() { &path } else { path.parent()? };
        let relative =
            path.strip_prefix(file_arguments::real_path(environment.project_root)).unwrap_or(&path);
        Some([
            is_external.then(|| verdict("external_directory", folder.join("*"))),
            (file.is_own() && file.reads).then(|| verdict("read", relative.into())),
            (file.is_own() && file.writes).then(|| verdict("edit", relative.into())),
        ])
    };
    strictest(
        file_arguments::of_line(environment, line).iter().filter_map(verdicts).flatten().flatten().flatten(),
    )
}
