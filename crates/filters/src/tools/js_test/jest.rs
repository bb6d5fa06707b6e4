//! Jest's default reporter, plain and verbose.

use rtk_text::squeezed;

use super::marks::{
    PASSED, SCRIPT_EXTENSIONS, after_mark, is_blank, suite_titles, take, take_deeper, without_duration,
};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::test_report::with_no_tests_said;
use crate::text::indent;

pub static JEST: Filter = Filter::new("jest", parse)
    .detected_by(|lines| {
        lines.iter().any(|line| is_counts(line, "Test Suites: ") || file_result(line).is_some())
    })
    .narrowed_by("name a file, or use -t or --silent");

const SKIPPED: &[&str] = &["○", "✎"];
const FAILED: &[&str] = &["✕", "×"];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let is_test =
        |line: &str| [PASSED, SKIPPED, FAILED].iter().any(|marks| after_mark(line, marks).is_some());
    let titles = suite_titles(input.lines, is_test);
    let (mut run, mut rest, mut file) = (Run::new(report), input.lines, None::<&str>);
    // A failed file counts as a failure itself until one of its tests is reported as failed.
    let mut unexplained = None;
    while let Some((&line, after)) = rest.split_first() {
        let is_title = titles[input.lines.len() - rest.len()];
        // Biome marks its errors with the cross that Jest uses on Windows, but never under a test file.
        let is_result = indent(line) >= 2 && (file.is_some() || after_mark(line, &["×"]).is_none());
        rest = after;
        if let Some((word, path)) = file_result(line) {
            run.close();
            unexplained.take().into_iter().for_each(|path| run.name_failure(path, Vec::new()));
            if word == "PASS" {
                run.counted(line);
            } else {
                unexplained = Some(path);
                run.title(line);
            }
            file = Some(path);
        } else if line == "  ● Console" {
            run.noise(line);
            take_deeper(&mut rest, 2).iter().for_each(|line| run.other(line));
        } else if line.starts_with("  console.") {
            run.other(line);
            take_deeper(&mut rest, 2).iter().for_each(|line| run.other(line));
        } else if let Some(name) = line.strip_prefix("  ● ").filter(|_| !run.has_summary()) {
            let detail = run.detail_of(take(&mut rest, |line| is_blank(line) || indent(line) > 2));
            run.fail(name.trim(), file.filter(|path| !detail.mentions(path)), detail);
            unexplained = None;
        } else if let Some(name) = after_mark(line, FAILED).filter(|_| is_result) {
            run.name_failure(without_duration(name), Vec::new());
        } else if after_mark(line, SKIPPED).is_some() && is_result {
            run.skipped(line);
        } else if is_test(line) && is_result {
            run.counted(line);
        } else if is_title {
            run.title(line);
        } else if is_boilerplate(line) {
            run.noise(line);
        } else if is_counts(line, "Test Suites: ") {
            file = None;
            run.close();
            unexplained.take().into_iter().for_each(|path| run.name_failure(path, Vec::new()));
            if line.contains(" failed") || line.contains(" of ") { run.state(line) } else { run.noise(line) }
        } else if is_counts(line, "Tests: ") {
            run.state(with_no_tests_said(squeezed(line).into()));
        } else if is_counts(line, "Snapshots: ") {
            run.state(squeezed(line));
        } else {
            run.other(line);
        }
    }
    unexplained.into_iter().for_each(|path| run.name_failure(path, Vec::new()));
    run.finish(input.outcome);
}

/// `FAIL src/a.test.js (8.3 s)`, perhaps with a project's name before the path.
fn file_result(line: &str) -> Option<(&str, &str)> {
    let (word, rest) = line.strip_prefix(' ').unwrap_or(line).split_at_checked(4)?;
    let rest = rest.strip_prefix(' ').filter(|_| matches!(word, "PASS" | "FAIL"))?;
    let path = without_duration(rest.trim());
    let is_script =
        path.rsplit_once('.').is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension));
    (is_script && path.split_whitespace().count() <= 2).then_some((word, path))
}

fn is_counts(line: &str, label: &str) -> bool {
    line.starts_with(label) && line.ends_with(" total")
}

fn is_boilerplate(line: &str) -> bool {
    matches!(line, "Ran all test suites." | "Snapshots:   0 total" | "Summary of all failing tests")
        || (line.starts_with("Time:        ") && line.ends_with('s'))
}
