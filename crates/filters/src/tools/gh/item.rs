//! `gh pr view`, `gh issue view` and `gh run view`.

use crate::filter::{Filter, Input};
use crate::report::Report;

pub static ITEM: Filter = Filter::new("gh-view", parse_item);
pub static RUN: Filter = Filter::new("gh-run", parse_run);

const FIELDS: &[&str] = &[
    "title",
    "state",
    "author",
    "labels",
    "assignees",
    "reviewers",
    "projects",
    "milestone",
    "number",
    "url",
    "additions",
    "deletions",
    "auto-merge",
    "comments",
    "association",
    "edited",
    "status",
];

/// Fields at their default are noise. What people wrote stays verbatim, except a template's HTML comments.
fn parse_item<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut in_header, mut in_fence) = (false, false);
    let mut lines = input.lines;
    while let [line, rest @ ..] = lines {
        let field = line.split_once(":\t").filter(|(name, _)| FIELDS.contains(name));
        in_header = field.is_some_and(|(name, _)| in_header || matches!(name, "title" | "author"));
        in_fence = !in_header && in_fence != line.trim_start().starts_with("```");
        let hidden = if in_fence { 0 } else { hidden_comment(lines) };
        match field.filter(|_| in_header) {
            Some(
                (_, "")
                | ("auto-merge", "disabled")
                | ("edited", "false")
                | ("association" | "status", "none"),
            ) => {
                report.noise(line);
            }
            Some((name, value)) => report.show(format!("{name}: {value}")),
            None if hidden > 0 => report.omit_lines(&lines[..hidden]),
            None => report.show(*line),
        }
        lines = if hidden > 0 { &lines[hidden..] } else { rest };
    }
}

/// How many lines the leading HTML comment takes, if nothing else is on those lines.
fn hidden_comment(lines: &[&str]) -> usize {
    const MAX_LINES: usize = 40;
    if !lines[0].starts_with("<!--") {
        return 0;
    }
    let closing = lines
        .iter()
        .take(MAX_LINES)
        .enumerate()
        .find_map(|(index, line)| Some((index, line.split_once("-->")?.1)));
    closing.filter(|(_, after)| after.trim().is_empty()).map_or(0, |(index, _)| index + 1)
}

fn parse_run<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let wants_steps = !report.may_omit || input.command.has_flag(&["-j", "--job"]);
    let passed = |line: &str| !wants_steps && line.starts_with("  ✓ ");
    for run in input.lines.chunk_by(|a, b| passed(a) && passed(b)) {
        let line = run[0];
        if run.len() > 2 {
            report.show(format!("  ✓ {} steps", run.len()));
            report.omit(run.len());
        } else if line.is_empty()
            || line.starts_with("For more information about ") && line.contains(", try: gh ")
        {
            report.noise(line);
        } else if ["✓ ", "X ", "- ", "* ", "! "].iter().any(|mark| line.trim_start().starts_with(mark)) {
            run.iter().for_each(|&line| report.show(line));
        } else {
            report.unknown(line);
        }
    }
}
