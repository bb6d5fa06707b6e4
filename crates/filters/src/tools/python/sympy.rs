//! SymPy's own test runner, `bin/test`.

use super::traceback::{collapse_test_body, explain};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::{is_ruler, ruled, starts_with_any};

pub static SYMPY: Filter = Filter::new("sympy-test", parse)
    .detected_by(|lines| lines.iter().any(|line| is_start(line) || summary(line).is_some()));

const HEADER: &[&str] = &["executable:  ", "architecture:  ", "cache:  ", "ground types:  ", "numpy:  "];
/// These matter only for repeating a failure.
const SEEDS: &[&str] = &["random seed:  ", "hash randomization: "];

fn is_start(line: &str) -> bool {
    ruled(line, '=') == Some("test process starts")
}

/// A long summary loses its ruler and wraps.
fn summary(line: &str) -> Option<&str> {
    let text = line.trim_matches(['=', ' ']);
    (text.starts_with("tests finished: ") && text.contains(" passed")).then_some(text)
}

fn title(line: &str) -> Option<&str> {
    let text = line.trim_matches('_').strip_prefix(' ')?.trim_end();
    (text.contains(".py:") && !text.contains(' '))
        .then_some(text)
        .or_else(|| ruled(line, '_').filter(|title| title.ends_with(".py")))
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let explained = lines.iter().any(|line| title(line).is_some());
    let last_summary = lines.iter().rposition(|line| summary(line).is_some());
    let mut tests = TestReport::default();
    let (mut at, mut running) = (0, false);
    while let Some(&line) = lines.get(at) {
        at += 1;
        let counted = last_summary.is_some_and(|summary| at <= summary);
        let ends_failure =
            |line: &&str| is_ruler(line, '_') || title(line).is_some() || summary(line).is_some();
        if let Some(name) = title(line) {
            let length = lines[at..].iter().position(ends_failure).unwrap_or(lines.len() - at);
            if !counted {
                std::mem::take(&mut tests).render(report);
            }
            let mut failure = Failure::new(name);
            explain(&mut failure, report, |detail| collapse_test_body(&lines[at..at + length], detail));
            tests.failures.push(failure);
            at += length;
        } else if let Some(counts) = summary(line) {
            tests.verdict = Verdict::Stated(counts.into());
            std::mem::take(&mut tests).render(report);
            running = false;
        } else if is_start(line) {
            report.noise(line);
            running = true;
        } else if is_ruler(line, '_')
            || (running && (line.is_empty() || starts_with_any(line, HEADER)))
            || (counted && !explained && starts_with_any(line, SEEDS))
        {
            report.noise(line);
        } else if counted && is_progress(line) && (explained || !line.ends_with("[FAIL]")) {
            report.detail(line);
        } else {
            report.unknown(line);
        }
    }
    if running {
        tests.verdict = Verdict::absent(input.outcome);
    }
    tests.render(report);
}

/// `path.py[48] ..f.. [OK]`, wrapped over any number of lines, or `test_name ok` under `-v`.
fn is_progress(line: &str) -> bool {
    let text = line.strip_suffix("[OK]").or_else(|| line.strip_suffix("[FAIL]")).unwrap_or(line).trim_end();
    if let Some((name, word)) = text.split_once(' ').filter(|(name, _)| name.starts_with("test_")) {
        return word == "ok" && !name.contains('.');
    }
    let marks = text
        .split_once(".py[")
        .and_then(|(_, rest)| rest.split_once(']'))
        .map_or(text, |(_, marks)| marks.trim_start());
    (marks.contains('.') || marks.len() < line.len()) && marks.chars().all(|mark| ".fFEsXwTK".contains(mark))
}
