//! wget: each request's URL, status and saved file, without progress.

use rtk_sh::Invocation;

use super::body;
use super::options::{Letters, is_a_file, long_values, only_reads};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::is_number;
use crate::tool::{Call, Prints};

/// The one-letter options that take a value. `n` is listed so that `-nv` and `-nc` are each read as one option.
const WITH_VALUE: &str = "aABDeiIlnoOPQRtTUwX";
/// Long options that send data, write a file, or bring in other options.
const CHANGING: &[&str] = &[
    "--post-data",
    "--post-file",
    "--body-data",
    "--body-file",
    "--save-cookies",
    "--execute",
    "--config",
    "--warc-file",
];

static WGET: Filter = Filter::new("wget", parse).narrowed_by(body::ADVICE);
/// For source code that is downloaded to stdout, which is shown unchanged.
static WGET_SOURCE: Filter = Filter::new("wget-source", parse).quoting_source();
static FORMATS: [&Filter; 2] = [&WGET, &WGET_SOURCE];

pub fn classify(command: &Invocation) -> Call {
    let (args, letters) = (&command.args, Letters::read(&command.args, WITH_VALUE));
    let document = letters.values("O").chain(long_values(args, &["--output-document"])).last();
    let changes = document.map_or(!command.has_flag(&["--spider", "--version"]), is_a_file)
        || command.has_flag(CHANGING)
        || letters.has_any("eb")
        || !long_values(args, &["--method"]).all(only_reads)
        || letters
            .values("oa")
            .chain(long_values(args, &["--output-file", "--append-output"]))
            .any(is_a_file);
    let quotes_source = document == Some("-") && body::asks_for_source(command);
    let prints = Prints::Formats(if quotes_source { &FORMATS[1..] } else { &FORMATS[..1] });
    if changes { Call::mutating(prints) } else { Call::read_only(prints) }
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let command = input.command;
    if Letters::read(&command.args, WITH_VALUE).has_any("q") || command.has_flag(&["--quiet"]) {
        return body::show(input.lines, command, report);
    }
    let mut others = Vec::new();
    let mut last_progress = None;
    let mut follows_own_line = false;
    for &line in input.lines {
        if let Some(restated) = restate(line) {
            if restated.contains(" saved [") || restated.contains("written to stdout") {
                last_progress = None;
            }
            body::show(&std::mem::take(&mut others), command, report);
            report.show(restated);
        } else if others.is_empty() && describes_the_file(line) {
            report.show(line);
        } else if is_progress(line) {
            last_progress = Some(line);
            report.noise(line);
        } else if is_routine(line) || line.is_empty() && follows_own_line {
            report.noise(line);
        } else {
            others.push(line);
            follows_own_line = false;
            continue;
        }
        follows_own_line = true;
    }
    body::show(&others, command, report);
    // How far a download got matters only when it did not finish.
    if let Some(line) = last_progress {
        let figures: Vec<_> = line.split_whitespace().filter(|word| !word.starts_with(['.', ','])).collect();
        report.show(format!("progress: {}", figures.join(" ")));
    }
}

/// The line without its clock time, speed or preamble.
fn restate(line: &str) -> Option<&str> {
    if let Some((_, status)) = line.split_once(" request sent, awaiting response... ") {
        return Some(status).filter(|status| !status.is_empty());
    }
    if let Some(request) = line.strip_prefix("--").and_then(after_time) {
        return request.strip_prefix("--  ");
    }
    let event = after_time(line)?.strip_prefix(' ')?;
    match event.split_once("/s) - ") {
        Some((speed, result)) if speed.starts_with('(') => Some(result),
        _ => event.starts_with("ERROR ").then_some(event).filter(|event| event.ends_with('.')),
    }
}

fn after_time(line: &str) -> Option<&str> {
    const SHAPE: &str = "0000-00-00 00:00:00";
    let (time, rest) = line.split_at_checked(SHAPE.len())?;
    let fits = |(byte, shape): (u8, u8)| byte == shape || shape == b'0' && byte.is_ascii_digit();
    time.bytes().zip(SHAPE.bytes()).all(fits).then_some(rest)
}

fn describes_the_file(line: &str) -> bool {
    line.starts_with("Length: ") || line.starts_with("Saving to: ") && !is_routine(line)
}

fn is_progress(line: &str) -> bool {
    let Some((offset, rest)) = line.trim_start().split_once("K ") else { return false };
    let is_dots = rest.starts_with(['.', ',', ' '])
        && rest.bytes().all(|byte| b"0123456789 .,%=KMGTdhms".contains(&byte));
    is_number(offset) && is_dots
}

fn is_routine(line: &str) -> bool {
    line.starts_with("Connecting to ") && line.ends_with("... connected.")
        || line.starts_with("Reusing existing connection to ")
        || line.trim_end() == "HTTP request sent, awaiting response..."
        || line == "Spider mode enabled. Check if remote file exists."
        || line == "Saving to: ‘STDOUT’"
        || line == "Saving to: 'STDOUT'"
}
