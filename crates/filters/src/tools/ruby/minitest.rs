//! Minitest's own reporter, and that of Rails, which prints each failure as it happens.

use rtk_sh::Invocation;

use super::backtrace::frame;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::stack::collapse_among;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::{is_number, starts_with_any};
use crate::tool::{Call, Prints};

pub static MINITEST: Filter = Filter::new("minitest", parse)
    .detected_by(|lines| lines.iter().any(|line| *line == RUNNING || is_summary(line)))
    .narrowed_by("name a file, or use -n");

const RUNNING: &str = "# Running:";

pub fn classify(command: &Invocation) -> Option<Call> {
    let task = command.operands(&[]).first().copied().unwrap_or_default();
    Some(match (command.program.as_str(), task.split(':').next()?) {
        ("minitest", _) | (_, "test") | ("rails", "t") => {
            Call::mutating(Prints::Formats(const { &[&MINITEST] }))
        }
        ("rails", "console" | "c" | "dbconsole" | "db") if !task.contains(':') => {
            Call::mutating(Prints::Anything).interactive()
        }
        ("rails", "credentials" | "encrypted") => Call::mutating(Prints::Machine).interactive(),
        (_, "routes") => Call::read_only(Prints::Machine),
        _ => Call::mutating(Prints::Anything),
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let is_counted = lines.iter().any(|line| is_summary(line));
    let (mut at, mut failures, mut is_open) = (0, Vec::new(), false);
    while let Some(&line) = lines.get(at) {
        if let Some((failure, length)) = entry(&lines[at..], report.may_omit) {
            failures.push(failure);
            at += length;
            continue;
        }
        at += 1;
        is_open |= line == RUNNING;
        let result = line.rsplit_once(" s = ").filter(|(test, _)| test.contains('#')).map(|(_, mark)| mark);
        if is_summary(line) {
            let verdict = Verdict::Stated(line.into());
            TestReport { failures: std::mem::take(&mut failures), verdict }.render(report);
            is_open = false;
        } else if result == Some("S") {
            report.skipped_test(line);
        } else if is_counted && result.is_some_and(is_progress) {
            report.detail(line);
        } else if is_noise(line) || is_counted && is_progress(line) {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
    let verdict = if is_open { Verdict::absent(input.outcome) } else { Verdict::Pending };
    TestReport { failures, verdict }.render(report);
}

fn is_summary(line: &str) -> bool {
    let counted = line.split_once(" runs, ").or_else(|| line.split_once(" tests, "));
    counted.is_some_and(|(count, rest)| {
        is_number(count) && rest.contains(" assertions, ") && rest.contains(" skips")
    })
}

fn is_progress(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| matches!(byte, b'.' | b'F' | b'E' | b'S'))
}

fn is_timing(line: &str) -> bool {
    starts_with_any(line, &["Finished in ", "Fabulous run in "]) && line.ends_with(" assertions/s.")
}

fn is_noise(line: &str) -> bool {
    matches!(
        line,
        "" | RUNNING
            | "You have skipped tests. Run with --verbose for details."
            | "(See full trace by running task with --trace)"
    ) || is_timing(line)
        || line.starts_with("Running ") && line.contains(" tests in a single process")
}

/// The label for `  1) Failure:` and the name on the next line.
fn heading<'a>(lines: &[&'a str]) -> Option<(&'static str, &'a str)> {
    let numbered = lines.first()?.trim_start().split_once(") ").filter(|(number, _)| is_number(number));
    let label = match numbered.map_or(lines[0], |(_, kind)| kind) {
        "Failure:" => "FAILED",
        "Error:" => "ERROR",
        "Skipped:" => "SKIPPED",
        _ => return None,
    };
    Some((label, lines.get(1)?.strip_suffix(':').filter(|name| name.contains('#'))?))
}

/// The place in Rails' `bin/rails test test/cart_test.rb:6`.
fn rerun(line: &str) -> Option<&str> {
    line.strip_prefix("bin/").unwrap_or(line).strip_prefix("rails test ")
}

/// A failure, and the number of lines that it takes.
fn entry<'a>(lines: &[&'a str], may_omit: bool) -> Option<(Failure<'a>, usize)> {
    let (label, title) = heading(lines)?;
    let is_end = |&at: &usize| {
        let line = lines[at];
        is_summary(line) || is_timing(line) || rerun(line).is_some() || heading(&lines[at..]).is_some()
    };
    let end = (2..lines.len()).find(is_end).unwrap_or(lines.len());
    let rerun = lines.get(end).and_then(|line| rerun(line));
    let placed = title.strip_suffix(']').and_then(|title| title.rsplit_once(" ["));
    let (name, location) = placed.map_or((title, rerun), |(name, place)| (name, Some(place)));
    let (detail, omitted) =
        collapse_among(lines[2..end].iter().copied().filter(|line| !line.is_empty()), frame, may_omit);
    let (location, gist) = (location.map(Into::into), detail.first().cloned());
    Some((
        Failure { label, name: name.into(), location, detail, gist, omitted },
        end + usize::from(rerun.is_some()),
    ))
}
