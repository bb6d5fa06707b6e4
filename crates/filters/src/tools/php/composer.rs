//! Composer's installs and updates, which name each package up to three times.

use std::collections::HashSet;

use rtk_sh::Invocation;

use super::console;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::starts_with_any;
use crate::tool::{Call, Prints};

pub static COMPOSER: Filter = Filter::new("composer", parse).detected_by(|lines| {
    lines.iter().any(|line| starts_with_any(line, &STEPS[..2]) || line.starts_with(LOCK_COUNTS))
});

const STEPS: &[&str] = &[
    "Loading composer repositories with package information",
    "Installing dependencies from lock file",
    "Updating dependencies",
    "Running composer update",
    "Verifying lock file contents can be installed",
    "Writing lock file",
    "Composer is operating significantly slower than normal",
    "Use the `composer fund` command",
    "> Illuminate\\Foundation\\ComposerScripts::",
];
const LOCK_COUNTS: &str = "Lock file operations: ";
/// A plain install only fetches what the lock file names, so a longer list of packages is omitted.
const MAX_NAMED_ON_INSTALL: usize = 5;

pub fn classify(command: &Invocation) -> Option<Call> {
    let prints = Prints::Formats(const { &[&COMPOSER] });
    let is_exact = command.flag_value(&["--format", "-f"]).is_some_and(|format| format != "text");
    Some(match command.operands(&["-d", "--working-dir"]).first().copied().unwrap_or("list") {
        "install" | "i" | "update" | "u" | "upgrade" | "require" | "r" | "remove" | "rm" | "reinstall"
        | "create-project" | "dump-autoload" | "dumpautoload" => {
            if command.has_flag(&["--dry-run"]) {
                Call::read_only(prints)
            } else {
                Call::mutating(prints)
            }
        }
        "show"
        | "info"
        | "outdated"
        | "why"
        | "depends"
        | "why-not"
        | "prohibits"
        | "licenses"
        | "list"
        | "help"
        | "search"
        | "check-platform-reqs" => Call::read_only(Prints::Machine),
        "validate" | "audit" | "diagnose" | "status" => {
            Call::read_only(if is_exact { Prints::Machine } else { Prints::Anything })
        }
        "config" => Call::mutating(Prints::Machine),
        "init" => Call::mutating(Prints::Anything).interactive(),
        _ => Call::mutating(Prints::Anything),
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let package_counts = lines.iter().find_map(|line| line.strip_prefix("Package operations: "));
    let is_plain_install = input.command.args.iter().any(|arg| arg == "install" || arg == "i");
    let (mut at, mut said, mut batch) = (0, HashSet::new(), Vec::new());
    let flush = |batch: &mut Vec<(&'a str, &'a str)>, report: &mut Report<'a>| {
        for group in std::mem::take(batch).chunk_by(|one, other| one.0 == other.0) {
            let (verb, packages) = (group[0].0, Vec::from_iter(group.iter().map(|(_, package)| *package)));
            let is_counted = is_plain_install && package_counts.is_some() && verb == "Installing";
            if report.may_omit && is_counted && group.len() > MAX_NAMED_ON_INSTALL {
                report.omit(group.len());
            } else {
                report.show(format!("{verb} {}", packages.join(", ")));
            }
        }
    };
    let installed: HashSet<_> =
        lines.iter().filter_map(|line| operation(line)).filter(|(verb, _)| *verb == "Installing").collect();
    while let Some(&line) = lines.get(at) {
        if let Some((verb, package)) = operation(line) {
            let is_early =
                matches!(verb, "Locking" | "Downloading") && installed.contains(&("Installing", package));
            if is_early || !said.insert((verb, package)) {
                report.noise(line);
            } else if verb == "Downloading" {
                report.omit_line(line);
            } else {
                batch.push((verb, package));
            }
        } else if is_noise(line)
            || package_counts.is_some() && line.strip_prefix(LOCK_COUNTS) == package_counts
        {
            report.noise(line);
        } else {
            flush(&mut batch, report);
            if line.starts_with("    - ") {
                report.show(line.trim_start());
            } else {
                at += console::read(&lines[at..], report);
                continue;
            }
        }
        at += 1;
    }
    flush(&mut batch, report);
}

/// `  - Upgrading acme/money (3.1.4 => 3.2.0): Extracting archive`
fn operation(line: &str) -> Option<(&str, &str)> {
    let (verb, rest) = line.strip_prefix("  - ")?.split_once(' ')?;
    let (package, how) = rest.split_once(": ").unwrap_or((rest, ""));
    let verbs = ["Locking", "Downloading", "Installing", "Upgrading", "Downgrading", "Removing"];
    let ways = ["Extracting", "Symlinking", "Mirroring", "Cloning", "Loading from cache", "Source already"];
    let is_routine = how.is_empty() || starts_with_any(how, &ways) && !how.contains("failed");
    (verbs.contains(&verb) && package.ends_with(')') && is_routine).then_some((verb, package))
}

fn is_noise(line: &str) -> bool {
    starts_with_any(line, STEPS)
        || line.ends_with(" looking for funding.")
        || line.ends_with("use `composer suggest` to see details.")
}
