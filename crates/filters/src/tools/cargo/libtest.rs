//! The standard test harness. All suites of a run, doctests among them, share one verdict.

use std::collections::HashMap;

use rtk_text::squeezed;

use super::captured;
use super::status::{self, Status};
use crate::filter::Outcome;
use crate::report::Report;
use crate::shapes::test_report::{Counts, Failure, NO_TESTS, TestReport, Verdict};

/// Up to this many passes of a filtered run are named, to show whether the filter picked the right tests.
const MAX_NAMED_PASSES: usize = 5;

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| summary(line).is_some() || planned(line).is_some())
        && lines.iter().any(|line| summary(line).is_some() || result(line).is_some())
}

pub(super) fn read<'a>(lines: &[&'a str], outcome: Outcome, report: &mut Report<'a>) {
    let is_own = |line: &&str| {
        summary(line).is_some()
            || planned(line).is_some()
            || result(line).is_some()
            || heading(line).is_some()
    };
    let Some(last) = lines.iter().rposition(is_own) else { return report.pass_on(lines) };
    let mut run = Run::default();
    let mut at = 0;
    // The verdict goes where the harness stopped printing, so that a crash or a later error follows it.
    while at <= last || lines.get(at).is_some_and(|line| run.continues_with(line)) {
        at += run.read(&lines[at..], report);
    }
    run.render(outcome, report);
    report.pass_on(&lines[at..]);
}

#[derive(Default)]
struct Run<'a> {
    failures: Vec<Failure<'a>>,
    counts: Counts,
    /// The lines of the tests that passed.
    passes: Vec<&'a str>,
    finished: usize,
    suite: Suite<'a>,
    /// The name of the suite that starts next.
    announced: Option<&'a str>,
    /// The suites that printed no summary, each with its passes.
    unfinished: Vec<(Suite<'a>, Vec<&'a str>)>,
    /// Cargo's lines on how to run a failed suite again.
    reruns: Vec<&'a str>,
    /// The last line was not from the harness, so a blank line after it is not either.
    after_other_line: bool,
}

#[derive(Default)]
struct Suite<'a> {
    name: Option<&'a str>,
    planned: Option<usize>,
    passed: usize,
    /// The index of its first pass in the run's `passes`.
    first_pass: usize,
    /// Each failed test's index in the run's failures.
    failed: HashMap<&'a str, usize>,
    /// A test whose own output came between its name and its result.
    awaiting_result: Option<&'a str>,
    /// Under `--show-output`, the sections that follow are those of passed tests.
    shows_successes: bool,
}

impl<'a> Run<'a> {
    fn continues_with(&self, line: &str) -> bool {
        line.is_empty() || line == "failures:" || self.suite.planned.is_some() && is_dots(line)
    }

    /// Reads what `lines` begin with, and returns its number of lines.
    fn read(&mut self, lines: &[&'a str], report: &mut Report<'a>) -> usize {
        let line = lines[0];
        let after_other_line = std::mem::take(&mut self.after_other_line);
        if let Some((name, result)) = result(line) {
            self.read_result(line, name, result, report);
        } else if let Some(name) = heading(line) {
            return self.read_output(name, lines, report);
        } else if matches!(line, "failures:" | "successes:") {
            return self.read_list(lines, report);
        } else if let Some(counts) = summary(line) {
            self.counts.passed = self.counts.passed.saturating_add(counts.passed);
            self.counts.failed = self.counts.failed.saturating_add(counts.failed);
            counts.others.into_iter().for_each(|(count, word)| self.counts.add(count, word));
            self.finished += 1;
            self.suite = Suite { first_pass: self.passes.len(), ..Suite::default() };
        } else if let Some(count) = planned(line) {
            self.abandon_suite();
            self.suite = Suite {
                name: self.announced.take(),
                planned: Some(count),
                first_pass: self.passes.len(),
                ..Suite::default()
            };
            report.noise(line);
        } else if let Some(Status::Suite(name)) = status::parse(line) {
            // Cargo names a suite on stderr, which may arrive after the suite's first lines.
            match self.suite {
                Suite { name: None, planned: Some(_), .. } => self.suite.name = Some(name),
                _ => self.announced = Some(name),
            }
            report.noise(line);
        } else if let Some(name) = self.suite.awaiting_result.take_if(|_| matches!(line, "ok" | "FAILED")) {
            self.read_result(line, name, line, report);
        } else if line.is_empty() && !after_other_line || self.suite.planned.is_some() && is_dots(line) {
            self.suite.passed += line.matches('.').count();
            report.noise(line);
        } else if line.contains(" failed, to rerun pass `") && self.suite.planned.is_none() {
            self.reruns.push(line);
        } else {
            self.after_other_line = true;
            report.unknown(line);
        }
        1
    }

    fn read_result(&mut self, line: &'a str, name: &'a str, result: &'a str, report: &mut Report<'a>) {
        match result {
            "ok" => {
                self.suite.passed += 1;
                self.passes.push(line);
                let (module, name) =
                    name.rsplit_once("::").filter(|_| !name.contains(' ')).unwrap_or(("", name));
                report.passed_test(line, module, name);
            }
            "FAILED" => _ = self.failure(name),
            _ if result == "ignored" || result.starts_with("ignored, ") => report.skipped_test(line),
            _ if result.starts_with("bench:") => {
                report.show(squeezed(line));
            }
            _ => {
                self.suite.awaiting_result = Some(name);
                report.unknown(line);
            }
        }
    }

    /// `---- NAME stdout ----`, and all up to the next such line or the list that names the test.
    fn read_output(&mut self, name: &'a str, lines: &[&'a str], report: &mut Report<'a>) -> usize {
        let ends = |at: &usize| {
            let rest = &lines[at + 1..];
            heading(lines[*at]).is_some()
                || matches!(lines[*at], "failures:" | "successes:")
                    && (listed(rest).any(|listed| listed == name) || listed(rest).count() == rest.len())
        };
        let end = (1..lines.len()).find(ends).unwrap_or(lines.len());
        if self.suite.shows_successes {
            report.show(lines[0]);
            report.pass_on(lines[1..end].strip_suffix(&["", ""]).unwrap_or(&lines[1..end]));
        } else {
            captured::describe(self.failure(name), &lines[1..end], report);
        }
        end
    }

