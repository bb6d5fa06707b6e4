//! The TAP reporter of node's test runner, which older versions choose when their output is a pipe.

use super::detail::is_repeated_field;
use super::marks::{is_blank, take, take_deeper};
use super::node_spec::{passed_or_skipped, summary_or_remark};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::{indent, is_number};

pub static NODE_TAP: Filter = Filter::new("node-test-tap", parse)
    .detected_by(is_node_tap)
    .narrowed_by("name a file, or use --test-name-pattern");

/// Fields that say nothing of why a test failed.
const ROUTINE: &[&str] =
    &["duration_ms: ", "type: ", "failureType: 'testCodeFailure'", "code: 'ERR_TEST_FAILURE'", "signal: ~"];

fn is_node_tap(lines: &[&str]) -> bool {
    lines
        .iter()
        .any(|line| line.starts_with("# duration_ms ") || line.trim_start().starts_with("duration_ms: "))
        && lines
            .iter()
            .any(|line| line.starts_with("# suites ") || line.trim_start().starts_with("# Subtest: "))
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    if !is_node_tap(input.lines) {
        return report.pass_on(input.lines);
    }
    let (mut run, mut rest) = (Run::new(report), input.lines);
    while let Some((&line, after)) = rest.split_first() {
        rest = after;
        let text = line.trim_start();
        if let Some(name) = result(text, "not ok ") {
            failure(name, take_fields(&mut rest, indent(line)), &mut run);
        } else if result(text, "ok ").is_some() {
            passed_or_skipped(line, &mut run);
            for field in take_fields(&mut rest, indent(line)) {
                if is_routine(field.trim()) { run.noise(field) } else { run.other(field) }
            }
        } else if text.starts_with("# Subtest: ") && !rest.is_empty()
            || text.starts_with("TAP version ")
            || text.strip_prefix("1..").is_some_and(is_number)
        {
            run.noise(line);
        } else if let Some(comment) = text.strip_prefix("# ") {
            summary_or_remark(line, comment, &mut run);
        } else {
            run.other(line);
        }
    }
    run.finish(input.outcome);
}

fn result<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (number, name) = text.strip_prefix(word)?.split_once(" - ")?;
    is_number(number).then_some(name)
}

/// The YAML under a result, with its two fences.
pub fn take_fields<'l, 'a>(rest: &mut &'l [&'a str], depth: usize) -> &'l [&'a str] {
    let mut is_open = rest.first().is_some_and(|line| line.trim() == "---");
    take(rest, |line| {
        let belongs = is_open && (is_blank(line) || indent(line) > depth);
        is_open = !(indent(line) == depth + 2 && line.trim() == "...");
        belongs
    })
}

fn failure<'a>(name: &'a str, mut fields: &[&'a str], run: &mut Run<'_, 'a>) {
    let (mut error, mut extra, mut location, mut class) =
        (run.detail_of(&[]), run.detail_of(&[]), None, None);
    let mut only_sums_up = false;
    while let Some((&line, after)) = fields.split_first() {
        fields = after;
        let (text, nested) = (line.trim(), take_deeper(&mut fields, indent(line)));
        match text.split_once(": ") {
            Some(("failureType", "'subtestsFailed'")) => only_sums_up = true,
            Some(("location", place)) => location = Some(unquoted(place)),
            Some(("name", name)) => class = Some(unquoted(name)),
            Some(("error", "|-")) => error.add(nested),
            Some(("error", message)) => error.lines.push(unquoted(message).into()),
            Some(("stack", "|-")) => extra.add_stack(nested.iter().map(|call| call.trim())),
            _ if nested.is_empty() && (is_routine(text) || is_repeated_field(text)) => run.noise(line),
            _ => extra.add(&[&[line], nested].concat()),
        }
    }
    if only_sums_up && run.report.may_omit {
        return run.report.omit(1);
    }
    if let (Some(class), Some(message)) = (class, error.lines.first_mut()) {
        *message = format!("{class}: {message}").into();
    }
    error.lines.append(&mut extra.lines);
    error.omitted += extra.omitted;
    run.fail(name, location, error);
}

fn is_routine(text: &str) -> bool {
    matches!(text, "---" | "...") || ROUTINE.iter().any(|field| text.starts_with(field))
}

fn unquoted(value: &str) -> &str {
    ['\'', '"', '`']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
}
