//! CTest. What its tests print is passed on to the filter for their own format.

use std::collections::{HashMap, HashSet};

use crate::filter::{Input, Outcome};
use crate::report::Report;
use crate::shapes::test_report::{TestReport, Verdict};

/// Whole lines, or their starts, that say nothing of any test.
const BOILERPLATE: &[&str] = &[
    "Internal ctest changing into directory: ",
    "Test project ",
    "Total Test time (real) = ",
    "UpdateCTestConfiguration  from :",
    "Parse Config file:",
    "Constructing a list of tests",
    "Done constructing a list of tests",
    "Updating test list for fixtures",
    "Added 0 tests to meet fixture requirements",
    "Checking test dependency graph",
    "Use \"--rerun-failed --output-on-failure\" to re-run",
];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| result(line).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut named, mut started, mut passed, mut has_summary) = (HashSet::new(), None, 0, false);
    let mut outputs = HashMap::new();
    let mut rest = input.lines;
    while let [line, after @ ..] = rest {
        let (line, next) = (*line, after.first().copied().unwrap_or_default());
        rest = after;
        if let Some((name, status)) = result(line) {
            started = None;
            if status == "Passed" {
                passed += 1;
                report.detail(line);
            } else {
                named.insert(name);
                report.show(match status {
                    "Failed" => format!("FAILED {name}"),
                    "Skipped" | "Not Run (Disabled)" => format!("{status} {name}"),
                    _ => format!("FAILED {name} ({status})"),
                });
                let (output, after) = rest.split_at(output_length(rest));
                let output =
                    &output[..output.iter().rposition(|line| !line.is_empty()).map_or(0, |at| at + 1)];
                let first = *outputs.entry(output).or_insert(name);
                if first != name && output.len() > 1 {
                    report.show(format!("the same output as {first}"));
                    rest = after;
                }
            }
        } else if let Some(number) = start(line) {
            started = Some(number);
            // With `-V` a test's output precedes its result, and a test that hangs has none.
            if start(next).is_some() || result(next).is_some() {
                report.noise(line);
            } else {
                report.show(line.trim_start());
            }
        } else if let Some(text) = started.and_then(|number| line.strip_prefix(number)?.strip_prefix(": ")) {
            if text.starts_with("Working Directory: ") || text.starts_with("Test timeout computed to be: ") {
                report.detail(line);
            } else {
                report.unknown(text);
            }
        } else if line == "Looked in the following places:" || line == "The following tests passed:" {
            let is_listed =
                |line: &&&str| line.starts_with('\t') || line.contains('/') && !line.contains(' ');
            let listed = rest.iter().take_while(is_listed).count();
            report.omit_line(line);
            report.omit_lines(&rest[..listed]);
            rest = &rest[listed..];
        } else if line.contains("% tests passed") {
            has_summary = true;
            report.show(line);
        } else if is_repeated(line, next, &named)
            || line.is_empty()
                && (has_summary
                    || started.is_some()
                    || start(next).is_some()
                    || next.is_empty()
                    || next.contains("% tests")
                    || next.starts_with("The following tests "))
            || line.starts_with("test ") && start(next).is_some()
            || BOILERPLATE.iter().any(|start| line.starts_with(start))
        {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
    if !has_summary && passed > 0 && input.outcome != Outcome::Running {
        report.show(format!("{passed} passed so far"));
        TestReport { verdict: Verdict::Missing, ..TestReport::default() }.render(report);
    }
}

/// Whether the line is part of a closing list of tests that are already shown above.
fn is_repeated(line: &str, next: &str, named: &HashSet<&str>) -> bool {
    let is_named = |line: &str| {
        let entry = line.strip_prefix('\t').and_then(|entry| entry.split_once(" - ")?.1.rsplit_once(" ("));
        entry.is_some_and(|(name, _)| named.contains(name))
    };
    is_named(line)
        || line.starts_with("The following tests ") && is_named(next)
        || line == "Errors while running CTest" && !named.is_empty()
}

/// The number in `Start  7: name`.
fn start(line: &str) -> Option<&str> {
    let (number, _) = line.trim_start().strip_prefix("Start ")?.trim_start().split_once(": ")?;
    number.parse::<usize>().is_ok().then_some(number)
}

/// The name and status in ` 7/45 Test  #7: name ....***Failed    0.01 sec`.
fn result(line: &str) -> Option<(&str, &str)> {
    let (position, rest) = line.strip_suffix(" sec")?.split_once("Test ")?;
    let (_, rest) = rest.trim_start().strip_prefix('#')?.split_once(": ")?;
    let (rest, _time) = rest.rsplit_once(' ')?;
    let (name, status) = rest.rsplit_once(" ..")?;
    let status = status.trim_matches(['.', '*', ' ']);
    // A signal's name stands after this word, or before it.
    let status = status.trim_start_matches("Exception: ").trim_end_matches("***Exception:");
    position.chars().all(|c| c.is_ascii_digit() || c == '/' || c == ' ').then_some((name, status))
}

/// How many of these lines a test printed.
fn output_length(lines: &[&str]) -> usize {
    let is_own =
        |line: &str| start(line).is_some() || result(line).is_some() || line.contains("% tests passed");
    lines.iter().take_while(|line| !is_own(line)).count()
}
