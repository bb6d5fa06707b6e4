//! Vitest's default, verbose and dot reporters.

use std::collections::HashSet;

use rtk_text::squeezed;

use super::marks::{after_mark, is_blank, take, without_duration};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::test_report::with_no_tests_said;

pub static VITEST: Filter = Filter::new("vitest", parse)
    .detected_by(|lines| {
        lines.iter().any(|line| {
            is_banner(line)
                || line.starts_with(" Test Files  ")
                || (is_ruler(line) && line.contains(" Failed "))
        })
    })
    .narrowed_by("name a file, or use -t or --bail=1");

const ADVICE: &[&str] = &[
    "This might cause false positive tests. Resolve unhandled errors",
    "- The error was thrown, while Vitest was running this test.",
    "- If the error occurred after the test had been completed",
    "- This was the last recorded test before the error was thrown",
];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut run, mut rest) = (Run::new(report), input.lines);
    let mut follows_banner = false;
    let explanations: HashSet<&str> = rest
        .iter()
        .copied()
        .skip_while(|line| failed(line).is_none())
        .filter(|line| is_detail(line))
        .collect();
    while let Some(&line) = rest.first() {
        let names = take(&mut rest, |line| failed(line).is_some());
        if !names.is_empty() {
            let detail = run.detail_of(take(&mut rest, is_detail));
            names
                .iter()
                .filter_map(|line| failed(line))
                .for_each(|name| run.fail(name, None, detail.clone()));
            continue;
        }
        rest = &rest[1..];
        let text = line.trim();
        if is_banner(line) {
            run.close();
            run.noise(line);
        } else if is_ruler(line) {
            section(line, &mut rest, &mut run);
        } else if line.starts_with("stdout | ") || line.starts_with("stderr | ") {
            run.other(line);
            take(&mut rest, |line| !is_blank(line)).iter().for_each(|line| run.other(line));
        } else if is_summary(line) {
            summary(line, &mut run);
        } else if follows_banner && !text.is_empty() && text.chars().all(|c| "·x-*".contains(c)) {
            run.counted(line);
        } else if !line.starts_with(' ') || line.starts_with("  × ") {
            // Vitest indents its marks by an odd number of spaces, so this cross is Biome's.
            run.other(line);
        } else if let Some(name) = after_mark(line, &["×"]) {
            // A message's later lines have no mark. They are recognised because the explanation repeats them.
            let messages = take(&mut rest, |line| {
                after_mark(line, &["→"]).is_some() || is_blank(line) || explanations.contains(line)
            });
            run.close();
            run.name_failure(
                without_duration(name),
                messages.iter().filter(|line| !is_blank(line)).map(|line| line.trim().into()).collect(),
            );
        } else if after_mark(line, &["↓", "□"]).is_some() || has_skips(line) {
            run.skipped(line);
        } else if after_mark(line, &["✓"]).is_some() && !text.contains("(retry x") {
            run.counted(line);
        } else if is_file(line) {
            run.title(line);
        } else if text.starts_with("Coverage enabled with ") || text.starts_with("% Coverage report from ") {
            run.noise(line);
        } else {
            run.other(line);
        }
        follows_banner =
            is_banner(line) || (follows_banner && (text.is_empty() || text.starts_with("Coverage ")));
    }
    run.finish(input.outcome);
}

/// Handles a ruler, and the error under it if that error belongs to no test.
fn section<'a>(ruler: &'a str, rest: &mut &[&'a str], run: &mut Run<'_, 'a>) {
    let title = ruler.trim_matches(['⎯', ' ']);
    if title.is_empty() || title.starts_with('[') || title.starts_with("Failed ") {
        return run.noise(ruler);
    }
    let mut body = take(rest, is_detail).to_vec();
    body.retain(|line| !ADVICE.iter().any(|advice| line.starts_with(advice)));
    for line in &mut body {
        *line = line.split(" It doesn't mean the error was thrown").next().unwrap_or(line);
        *line = line.split(" It might mean one of the following").next().unwrap_or(line);
    }
    if title == "Unhandled Errors" {
        // This section only counts the errors, each of which has its own ruler.
        body.iter().filter(|line| !is_blank(line)).for_each(|line| run.aside(line));
    } else {
        run.fail(title, None, run.detail_of(&body));
    }
}

fn summary<'a>(line: &'a str, run: &mut Run<'_, 'a>) {
    let text = line.trim();
    let is_files = text.starts_with("Test Files ");
    if text.starts_with("Start at ") || text.starts_with("Duration ") || (is_files && is_all_passed(text)) {
        run.noise(line);
    } else if text.starts_with("Tests ") {
        run.state(with_no_tests_said(squeezed(text).into()));
    } else {
        run.state(squeezed(text));
    }
}

fn is_all_passed(counts: &str) -> bool {
    counts.contains(" passed (") && !counts.contains('|')
}

/// The summary's labels are right-aligned.
fn is_summary(line: &str) -> bool {
    let labels = ["Test Files", "Tests", "Errors", "Type Errors", "Snapshots", "Start at", "Duration"];
    line.split_at_checked(11)
        .is_some_and(|(label, rest)| rest.starts_with("  ") && labels.contains(&label.trim_start()))
}

fn is_detail(line: &str) -> bool {
    !is_ruler(line) && failed(line).is_none() && !is_summary(line) && !is_banner(line)
}

/// ` FAIL  a.test.ts > name`, or ` FAIL  a.test.ts [ a.test.ts ]` for a whole file.
fn failed(line: &str) -> Option<&str> {
    let name = line.strip_prefix(" FAIL ")?.trim();
    let file = name.strip_suffix(" ]").and_then(|name| name.split_once(" [ "));
    Some(file.filter(|(shown, path)| shown.ends_with(path)).map_or(name, |(shown, _)| shown))
}

/// ` ❯ a.test.ts (4 tests | 3 failed) 9ms`
fn is_file(line: &str) -> bool {
    let counts = after_mark(line, &["❯"]).and_then(|file| file.rsplit_once(" ("));
    counts.is_some_and(|(_, counts)| counts.starts_with(|c: char| c.is_ascii_digit()) && counts.contains(')'))
}

/// ` ✓ a.test.ts (4 tests | 1 skipped) 9ms`, which is all that the default reporter says of a skipped test.
fn has_skips(line: &str) -> bool {
    after_mark(line, &["✓"])
        .is_some_and(|file| file.contains(" | ") && (file.contains(" skipped") || file.contains(" todo")))
}

fn is_banner(line: &str) -> bool {
    line.strip_prefix(" RUN  v").is_some_and(|version| version.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_ruler(line: &str) -> bool {
    line.starts_with('⎯') && line.trim_end().ends_with('⎯')
}
