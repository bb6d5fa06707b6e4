//! RSpec's progress and documentation formats.

use std::collections::{HashMap, HashSet, VecDeque};

use rtk_sh::Invocation;

use super::backtrace::frame;
use crate::filter::{Filter, Input};
use crate::generic::reads_as_problem;
use crate::report::Report;
use crate::shapes::stack::collapse_among;
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::{is_number, starts_with_any};
use crate::tool::{Call, Prints};

pub static RSPEC: Filter = Filter::new("rspec", parse)
    .detected_by(|lines| lines.iter().any(|line| is_timing(line)))
    .narrowed_by("name a file or line, or use --fail-fast");

const PENDING: &str = "Pending: (Failures listed here are expected";

pub fn classify(command: &Invocation) -> Option<Call> {
    let format = command.flag_value(&["--format", "-f"]).unwrap_or("progress");
    let is_for_people = ["progress", "documentation"].iter().any(|name| name.starts_with(format));
    Some(if command.has_flag(&["--dry-run", "--version", "-v"]) {
        Call::read_only(Prints::Machine)
    } else {
        Call::mutating(if is_for_people { Prints::Formats(const { &[&RSPEC] }) } else { Prints::Machine })
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let is_counted = lines.iter().any(|line| is_summary(line));
    let mut reruns: HashMap<&str, VecDeque<&str>> = HashMap::new();
    for (place, name) in lines.iter().filter_map(|line| rerun(line)) {
        reruns.entry(name).or_default().push_back(place);
    }
    let (mut said, mut failures, mut label) = (HashSet::new(), Vec::new(), None);
    let mut at = documentation(lines, report);
    while let Some(&line) = lines.get(at) {
        at += 1;
        if let Some((label, name)) = label.zip(entry_name(line)) {
            let length =
                lines[at..].iter().take_while(|line| line.is_empty() || line.starts_with("     ")).count();
            let mut failure = entry(label, name, &lines[at..at + length], report.may_omit);
            if label == "FAILED"
                && let Some(place) = reruns.get_mut(name).and_then(VecDeque::pop_front)
            {
                said.insert(place);
                failure.location = Some(place.into());
            }
            failures.push(failure);
            at += length;
            continue;
        }
        TestReport { failures: std::mem::take(&mut failures), verdict: Verdict::Pending }.render(report);
        if line == "Failures:" || line.starts_with(PENDING) {
            label = Some(if line == "Failures:" { "FAILED" } else { "PENDING" });
            report.noise(line);
        } else if is_summary(line) {
            label = None;
            report.show(line);
        } else if let Some((place, _)) = rerun(line) {
            // A place that a failure's heading already gives is dropped.
            if !said.contains(place) {
                report.show(line);
            }
        } else if line == "Failed examples:" && !said.is_empty() {
            report.noise(line);
        } else if line.starts_with("Randomized with seed ") {
            if said.insert(line) { report.show(line) } else { report.noise(line) }
        } else if line.is_empty() || is_timing(line) || is_counted && is_progress(line) {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
    let verdict = if label.is_some() { Verdict::absent(input.outcome) } else { Verdict::Pending };
    TestReport { failures, verdict }.render(report);
}

/// Omits the tree of descriptions that opens a finished run, and returns the number of lines read. An
/// example's own output can look the same, so the tree is never dropped as noise.
fn documentation<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let is_end =
        |line: &&str| *line == "Failures:" || is_timing(line) || starts_with_any(line, &[PENDING, "Top "]);
    let tree = &lines[..lines.iter().position(is_end).unwrap_or(0)];
    let is_heading = |at: usize| {
        at > 0
            && tree[at - 1].is_empty()
            && tree.get(at + 1).is_some_and(|next| is_description(next) && !next.starts_with("   "))
            && !tree[at].is_empty()
            && !tree[at].starts_with(' ')
            && !tree[at].ends_with(':')
            && !tree[at].contains(": ")
    };
    if tree.iter().any(|line| is_progress(line)) || !(0..tree.len()).any(is_heading) {
        return 0;
    }
    let mut in_group = false;
    for (at, &line) in tree.iter().enumerate() {
        in_group = is_heading(at) || in_group && !line.is_empty();
        if line.is_empty() || line.starts_with("Randomized with seed ") && lines[tree.len()..].contains(&line)
        {
            report.noise(line);
        } else if is_heading(at) || in_group && is_description(line) {
            report.omit_line(line);
        } else {
            report.unknown(line);
        }
    }
    tree.len()
}

fn is_description(line: &str) -> bool {
    let text = line.trim_start_matches(' ');
    let indent = line.len() - text.len();
    let is_printed = text.contains(".rb:")
        || text.starts_with(char::is_uppercase) && !text.contains(" (FAILED - ") && reads_as_problem(text);
    indent > 0 && indent.is_multiple_of(2) && !is_printed
}

fn is_progress(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| matches!(byte, b'.' | b'F' | b'*'))
}

fn is_timing(line: &str) -> bool {
    line.starts_with("Finished in ") && line.ends_with(" to load)")
}

fn is_summary(line: &str) -> bool {
    line.split_once(" example").is_some_and(|(count, rest)| is_number(count) && rest.contains(" failure"))
}

/// The place and the name in `rspec ./spec/cart_spec.rb:8 # Cart sums`.
fn rerun(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("rspec ")?.split_once(" # ")
}

fn entry_name(line: &str) -> Option<&str> {
    let (number, name) = line.strip_prefix("  ")?.split_once(") ")?;
    is_number(number).then_some(name)
}

fn entry<'a>(label: &'static str, name: &'a str, body: &[&'a str], may_omit: bool) -> Failure<'a> {
    let body = body.iter().filter(|line| !matches!(line.trim(), "" | "(compared using ==)"));
    let indent = body.clone().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    let (mut detail, mut omitted) = collapse_among(body.map(|line| &line[indent..]), frame, may_omit);
    let mut location = None;
    if may_omit && label == "PENDING" && detail.len() > 1 {
        // The reason comes first and the place last; between them is the failure that was expected.
        location = detail.pop().map(|place| place.trim_start_matches("# ").to_owned().into());
        omitted += detail.drain(1..).count();
    }
    let said = detail.iter().skip(1).take(2).map(|line| line.trim()).collect::<Vec<_>>().join(" ");
    Failure { label, name: name.into(), location, gist: Some(said.into()), detail, omitted }
}
