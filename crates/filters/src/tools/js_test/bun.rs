//! `bun test`, which prints an error before the name of its test.

use super::marks::{after_mark, counted_word, take, without_duration};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::indent;

pub static BUN_TEST: Filter = Filter::new("bun-test", parse)
    .detected_by(|lines| lines.iter().any(|line| is_banner(line) || is_total(line)))
    .narrowed_by("name a file, or use -t or --bail");

const UNHANDLED: &str = "# Unhandled error between tests";
const PASSED: &[&str] = &["(pass)", "✓"];
const SKIPPED: &[&str] = &["(skip)", "(todo)", "»", "✎"];
const FAILED: &[&str] = &["(fail)", "✗"];
const COUNTS: &[&str] = &["pass", "fail", "skip", "todo", "error", "errors", "filtered out"];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut run, mut rest, mut file) = (Run::new(report), input.lines, None::<&str>);
    // After the total, ticks and crosses are another tool's.
    let mut is_over = false;
    loop {
        let printed = take(&mut rest, |line| if is_over { !is_banner(line) } else { !is_own(line) });
        let Some((&line, after)) = rest.split_first() else {
            printed.iter().for_each(|line| run.other(line));
            return run.finish(input.outcome);
        };
        rest = after;
        is_over = is_total(line);
        if let Some(name) = after_mark(line, FAILED).map(without_duration) {
            let mut detail = run.detail_of(printed);
            detail.add(take(&mut rest, |line| line.starts_with("  ^ ")));
            if detail.lines.is_empty() {
                run.name_failure(name, Vec::new());
            } else {
                run.fail(name, file.filter(|path| !detail.mentions(path)), detail);
            }
            continue;
        }
        printed.iter().for_each(|line| run.other(line));
        if line == UNHANDLED {
            let is_fence = |line: &str| line.starts_with("-----");
            take(&mut rest, is_fence).iter().for_each(|fence| run.noise(fence));
            let detail = run.detail_of(take(&mut rest, |line| !is_fence(line) && !is_own(line)));
            take(&mut rest, is_fence).iter().for_each(|fence| run.noise(fence));
            run.fail(&line[2..], file, detail);
        } else if after_mark(line, PASSED).is_some() {
            run.counted(line);
        } else if after_mark(line, SKIPPED).is_some() {
            run.skipped(line);
        } else if is_count(line) {
            run.count(line.trim());
        } else if let Some(path) = test_file(line) {
            file = Some(path);
            run.title(line);
        } else {
            if is_banner(line) {
                run.close();
            }
            run.noise(line);
        }
    }
}

fn is_own(line: &str) -> bool {
    let is_result =
        indent(line) == 0 && [PASSED, SKIPPED, FAILED].iter().any(|marks| after_mark(line, marks).is_some());
    let is_routine = counted_word(line).is_some_and(|word| {
        matches!(word, "expect() calls" | "tests failed:" | "tests skipped:" | "tests todo:")
    });
    is_result
        || is_routine
        || is_count(line)
        || is_banner(line)
        || is_total(line)
        || line == UNHANDLED
        || test_file(line).is_some()
}

fn is_count(line: &str) -> bool {
    indent(line) > 0 && counted_word(line).is_some_and(|word| COUNTS.contains(&word))
}

fn test_file(line: &str) -> Option<&str> {
    let path = line.strip_suffix(':').filter(|path| !path.contains(' '))?;
    [".test.", "_test.", ".spec.", "_spec."].iter().any(|part| path.contains(part)).then_some(path)
}

fn is_banner(line: &str) -> bool {
    line.starts_with("bun test v")
}

/// `Ran 14 tests across 2 files. [20.00ms]`
fn is_total(line: &str) -> bool {
    line.starts_with("Ran ") && line.contains(" across ") && line.ends_with("s]")
}
