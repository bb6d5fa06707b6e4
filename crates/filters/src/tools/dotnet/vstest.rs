//! The console logger of `dotnet test`, with what the xUnit, NUnit and MSTest adapters add to it.

use std::collections::HashSet;

use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::tools::traces::in_test::add_detail;

const BANNERS: &[&str] = &[
    "Microsoft (R) Test Execution Command Line Tool ",
    "Copyright (c) Microsoft Corporation.",
    "VSTest version ",
    "Starting test execution, please wait...",
    "A total of ",
    "NUnit Adapter ",
    "Running all tests in ",
    "Running selected tests in ",
    "NUnit3TestExecutor discovered ",
    "Test Parallelization enabled for ",
    "Total time: ",
];
const XUNIT_PROGRESS: &[&str] = &[
    "xUnit.net VSTest Adapter ",
    "Discovering: ",
    "Discovered: ",
    "Starting: ",
    "Finished: ",
    "Stack Trace:",
    "Output:",
];
const SUMMARIES: &[&str] = &["Passed! ", "Failed! ", "Skipped! ", "Test Run ", "Total tests: "];

pub fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        line.starts_with("Test run for ") && line.ends_with(')')
            || line.starts_with("VSTest version ")
            || is_summary(line) && line.contains(" - Failed: ")
    })
}

pub fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    // xUnit announces a failure, and may print all of it, before the logger does.
    let logged: HashSet<&str> =
        lines.iter().map(|line| result(line, "Failed").unwrap_or(call(line))).collect();
    let last_summary = lines.iter().rposition(|line| is_summary(line));
    let mut failures = Vec::new();
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        let is_counted = last_summary.is_some_and(|summary| at < summary);
        at += 1;
        if let Some(name) = result(line, "Failed") {
            let length = lines[at..].iter().take_while(|line| !ends_failure(line)).count();
            failures.push(failure(name, &lines[at..at + length], report.may_omit));
            at += length;
        } else if is_summary(line) {
            flush(&mut failures, report);
            let counts = lines[at..].iter().take_while(|line| is_count(line)).count();
            let words: Vec<&str> =
                lines[at - 1..at + counts].iter().flat_map(|line| line.split_whitespace()).collect();
            report.show(words.join(" "));
            at += counts;
        } else if is_counted && (result(line, "Passed").is_some() || line.starts_with("Test run for ")) {
            report.detail(line);
        } else if result(line, "Skipped").is_some() {
            report.skipped_test(line);
        } else if is_banner(line)
            || xunit(line).is_some_and(|text| repeats(text, &logged))
            || line.is_empty() && lines.get(at).is_some_and(|next| ends_failure(next))
        {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
    flush(&mut failures, report);
}

fn flush<'a>(failures: &mut Vec<Failure<'a>>, report: &mut Report<'a>) {
    TestReport { failures: std::mem::take(failures), verdict: Verdict::Pending }.render(report);
}

fn failure<'a>(name: &'a str, body: &[&'a str], may_omit: bool) -> Failure<'a> {
    let mut lines = Vec::new();
    let mut opens_message = false;
    for &line in body {
        match line.trim() {
            "Error Message:" | "Stack Trace:" => {}
            text if opens_message || text.starts_with("Standard ") && text.ends_with(" Messages:") => {
                lines.push(text)
            }
            _ => lines.push(line),
        }
        opens_message = line.trim() == "Error Message:";
    }
    let mut failure = Failure::new(name);
    add_detail(&lines, &mut failure, may_omit);
    failure
}

/// `  Failed Shop.CartTests.Sums [3 ms]`.
fn result<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let text = line.strip_prefix("  ")?.strip_prefix(word)?.strip_prefix(' ')?;
    let timed = text.strip_suffix(']').and_then(|text| text.rsplit_once(" ["));
    match timed.filter(|(_, time)| time.starts_with(|first: char| first == '<' || first.is_ascii_digit())) {
        Some((name, _)) => Some(name),
        // A very quick test has no duration. "Failed to restore…" is MSBuild's.
        None => (!text.split('(').next()?.trim_end().contains(' ')).then_some(text),
    }
}

fn ends_failure(line: &str) -> bool {
    ["Failed", "Passed", "Skipped"].iter().any(|word| result(line, word).is_some())
        || is_summary(line)
        || is_banner(line)
        || xunit(line).is_some()
        || ["Test run for ", "Results File: ", "The active test run was aborted"]
            .iter()
            .any(|start| line.starts_with(start))
}

fn is_summary(line: &str) -> bool {
    SUMMARIES.iter().any(|start| line.starts_with(start))
}

/// `     Passed: 2`, under `Total tests: 4`.
fn is_count(line: &str) -> bool {
    line.trim_start().split_once(": ").is_some_and(|(word, count)| {
        matches!(word, "Passed" | "Failed" | "Skipped") && count.parse::<u32>().is_ok()
    })
}

fn is_banner(line: &str) -> bool {
    let text = line.trim_start();
    match BANNERS.iter().find(|start| text.starts_with(**start)) {
        Some(&"A total of ") => text.ends_with(" test files matched the specified pattern."),
        Some(&"Total time: ") => text.ends_with(" Seconds") || text.ends_with(" Minutes"),
        Some(&"NUnit Adapter ") => text.ends_with(" started") || text.ends_with(" complete"),
        found => found.is_some(),
    }
}

/// The text after `[xUnit.net 00:00:00.12]`.
fn xunit(line: &str) -> Option<&str> {
    Some(line.strip_prefix("[xUnit.net ")?.split_once(']')?.1.trim())
}

fn repeats(text: &str, logged: &HashSet<&str>) -> bool {
    text.is_empty()
        || XUNIT_PROGRESS.iter().any(|start| text.starts_with(start))
        || logged.contains(text.strip_suffix(" [FAIL]").unwrap_or(text))
        || text.split_once("): at ").is_some_and(|(_, call)| logged.contains(call))
        || logged.contains(call(text))
}

/// A frame's method, so that xUnit's and the logger's copies compare equal. Any other line is returned whole.
fn call(line: &str) -> &str {
    let text = line.trim();
    text.strip_prefix("at ").and_then(|frame| frame.split(" in ").next()).unwrap_or(text)
}
