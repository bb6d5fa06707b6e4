//! A run of PHPUnit, Pest or ParaTest, in the default layout, TestDox's or Collision's.

use std::borrow::Cow;

use rtk_sh::Invocation;
use rtk_text::squeezed;

use super::collision::Collision;
use super::testdox::TestDox;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::stack::{Owner, collapse_among};
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::{is_number, starts_with_any};
use crate::tool::{Call, Prints};

pub static PHPUNIT: Filter = Filter::new("phpunit", parse)
    .detected_by(|lines| lines.iter().any(|line| is_start(line) || is_own_summary(line)))
    .narrowed_by("use --filter or --stop-on-failure");

const MARKS: &[char] = &['.', 'F', 'E', 'S', 'I', 'R', 'W', 'D', 'N'];

pub fn classify(command: &Invocation) -> Option<Call> {
    let lists = command.args.iter().any(|arg| arg.starts_with("--list-"));
    Some(if lists || command.has_flag(&["--teamcity", "--version", "--debug"]) {
        Call::read_only(Prints::Machine)
    } else if command.has_flag(&["--watch", "--generate-configuration", "--init"]) {
        Call::mutating(Prints::Anything).interactive()
    } else {
        Call::mutating(Prints::Formats(const { &[&PHPUNIT] }))
    })
}

/// What the three layouts have in common.
pub struct Run<'a> {
    pub failures: Vec<Failure<'a>>,
    /// Whether a summary that counts the tests is in the input.
    pub is_counted: bool,
    pub may_omit: bool,
}

impl<'a> Run<'a> {
    pub fn passed(&self, line: &'a str, class: Option<&'a str>, name: &'a str, report: &mut Report<'a>) {
        if self.is_counted || report.is_verbose {
            report.passed_test(line, class.unwrap_or_default(), name);
        } else {
            report.omit_line(line);
        }
    }

    fn flush(&mut self, verdict: Verdict<'a>, report: &mut Report<'a>) {
        TestReport { failures: std::mem::take(&mut self.failures), verdict }.render(report);
    }
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let mut run = Run {
        failures: Vec::new(),
        is_counted: lines.iter().any(|line| is_summary(line)),
        may_omit: report.may_omit,
    };
    let (mut collision, mut testdox) = (Collision::default(), TestDox::default());
    let (mut at, mut label, mut is_open) = (0, None, false);
    while let Some(&line) = lines.get(at) {
        let rest = &lines[at..];
        is_open |= is_start(line);
        let taken = label
            .and_then(|label| entry(rest, label, &mut run))
            .or_else(|| collision.read(rest, &mut run, report))
            .or_else(|| testdox.read(lines, at, &mut run, report));
        at += taken.unwrap_or(1);
        if taken.is_some() {
            continue;
        }
        if is_summary(line) {
            collision.finish(&mut run);
            run.flush(Verdict::Stated(squeezed(line).into()), report);
            (label, is_open, testdox) = (None, false, TestDox::default());
        } else if let Some(kind) = section(line) {
            run.flush(Verdict::Pending, report);
            label = Some(kind);
            let is_restated = run.is_counted && !line.contains("PHPUnit") && !line.contains(" triggered ");
            if is_restated { report.noise(line) } else { report.show(line) }
        } else if is_noise(line) || is_verdict(line) && rest.get(1).is_some_and(|next| is_summary(next)) {
            report.noise(line);
        } else if is_verdict(line) || line.starts_with("OK, but ") {
            run.flush(Verdict::Stated(line.into()), report);
        } else {
            progress(line, &run, report);
        }
    }
    collision.finish(&mut run);
    run.flush(if is_open { Verdict::absent(input.outcome) } else { Verdict::Pending }, report);
}

fn is_banner(line: &str) -> bool {
    line.starts_with("PHPUnit ") && line.contains(" by Sebastian Bergmann") || line.starts_with("ParaTest v")
}

fn is_start(line: &str) -> bool {
    is_banner(line) || starts_with_any(line, &["   PASS  Tests\\", "   FAIL  Tests\\", "   FAILED  Tests\\"])
}

fn is_own_summary(line: &str) -> bool {
    line.starts_with("OK (") && line.contains(" assertion")
        || line.starts_with("Tests: ") && line.contains(", Assertions: ")
        || line.starts_with("  Tests: ") && line.contains(" assertion")
}

pub fn is_summary(line: &str) -> bool {
    is_own_summary(line)
        || line.strip_prefix("  Tests:  ").is_some_and(|counts| counts.trim().starts_with(char::is_numeric))
        || matches!(line.trim(), "No tests executed!" | "INFO  No tests found.")
}

