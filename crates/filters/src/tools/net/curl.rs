//! curl: tells whether a call may change something, and drops the progress meter from its output.

use rtk_sh::Invocation;

use super::options::{Letters, is_a_file, long_values, only_reads};
use super::{body, meter};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::tool::{Call, Prints};

/// The one-letter options that take a value.
const WITH_VALUE: &str = "AbCcDdEeFHKmoPQrTtUuwXxYyz";
/// Beginnings of long options that send data, write a file, or read options from one.
const CHANGING: &[&str] = &[
    "--json",
    "--form",
    "--upload-file",
    "--remote-name",
    "--config",
    "--quote",
    "--mail-",
    "--expand-",
    "--etag-save",
    "--libcurl",
    "--hsts",
    "--alt-svc",
];
/// Long options whose value says where to write. The short ones are `-o`, `-D` and `-c`.
const DESTINATIONS: &[&str] =
    &["--output", "--dump-header", "--cookie-jar", "--trace", "--trace-ascii", "--stderr"];

static CURL: Filter = Filter::new("curl", parse).repaired_by(meter::remove).narrowed_by(body::ADVICE);
/// For a download of source code, which is shown unchanged.
static CURL_SOURCE: Filter = Filter::new("curl-source", parse).repaired_by(meter::remove).quoting_source();
static FORMATS: [&Filter; 2] = [&CURL, &CURL_SOURCE];

pub fn classify(command: &Invocation) -> Call {
    let (args, letters) = (&command.args, Letters::read(&command.args, WITH_VALUE));
    let has_long = |start: &str| args.iter().any(|arg| arg.starts_with(start));
    // With `-G` or `--get`, the data goes into the URL of a GET request.
    let sends = (letters.has_any("d") || has_long("--data")) && !letters.has_any("G") && !has_long("--get");
    let changes = sends
        // Short for `--form`, `--upload-file`, `--remote-name`, `--config` and `--quote`.
        || letters.has_any("FTOKQ")
        || CHANGING.iter().any(|start| has_long(start))
        || !letters.values("X").chain(long_values(args, &["--request"])).all(only_reads)
        || letters.values("oDc").chain(long_values(args, DESTINATIONS)).any(is_a_file);
    let prints = Prints::Formats(if body::asks_for_source(command) { &FORMATS[1..] } else { &FORMATS[..1] });
    if changes { Call::mutating(prints) } else { Call::read_only(prints) }
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let command = input.command;
    let letters = Letters::read(&command.args, WITH_VALUE);
    let draws_bar = letters.has_any("#") || command.has_flag(&["--progress-bar"]);
    let mut kept = Vec::new();
    for &line in input.lines {
        if draws_bar && meter::is_bar(line) {
            report.noise(line);
        } else {
            kept.push(line);
        }
    }
    body::show(&kept, command, report);
}
