//! The output of `log`, `show` and `diff`: any sequence of commits, diffstats and patches.

use rtk_sh::Invocation;
use rtk_text::plural;

use super::commit::{Authors, Commit, Detail, graph_width};
use super::subcommand::subcommand;
use super::{generated, is_hash, patch, stat};
use crate::filter::{Filter, Input, Outcome};
use crate::registry;
use crate::report::Report;
use crate::shapes::diff::{ContextLines, Diff};

/// How many commits a bare `git log` shows. At a terminal, nobody would page through all of them either.
const MAX_UNASKED_COMMITS: usize = 25;
/// A shorter diff keeps its context lines, since omitting them would save less than the footer costs.
const MIN_LINES_TO_TRIM: usize = 20;

pub static DIFF: Filter = Filter::new("diff", parse)
    .quoting_source()
    .detected_by(|lines| has_hunk(lines) && (lines.iter().any(|line| is_headed(line)) || stands_alone(lines)))
    .narrowed_by("name a path, or use --stat");

/// Finds the patches that are left after the other formats' filters have run.
pub static INNER_DIFF: Filter =
    Filter::new("inner-diff", |input, report| protect_patches(input.lines, |_| true, report))
        .quoting_source()
        .nested()
        .detected_by(has_hunk);

/// Lines of files in a format that has no filter: shown verbatim, but redacted as source and capped.
pub static SOURCE: Filter =
    Filter::new("source", |input, report| input.lines.iter().for_each(|&line| report.show(line)))
        .quoting_source()
        .surviving_selection();

pub static LOG: Filter = Filter::new("git-log", parse).narrowed_by("use -n or --oneline, or name a path");

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let command = &subcommand(input.command);
    if command.program.is_empty() {
        let takes_all = stands_alone(input.lines);
        return protect_patches(input.lines, |first| takes_all || is_headed(first), report);
    }
    let (context, detail) = (context(command, input.lines), detail(command, input.lines, report.may_omit));
    // Only a log that starts at a commit is shortened: after `| tail`, the oldest commits are wanted.
    let is_bare_log =
        command.program == "log" && command.args.is_empty() && Commit::read(input.lines).is_some();
    let is_whole = matches!(input.outcome, Outcome::Success | Outcome::Failure);
    let (mut rest, mut authors, mut commits) = (input.lines, Authors::new(), 0);
    let mut after_own_line = false;
    while let Some(&line) = rest.first() {
        let commit = Commit::read(rest);
        let taken = if commit.is_some() && is_bare_log && report.may_omit && commits == MAX_UNASKED_COMMITS {
            omit_commits(rest, report)
        } else if let Some(commit) = commit {
            let length = commit.length;
            commit.render(detail, &mut authors, report);
            commits += 1;
            length
        } else if let Some(mut patch) = patch::read(rest) {
            let length = patch.length;
            if let Some(last) = patch.hunks.last_mut() {
                last.open_ended =
                    !is_whole && !rest.get(length).is_some_and(|next| next.starts_with("diff "));
            }
            show_patch(patch, context, command, report);
            length
        } else if after_own_line && (line.is_empty() || line == "---") {
            report.noise(line);
            1
        } else if command.program == "log" && is_log_line(line) {
            report.show(line);
            1
        } else if has_stat(command) {
            stat::read(rest, report)
        } else {
            0
        };
        after_own_line = taken > 0;
        if taken == 0 {
            report.unknown(line);
        }
        rest = &rest[taken.max(1)..];
    }
    if detail == Detail::Brief && commits > 0 {
        report.omit_marked(
            commits,
            format_args!("the full hashes, times and emails of {commits} commit{}", plural(commits)),
        );
    }
}

fn has_hunk(lines: &[&str]) -> bool {
    lines.iter().any(|line| patch::ranges(line).is_some())
}

fn is_headed(first: &str) -> bool {
    first.starts_with("diff -")
}

/// Whether the text around the patches is in no other known format. A test runner may explain a failure with
/// a diff, and its filter needs the whole run.
fn stands_alone(mut rest: &[&str]) -> bool {
    let mut around = Vec::new();
    while let Some(&line) = rest.first() {
        let patch = patch::read(rest);
        around.extend(patch.is_none().then_some(line));
        rest = &rest[patch.map_or(1, |patch| patch.length)..];
    }
    let others = registry::formats().filter(|format| !format.nested && format.name != DIFF.name);
    !others.filter_map(|format| format.detect).any(|detect| detect(&around))
}

/// Shortens only git's headers, since in another tool's log the context lines may be the expected output.
fn protect_patches<'a>(mut rest: &[&'a str], takes: impl Fn(&str) -> bool, report: &mut Report<'a>) {
    while let Some(&line) = rest.first() {
        let patch = takes(line).then(|| patch::read(rest)).flatten();
        rest = &rest[patch.as_ref().map_or(1, |patch| patch.length)..];
        match patch {
            Some(patch) => show_patch(patch, ContextLines::Whole, &Invocation::default(), report),
            None => report.unknown(line),
        }
    }
}

fn show_patch<'a>(
    patch: patch::Patch<'a>,
    context: ContextLines,
    command: &Invocation,
    report: &mut Report<'a>,
) {
    patch.noise.iter().for_each(|line| report.noise(line));
    match generated::kind(&patch, &command.args).filter(|_| report.may_omit) {
        Some(kind) => generated::sum_up(patch, kind, report),
        None => Diff { title: patch.title, hunks: patch.hunks, context }.render(report),
    }
}

/// Omits the commits at the start of `lines`, and returns how many lines they took.
fn omit_commits<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let (mut commits, mut length) = (0, 0);
    while let Some(commit) = Commit::read(&lines[length..]) {
        commits += 1;
        length += commit.length;
    }
    report.omit_marked(length, format_args!("{commits} older commit{}", plural(commits)));
    length
}

fn context(command: &Invocation, lines: &[&str]) -> ContextLines {
    let asked = "UWL".chars().any(|letter| command.has_short(letter))
        || command.has_flag(&["--unified", "--function-context", "--inter-hunk-context"]);
    if asked || lines.len() < MIN_LINES_TO_TRIM { ContextLines::Whole } else { ContextLines::Adjacent }
}

/// A single commit without its changes keeps its exact hash and date, which are probably what was asked for.
fn detail(command: &Invocation, lines: &[&str], may_omit: bool) -> Detail {
    let sections =
        lines.iter().filter(|line| line.starts_with("diff --") || line.contains("commit ")).count();
    let asked = command.has_flag(&["--no-abbrev", "--no-abbrev-commit", "--abbrev", "--date"]);
    if asked || sections == 1 || !may_omit { Detail::Exact } else { Detail::Brief }
}

/// Without these flags, a line like a diffstat's row is a context line whose hunk header was cut off.
fn has_stat(command: &Invocation) -> bool {
    command.program == "stash"
        || command.has_flag(&["--stat", "--shortstat", "--patch-with-stat", "--compact-summary"])
}

/// A line of `--oneline` or of the graph. Both are as short as they can be, and must not be collapsed.
fn is_log_line(line: &str) -> bool {
    line.starts_with(['*', '|'])
        || line[graph_width(line)..].split(' ').next().is_some_and(is_hash) && !line.starts_with(' ')
}
