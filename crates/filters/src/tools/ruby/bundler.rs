//! Bundler's installs and updates.

use rtk_sh::Invocation;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::starts_with_any;
use crate::tool::{Call, Prints};

pub static BUNDLER: Filter = Filter::new("bundler", parse).detected_by(|lines| {
    lines.iter().any(|line| starts_with_any(line, &["Bundle complete! ", "Bundle updated!"]))
});

const NOISE: &[&str] = &[
    "Fetching gem metadata from ",
    "Fetching source index from ",
    "Resolving dependencies.",
    "Use `bundle info [gemname]`",
    "Don't run Bundler as root.",
    "installing your bundle as root will break",
    "users on this machine.",
    "  Run `bundle fund` for details",
];

pub fn classify(command: &Invocation) -> Option<Call> {
    Some(
        match command
            .operands(&["--gemfile", "--jobs", "-j", "--retry"])
            .first()
            .copied()
            .unwrap_or("install")
        {
            "install" | "i" | "update" | "add" | "remove" => {
                Call::mutating(Prints::Formats(const { &[&BUNDLER] }))
            }
            "list" | "show" | "info" | "outdated" | "platform" | "env" | "version" | "help" => {
                Call::read_only(Prints::Machine)
            }
            "config" | "lock" => Call::mutating(Prints::Machine),
            "console" | "open" | "gem" => Call::mutating(Prints::Anything).interactive(),
            _ => Call::mutating(Prints::Anything),
        },
    )
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut installed = Vec::new();
    let flush = |installed: &mut Vec<&str>, report: &mut Report<'a>| {
        if !installed.is_empty() {
            report.show(format!("Installing {}", std::mem::take(installed).join(", ")));
        }
    };
    for &line in input.lines {
        match step(line) {
            Some(("Installing", gem)) => installed.push(gem),
            Some(("Using", gem)) if gem.contains(" (was ") => report.show(line),
            Some(("Using", _)) => report.omit_line(line),
            Some(("Fetching", _)) => report.noise(line),
            _ if line.is_empty()
                || starts_with_any(line, NOISE)
                || line.ends_with(" looking for funding.") =>
            {
                report.noise(line);
            }
            _ => {
                flush(&mut installed, report);
                report.unknown(line);
            }
        }
    }
    flush(&mut installed, report);
}

/// The verb and the rest of `Installing rake 13.1.0 (was 13.0.6)`.
fn step(line: &str) -> Option<(&str, &str)> {
    let (verb, gem) = line.split_once(' ')?;
    let version = gem.split(' ').nth(1)?;
    (version.starts_with(|first: char| first.is_ascii_digit()) && version.contains('.'))
        .then_some((verb, gem))
}
