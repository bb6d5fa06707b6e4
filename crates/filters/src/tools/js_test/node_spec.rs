//! The spec reporter of node's test runner, and the summary that it shares with TAP.

use super::marks::{SCRIPT_EXTENSIONS, after_mark, is_blank, take, without_duration};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::{indent, is_number};

pub static NODE_SPEC: Filter = Filter::new("node-test", parse)
    .detected_by(|lines| lines.iter().any(|line| line.starts_with("ℹ duration_ms ") || *line == RECAP))
    .narrowed_by("name a file, or use --test-name-pattern");

const RECAP: &str = "✖ failing tests:";

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut run, mut rest) = (Run::new(report), input.lines);
    let (mut suites, mut location, mut in_recap) = (Vec::new(), None, false);
    while let Some((&line, after)) = rest.split_first() {
        let failure = failed(rest);
        rest = after;
        let place = line.strip_prefix("test at ").filter(|_| failed(rest).is_some());
        if line == RECAP {
            in_recap = true;
            run.noise(line);
        } else if place.is_some() {
            location = place;
        } else if let Some(name) = failure {
            let ends_suite = suites.pop_if(|suite| *suite == (indent(line), name)).is_some();
            let body =
                take(&mut rest, |next| is_blank(next) || (indent(next) > indent(line) && !is_test(next)));
            let detail = run.detail_of(body);
            if !detail.lines.is_empty() || location.is_some() {
                run.fail(name, location.take(), detail);
            } else if ends_suite {
                run.noise(line);
            } else {
                run.name_failure(name, Vec::new());
            }
        } else if let Some(name) = after_mark(line, &["▶"]) {
            // Older versions end a suite with the same mark, and its duration.
            if suites.pop_if(|suite| *suite == (indent(line), without_duration(name))).is_none() {
                suites.push((indent(line), name));
            }
            run.title(line);
        } else if let Some(name) = after_mark(line, &["✔", "﹣"]).filter(|name| name.contains("ms)")) {
            suites.pop_if(|suite| *suite == (indent(line), without_duration(name)));
            passed_or_skipped(line, &mut run);
        } else if let Some(text) = line.strip_prefix("ℹ ") {
            summary_or_remark(line, text, &mut run);
        } else if in_recap && !is_blank(line) {
            // The rest of the recap still belongs to the summary before it.
            run.aside(line);
        } else {
            run.other(line);
        }
    }
    run.finish(input.outcome);
}

/// A file in which no test ran is itself reported, and counted, as a test that passed.
pub fn passed_or_skipped<'a>(line: &'a str, run: &mut Run<'_, 'a>) {
    let extension = without_duration(line).rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_marked = line.contains(" # SKIP")
        || line.contains(" # TODO")
        || line.contains("ms) # ")
        || line.contains('﹣');
    if is_marked || SCRIPT_EXTENSIONS.contains(&extension) { run.skipped(line) } else { run.counted(line) }
}

/// Handles one of node's own lines. `text` is what follows the reporter's mark.
pub fn summary_or_remark<'a>(line: &'a str, text: &'a str, run: &mut Run<'_, 'a>) {
    match text.split_once(' ') {
        Some(("tests", count)) if is_number(count) => {
            run.close();
            run.count(text);
        }
        Some(("cancelled" | "skipped" | "todo", "0") | ("duration_ms", _)) => run.noise(line),
        Some(("suites", count)) if is_number(count) => run.noise(line),
        Some(("pass" | "fail" | "cancelled" | "skipped" | "todo", count)) if is_number(count) => {
            run.count(text)
        }
        _ if text.ends_with(" of coverage report") => run.noise(line),
        _ => run.aside(text),
    }
}

/// The failed test at the start of `lines`. A test that never started has a quoted reason and no duration.
fn failed<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let (line, after) = lines.split_first()?;
    let is_reason = |next: &&str| indent(next) == indent(line) + 2 && next.trim_start().starts_with('\'');
    let name = after_mark(line, &["✖"])?;
    (name.contains("ms)") || after.first().is_some_and(is_reason)).then(|| without_duration(name))
}

fn is_test(line: &str) -> bool {
    after_mark(line, &["✔", "✖", "﹣", "▶"]).is_some()
}