/// The word above the counts, which only repeats them.
fn is_verdict(line: &str) -> bool {
    matches!(line, "FAILURES!" | "ERRORS!" | "WARNINGS!")
}

fn is_noise(line: &str) -> bool {
    matches!(line.trim(), "" | "--" | "Summary of non-successful tests:")
        || is_banner(line)
        || line.starts_with("Time: ") && line.contains(", Memory: ")
        || line.starts_with("Generating code coverage report") && line.contains(" ... done")
        || starts_with_any(line, &["Runtime:  ", "Configuration: ", "Processes:  ", "  Parallel: "])
        || starts_with_any(line, &["  Duration: ", "  Time:   "]) && line.trim_end().ends_with('s')
}

/// `..F.   4 / 4 (100%)`, perhaps with what a test printed after it.
fn progress<'a>(line: &'a str, run: &Run, report: &mut Report<'a>) {
    let after_marks = line.trim_start_matches(MARKS);
    let marks = &line[..line.len() - after_marks.len()];
    let after_counter = after_marks.split_once("%)").and_then(|(counter, rest)| {
        let is_counter = counter.bytes().all(|byte| byte.is_ascii_digit() || b" /(".contains(&byte));
        (is_counter && counter.contains(" / ")).then_some(rest)
    });
    let printed = match after_counter {
        // Without a summary, the marks are the only sign of a failure.
        _ if !run.is_counted && marks.contains(['F', 'E']) => line,
        Some(rest) => rest,
        None if after_marks.is_empty() && (marks.contains("..") || marks == ".") => "",
        None if marks.starts_with("...") => line.trim_start_matches('.'),
        None => line,
    };
    if printed.trim().is_empty() { report.noise(line) } else { report.unknown(printed) }
}

/// The label for the entries under `There were 2 failures:` or `1 test triggered 2 deprecations:`.
fn section(line: &str) -> Option<&'static str> {
    let title = line.strip_suffix(':')?;
    let counted = title.strip_prefix("There was ").or_else(|| title.strip_prefix("There were "));
    let (count, kind) = counted.or(title.contains(" triggered ").then_some(title))?.split_once(' ')?;
    let labels = [
        ("failure", "FAILED"),
        ("error", "ERROR"),
        ("risky", "RISKY"),
        ("skipped", "SKIPPED"),
        ("incomplete", "INCOMPLETE"),
        ("warning", "WARNING"),
        ("deprecation", "DEPRECATION"),
        ("notice", "NOTICE"),
    ];
    labels.iter().find(|(word, _)| is_number(count) && kind.contains(word)).map(|(_, label)| *label)
}

/// `1) CartTest::testTotal` and what stands under it. Returns the number of lines read.
fn entry<'a>(lines: &[&'a str], label: &'static str, run: &mut Run<'a>) -> Option<usize> {
    let (number, name) = lines[0].split_once(") ")?;
    let next = format!("{}) ", number.parse::<u32>().ok()?.checked_add(1)?);
    let ends = |pair: &[&str]| {
        let line = pair[1];
        let is_heading = line == "--" || line.starts_with(&next) || section(line).is_some();
        pair[0].is_empty() && is_heading
            || is_verdict(line)
            || is_summary(line)
            || line.starts_with("OK, but ")
    };
    let length = 1 + lines.windows(2).take_while(|pair| !ends(pair)).count();
    run.failures.push(failure(label, name.into(), lines[1..length].iter().copied(), run.may_omit));
    Some(length)
}

pub fn failure<'a>(
    label: &'static str,
    name: Cow<'a, str>,
    body: impl Iterator<Item = &'a str>,
    may_omit: bool,
) -> Failure<'a> {
    let (mut detail, omitted) =
        collapse_among(body.filter(|line| !matches!(*line, "" | "@@ @@")), frame, may_omit);
    let has_one_place = detail.iter().filter(|line| frame(line).is_some()).count() == 1;
    let location = detail.pop_if(|line| has_one_place && frame(line).is_some());
    Failure { label, name, location, gist: detail.first().cloned(), detail, omitted }
}

/// `/app/src/Cart.php:17`
fn frame(line: &str) -> Option<(&str, Owner)> {
    let (path, number) = line.rsplit_once(':')?;
    let is_path = starts_with_any(path, &["/", "phar://"]) || path.get(1..3) == Some(":\\");
    let is_library =
        ["/vendor/", "\\vendor\\", "phar://", "/usr/share/php/"].iter().any(|part| path.contains(part));
    (is_path && is_number(number)).then_some((line, if is_library { Owner::Library } else { Owner::User }))
}
