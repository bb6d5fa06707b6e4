//! unittest's text runner, alone or under Django's.

use std::collections::HashSet;

use rtk_sh::Invocation;

use super::traceback::{collapse_test_body, explain};
use crate::filter::{Filter, Input, Outcome};
use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::{is_number, is_ruler, starts_with_any};
use crate::tool::{Call, Prints};

pub static UNITTEST: Filter = Filter::new("unittest", parse)
    .detected_by(|lines| (0..lines.len()).any(|at| is_landmark(&lines[at..])))
    .narrowed_by("name a test, or stop at the first failure");

const DATABASE: &[&str] = &[
    "Creating test database for alias ",
    "Cloning test database for alias ",
    "Destroying test database for alias ",
    "Using existing test database for alias ",
    "Using existing clone for alias ",
    "Preserving test database for alias ",
];
const DJANGO: &[&str] = &[
    "Testing against Django installed in ",
    "System check identified no issues ",
    "Importing application ",
    "Skipping setup of unused database(s): ",
];
/// These are progress only while a test database is built: `migrate` prints them as its result.
const MIGRATION: &[&str] = &[
    "Operations to perform:",
    "Synchronize unmigrated apps: ",
    "Apply all migrations: ",
    "Running migrations:",
    "Synchronizing apps without migrations:",
    "Creating tables...",
    "Creating table ",
    "Running deferred SQL...",
    "No migrations to apply.",
];

/// Django's other commands may prompt or serve, and are left to the entry for unknown tools.
pub fn classify_django(command: &Invocation) -> Option<Call> {
    let runs_tests =
        command.program == "runtests.py" || command.args.first().is_some_and(|first| first == "test");
    runs_tests.then_some(Call::mutating(Prints::Anything))
}

fn is_landmark(lines: &[&str]) -> bool {
    ran(lines[0]).is_some() || heading(lines).is_some() || starts_with_any(lines[0], DATABASE)
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let explained: HashSet<&str> =
        (0..lines.len()).filter_map(|at| heading(&lines[at..])).map(|(_, name)| name).collect();
    let last_summary = lines.iter().rposition(|line| ran(line).is_some());
    let builds_database = lines.iter().any(|line| starts_with_any(line, DATABASE));
    let mut tests = TestReport::default();
    let (mut at, mut unfinished) = (0, false);
    while let Some(&line) = lines.get(at) {
        let rest = &lines[at..];
        let counted = last_summary.is_some_and(|summary| at < summary);
        let mut used = 1;
        if let Some((label, name)) = heading(rest) {
            used = (2..rest.len()).find(|&end| ends_failure(&rest[end..])).unwrap_or(rest.len());
            // If the output is truncated, another tool's lines may follow, and must never be omitted.
            if used == rest.len() {
                std::mem::take(&mut tests).render(report);
            }
            report.noise(line);
            tests.failures.push(failure(Failure { label, ..Failure::new(name) }, &rest[2..used], report));
            unfinished = true;
        } else if let Some(count) = ran(line) {
            let summary = match rest {
                [_, "", verdict, ..] if starts_with_any(verdict, &["OK", "FAILED", "NO TESTS RAN"]) => {
                    used = 3;
                    format!("{count}: {verdict}")
                }
                _ => count.to_owned(),
            };
            tests.verdict = Verdict::Stated(summary.into());
            std::mem::take(&mut tests).render(report);
            unfinished = false;
        } else if let Some((name, word, length)) = result(rest) {
            (used, unfinished) = (length, true);
            let own = &rest[..length];
            match word {
                "ok" if !counted && input.outcome != Outcome::Running && !report.is_verbose => {
                    report.omit_lines(own)
                }
                "ok" => passed(name, own, report),
                "FAIL" | "ERROR" if explained.contains(name) => {
                    own.iter().for_each(|line| report.noise(line))
                }
                _ if word.starts_with("skipped") => own.iter().for_each(|line| report.skipped_test(line)),
                _ => report.pass_on(own),
            }
        } else if is_django_progress(line, builds_database) {
            report.detail(line);
        } else if (counted && is_marks(line) && (!explained.is_empty() || !line.contains(['F', 'E'])))
            || rest
                .iter()
                .take(3)
                .find(|line| !line.is_empty() && !is_ruler(line, '-'))
                .is_some_and(|line| ran(line).is_some())
        {
            report.noise(line);
        } else {
            report.unknown(line);
        }
        at += used;
    }
    if unfinished {
        tests.verdict = Verdict::absent(input.outcome);
    }
    tests.render(report);
}

