//! Collects one run. Runners name a failure early and explain it late, some after their summary, so
//! nothing is rendered until the run is over.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::mem::take;

use super::detail::Detail;
use super::marks::{PASSED, after_mark, is_blank, without_short_duration};
use crate::filter::Outcome;
use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::indent;

/// How many of the last finished tests are shown if a run ends without a summary.
const LAST_TESTS: usize = 3;

enum Line<'a> {
    Counted(&'a str),
    Skipped(&'a str),
    Title(&'a str),
    Other(&'a str),
}

pub struct Run<'r, 'a> {
    pub report: &'r mut Report<'a>,
    lines: Vec<Line<'a>>,
    named: Vec<Failure<'a>>,
    failures: Vec<Failure<'a>>,
    places: HashMap<(Cow<'a, str>, Vec<Cow<'a, str>>), usize>,
    flaky: HashSet<&'a str>,
    summary: Vec<Cow<'a, str>>,
    trailing: Vec<&'a str>,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(report: &'r mut Report<'a>) -> Self {
        Self {
            report,
            lines: Vec::new(),
            named: Vec::new(),
            failures: Vec::new(),
            places: HashMap::new(),
            flaky: HashSet::new(),
            summary: Vec::new(),
            trailing: Vec::new(),
        }
    }

    pub fn noise(&mut self, line: &'a str) {
        self.report.noise(line);
    }

    pub fn detail_of(&self, body: &[&'a str]) -> Detail<'a> {
        let mut detail = Detail::new(self.report.may_omit);
        detail.add(body);
        detail
    }

    /// A test that passed, or a file of tests, which the summary will count.
    pub fn counted(&mut self, line: &'a str) {
        self.close();
        self.lines.push(Line::Counted(line));
    }

    pub fn skipped(&mut self, line: &'a str) {
        self.close();
        self.lines.push(Line::Skipped(line));
    }

    /// The name of a suite, above its tests.
    pub fn title(&mut self, line: &'a str) {
        if self.has_summary() { self.noise(line) } else { self.lines.push(Line::Title(line)) }
    }

    /// A line that is not the runner's: console output, or another tool's.
    pub fn other(&mut self, line: &'a str) {
        if is_blank(line) {
            return self.noise(line);
        }
        self.close();
        self.lines.push(Line::Other(line));
    }

    /// Like [`Self::other`], but does not end a run that has its summary.
    pub fn aside(&mut self, line: &'a str) {
        if self.has_summary() { self.trailing.push(line) } else { self.other(line) }
    }

    /// A failure in the list of tests. It is shown only if no explanation follows.
    pub fn name_failure(&mut self, name: &'a str, messages: Vec<Cow<'a, str>>) {
        self.named.push(Failure { detail: messages, ..Failure::new(name) });
    }

    /// Forgets the failures named so far, for a summary that lists the failures itself.
    pub fn forget_named(&mut self) {
        self.named.clear();
    }

    pub fn mark_flaky(&mut self, name: &'a str) {
        self.flaky.insert(name);
    }

    /// Adds a failure with its detail. A failure that the runner repeats is kept once.
    pub fn fail(&mut self, name: impl Into<Cow<'a, str>>, location: Option<&'a str>, detail: Detail<'a>) {
        let (name, location) = (name.into(), location.map(Cow::from));
        let key = (name.clone(), detail.lines.clone());
        if let Some(earlier) = self.places.get(&key).map(|&place| &mut self.failures[place])
            && (earlier.location.is_none() || earlier.location == location)
        {
            earlier.location = location;
            earlier.omitted += detail.omitted;
            return;
        }
        self.places.insert(key, self.failures.len());
        let Detail { lines, omitted, .. } = detail;
        let gist = (!lines.is_empty()).then(|| gist(&lines));
        self.failures.push(Failure { location, gist, detail: lines, omitted, ..Failure::new(name) });
    }

    pub fn has_summary(&self) -> bool {
        !self.summary.is_empty()
    }

    /// Adds a line to the summary.
    pub fn state(&mut self, line: impl Into<Cow<'a, str>>) {
        self.summary.push(line.into());
    }

    /// Adds a count to a summary that the runner spreads over several lines.
    pub fn count(&mut self, count: &'a str) {
        match self.summary.last_mut() {
            Some(counts) => counts.to_mut().extend([", ", count]),
            None => self.state(count),
        }
    }

    /// Renders the run if it has its summary, since what follows belongs to something else.
    pub fn close(&mut self) {
        if self.has_summary() {
            self.render(Verdict::Pending);
        }
    }

    pub fn finish(mut self, outcome: Outcome) {
        let has_tests = self.tests_counted() + self.named.len() + self.failures.len() > 0;
        self.render(if has_tests && !self.has_summary() {
            Verdict::absent(outcome)
        } else {
            Verdict::Pending
        });
    }

    pub fn tests_counted(&self) -> usize {
        self.lines.iter().filter(|line| matches!(line, Line::Counted(_))).count()
    }

    fn render(&mut self, verdict: Verdict<'a>) {
        let mut early = self.tests_counted().saturating_sub(LAST_TESTS);
        let (mut lines, mut title) = (take(&mut self.lines).into_iter().peekable(), None);
        while let Some(line) = lines.next() {
            match line {
                Line::Other(line) => self.report.unknown(line),
                Line::Skipped(line) => self.report.skipped_test(line),
                Line::Title(line) => {
                    title = Some(line);
                    // A title directly above a test is noise, since `passed` prints it with that test.
                    let heads_test =
                        matches!(lines.peek(), Some(Line::Counted(test)) if is_under(test, line));
                    if heads_test { self.noise(line) } else { self.report.detail(line) }
                }
                // Passed tests need no counting here: the summary is present, or will come.
                Line::Counted(line) if matches!(verdict, Verdict::Pending) || self.report.is_verbose => {
                    let suite = title.filter(|title| is_under(line, title));
                    passed(line, suite.map(|suite| suite.trim_start_matches([' ', '▶'])), self.report);
                }
                Line::Counted(line) if early > 0 => {
                    early -= 1;
                    self.report.omit_line(line);
                }
                Line::Counted(line) => self.report.show(line.trim()),
            }
        }
        let (mut failures, mut named, flaky) =
            (take(&mut self.failures), take(&mut self.named), take(&mut self.flaky));
        let explained: HashSet<&str> = failures.iter().flat_map(|failure| spellings(&failure.name)).collect();
        named.retain(|failure| !explained.contains(failure.name.as_ref()));
        failures.append(&mut named);
        for failure in failures.iter_mut().filter(|failure| flaky.contains(failure.name.as_ref())) {
            failure.label = "FLAKY";
        }
        TestReport { failures, verdict }.render(self.report);
        self.places = HashMap::new();
        take(&mut self.summary).into_iter().for_each(|line| self.report.show_headline(line));
        self.report.pass_on(&take(&mut self.trailing));
    }
}

fn is_under(test: &str, title: &str) -> bool {
    indent(test) == indent(title) + 2 && after_mark(test, PASSED).is_some()
}

/// Reports a passed test. Vitest gives its file and suites on the line; other runners give them as `title`.
fn passed<'a>(line: &'a str, title: Option<&'a str>, report: &mut Report<'a>) {
    let text = without_short_duration(line);
    let name = after_mark(text, PASSED);
    match (name.filter(|_| indent(line) == 1).and_then(|id| id.rsplit_once(" > ")), name.zip(title)) {
        (Some((suite, name)), _) | (_, Some((name, suite))) => report.passed_test(line, suite, name),
        _ => report.detail(text),
    }
}

/// A full name, and the same without its outer suites, as a list of tests may give it.
fn spellings(name: &str) -> impl Iterator<Item = &str> {
    const MAX_SUITE_DEPTH: usize = 12;
    let inner = [" > ", " › "].into_iter().flat_map(move |separator| {
        name.rmatch_indices(separator).take(MAX_SUITE_DEPTH).map(move |(at, _)| &name[at + separator.len()..])
    });
    inner.chain([name])
}

/// The message, the two values where they stand on lines of their own, and the place.
fn gist<'a>(lines: &[Cow<'a, str>]) -> Cow<'a, str> {
    let values =
        lines[1..].iter().filter(|line| line.starts_with("Expected") || line.starts_with("Received"));
    lines[..1]
        .iter()
        .chain(values.take(2))
        .chain(lines[1..].iter().find(|line| line.starts_with("at ")))
        .map(AsRef::as_ref)
        .collect::<Vec<&str>>()
        .join("; ")
        .into()
}
