//! cargo-nextest: a status line for each attempt at a test, and a failed one's output under it.

use std::collections::{HashMap, HashSet};

use rtk_text::squeezed;

use super::{captured, libtest};
use crate::filter::Outcome;
use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport, Verdict};

/// `TRY 2 FAIL [   0.031s] ( 1/74) BINARY TEST`
struct Event<'a> {
    status: &'a str,
    test: &'a str,
}

impl<'a> Event<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (head, rest) = line.split_at_checked(12)?;
        let (time, test) = rest.strip_prefix(" [")?.split_once("] ")?;
        let time = time.trim_start_matches(['>', ' ']);
        if !time.is_empty() && time.strip_suffix('s')?.parse::<f64>().is_err() {
            return None;
        }
        let status = head.split(' ').rfind(|word| word.starts_with(char::is_uppercase))?;
        let test =
            test.strip_prefix('(').and_then(|test| test.split_once(") ")).map_or(test, |(_, test)| test);
        Some(Self { status, test: test.trim_start() })
    }

    fn failure_label(&self) -> Option<&'static str> {
        match self.status {
            "FAIL" => Some("FAILED"),
            "TIMEOUT" | "TMT" => Some("TIMEOUT"),
            "FLAKY" => Some("FLAKY"),
            "LEAK-FAIL" | "LKFAIL" => Some("LEAK-FAIL"),
            "SIGSEGV" | "SEGV" => Some("FAILED SIGSEGV"),
            "SIGABRT" | "ABRT" => Some("FAILED SIGABRT"),
            "SIGKILL" | "KILL" => Some("FAILED SIGKILL"),
            _ => None,
        }
    }
}

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| Event::parse(line).is_some_and(|event| is_known(&event)) || is_banner(line))
}

fn is_known(event: &Event) -> bool {
    matches!(event.status, "PASS" | "START" | "Summary") || event.failure_label().is_some()
}

pub(super) fn read<'a>(lines: &[&'a str], outcome: Outcome, report: &mut Report<'a>) {
    let end = lines.iter().rposition(|line| Event::parse(line).is_some() || is_banner(line));
    let mut run = Run::default();
    let mut at = 0;
    while end.is_some_and(|end| at <= end) {
        let line = lines[at];
        at += 1;
        match Event::parse(line) {
            Some(event) => {
                let output = &lines[at..][..output_length(&lines[at..])];
                at += output.len();
                run.read_event(line, &event, output, report);
                // The next run has a verdict of its own.
                if lines.get(at).and_then(|next| Event::parse(next)).is_none() && run.summary.is_some() {
                    at += std::mem::take(&mut run).render(outcome, &lines[at..], report);
                }
            }
            None if is_banner(line) || is_ruler(line) || is_cancellation(line) => report.noise(line),
            // With `--no-capture`, the harness prints between the status lines.
            None if run.started.is_some_and(|test| is_harness(line, test)) => report.noise(line),
            None => report.unknown(line),
        }
    }
    if !run.passes.is_empty() || !run.failures.is_empty() {
        run.render(outcome, &[], report);
    }
    report.pass_on(&lines[at..]);
}

#[derive(Default)]
struct Run<'a> {
    failures: Vec<Failure<'a>>,
    places: HashMap<&'a str, usize>,
    slow: HashSet<&'a str>,
    started: Option<&'a str>,
    passes: Vec<&'a str>,
    summary: Option<&'a str>,
}

