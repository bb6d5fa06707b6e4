//! A workflow run's log. Each step is named once, and what it printed goes on to the other filters.

use crate::filter::{Filter, Input};
use crate::generic::reads_as_problem;
use crate::report::Report;

pub static LOG: Filter = Filter::new("gh-run-log", |input, report| each_step(input, report, show_step))
    .repaired_by(without_spelled_colour)
    .narrowed_by("use --log-failed or --job");

/// Lines that the user picked lose only their prefixes.
pub static PICKED_LINES: Filter = Filter::new("gh-run-log-lines", |input, report| {
    each_step(input, report, |entries, report| entries.iter().for_each(|entry| report.unknown(entry.text)));
})
.surviving_selection();

/// Groups in which the runner describes itself, or checks the repository out.
const HOUSEKEEPING: &[&str] = &[
    "Operating System",
    "Runner Image",
    "Runner Image Provisioner",
    "GITHUB_TOKEN Permissions",
    "Getting Git version info",
    "Initializing the repository",
    "Disabling automatic garbage collection",
    "Setting up auth",
    "Fetching the repository",
    "Determining the checkout info",
    "Environment details",
];

/// Removes colour codes whose escape character is spelled `^[`, as newer versions of gh print them.
fn without_spelled_colour(text: &str) -> String {
    let mut pieces = text.split("^[[");
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m') {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["^[[", piece]),
        }
    }
    plain
}

struct Entry<'a> {
    line: &'a str,
    /// The job and the step. `None` for a line that is not the log's.
    source: Option<(&'a str, &'a str)>,
    text: &'a str,
}

fn entry(line: &str) -> Option<Entry<'_>> {
    let (job, rest) = line.split_once('\t')?;
    let (step, rest) = rest.split_once('\t')?;
    let rest = rest.trim_start_matches('\u{feff}');
    let (time, text) = rest.split_once(' ').unwrap_or((rest, ""));
    let is_time = time.len() >= 20 && time.ends_with('Z') && time.as_bytes()[10] == b'T';
    is_time.then_some(Entry { line, source: Some((job, step)), text })
}

fn each_step<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>, show: fn(&[Entry<'a>], &mut Report<'a>)) {
    let mut entries: Vec<Entry> = Vec::new();
    if !report.may_omit {
        return report.pass_on(input.lines);
    }
    for &line in input.lines {
        // The later lines of one message have the step's name but no time.
        let continued = entries.last().and_then(|last| {
            let (job, step) = last.source?;
            let text = line.strip_prefix(job)?.strip_prefix('\t')?.strip_prefix(step)?.strip_prefix('\t')?;
            Some(Entry { line, source: last.source, text })
        });
        entries.push(entry(line).or(continued).unwrap_or(Entry { line, source: None, text: line }));
    }
    for step in entries.chunk_by(|a, b| a.source == b.source) {
        match step[0].source {
            Some((job, name)) => {
                report.show(if name == "UNKNOWN STEP" {
                    format!("== {job}")
                } else {
                    format!("== {job} / {name}")
                });
                show(step, report);
            }
            None => step.iter().for_each(|entry| report.unknown(entry.line)),
        }
    }
    if let timed @ 1.. = entries.iter().filter(|entry| entry.source.is_some()).count() {
        report.omit_marked(1, format_args!("the times of {timed} lines"));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Output,
    /// The step's script, inputs and environment.
    Script,
    Housekeeping,
}

fn show_step<'a>(entries: &[Entry<'a>], report: &mut Report<'a>) {
    let step = entries[0].source.map_or("", |(_, step)| step);
    let is_the_runners = matches!(step, "Set up job" | "Complete job")
        || ["Post Run ", "Run actions/checkout@"].iter().any(|start| step.starts_with(start));
    let is_routine = is_the_runners && !entries.iter().any(|entry| entry.text.starts_with("##[error]"));
    let (mut section, mut command, mut in_settings) = (Section::Output, "", false);
    for &Entry { line, text, .. } in entries {
        if text == "##[endgroup]" {
            section = Section::Output;
            report.noise(line);
        } else if text.starts_with("##[error]") || text.starts_with("##[warning]") {
            report.show(text);
        } else if is_routine && !reads_as_problem(text) {
            report.omit(1);
        } else if let Some(title) = text.strip_prefix("##[group]") {
            (command, in_settings) = (title.strip_prefix("Run ").unwrap_or_default(), false);
            section = match command {
                "" if HOUSEKEEPING.contains(&title) => Section::Housekeeping,
                "" => Section::Output,
                _ => Section::Script,
            };
            match section {
                Section::Housekeeping => report.omit(1),
                _ if title == step => report.noise(line),
                _ => report.show(title),
            }
        } else if section == Section::Script {
            let is_setting = matches!(text, "with:" | "env:") || text.starts_with("shell: ");
            in_settings = is_setting || in_settings && text.starts_with("  ");
            if in_settings {
                report.omit(1);
            } else if text == std::mem::take(&mut command) {
                report.noise(line);
            } else {
                report.show(text);
            }
        } else if (section == Section::Housekeeping || text.starts_with("[command]/usr/bin/git "))
            && !reads_as_problem(text)
        {
            report.omit(1);
        } else {
            report.unknown(text);
        }
    }
}
