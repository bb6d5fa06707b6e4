//! pytest's report, a session and a section at a time.

mod failure;
mod names;
mod progress;
mod sections;

use rtk_sh::Invocation;
use rtk_text::{plural, squeezed};

use self::names::Names;
use self::sections::{Section, Session};
use super::{traceback, warnings};
use crate::filter::{Filter, Input, Outcome};
use crate::report::Report;
use crate::shapes::stack::Owner;
use crate::shapes::test_report::{Failure, TestReport, Verdict, with_no_tests_said};
use crate::text::{is_ruler, ruled};
use crate::tool::{Call, Prints};

pub static PYTEST: Filter = Filter::new("pytest", parse)
    .detected_by(|lines| lines.iter().any(|line| sections::is_landmark(line)))
    .narrowed_by("name a test, or use -x or --tb=line");

pub fn classify(command: &Invocation) -> Option<Call> {
    const LISTINGS: &[&str] = &[
        "--collect-only",
        "--co",
        "--fixtures",
        "--fixtures-per-test",
        "--markers",
        "--setup-plan",
        "--version",
        "-h",
    ];
    let call = Call::mutating(if command.has_flag(LISTINGS) {
        Prints::Machine
    } else {
        Prints::Formats(const { &[&PYTEST] })
    });
    Some(if command.has_flag(&["--pdb", "--trace"]) { call.interactive() } else { call })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut rest = input.lines;
    while !rest.is_empty() {
        let session = Session::read(rest);
        let own;
        (own, rest) = rest.split_at(session.length);
        if own.iter().any(|line| sections::is_landmark(line) || progress::is_progress_line(line)) {
            render(&session, input.outcome, report);
        } else {
            report.pass_on(own);
        }
    }
}

fn render<'a>(session: &Session<'_, 'a>, outcome: Outcome, report: &mut Report<'a>) {
    let names = Names::of(session);
    let mut failures = Vec::new();
    let mut sections = session.sections.iter().peekable();
    while let Some(section) = sections.next() {
        if let Section::Failure { title, lines } = *section {
            // If the output is truncated, another tool's lines may follow, and must never be omitted.
            if sections.peek().is_none() && session.summary.is_none() {
                flush(&mut failures, report);
            }
            let mut failure = names.failure(title);
            traceback::explain(&mut failure, report, |detail| failure::read(lines, title, detail));

            failures.push(failure);
            continue;
        }
        if !matches!(section, Section::Failures { lines: [] }) {
            flush(&mut failures, report);
        }
        match *section {
            Section::Progress { ruler, lines } => {
                ruler.into_iter().for_each(|line| report.noise(line));
                progress::read(lines, session, &names, outcome, report);
            }
            Section::Failures { lines } => failure::read(lines, "", report),
            Section::Warnings { lines } => warnings_summary(lines, report),
            Section::ShortSummary { lines } => {
                lines.iter().filter(|line| !names.restates(line)).for_each(|line| asked_for(line, report));
            }
            Section::Coverage { lines } => coverage(lines, report),
            Section::Other { title: "PASSES", lines } => passes(lines, report),
            Section::Other { title, lines } => {
                report.show(format!("{title}:"));
                lines.iter().for_each(|line| asked_for(line, report));
            }
            Section::Failure { .. } => {}
        }
    }
    let verdict = session
        .summary
        .map_or(Verdict::absent(outcome), |counts| Verdict::Stated(with_no_tests_said(counts.into())));
    TestReport { failures, verdict }.render(report);
}

fn flush<'a>(failures: &mut Vec<Failure<'a>>, report: &mut Report<'a>) {
    TestReport { failures: std::mem::take(failures), verdict: Verdict::Pending }.render(report);
}

/// Shows a line of a section that a flag turned on (`-rA`, `--durations`), without its ruler.
fn asked_for<'a>(line: &'a str, report: &mut Report<'a>) {
    if line.is_empty() {
        report.noise(line);
    } else if let Some(title) = ruled(line, '_').or_else(|| ruled(line, '-')) {
        report.show(format!("{title}:"));
    } else {
        report.show(ruled(line, '!').unwrap_or(line));
    }
}

/// What passing tests printed, under `-rA` or `-rP`.
fn passes<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    for &line in lines {
        if let Some(test) = ruled(line, '_') {
            report.show(format!("output of passing {test}:"));
        } else if ruled(line, '-') == Some("Captured stdout call") {
            report.noise(line);
        } else if let Some(stream) = ruled(line, '-') {
            report.show(format!("{stream}:"));
        } else {
            report.unknown(line);
        }
    }
}

/// Each warning stands indented under the tests that raised it.
fn warnings_summary<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let mut printed = Vec::new();
    let mut tests = Vec::new();
    // pytest turns on deprecation warnings, also those that only a library's authors can act on.
    let (mut in_libraries, mut is_left_out) = (0, false);
    for &line in lines {
        if line.is_empty() || line.starts_with("-- Docs: ") {
            report.noise(line);
        } else if let Some(text) = line.strip_prefix("  ") {
            if let Some((place, message)) = warnings::warning(text) {
                if report.may_omit {
                    report.omit(std::mem::take(&mut tests).len());
                }
                is_left_out = report.may_omit
                    && warnings::is_deprecation(message)
                    && traceback::owner(place) == Owner::Library;
                in_libraries += usize::from(is_left_out);
            }
            is_left_out &= tests.is_empty();
            if is_left_out {
                report.omit(1);
                continue;
            }
            printed.append(&mut tests);
            printed.extend(Some(text).filter(|text| !text.trim().is_empty()));
        } else if line.contains(".py") || line.contains("::") || line.starts_with('<') {
            tests.push(line);
        } else {
            is_left_out = false;
            printed.append(&mut tests);
            printed.push(ruled(line, '!').unwrap_or(line));
        }
    }
    printed.append(&mut tests);
    warnings::collapse(&printed, report);
    if in_libraries > 0 {
        report
            .show(format!("[… {in_libraries} deprecation warning{} inside libraries]", plural(in_libraries)));
    }
}

fn coverage<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    for &line in lines {
        if is_ruler(line, '-') || sections::opens_coverage(line) {
            report.noise(line);
        } else if line.contains('%') || line.starts_with("Name ") {
            report.show(squeezed(line));
        } else {
            asked_for(line, report);
        }
    }
}
