//! Easy Coding Standard: for each file a diff, and the checkers behind it.

use rtk_sh::Invocation;

use super::console;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::tool::{Call, Prints};

pub static ECS: Filter = Filter::new("ecs", parse)
    .detected_by(|lines| lines.contains(&CHECKERS))
    .narrowed_by("name a path, or use --no-diffs");

const CHECKERS: &str = "Applied checkers:";

pub fn classify(command: &Invocation) -> Option<Call> {
    let is_console = command.flag_value(&["--output-format"]).is_none_or(|format| format == "console");
    let prints = if is_console { Prints::Formats(const { &[&ECS] }) } else { Prints::Machine };
    Some(if command.has_flag(&["--fix"]) { Call::mutating(prints) } else { Call::read_only(prints) })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut lines = input.lines;
    while let [line, rest @ ..] = lines {
        let length = if is_edge(line, "begin diff") {
            report.noise(line);
            1 + diff(rest, report)
        } else if is_edge(line, "end diff") {
            report.noise(line);
            1
        } else if *line == CHECKERS {
            let list = rest.iter().take_while(|line| line.is_empty() || line.starts_with(" * "));
            let names: Vec<_> = list.clone().filter_map(|line| line.strip_prefix(" * ")).collect();
            report.show(format!("{CHECKERS} {}", names.join(", ")));
            1 + list.count()
        } else {
            console::read(lines, report)
        };
        lines = &lines[length..];
    }
}

fn is_edge(line: &str, title: &str) -> bool {
    line.starts_with("    ---") && line.trim_matches([' ', '-']) == title
}

/// Hunks may have no line numbers, so a line on each side of a change stays to say where it is.
fn diff<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let in_diff = |line: &str| line.is_empty() || line.starts_with([' ', '+', '-', '@', '\\']);
    let length = lines.iter().take_while(|line| in_diff(line) && !is_edge(line, "end diff")).count();
    let mut after_gap = false;
    for (at, &line) in lines[..length].iter().enumerate() {
        let near = &lines[at.saturating_sub(1)..length.min(at + 2)];
        if !report.may_omit || line.starts_with('@') || near.iter().any(|line| line.starts_with(['+', '-'])) {
            if std::mem::take(&mut after_gap) && !line.starts_with('@') {
                report.show("[… unchanged lines]");
            }
            report.show(line);
        } else {
            after_gap = true;
            report.omit(1);
        }
    }
    length
}
