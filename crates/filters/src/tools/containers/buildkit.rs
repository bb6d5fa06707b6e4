//! BuildKit's plain progress, where each line starts with its step's number and steps are interleaved.

use std::collections::{HashMap, HashSet};

use crate::filter::Input;
use crate::generic::reads_as_problem;
use crate::report::Report;

#[rustfmt::skip]
const TRANSFERS: &[&str] = &[
    "transferring ", "sha256:", "extracting sha256:", "resolve ", "exporting layers", "exporting manifest ",
    "exporting config ", "exporting attestation ", "unpacking to ", "pushing layer", "reading from stdin",
    "preparing layers", "sending tarball", "...",
];
/// BuildKit's own steps, which are not in the Dockerfile.
#[rustfmt::skip]
const INTERNAL_STEPS: &[&str] = &[
    "building with ", "resolve image config for ", "docker-image://", "exporting to ", "resolving provenance ",
];
/// A step that succeeded keeps its problems and this many last lines, if it printed more than twice as many.
const LAST_LINES: usize = 3;

pub fn detect(lines: &[&str]) -> bool {
    lines
        .iter()
        .filter_map(|line| numbered(line))
        .any(|(_, text)| is_done(text) || text.contains("internal] load "))
}

#[derive(Default)]
struct Step<'a> {
    title: Option<&'a str>,
    output: Vec<&'a str>,
    /// BuildKit's own messages about the step, including errors.
    notes: Vec<&'a str>,
    ending: Ending,
}

#[derive(Default, PartialEq, Eq)]
enum Ending {
    #[default]
    Unfinished,
    Done,
    Cached,
    Canceled,
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    // Plain progress is already the default in a pipe, so `--progress` means that the output is wanted.
    let wants_output = input.command.has_flag(&["--progress"]);
    let (mut steps, mut places) = (Vec::<Step>::new(), HashMap::new());
    let mut printed = HashSet::new();
    let mut is_closing = false;
    for &line in input.lines {
        if let Some((number, text)) = numbered(line) {
            is_closing = false;
            // The next build counts from the start again.
            if text.starts_with("building with ") {
                places.clear();
            }
            let place = *places.entry(number).or_insert(steps.len());
            if place == steps.len() {
                steps.push(Step::default());
            }
            printed.insert(text);
            steps[place].read(line, text, report);
            continue;
        }
        if line.is_empty() && !printed.is_empty() {
            report.noise(line);
            continue;
        }
        is_closing |= line == "------" || line.ends_with("-----") && !printed.is_empty();
        places.clear();
        steps.drain(..).for_each(|step| step.show(wants_output, report));
        // After a failure come the step's last lines again, and the place in the Dockerfile.
        let title = line.strip_prefix(" > ").and_then(|title| title.strip_suffix(':'));
        if is_closing && (line.bytes().all(|byte| byte == b'-') || printed.contains(title.unwrap_or(line))) {
            report.noise(line);
        } else if is_closing && is_dockerfile_context(line) {
            report.omit_line(line);
        } else {
            report.unknown(line);
        }
    }
    steps.into_iter().for_each(|step| step.show(wants_output, report));
}

impl<'a> Step<'a> {
    fn read(&mut self, line: &'a str, text: &'a str, report: &mut Report<'a>) {
        if let Some(output) = timed(text) {
            return self.output.push(output);
        }
        match text {
            "CACHED" => self.ending = Ending::Cached,
            "CANCELED" => self.ending = Ending::Canceled,
            _ if is_done(text) => {
                if self.ending == Ending::Unfinished {
                    self.ending = Ending::Done;
                }
                report.noise(line);
            }
            _ if self.title == Some(text) || TRANSFERS.iter().any(|start| text.starts_with(start)) => {
                report.noise(line)
            }
            _ if self.title.is_none() && (text.starts_with('[') || is_internal(text)) => {
                self.title = Some(text)
            }
            // If the step is unknown, the whole line is kept, since its number may matter.
            _ => self.notes.push(if self.title.is_some() { text } else { line }),
        }
    }

    fn show(self, wants_output: bool, report: &mut Report<'a>) {
        let has_succeeded = matches!(self.ending, Ending::Done | Ending::Cached);
        if let Some(title) = self.title
            && !(is_internal(title) && (has_succeeded || title.starts_with("building with ")))
        {
            let title = title
                .split_once("@sha256:")
                .filter(|_| report.may_omit && has_succeeded && title.contains("] FROM "));
            report.omit(usize::from(title.is_some()));
            let title = title.map_or(self.title.unwrap_or_default(), |(image, _)| image);
            report.show(match self.ending {
                Ending::Cached => format!("{title} CACHED"),
                Ending::Canceled => format!("{title} CANCELED"),
                Ending::Done | Ending::Unfinished => title.to_owned(),
            });
        }
        let is_thinned =
            report.may_omit && has_succeeded && !wants_output && self.output.len() > 2 * LAST_LINES;
        let (early, last) = self.output.split_at(if is_thinned { self.output.len() - LAST_LINES } else { 0 });
        let problems: Vec<_> = early.iter().copied().filter(|line| reads_as_problem(line)).collect();
        report.pass_on(&problems);
        if let left_out @ 1.. = early.len() - problems.len() {
            report.omit_marked(left_out, format_args!("{left_out} lines"));
        }
        report.pass_on(last);
        // A status is printed when it starts, and again with its time when it is done.
        for (at, &note) in self.notes.iter().enumerate() {
            if !self.notes.get(at + 1).is_some_and(|next| next.starts_with(note) && next.ends_with(" done")) {
                report.show(note);
            }
        }
    }
}

/// `#12 text`
fn numbered(line: &str) -> Option<(u32, &str)> {
    let (number, text) = line.strip_prefix('#')?.split_once(' ')?;
    Some((number.parse().ok()?, text))
}

fn is_seconds(text: &str) -> bool {
    text.split_once('.')
        .is_some_and(|(whole, part)| whole.parse::<u32>().is_ok() && part.parse::<u32>().is_ok())
}

/// `1.234 text`: what the step's command printed.
fn timed(text: &str) -> Option<&str> {
    let (seconds, output) = text.split_once(' ').unwrap_or((text, &text[text.len()..]));
    is_seconds(seconds).then_some(output)
}

fn is_done(text: &str) -> bool {
    text.strip_prefix("DONE ").and_then(|time| time.strip_suffix('s')).is_some_and(is_seconds)
}

fn is_internal(title: &str) -> bool {
    let stage = title.strip_prefix('[').and_then(|title| title.split_once(']')).map(|(stage, _)| stage);
    matches!(stage.and_then(|stage| stage.rsplit(' ').next()), Some("internal" | "auth"))
        || INTERNAL_STEPS.iter().any(|start| title.starts_with(start))
}

/// A Dockerfile context line such as `   7 |     COPY . .`. The lines at fault have `>>>`.
fn is_dockerfile_context(line: &str) -> bool {
    line.split_once(" |")
        .is_some_and(|(number, text)| number.trim_start().parse::<u32>().is_ok() && !text.starts_with(" >>>"))
}
