//! `go test`, plain and with `-v`: each test with what it printed, however parallel tests interleave.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::goroutines;
use super::packages::{Ending, Package, Tally};
use crate::filter::{Input, Outcome};
use crate::generic;
use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport};
use crate::text::indent;

const NO_MATCH: &str = "testing: warning: no tests to run";
/// What the passing and skipped tests of a package print is shown up to this many lines.
const MAX_LOGGED: usize = 20;
/// The lines of a difference look alike, so only a long output is collapsed.
const MAX_UNCOLLAPSED: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Running,
    Paused,
    Passed,
    Skipped,
    Failed,
}

struct Test<'a> {
    name: &'a str,
    state: State,
    /// The line that gave it that state.
    marker: &'a str,
    output: Vec<&'a str>,
}

enum Entry<'a> {
    Test(Test<'a>),
    Loose(&'a str),
}

/// One package's tests.
#[derive(Default)]
struct Run<'a> {
    entries: Vec<Entry<'a>>,
    latest: HashMap<&'a str, usize>,
    current: Option<usize>,
}

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        line.starts_with("=== RUN   ")
            || line.starts_with("--- ") && marker(line).is_some()
            || line.starts_with(['o', 'F', '?']) && Package::parse(line).is_some()
    })
}

pub(super) fn read<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let last_package = lines.iter().rposition(|line| Package::parse(line).is_some());
    let (mut run, mut tally) = (Run::default(), Tally::default());
    let mut has_no_tests = false;
    for (at, &line) in lines.iter().enumerate() {
        let next_ending =
            || lines[at + 1..].iter().take(3).find_map(|line| Some(Package::parse(line)?.ending));
        let is_repeated = match line {
            "PASS" => matches!(next_ending(), Some(Ending::Ok | Ending::NoMatch)),
            "FAIL" => tally.failed > 0 || next_ending() == Some(Ending::Failed),
            "exit status 1" => next_ending().is_some(),
            _ => line.starts_with("coverage: ") && lines.get(at + 1).is_some_and(|next| next.ends_with(line)),
        };
        if is_repeated {
            report.noise(line);
        } else if line == NO_MATCH && next_ending().is_some() {
            // Outside package list mode, the package's own line does not say so.
            has_no_tests = true;
        } else if let Some(mut package) = Package::parse(line) {
            if std::mem::take(&mut has_no_tests) && package.ending == Ending::Ok {
                package.ending = Ending::NoMatch;
            }
            let before = report.blocks.len();
            tally.passed_tests += run.count(State::Passed);
            tally.failed_tests += run.count(State::Failed);
            std::mem::take(&mut run).render(Outcome::Unknown, report);
            tally.add(&package, report.blocks.len() > before, report);
            if Some(at) == last_package {
                tally.render(report);
            }
        } else if let Some((state, name)) = marker(line) {
            run.mark(line, name, state);
            if state == State::Paused {
                report.noise(line);
            }
        } else if let Some((printed, state, name)) = run.glued_result(line) {
            run.print(printed);
            run.mark(line, name, state);
        } else {
            run.print(line);
        }
    }
    let passed = run.count(State::Passed);
    run.render(input.outcome, report);
    if passed > 0 {
        report.show(format!("{passed} passed so far, no package verdict"));
    }
}

/// `=== RUN   name` and its like, or `--- FAIL: name (0.00s)`.
fn marker(line: &str) -> Option<(State, &str)> {
    if let Some(rest) = line.strip_prefix("=== ") {
        let (word, name) = rest.split_once(' ')?;
        let state = match word {
            "RUN" | "CONT" | "NAME" => State::Running,
            "PAUSE" => State::Paused,
            _ => return None,
        };
        return Some((state, name.trim_start())).filter(|(_, name)| !name.contains(' '));
    }
    let (word, rest) = line.trim_start_matches(' ').strip_prefix("--- ")?.split_once(": ")?;
    let state = match word {
        "PASS" => State::Passed,
        "SKIP" => State::Skipped,
        "FAIL" => State::Failed,
        _ => return None,
    };
    let name = rest.strip_suffix("s)").and_then(|rest| rest.rsplit_once(" (")).map_or(rest, |(name, _)| name);
    (!name.contains(' ')).then_some((state, name))
}

