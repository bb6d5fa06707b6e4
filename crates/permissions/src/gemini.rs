//! Reads what Gemini's policy files and settings say of a shell line, and of the files that it names to rtk.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use rtk_agents::gemini::{AGENT, SETTINGS_FILE, SHELL_TOOL};
use rtk_agents::settings::read_settings;
use rtk_agents::{Environment, Scope};
use rtk_sh::Decision;
use serde_json::{Value, json};

use crate::caller;
use crate::file_arguments::{self, FileArgument};
use crate::rule_files::{files, option_values, runs, strictest};

const SYSTEM_FOLDER: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/GeminiCli" } else { "/etc/gemini-cli" };
const SHELL_TOOL_NAMES: [&str; 3] = [SHELL_TOOL, "ShellTool", "*"];
/// The fields that make a rule conditional. A hook's payload does not say whether the condition holds.
const CONDITIONS: [&str; 3] = ["modes", "interactive", "subagent"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Extension,
    User,
    Admin,
}

struct Rule {
    rank: (Tier, i64),
    fields: Value,
}

pub fn decide(environment: &Environment, line: &str) -> Decision {
    let settings = settings(environment);
    let rules = rules(environment, &settings, &SHELL_TOOL_NAMES);
    let commands: Vec<String> = (rtk_sh::commands(line).into_iter().flatten())
        .map(|command| rtk_sh::join(&[vec![command.program], command.args].concat()))
        .collect();

    let restriction = |rule: &Rule| {
        let decision = rule.fields["decision"].as_str().filter(|decision| *decision != "allow")?;
        let mut matched: Vec<&String> = commands.iter().filter(|command| rule.matches(command)).collect();
        // A rule may be about a launcher such as sudo, which `commands` has stripped.
        let is_about_launcher = matched.is_empty() && rule.matches(line);
        matched.retain(|command| !rules.iter().any(|other| other.rank > rule.rank && other.allows(command)));
        (is_about_launcher || !matched.is_empty()).then(|| match decision {
            "deny" if !rule.is_conditional() => Decision::Deny(rule.name()),
            _ => Decision::Ask(rule.name()),
        })
    };
    let listed = |list: &Value, decision: fn(String) -> Decision| {
        strings(list)
            .find(|entry| prefix_in(entry).is_some_and(|prefix| runs(line, prefix)))
            .map(|entry| decision(entry.into()))
    };
    let in_settings = settings.iter().flat_map(|settings| {
        [
            listed(&settings["tools"]["exclude"], Decision::Deny),
            listed(&settings["excludeTools"], Decision::Deny),
            listed(&settings["tools"]["confirmationRequired"], Decision::Ask),
        ]
    });
    strictest(rules.iter().map(restriction).chain(in_settings).flatten())
}

/// Only a policy that always denies counts: a hook is not told the mode, in which an edit may be approved already.
pub fn decide_files(environment: &Environment, line: &str) -> Decision {
    let broken = |file: &FileArgument| {
        let tools =
            [(file.reads, "read_file"), (file.writes, if file.reads { "replace" } else { "write_file" })];
        let relative = file.real.as_ref().and_then(|real| real.strip_prefix(environment.project_root).ok());
        let paths: Vec<&Path> = file.spellings().chain(relative).collect();
        tools.into_iter().filter(|(applies, _)| *applies).find_map(|(_, tool)| {
            let mut rules = rules(environment, &settings(environment), &[tool]);
            rules.retain(|rule| !rule.is_conditional() && paths.iter().any(|path| rule.matches_file(path)));
            rules
                .iter()
                .max_by_key(|rule| rule.rank)
                .filter(|rule| rule.fields["decision"] == "deny")
                .map(Rule::name)
        })
    };
    let files = file_arguments::of_line(environment, line);
    files.iter().filter(|file| file.is_own()).find_map(broken).map_or(Decision::Default, Decision::Deny)
}

