//! Judges the files that a line passes to rtk as Claude Code would judge them for its own tools.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use rtk_agents::Environment;
use rtk_agents::claude::settings::{config_folder, project_folder};
use rtk_sh::Decision;

use super::sources::{Origin, Permissions, Source, main_checkout};
use super::special_paths;
use crate::file_arguments::{self, FileArgument};
use crate::path_rules::{Anchors, PathRules};
use crate::rule_files::strictest;

const READ: &[&str] = &["Read"];
const EDIT: &[&str] = &["Edit", "Write", "MultiEdit"];

pub fn decide(environment: &Environment, line: &str) -> Decision {
    let files = file_arguments::of_line(environment, line);
    if files.is_empty() {
        return Decision::Default;
    }
    let permissions = Permissions::load(environment, &project_folder(environment));
    let checks = Checks { environment, permissions: &permissions, cwd: environment.working_folder() };
    let [denied, asked] =
        [deny, ask].map(|list| [READ, EDIT].map(|tools| checks.rules(list, tools, Origin::Project)));
    let has_own_checks = match environment.permission_mode {
        Some("bypassPermissions") => false,
        // Unless a rule allows the line, the client's own classifier makes these checks.
        Some("auto") => permissions.command_rules().decide(line) == Decision::Allow,
        _ => true,
    };
    let trusted = LazyCell::new(|| permissions.trusted_origin(environment));

    let verdict = |file: &FileArgument| {
        if let Some(rule) = file.covering_rule(&denied, file.reads) {
            return Decision::Deny(rule);
        }
        // The client's `Read` ask rules are for its Read tool, and not for `cat`.
        let asking = file.covering_rule(&asked, file.reads && file.is_own());
        let may_be_named =
            || asked[1].first().or(denied[1].first()).filter(|_| file.path.is_none() && file.writes);
        let own_check = || checks.own_check(file, &|| *trusted);
        let asking =
            asking.or_else(|| may_be_named().map(String::from)).or_else(|| has_own_checks.then(own_check)?);
        asking.map_or(Decision::Default, Decision::Ask)
    };
    strictest(files.iter().map(verdict))
}

fn allow(source: &Source) -> &[String] {
    &source.allow
}

fn ask(source: &Source) -> &[String] {
    &source.ask
}

fn deny(source: &Source) -> &[String] {
    &source.deny
}

struct Checks<'c> {
    environment: &'c Environment<'c>,
    permissions: &'c Permissions,
    cwd: PathBuf,
}

impl Checks<'_> {
    fn sources(&self, trusted: Origin) -> impl Iterator<Item = &Source> {
        self.permissions.sources.iter().filter(move |source| source.origin <= trusted)
    }

    fn rules(&self, list: fn(&Source) -> &[String], tools: &[&str], trusted: Origin) -> PathRules {
        let mut rules = PathRules::default();
        for source in self.sources(trusted) {
            let current = [self.cwd.as_path(), &self.permissions.start];
            rules.add(
                list(source),
                tools,
                Anchors { home: self.environment.home, base: &source.base, current, is_any_depth: false },
            );
        }
        rules
    }

    /// Why the client would ask although no rule says so. The text completes "the permission rule …".
    fn own_check(&self, file: &FileArgument, trusted: &dyn Fn() -> Origin) -> Option<String> {
        let config = config_folder(self.environment);
        let start = &self.permissions.start;
        let is_clients_own = |path: &Path| {
            let projects = [Some(start.clone()), main_checkout(start)];
            projects
                .iter()
                .flatten()
                .any(|project| special_paths::is_open(path, file.writes, &config, project))
        };
        if file.writes && self.environment.permission_mode == Some("plan") {
            return Some("against edits in plan mode".into());
        }
        let is_protected =
            |path: &&Path| file.writes && special_paths::is_protected(path, &config) && !is_clients_own(path);
        if let Some(path) = file.spellings().find(is_protected) {
            return Some(format!("for sensitive files ({})", path.display()));
        }
        let is_open = |trusted| self.is_open(file, trusted);
        if is_open(Origin::User)
            || file.real.as_deref().is_some_and(is_clients_own)
            || is_open(Origin::Project) && is_open(trusted())
        {
            return None;
        }
        Some(match &file.real {
            Some(path) => format!("for files outside the working folders ({})", path.display()),
            None => "for files that are known only when the line runs".into(),
        })
    }

    /// Whether the file is in a working folder, or a rule allows it.
    fn is_open(&self, file: &FileArgument, trusted: Origin) -> bool {
        let allows_any_line =
            |source: &Source| source.allow.iter().any(|rule| matches!(rule.as_str(), "Bash" | "Bash(*)"));
        if self.sources(trusted).any(allows_any_line) {
            return true;
        }
        let Some(real) = &file.real else { return false };
        let start = &self.permissions.start;
        let added = self.sources(trusted).flat_map(|source| &source.folders).map(Path::new);
        let added = added.map(|path| {
            path.strip_prefix("~").map_or_else(|_| start.join(path), |rest| self.environment.home.join(rest))
        });
        // The client keeps its shell inside the working folders, also those that were added during the session.
        let mut folders = [start.clone(), self.cwd.clone()].into_iter().chain(added);
        let is_allowed = |tools| self.rules(allow, tools, trusted).covering(real).is_some();
        folders.any(|folder| real.starts_with(file_arguments::real_path(&folder)))
            || !file.writes && is_allowed(READ)
            || (file.writes || file.is_own()) && is_allowed(EDIT)
    }
}

/// The files that a command which picks them itself must leave out. It has nobody to ask, so the ask rules
/// count with the deny rules.
#[derive(Debug)]
pub struct GuardedFiles([PathRules; 2]);

impl GuardedFiles {
    /// By the rules of a client that was started in `start`.
    pub fn load(environment: &Environment, start: &Path) -> Self {
        let permissions = &Permissions::load(environment, start);
        let checks = Checks { environment, permissions, cwd: environment.working_folder() };
        Self([deny, ask].map(|list| checks.rules(list, READ, Origin::Project)))
    }

    /// `file` is absolute, with no link in it.
    pub fn contains(&self, file: &Path) -> bool {
        self.0.iter().any(|rules| rules.covering(file).is_some())
    }
}
