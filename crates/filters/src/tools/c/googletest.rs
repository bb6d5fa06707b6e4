//! GoogleTest, run directly or by CTest.

use std::collections::HashSet;

use crate::filter::{Input, Outcome};
use crate::report::Report;
use crate::shapes::test_report::Counts;

const RUN: &str = "[ RUN      ] ";
const OK: &str = "[       OK ] ";
const FAILED: &str = "[  FAILED  ] ";
const SKIPPED: &str = "[  SKIPPED ] ";
const PASSED: &str = "[  PASSED  ] ";

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.starts_with(RUN) || line.starts_with(PASSED))
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut named = HashSet::new();
    let mut has_counts = false;
    let mut rest = input.lines;
    while let [line, after @ ..] = rest {
        rest = after;
        if let Some(name) = line.strip_prefix(RUN) {
            has_counts = false;
            let ending = |line: &str| [OK, FAILED, SKIPPED].into_iter().find(|mark| line.contains(mark));
            let length =
                rest.iter().take_while(|line| ending(line).is_none() && !line.starts_with(RUN)).count();
            let (output, after) = rest.split_at(length);
            rest = after;
            let mark = after.first().and_then(|line| ending(line));
            match mark {
                Some(OK) if output.is_empty() => report.passed_test(line, "", name),
                Some(OK) => report.show(format!("OK {name}")),
                Some(SKIPPED) => report.show(format!("SKIPPED {name}")),
                Some(_) => report.show(format!("FAILED {name}")),
                None if input.outcome == Outcome::Running => report.show(format!("RUN {name}")),
                None => report.show(format!("NO RESULT {name}")),
            }
            named.extend(mark.map(|_| name));
            report.pass_on(output);
        } else if let Some(passed) = count(line, PASSED) {
            let lists =
                || rest.iter().take_while(|line| line.starts_with(FAILED) || line.starts_with(SKIPPED));
            let total = |mark| lists().find_map(|line| count(line, mark)).unwrap_or(0);
            let others = vec![(total(SKIPPED), "skipped")];
            report.show(Counts { passed, failed: total(FAILED), others }.to_string());
            has_counts = true;
        } else if line.starts_with(OK) {
            report.noise(line);
        } else if let Some(mark) = [FAILED, SKIPPED].into_iter().find(|mark| line.starts_with(mark)) {
            // Only this list gives a parameter's value, so such a line is kept.
            let text = &line[mark.len()..];
            let is_shown =
                !text.contains(", where ") && named.contains(text.split(' ').next().unwrap_or(text));
            if is_shown || has_counts && count(line, mark).is_some() {
                report.noise(line);
            } else {
                report.unknown(line);
            }
        } else if is_banner(line)
            || has_counts && is_total(line)
            || line.is_empty() && rest.first().is_some_and(|next| is_banner(next) || is_total(next))
        {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
}

/// The number in `[  FAILED  ] 2 tests, listed below:`.
fn count(line: &str, mark: &str) -> Option<usize> {
    line.strip_prefix(mark)?.split_once(" test")?.0.parse().ok()
}

fn is_banner(line: &str) -> bool {
    ["[==========] ", "[----------] ", "Running main() from ", "Note: Google Test filter = "]
        .iter()
        .any(|start| line.starts_with(start))
}

fn is_total(line: &str) -> bool {
    line.trim_end_matches('S')
        .strip_suffix(" FAILED TEST")
        .is_some_and(|count| count.trim().parse::<usize>().is_ok())
}
