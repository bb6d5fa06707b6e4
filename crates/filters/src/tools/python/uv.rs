//! uv: its counts, and the packages that it added, removed or replaced.

use rtk_sh::Invocation;

use super::pip;
use crate::filter::{Filter, Input};
use crate::report::{Layout, Report};
use crate::text::{is_number, starts_with_any};
use crate::tool::{Call, Prints};

pub static UV: Filter = Filter::new("uv", parse)
    .detected_by(|lines| lines.iter().any(|line| step(line).is_some_and(|(verb, _)| verb != "Checked")))
    .nested();
static FORMATS: &[&Filter] = &[&UV];

/// More additions than this are a whole environment, which the lock file already lists.
const MAX_ADDED: usize = 15;

pub fn classify(command: &Invocation) -> Option<Call> {
    let operands = command.operands(&["--directory", "--project", "--cache-dir", "--config-file", "--color"]);
    let machine = command.has_flag(&["--output-format"]);
    Some(match operands[..] {
        ["pip", subcommand, ..] => pip::call(subcommand, command, FORMATS),
        ["tree" | "help", ..] | ["python" | "tool" | "cache", "list" | "find" | "dir", ..] => {
            Call::read_only(Prints::Machine)
        }
        ["export" | "version" | "generate-shell-completion", ..] => Call::mutating(Prints::Machine),
        ["publish" | "auth", ..] => Call::mutating(Prints::Anything).interactive(),
        _ if machine => Call::mutating(Prints::Machine),
        ["sync" | "add" | "remove" | "lock" | "venv", ..] | ["tool", "install" | "upgrade", ..] => {
            Call::mutating(Prints::Formats(FORMATS))
        }
        _ => Call::mutating(Prints::Anything),
    })
}

/// The verb of `Installed 22 packages in 136ms`, and the line without its time.
fn step(line: &str) -> Option<(&str, &str)> {
    let (verb, rest) = line.split_once(' ')?;
    if !matches!(verb, "Resolved" | "Prepared" | "Installed" | "Uninstalled" | "Audited" | "Checked") {
        return None;
    }
    let (count, rest) = rest.split_once(' ')?;
    let time = rest.strip_prefix("packages in ").or_else(|| rest.strip_prefix("package in "))?;
    (is_number(count) && time.ends_with('s')).then(|| (verb, &line[..line.len() - time.len() - " in ".len()]))
}

fn change(line: &str) -> Option<(&str, &str)> {
    let (sign, package) = line.strip_prefix(' ')?.split_once(' ')?;
    let name = package.split_once("==")?.0;
    (matches!(sign, "+" | "-" | "~") && !name.is_empty() && !name.contains(' ')).then_some((sign, package))
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let installed = input.lines.iter().any(|line| step(line).is_some_and(|(verb, _)| verb == "Installed"));
    // Only `sync` installs versions that were chosen before; elsewhere the versions are the result.
    let from_lock = input.command.args.iter().any(|arg| arg == "sync")
        && !input.command.args.iter().any(|arg| starts_with_any(arg, &["-U", "-P", "--upgrade"]));
    for run in input.lines.chunk_by(|a, b| change(a).is_some() && change(b).is_some()) {
        let line = run[0];
        if change(line).is_some() {
            let only_adds = run.iter().all(|line| line.starts_with(" +"));
            if report.may_omit && installed && from_lock && only_adds && run.len() > MAX_ADDED {
                report.omit(run.len());
            } else {
                show_changes(run, report);
            }
        } else if let Some((verb, counted)) = step(line) {
            let is_implied = verb == "Prepared" || (verb == "Resolved" && report.layout == Layout::Dense);
            if installed && is_implied { report.noise(line) } else { report.show(counted) }
        } else if is_progress(line) {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
}

fn show_changes(lines: &[&str], report: &mut Report) {
    for sign in ["-", "+", "~"] {
        let changes = lines.iter().filter_map(|line| change(line)).filter(|(own, _)| *own == sign);
        let packages: Vec<&str> = changes.map(|(_, package)| package).collect();
        if !packages.is_empty() {
            report.show(format!("{sign} {}", packages.join(" ")));
        }
    }
}

fn is_progress(line: &str) -> bool {
    let is_one_word = |rest: &str| !rest.contains(' ');
    (line.starts_with("Downloading ") && line.ends_with("iB)"))
        || line
            .strip_prefix(" Downloaded ")
            .or_else(|| line.strip_prefix(" Downloading "))
            .is_some_and(is_one_word)
        || starts_with_any(line, &["   Building ", "      Built "])
            && (line.contains(" @ ") || line.contains("=="))
}