impl Rule {
    fn matches_file(&self, path: &Path) -> bool {
        let arguments = format!("{{\0\"file_path\":{}\0}}", json!(path.to_string_lossy()));
        let pattern = self.fields["argsPattern"].as_str();
        pattern.is_none_or(|pattern| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&arguments)))
    }

    fn is_conditional(&self) -> bool {
        CONDITIONS.iter().any(|key| !self.fields[key].is_null())
    }

    fn allows(&self, command: &str) -> bool {
        self.fields["decision"] == "allow" && !self.is_conditional() && self.matches(command)
    }

    fn matches(&self, line: &str) -> bool {
        let in_arguments = |pattern: &str| {
            let Ok(pattern) = Regex::new(pattern) else { return false };
            let after_rtk =
                line.split_once("rtk ").map(|(_, rest)| rest.strip_prefix("proxy ").unwrap_or(rest));
            // Gemini puts a NUL before and after each top-level argument.
            [line]
                .into_iter()
                .chain(after_rtk)
                .any(|line| pattern.is_match(&format!("{{\0\"command\":{}\0}}", json!(line))))
        };
        if !self.fields["commandPrefix"].is_null() {
            strings(&self.fields["commandPrefix"]).any(|prefix| runs(line, prefix))
        } else if let Some(pattern) = self.fields["commandRegex"].as_str() {
            in_arguments(&format!("\0\"command\":\"(?:{pattern})"))
        } else {
            self.fields["argsPattern"].as_str().is_none_or(in_arguments)
        }
    }

    fn name(&self) -> String {
        let keys = ["commandPrefix", "commandRegex", "argsPattern", "toolName"];
        let key = keys.into_iter().find(|key| !self.fields[key].is_null()).unwrap_or_default();
        format!("{key} = {}", self.fields[key])
    }
}

/// A string, or a list of them.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str)
}

/// The `git push` of `run_shell_command(git push)`; empty for the whole tool.
fn prefix_in(entry: &str) -> Option<&str> {
    let (tool, rest) = entry.split_once('(').unwrap_or((entry, ")"));
    rest.strip_suffix(')').filter(|_| SHELL_TOOL_NAMES.contains(&tool))
}

fn settings(environment: &Environment) -> Vec<Value> {
    let system = (environment.variable)("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let paths = [
        system.map_or_else(|| Path::new(SYSTEM_FOLDER).join(SETTINGS_FILE), PathBuf::from),
        AGENT.folder(environment, Scope::Global).join(SETTINGS_FILE),
        AGENT.folder(environment, Scope::Project).join(SETTINGS_FILE),
    ];
    paths.iter().map(|path| read_settings(path)).collect()
}

fn rules(environment: &Environment, settings: &[Value], tools: &[&str]) -> Vec<Rule> {
    let arguments = caller::arguments();
    let named = |option: &str, key: &str| -> Vec<PathBuf> {
        let in_settings = settings.iter().flat_map(|settings| strings(&settings[key]));
        let resolve = |path: &str| match path.strip_prefix("~/") {
            Some(path) => environment.home.join(path),
            None => path.into(),
        };
        option_values(&arguments, option).into_iter().chain(in_settings).map(resolve).collect()
    };
    let folder = AGENT.folder(environment, Scope::Global);
    let extensions = fs::read_dir(folder.join("extensions")).into_iter().flatten().flatten();
    // Named policies take the place of the user's folder.
    let user = Some(named("--policy", "policyPaths")).filter(|paths| !paths.is_empty());
    let admin =
        [named("--admin-policy", "adminPolicyPaths"), vec![Path::new(SYSTEM_FOLDER).join("policies")]];
    let tiers = [
        (Tier::Extension, extensions.map(|extension| extension.path().join("policies")).collect()),
        (Tier::User, user.unwrap_or_else(|| vec![folder.join("policies")])),
        (Tier::Admin, admin.concat()),
    ];
    let mut rules = Vec::new();
    for (tier, places) in tiers {
        for (_, text) in places.iter().flat_map(|place| files(place, "toml")) {
            let Ok(file) = toml::from_str::<Value>(&text) else { continue };
            let is_for_tools = |rule: &&Value| {
                rule["mcpName"].is_null()
                    && rule["toolAnnotations"].is_null()
                    && strings(&rule["toolName"]).any(|name| tools.contains(&name))
            };
            let rule = |fields: &Value| Rule {
                rank: (tier, fields["priority"].as_i64().unwrap_or(0)),
                fields: fields.clone(),
            };
            rules.extend(file["rule"].as_array().into_iter().flatten().filter(is_for_tools).map(rule));
        }
    }
    rules
}