impl<'a> Run<'a> {
    fn test(&mut self, at: Option<usize>) -> Option<&mut Test<'a>> {
        match self.entries.get_mut(at?)? {
            Entry::Test(test) => Some(test),
            Entry::Loose(_) => None,
        }
    }

    fn mark(&mut self, marker: &'a str, name: &'a str, state: State) {
        self.current = self.latest.get(name).copied().filter(|_| !name.is_empty());
        // If the name already has a result, this is another run of the test, under `-count`.
        match self.test(self.current).filter(|test| matches!(test.state, State::Running | State::Paused)) {
            Some(test) => (test.state, test.marker) = (state, marker),
            None if name.is_empty() => {}
            None => {
                self.current = Some(self.entries.len());
                self.latest.insert(name, self.entries.len());
                self.entries.push(Entry::Test(Test { name, state, marker, output: Vec::new() }));
            }
        }
    }

    /// Splits a test's result from output that had no newline and so shares its line.
    fn glued_result(&mut self, line: &'a str) -> Option<(&'a str, State, &'a str)> {
        let (printed, result) = line.split_at(line.rfind("--- ").filter(|_| line.ends_with("s)"))?);
        let (state, name) = marker(result)?;
        let test = self.test(self.latest.get(name).copied())?;
        (test.state == State::Running).then_some((printed, state, name))
    }

    fn print(&mut self, line: &'a str) {
        let crashes = line.starts_with("panic: ") || line.starts_with("fatal error: ");
        let owner =
            self.test(self.current).filter(|test| test.state == State::Running || line.starts_with("    "));
        match owner.filter(|_| !crashes) {
            Some(test) => test.output.push(line),
            None => {
                self.current = None;
                self.entries.push(Entry::Loose(line));
            }
        }
    }

    fn tests(&self) -> impl Iterator<Item = &Test<'a>> {
        self.entries.iter().filter_map(|entry| if let Entry::Test(test) = entry { Some(test) } else { None })
    }

    fn count(&self, state: State) -> usize {
        self.tests().filter(|test| test.state == state).count()
    }

    fn render(self, outcome: Outcome, report: &mut Report<'a>) {
        let parents = |state: State| -> HashSet<&str> {
            let names = self.tests().filter(|test| test.state == state).map(|test| test.name);
            names.flat_map(|name| name.match_indices('/').map(move |(at, _)| &name[..at])).collect()
        };
        let (failed_below, running_below) = (parents(State::Failed), parents(State::Running));

        let logged: usize =
            self.tests().filter(|test| test.state == State::Passed).map(|test| test.output.len()).sum();
        // A single test that is run with `-v` keeps its log, which is probably what was wanted.
        let is_single = self.tests().filter(|test| !test.name.contains('/')).count() == 1;
        let shows_logs =
            !report.may_omit || is_single || logged <= MAX_LOGGED && self.count(State::Failed) == 0;

        let mut failed = TestReport::default();
        for entry in &self.entries {
            let test = match entry {
                Entry::Test(test) => test,
                Entry::Loose(line) => {
                    std::mem::take(&mut failed).render(report);
                    report.unknown(line);
                    continue;
                }
            };
            let is_silent = test.output.is_empty();
            let label = match test.state {
                State::Failed if is_silent && failed_below.contains(test.name) => continue,
                State::Failed => "FAIL",
                State::Skipped => "SKIP",
                State::Passed if is_silent => {
                    passed(test, report);
                    continue;
                }
                State::Passed if shows_logs || test.output.iter().any(|line| is_stray_problem(line)) => {
                    "PASS"
                }
                State::Passed => {
                    report.omit(test.output.len());
                    continue;
                }
                State::Paused if is_silent => continue,
                _ if is_silent && running_below.contains(test.name) => continue,
                _ if outcome == Outcome::Running => "RUN",
                _ => "NO RESULT",
            };
            let mut failure = Failure { label, ..Failure::new(test.name) };
            describe(&mut failure, &test.output, report);
            if test.state == State::Failed {
                failed.failures.push(failure);
            } else {
                TestReport { failures: vec![failure], ..TestReport::default() }.render(report);
            }
        }
        failed.render(report);
    }
}

/// A time under 100 ms is noise. A longer one may be what a verbose run is for.
fn passed<'a>(test: &Test<'a>, report: &mut Report<'a>) {
    let timed =
        test.marker.split_once("PASS: ").map(|(_, timed)| timed).filter(|timed| !timed.contains(" (0.0"));
    let path = timed.unwrap_or(test.name);
    let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
    report.passed_test(test.marker, parent, name);
}

/// Whether the line is an error or warning that was printed directly, not through `t.Log`.
fn is_stray_problem(line: &str) -> bool {
    !line.starts_with("    ") && generic::reads_as_problem(line)
}

fn describe<'a>(failure: &mut Failure<'a>, output: &[&'a str], report: &mut Report<'a>) {
    let mut own = report.draft();
    goroutines::read(output, &mut own);
    if output.len() > MAX_UNCOLLAPSED {
        own.reread(generic::collapse);
    }
    let text = own.text();
    let margin = text.lines().map(indent).filter(|&indent| indent >= 4).min().unwrap_or(0);
    let lines = text.lines().map(|line| if indent(line) >= margin { &line[margin..] } else { line });
    failure.detail = lines.filter_map(|line| without_padding(line, &failure.name)).map(Cow::from).collect();
    failure.gist = failure.detail.first().cloned();
    failure.omitted = own.omitted;
    report.noise.append(&mut own.noise);
}

/// testify pads a column of labels, and repeats the test's name in it.
fn without_padding(line: &str, name: &str) -> Option<String> {
    let columns = line.strip_prefix("    \t").and_then(|rest| rest.split_once('\t'));
    match columns.map(|(label, text)| (label.trim_end(), text)) {
        Some(("Test:", text)) if text == name => None,
        Some(("", text)) if line.starts_with("    \t    ") => Some(format!(" {text}")),
        Some((label, text)) if label.ends_with(':') => Some(format!("{label} {text}")),
        _ => Some(line.to_owned()),
    }
}
