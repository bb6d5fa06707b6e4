//! Git commands that change something. Everything is kept except progress and advice. The output of hooks is
//! passed on to the filter for its own format.

use super::subcommand::subcommand;
use super::{patch, stat};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::starts_with_any;

pub static OPERATION: Filter = Filter::new("git", parse);

/// A commit or merge of more files than this gives only its totals.
const MAX_NAMED_FILES: usize = 20;

#[rustfmt::skip]
const METERS: &[&str] = &[
    "Enumerating objects: ", "Counting objects: ", "Compressing objects: ", "Writing objects: ",
    "Receiving objects: ", "Resolving deltas: ", "Unpacking objects: ", "Updating files: ", "Checking out files: ",
    "Checking connectivity: ", "Finding sources: ", "Filtering content: ", "Delta compression using up to ",
    "Rebasing (", "Total ",
];

#[rustfmt::skip]
const METER_WORDS: &[&str] = &[
    "done", "bytes", "KiB", "MiB", "GiB", "s", "threads", "delta", "reused", "pack", "from", "completed", "with",
    "local", "object", "objects",
];

/// The beginnings of advice that is the same every time.
#[rustfmt::skip]
const BOILERPLATE: &[&str] = &[
    "hint: Disable this message with", "hint: Turn this message off by running", "hint: \"git config advice.",
    "hint: See the 'Note about fast-forwards'", "hint: run \"git cherry-pick --abort\".",
    "hint: run \"git revert --abort\".", "hint: You can instead skip this commit",
    "hint: To abort and get back to the state before", "hint: Waiting for your editor to close the file...",
    "You are in 'detached HEAD' state. You can look", "changes and commit them, and you can discard any",
    "state without impacting any branches by", "If you want to create a new branch to retain commits",
    "do so (now or later) by using -", "  git switch -c <new-branch-name>", "Or undo this operation with:",
    "Turn off this advice by setting config variable",
];

/// Lines that no later filter may collapse, however many and alike they are.
const VERDICTS: &[&str] = &["CONFLICT (", "remote: ", "Applying: ", "Deleted branch ", "Submodule "];
/// The lines that a commit or merge prints under its totals.
const FILE_EVENTS: &[&str] =
    &[" create mode ", " delete mode ", " rename ", " copy ", " rewrite ", " mode change "];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let wants_stat = subcommand(input.command).has_flag(&["--stat", "--summary"]);
    let (mut rest, mut after_noise) = (input.lines, false);
    while let Some(&line) = rest.first() {
        let is_noise = is_noise(line) || (after_noise && (line.is_empty() || line == "  git switch -"));
        let taken = if is_noise {
            report.noise(line);
            1
        } else if VERDICTS.iter().any(|start| line.starts_with(start)) {
            report.show(line.trim_end());
            1
        } else if let Some(patch) = patch::read(rest) {
            // A hook's diff, whose lines may look like git's own.
            report.pass_on(&rest[..patch.length]);
            patch.length
        } else {
            changed_files(rest, wants_stat, report).unwrap_or_else(|| {
                report.unknown(line);
                1
            })
        };
        after_noise = is_noise;
        rest = &rest[taken..];
    }
}

fn is_noise(line: &str) -> bool {
    // Next to a diff, carriage returns are not resolved, and a message may follow a meter on one line.
    line.split('\r').all(|update| is_meter(update) || update.starts_with("Auto-merging "))
        || matches!(line.trim_end(), "remote:" | "hint:")
        || BOILERPLATE.iter().any(|start| line.starts_with(start)) && !line.contains("error")
}

fn is_meter(line: &str) -> bool {
    let line = line.strip_prefix("remote: ").unwrap_or(line);
    METERS.iter().find_map(|meter| line.strip_prefix(meter)).is_some_and(|figures| {
        let mut words = figures.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        figures.trim_start().starts_with(|c: char| c.is_ascii_digit())
            && (!line.starts_with("Total ") || figures.contains("(delta "))
            && words.all(|word| METER_WORDS.contains(&word))
    })
}

/// Handles a leading diffstat and the created or removed files below it. Returns how many lines they take.
fn changed_files<'a>(lines: &[&'a str], wants_stat: bool, report: &mut Report<'a>) -> Option<usize> {
    let rows = lines.iter().take_while(|line| stat::row(line).is_some()).count();
    let Some(&totals) = lines.get(rows).filter(|line| stat::total_files(line).is_some()) else {
        return Some(stat::read(lines, report)).filter(|&taken| taken > 0);
    };
    let below = &lines[rows + 1..];
    let events = &below[..below.iter().take_while(|line| starts_with_any(line, FILE_EVENTS)).count()];
    let files = rows.max(events.len());
    if files > MAX_NAMED_FILES && report.may_omit && !wants_stat {
        report.show(totals);
        report.omit_marked(rows + events.len(), format_args!("the names of {files} files"));
    } else {
        stat::read(lines, report);
        events.iter().for_each(|&line| report.show(line));
    }
    Some(rows + 1 + events.len())
}