    fn read_list(&mut self, lines: &[&'a str], report: &mut Report<'a>) -> usize {
        self.suite.shows_successes = lines[0] == "successes:";
        report.noise(lines[0]);
        let mut length = 1;
        for name in listed(&lines[1..]) {
            if self.suite.shows_successes {
                report.noise(lines[length]);
            } else {
                self.failure(name);
            }
            length += 1;
        }
        length
    }

    fn failure(&mut self, name: &'a str) -> &mut Failure<'a> {
        let place = *self.suite.failed.entry(name).or_insert(self.failures.len());
        if place == self.failures.len() {
            self.failures.push(Failure::new(name));
        }
        &mut self.failures[place]
    }

    /// Ends a suite that printed no summary. A custom harness announces no tests, so it needs no summary.
    fn abandon_suite(&mut self) {
        let suite = std::mem::take(&mut self.suite);
        if suite.planned.is_some() || suite.passed > 0 {
            let passes = self.passes.split_off(suite.first_pass);
            self.unfinished.push((suite, passes));
        }
    }

    fn render(mut self, outcome: Outcome, report: &mut Report<'a>) {
        if outcome != Outcome::Running {
            self.abandon_suite();
        }
        let has = |name: &str| self.counts.others.iter().any(|&(count, word)| word == name && count > 0);
        if has("filtered out") && self.passes.len() <= MAX_NAMED_PASSES && !report.is_verbose {
            self.passes.iter().for_each(|&line| report.show(line));
        }
        let verdict = match (self.finished, outcome) {
            (0, _) => Verdict::Pending,
            (_, Outcome::Running) => Verdict::Stated(format!("{} so far", self.counts).into()),
            _ if !self.unfinished.is_empty() => {
                Verdict::Stated(format!("{} in the suites that finished", self.counts).into())
            }
            // "No tests ran" needs the whole output, since its end alone is often an empty suite.
            (_, Outcome::Success) if self.counts.passed == 0 && !has("measured") => {
                Verdict::Stated(format!("{NO_TESTS}: {}", self.counts).into())
            }
            (1, _) => Verdict::Counted(self.counts),
            (suites, _) => Verdict::Stated(format!("{} ({suites} suites)", self.counts).into()),
        };
        TestReport { failures: self.failures, verdict }.render(report);
        for (suite, passes) in self.unfinished {
            let name = suite.name.map(|name| format!(" for {name}")).unwrap_or_default();
            let planned = suite.planned.map(|count| format!(" of {count}")).unwrap_or_default();
            if !report.is_verbose {
                report.omit_lines(&passes);
            }
            report.show(format!("[no test summary{name}; {}{planned} had passed]", suite.passed));
        }
        self.reruns.into_iter().for_each(|line| report.show(line));
    }
}

/// `running 3 tests`
pub(super) fn planned(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    count.parse().ok().filter(|_| matches!(noun, "test" | "tests"))
}

/// The name and the rest of `test NAME ... ok`, or of the quiet form `NAME --- FAILED`.
pub(super) fn result(line: &str) -> Option<(&str, &str)> {
    let (name, result) = match line.strip_suffix(" --- FAILED") {
        Some(name) => (name, "FAILED"),
        None => line.strip_prefix("test ")?.split_once(" ... ")?,
    };
    let mode = [" - should panic", " - compile fail", " - compile"];
    let name = mode.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name).trim_end();
    Some((name, result))
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

fn listed<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    lines.iter().map_while(|line| line.strip_prefix("    ").filter(|name| !name.starts_with(' ')))
}

/// `....i... 88/120`, the quiet form of passed and ignored tests.
fn is_dots(line: &str) -> bool {
    let (dots, progress) = line.split_once(' ').unwrap_or((line, ""));
    !line.is_empty()
        && dots.bytes().all(|byte| matches!(byte, b'.' | b'i'))
        && progress.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/')
        && (!dots.is_empty() || progress.contains('/'))
}

/// `test result: ok. 3 passed; 0 failed; …`
pub(super) fn summary(line: &str) -> Option<Counts> {
    let (verdict, parts) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let mut counts = Counts::default();
    for part in parts.split("; ").filter(|part| !(part.starts_with("finished in ") && part.ends_with('s'))) {
        let (count, word) = part.split_once(' ')?;
        let count = count.parse().ok()?;
        match word {
            "passed" => counts.passed = count,
            "failed" => counts.failed = count,
            _ => counts
                .add(count, ["ignored", "measured", "filtered out"].into_iter().find(|own| *own == word)?),
        }
    }
    // A truncated or inconsistent line is never restated as a success.
    (verdict == if counts.failed == 0 { "ok" } else { "FAILED" }).then_some(counts)
}