impl<'a> Run<'a> {
    fn read_event(&mut self, line: &'a str, event: &Event<'a>, output: &[&'a str], report: &mut Report<'a>) {
        let Event { status, test } = *event;
        if let Some(label) = event.failure_label() {
            let place = *self.places.entry(test).or_insert(self.failures.len());
            if place == self.failures.len() {
                self.failures.push(Failure::new(test));
            }
            self.failures[place].label = label;
            if !output.is_empty() {
                let earlier = std::mem::take(&mut self.failures[place].detail);
                captured::describe(&mut self.failures[place], &own_lines(output, test, report), report);
                let detail = &mut self.failures[place].detail;
                if report.may_omit && earlier != *detail {
                    report.omit(earlier.len());
                } else if earlier != *detail && !earlier.is_empty() {
                    detail.splice(..0, earlier.into_iter().chain(["on the next try:".into()]));
                }
            }
            return;
        }
        match status {
            "Summary" => self.summary = Some(test),
            "START" => {
                self.started = Some(test);
                report.noise(line);
            }
            "PASS" if output.is_empty() => {
                self.passes.push(line);
                if let Some(&place) = self.places.get(test) {
                    self.failures[place].label = "FLAKY";
                }
                report.detail(line);
            }
            "SLOW" if self.slow.insert(test) => report.show(format!("SLOW {test}")),
            "SLOW" | "TERMINATING" | "TRMNTG" => report.noise(line),
            _ => report.show(squeezed(line)),
        }
        own_lines(output, test, report).into_iter().for_each(|line| report.unknown(line));
    }

    /// Renders the run, and returns how many lines of `after` it consumed.
    fn render(self, outcome: Outcome, after: &[&'a str], report: &mut Report<'a>) -> usize {
        let repeats =
            after.first().filter(|line| **line == "error: test run failed" && !self.failures.is_empty());
        repeats.into_iter().for_each(|line| report.noise(line));
        let verdict = match self.summary {
            Some(summary) => Verdict::Stated(summary.trim_end_matches(", 0 skipped").into()),
            None => Verdict::absent(outcome),
        };
        if matches!(verdict, Verdict::Missing) && !report.is_verbose {
            report.omit_lines(&self.passes);
        }
        TestReport { failures: self.failures, verdict }.render(report);
        usize::from(repeats.is_some())
    }
}

/// How many leading lines are the output of the test named on the line before.
fn output_length(lines: &[&str]) -> usize {
    let Some(first) = lines.first().filter(|line| is_stream_heading(line) || line.is_empty()) else {
        return 0;
    };
    if first.is_empty() && !lines.get(1).is_some_and(|line| is_stream_heading(line)) {
        return 0;
    }
    // Older versions do not indent the output.
    let indent = if first.starts_with("  ") { "    " } else { "" };
    let belongs = |line: &&&str| {
        let is_nextests = Event::parse(line).is_some() || is_ruler(line) || is_cancellation(line);
        !is_nextests && (line.is_empty() || line.starts_with(indent) || is_stream_heading(line))
    };
    lines.iter().take_while(belongs).count()
}

/// What the test itself printed, without the indent and the harness's lines.
fn own_lines<'a>(output: &[&'a str], test: &str, report: &mut Report<'a>) -> Vec<&'a str> {
    let indent = if output.first().is_some_and(|line| line.starts_with("  ")) { "    " } else { "" };
    let mut own = Vec::new();
    for &line in output {
        let text = line.strip_prefix(indent).unwrap_or(line);
        if is_stream_heading(line) || is_harness(text, test) {
            report.noise(line);
        } else {
            own.push(text);
        }
    }
    own
}

/// Whether the line is from libtest. It runs one test at a time here, so it adds nothing to the status.
fn is_harness(line: &str, test: &str) -> bool {
    let is_test = |name: &str| test.strip_suffix(name).is_some_and(|binary| binary.ends_with(' '));
    line.is_empty()
        || line == "failures:"
        || libtest::planned(line).is_some()
        || libtest::summary(line).is_some()
        || libtest::result(line)
            .is_some_and(|(name, result)| is_test(name) && matches!(result, "ok" | "FAILED"))
        || line.strip_prefix("    ").is_some_and(is_test)
}

fn is_stream_heading(line: &str) -> bool {
    let old = line.strip_prefix("--- ").or_else(|| line.strip_prefix("──── "));
    let new = line.strip_suffix(" ───").or_else(|| line.strip_suffix(" ---"));
    old.is_some_and(|text| text.contains("STDOUT:") || text.contains("STDERR:"))
        || matches!(new, Some("  stdout" | "  stderr" | "  output"))
}

fn is_banner(line: &str) -> bool {
    line.starts_with(" Nextest run ID ")
        || line
            .strip_prefix("    Starting ")
            .is_some_and(|text| text.contains(" across ") && text.contains(" binar"))
}

fn is_ruler(line: &str) -> bool {
    matches!(line, "────────────" | "------------")
}

/// A notice of cancellation is noise, since the summary counts the tests that were not run.
fn is_cancellation(line: &str) -> bool {
    ["  Cancelling due to test failure", "   Canceling due to test failure"]
        .iter()
        .any(|text| line.starts_with(text))
}
