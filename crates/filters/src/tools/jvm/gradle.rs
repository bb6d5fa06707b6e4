//! Gradle's log: failed tasks and tests, what went wrong, and the verdict.

use std::collections::HashSet;

use super::build::{Build, is_jvm_remark};
use super::compiler;
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::test_report::{Failure, NO_TESTS};
use crate::text::starts_with_any;
use crate::tools::traces::in_test::add_detail;

const BANNERS: &[&str] = &[
    "Starting a Gradle Daemon",
    "To honour the JVM settings for this build",
    "Daemon will be stopped at the end of the build",
    "Welcome to Gradle ",
    "Calculating task graph as ",
    "Reusing configuration cache.",
    "Configuration cache entry stored.",
    "Configuration cache entry reused.",
    "Consider enabling configuration cache",
    "[Incubating] Problems report is available at",
    "You can use '--warning-mode all'",
    "Use '--warning-mode all'",
    "For more on this, please refer to https://docs.gradle.org",
    "For more details see https://docs.gradle.org/",
    "See https://docs.gradle.org/",
    "openjdk version \"",
    "OpenJDK Runtime Environment ",
    "OpenJDK 64-Bit Server VM (build ",
    "FAILURE: Build failed with an exception.",
    "* What went wrong:",
    "* Where:",
    "* Try:",
    "* Get more help at ",
];
/// Since Gradle 7, each of these follows `> `.
const ADVICE: &[&str] = &[
    "Run with --stacktrace option",
    "Run with --info ",
    "Run with --debug ",
    "Run with --scan ",
    "Check common problems https://docs.gradle.org/",
    "Get more help at https://help.gradle.org",
    "Check your code and dependencies to fix the compilation error",
    "Compilation failed; see the compiler ",
    "Compilation error. See log for more details",
];
const RESULTS: &[&str] = &["FAILED", "UP-TO-DATE", "NO-SOURCE", "SKIPPED", "FROM-CACHE"];

pub fn detect(lines: &[&str]) -> bool {
    lines
        .iter()
        .any(|line| line.starts_with("> Task :") || *line == "* What went wrong:" || is_task_count(line))
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut build = Build::new(report);
    let (mut passed, mut counts) = (Vec::new(), HashSet::new());
    let mut rest = input.lines;
    while let Some(&line) = rest.first() {
        let mut taken = compiler::read(rest, &mut build);
        if taken > 0 {
            rest = &rest[taken..];
            continue;
        }
        if let Some(name) = test(line, " FAILED") {
            taken = 1 + read_failure(name, &rest[1..], &mut build);
        } else if line == "Here are the highlights of this release:" {
            taken = 1 + rest[1..].iter().take_while(|line| line.starts_with(" - ")).count();
            rest[..taken].iter().for_each(|line| build.report.noise(line));
        } else if test(line, " PASSED").is_some() {
            if build.report.is_verbose { build.unknown(line) } else { passed.push(line) }
        } else if test(line, " STARTED").is_some() {
            build.enter(Some(line));
        } else if is_test_count(line) {
            passed.drain(..).for_each(|line| build.report.noise(line));
            build.conclude(line);
        } else if compiler::is_count(line) {
            // An indented count belongs to the second copy of the diagnostics.
            if !counts.insert(line.trim()) && line.starts_with(' ') {
                build.report.noise(line);
            } else {
                build.conclude(line.trim());
            }
        } else {
            if starts_with_any(line, &["BUILD ", "FAILURE: "]) {
                count_passed(&mut passed, &mut build);
            }
            read_line(line, &mut build);
        }
        rest = &rest[taken.max(1)..];
    }
    count_passed(&mut passed, &mut build);
    build.finish();
}

/// Gradle prints no count when every test passes.
fn count_passed<'a>(passed: &mut Vec<&'a str>, build: &mut Build<'_, 'a>) {
    build.report.omit_lines(passed);
    if !passed.is_empty() && build.report.may_omit {
        build.report.show(format!("[… {} tests that passed]", passed.len()));
    }
    passed.clear();
}

fn read_line<'a>(line: &'a str, build: &mut Build<'_, 'a>) {
    if let Some((path, result)) = task(line) {
        match result {
            "FAILED" => build.conclude(line),
            "" => build.enter(Some(line)),
            // A green build may have run no test at all.
            "NO-SOURCE" | "SKIPPED" if runs_tests(path) => build.conclude(format!("{line} ({NO_TESTS})")),
            _ if runs_tests(path) => build.conclude(line),
            _ => {
                build.enter(None);
                build.report.noise(line);
            }
        }
    } else if line.starts_with("> Configure project ") {
        build.enter(Some(line));
    } else if starts_with_any(line, &["BUILD SUCCESSFUL", "BUILD FAILED", "Execution failed for task "])
        || is_task_count(line)
    {
        build.conclude(line);
    } else if is_noise(line) {
        build.report.noise(line);
    } else {
        build.unknown(line);
    }
}

fn is_noise(line: &str) -> bool {
    // Old versions print a task's line without a newline, so the JVM's first warning lands on it.
    let after_task =
        line.find("WARNING: ").filter(|&at| at > 0 && task(&line[..at]).is_some()).map(|at| &line[at..]);
    line.trim().is_empty()
        || starts_with_any(line, BANNERS)
        || starts_with_any(line.strip_prefix("> ").unwrap_or(line), ADVICE)
        || is_jvm_remark(after_task.unwrap_or(line.trim_start()))
        || line.len() > 8 && line.bytes().all(|byte| matches!(byte, b'=' | b'-'))
        || line.starts_with("Download http") && !line["Download ".len()..].contains(' ')
}

/// `> Task :app:test FAILED`, or `:test FAILED` before Gradle 4.7.
fn task(line: &str) -> Option<(&str, &str)> {
    let text = line.strip_prefix("> Task ").unwrap_or(line);
    let (path, result) = text.split_once(' ').unwrap_or((text, ""));
    let is_path = path.strip_prefix(':')?.starts_with(char::is_alphabetic)
        && path.chars().all(|letter| letter.is_alphanumeric() || ":-_.".contains(letter));
    (is_path && (result.is_empty() || RESULTS.contains(&result))).then_some((path, result))
}

fn runs_tests(path: &str) -> bool {
    let name = path.rsplit(':').next().unwrap_or(path);
    name == "test"
        || name.ends_with("Test")
            && !starts_with_any(name, &["compile", "process", "clean", "checkstyle", "pmd"])
}

/// `shop.CartTest > sums FAILED`.
fn test<'a>(line: &'a str, result: &str) -> Option<&'a str> {
    line.strip_suffix(result).filter(|name| name.contains(" > ") && !name.starts_with([' ', '>']))
}

fn read_failure<'a>(name: &'a str, rest: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
    let length = rest.iter().take_while(|line| line.is_empty() || line.starts_with("    ")).count();
    let body: Vec<&str> =
        rest[..length].iter().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect();
    let mut failure = Failure::new(name);
    add_detail(&body, &mut failure, build.report.may_omit);
    build.failures.push(failure);
    length
}

fn after_count(line: &str) -> Option<&str> {
    line.split_once(' ').filter(|(count, _)| count.parse::<u32>().is_ok()).map(|(_, rest)| rest)
}

fn is_test_count(line: &str) -> bool {
    after_count(line).is_some_and(|rest| starts_with_any(rest, &["tests completed", "test completed"]))
}

fn is_task_count(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit())
        && after_count(line).is_some_and(|rest| rest.starts_with("actionable task"))
}