/// `test (module.Class.test) ... ok`, or the same on two lines with the test's docstring.
fn passed<'a>(test: &'a str, lines: &[&'a str], report: &mut Report<'a>) {
    match (lines, test.trim_end_matches(')').split_once(" (")) {
        ([line], Some((name, path))) => {
            let class = path.strip_suffix(name).and_then(|class| class.strip_suffix('.'));
            report.passed_test(line, class.unwrap_or(path), name);
        }
        _ => lines.iter().for_each(|line| report.detail(line)),
    }
}

/// The label and the test of a ruler followed by `FAIL: test (module.Class)`.
fn heading<'a>(lines: &[&'a str]) -> Option<(&'static str, &'a str)> {
    let [ruler, title, ..] = lines else { return None };
    if !is_ruler(ruler, '=') {
        return None;
    }
    ["FAIL:", "ERROR:", "UNEXPECTED SUCCESS:"]
        .into_iter()
        .find_map(|label| Some((label, title.strip_prefix(label)?.trim_start())))
}

fn ends_failure(lines: &[&str]) -> bool {
    heading(lines).is_some()
        || matches!(lines, [ruler, next, ..] if is_ruler(ruler, '-') && ran(next).is_some())
}

/// Above the ruler stands the first line of the test's docstring, if it has one.
fn failure<'a>(mut failure: Failure<'a>, lines: &[&'a str], report: &mut Report<'a>) -> Failure<'a> {
    explain(&mut failure, report, |detail| match lines.iter().take(2).position(|line| is_ruler(line, '-')) {
        Some(ruler) => {
            detail.pass_on(&lines[..ruler]);
            detail.noise(lines[ruler]);
            collapse_test_body(&lines[ruler + 1..], detail);
        }
        None => collapse_test_body(lines, detail),
    });
    failure
}

/// `Ran 39 tests`, without the time.
fn ran(line: &str) -> Option<&str> {
    let (count, rest) = line.strip_prefix("Ran ")?.split_once(' ')?;
    let time = rest.strip_prefix("tests in ").or_else(|| rest.strip_prefix("test in "))?;
    let is_time = time.strip_suffix('s').is_some_and(|seconds| seconds.split('.').all(is_number));
    (is_number(count) && is_time).then(|| &line[..line.len() - time.len() - " in ".len()])
}

/// The test, the word and the lines taken by `test (module.Class) ... ok`. A docstring makes it two lines.
fn result<'a>(lines: &[&'a str]) -> Option<(&'a str, &'a str, usize)> {
    let is_test = |text: &str| {
        text.split_once(" (").is_some_and(|(name, class)| {
            class.ends_with(')') && class.contains('.') && !name.contains(' ') && !class.contains(' ')
        })
    };
    match lines[0].rsplit_once(" ... ") {
        Some((name, word)) => is_test(name).then_some((name, word, 1)),
        None if is_test(lines[0]) => Some((lines[0], lines.get(1)?.rsplit_once(" ... ")?.1, 2)),
        None => None,
    }
}

fn is_marks(line: &str) -> bool {
    let is_sure = line.contains('.') || line.chars().all(|mark| matches!(mark, 'F' | 'E'));
    is_sure && !line.is_empty() && line.chars().all(|mark| ".FEsxu".contains(mark))
}

fn is_django_progress(line: &str, builds_database: bool) -> bool {
    let step = line.trim_start();
    let is_migration =
        starts_with_any(step, MIGRATION) || (step.starts_with("Applying ") && step.ends_with("... OK"));
    (starts_with_any(line, DATABASE) && line.ends_with("..."))
        || starts_with_any(line, DJANGO)
        || (line.starts_with("Found ") && line.ends_with(" test(s)."))
        || (builds_database && is_migration)
}
