//! tape, whose TAP has a result for each assertion, under a comment that names the test.

use super::detail::Detail;
use super::marks::take_deeper;
use super::node_tap::take_fields;
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::{indent, is_number};

pub static TAPE: Filter = Filter::new("tape", parse).detected_by(is_tape).narrowed_by("name a file");

/// Recognises tape by the two spaces that align its counts, or by the field that opens a failure.
fn is_tape(lines: &[&str]) -> bool {
    lines.windows(2).any(|pair| match pair[0] {
        "  ---" => pair[1].starts_with("    operator: "),
        line => line.starts_with("# tests ") && pair[1].strip_prefix("# pass  ").is_some_and(is_number),
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let is_named = input.command.program == "tape" && input.lines.contains(&"TAP version 13");
    if !is_named && !is_tape(input.lines) {
        return report.pass_on(input.lines);
    }
    let (mut run, mut rest, mut test) = (Run::new(report), input.lines, None);
    while let Some((&line, after)) = rest.split_first() {
        rest = after;
        if let Some(assertion) = result(line, "not ok ").filter(|text| !text.contains(" # TODO")) {
            let name = test.map_or(assertion.into(), |test| format!("{test} > {assertion}"));
            failure(name, take_fields(&mut rest, 0), &mut run);
        } else if result(line, "ok ").is_some_and(|text| !text.contains(" # SKIP")) {
            run.counted(line);
        } else if line == "TAP version 13"
            || line.strip_prefix("1..").is_some_and(is_number)
            || line == "# ok" && run.has_summary()
        {
            run.noise(line);
        } else if let Some(count) = count(line) {
            if count.starts_with("tests ") {
                run.close();
            }
            run.count(count);
        } else if let Some(comment) = line.strip_prefix("# ") {
            test = Some(comment);
            // `t.comment` looks like a test's name, so the line is omitted and counted, not dropped as noise.
            match rest.first() {
                Some(next) if result(next, "ok ").or(result(next, "not ok ")).is_some() => {
                    run.report.omit_line(line)
                }
                _ => run.other(line),
            }
        } else {
            run.other(line);
        }
    }
    run.finish(input.outcome);
}

fn result<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (number, text) = line.strip_prefix(word)?.split_once(' ')?;
    is_number(number).then_some(text)
}

fn count(line: &str) -> Option<&str> {
    let text = line.strip_prefix("# ")?;
    let (word, number) = text.split_once(' ')?;
    (matches!(word, "tests" | "pass" | "skip" | "todo" | "fail") && is_number(number.trim_start()))
        .then_some(text)
}

fn failure<'a>(name: String, mut fields: &[&'a str], run: &mut Run<'_, 'a>) {
    let mut detail = Detail::new(run.report.may_omit);
    while let Some((&line, after)) = fields.split_first() {
        fields = after;
        let text = line.trim();
        let is_in_stack = |call| fields.iter().any(|frame| frame.ends_with(call));
        if matches!(text, "---" | "...") || text.strip_prefix("at: ").is_some_and(is_in_stack) {
            run.noise(line);
            continue;
        }
        match (text.strip_suffix(" |-"), take_deeper(&mut fields, indent(line))) {
            (Some("stack:"), stack) => {
                // tape's own frames, and an `Error:` line that repeats the assertion's name, add nothing.
                let is_tapes = |line: &str| {
                    line.contains("node_modules/tape/lib/") && line.trim_start().starts_with("at ")
                        || line.trim().strip_prefix("Error: ").is_some_and(|message| name.ends_with(message))
                };
                let own: Vec<_> =
                    stack.iter().copied().filter(|line| !run.report.may_omit || !is_tapes(line)).collect();
                detail.omitted += stack.len() - own.len();
                detail.add(&own);
            }
            (Some(key), [value]) => detail.lines.push(format!("{key} {}", value.trim()).into()),
            (_, values) => {
                detail.lines.push(text.into());
                detail.lines.extend(values.iter().map(|&value| value.into()));
            }
        }
    }
    run.fail(name, None, detail);
}
