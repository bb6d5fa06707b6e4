//! Playwright's list, line and dot reporters.

use super::detail::Detail;
use super::marks::{after_mark, counted_word, numbered, take, take_deeper, without_duration};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::test_report::with_no_tests_said;
use crate::text::{indent, is_number};

pub static PLAYWRIGHT: Filter = Filter::new("playwright", parse)
    .detected_by(|lines| lines.iter().any(|line| is_banner(line) || failure_title(line).is_some()))
    .narrowed_by("name a file, or use -g or --max-failures=1");

const COUNTS: &[&str] = &["passed", "failed", "flaky", "skipped", "interrupted", "did not run"];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut run, mut rest) = (Run::new(report), input.lines);
    while let Some((&line, after)) = rest.split_first() {
        rest = after;
        if let Some(name) = failure_title(line) {
            run.fail(name, None, attempts(take_deeper(&mut rest, 2), &run));
        } else if let Some(word) =
            counted_word(line).filter(|word| indent(line) == 2 && COUNTS.contains(word))
        {
            if !run.has_summary() {
                run.forget_named();
            }
            let count = without_duration(line.trim());
            let is_alone = !run.has_summary()
                && run.tests_counted() == 0
                && rest.first().is_none_or(|next| counted_word(next).is_none());
            if is_alone {
                run.state(with_no_tests_said(count.into()))
            } else {
                run.count(count)
            }
            for listed in take(&mut rest, |line| indent(line) == 4 && is_test_id(line)) {
                let name = unruled(listed);
                if word == "flaky" {
                    run.mark_flaky(name);
                }
                if word == "interrupted" { run.aside(name) } else { run.name_failure(name, Vec::new()) }
            }
        } else if let Some(name) = listed(line, &["✘", "x"]) {
            run.name_failure(without_duration(name), Vec::new());
        } else if listed(line, &["-"]).is_some() {
            run.skipped(line);
        } else if listed(line, &["✓", "ok"]).is_some() || is_progress(line) {
            run.counted(line);
        } else if is_banner(line) {
            run.close();
            run.noise(line);
        } else {
            run.other(line);
        }
    }
    run.finish(input.outcome);
}

/// The first attempt, and each retry that failed in another way.
fn attempts<'a>(body: &[&'a str], run: &Run<'_, 'a>) -> Detail<'a> {
    let is_retry = |line: &&str| line.trim_start().starts_with("Retry #") && line.ends_with('─');
    let is_advice = |text: &str| text == "Usage:" || text.starts_with("npx playwright show-trace ");
    let (mut whole, mut previous) = (run.detail_of(&[]), None);
    for (number, attempt) in body.split(is_retry).enumerate() {
        let lines = attempt.iter().filter(|line| !is_advice(line.trim()));
        let lines: Vec<_> = lines
            .map(|line| if line.ends_with('─') { line.trim_end_matches(['─', ' ']) } else { line })
            .collect();
        let mut detail = run.detail_of(&lines);
        let is_file = |line: &str| line.starts_with("attachment #") || line.starts_with("Error Context: ");
        let files = detail.lines.split_off(detail.lines.iter().take_while(|line| !is_file(line)).count());
        if previous.as_ref() == Some(&detail.lines) {
            whole.lines.push(format!("Retry #{number}: the same error").into());
        } else {
            whole.lines.extend((number > 0).then(|| format!("Retry #{number}").into()));
            whole.lines.extend(detail.lines.iter().cloned());
        }
        whole.lines.extend(files);
        whole.omitted += detail.omitted;
        previous = Some(detail.lines);
    }
    whole
}

/// `  1) a.spec.ts:10:1 › name ─────`
fn failure_title(line: &str) -> Option<&str> {
    numbered(line.strip_prefix("  ")?).filter(|title| indent(line) == 2 && is_test_id(title)).map(unruled)
}

/// `  ✓   7 a.spec.ts:7:5 › name (40ms)`
fn listed<'a>(line: &'a str, marks: &[&str]) -> Option<&'a str> {
    let (number, name) = after_mark(line, marks)?.split_once(' ')?;
    (is_number(number) && is_test_id(name)).then_some(name)
}

/// `[3/20] a.spec.ts:7:5 › name`, or a row of dots.
fn is_progress(line: &str) -> bool {
    let step = line.strip_prefix('[').and_then(|rest| rest.split_once('/'));
    step.is_some_and(|(done, rest)| is_number(done) && is_test_id(rest))
        || (line.contains('·') && line.chars().all(|c| "·F°±×T".contains(c)))
}

/// One of the parts before a `›` is `path:line:column`.
fn is_test_id(text: &str) -> bool {
    text.rsplit(" › ")
        .skip(1)
        .any(|part| part.rsplit(':').take(2).filter(|part| is_number(part)).count() == 2)
}

fn unruled(title: &str) -> &str {
    title.trim_end_matches(['─', ' ']).trim_start()
}

fn is_banner(line: &str) -> bool {
    let counts = line.strip_prefix("Running ").and_then(|rest| rest.split_once(" test"));
    counts
        .is_some_and(|(tests, rest)| is_number(tests) && rest.contains(" using ") && rest.contains(" worker"))
}
