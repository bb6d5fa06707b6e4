//! Maven's log: what went wrong, what was built, and the verdict.

use std::collections::HashSet;

use super::build::{Build, is_jvm_remark};
use super::compiler;
use super::surefire::Surefire;
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::Severity;
use crate::text::starts_with_any;
use crate::tools::traces::in_test::is_frame;

const PROGRESS: &[&str] = &[
    "Scanning for projects...",
    "Total time: ",
    "Finished at: ",
    "Final Memory: ",
    "skip non existing resourceDirectory ",
    "Changes detected - recompiling the module",
    "Recompiling the module because of ",
    "Nothing to compile - all classes are up to date",
    "No sources to compile",
    "Using auto detected provider ",
    "Using the MultiThreadedBuilder ",
    "Surefire report directory: ",
    "Error stacktraces are turned on.",
    "Reactor Summary",
    "  from ",
];
const ADVICE: &[&str] = &[
    "To see the full stack trace of the errors, re-run Maven",
    "Re-run Maven using the -X switch",
    "For more information about the errors and possible solutions",
    "After correcting the problems, you can resume the build",
    "Please refer to dump files (if any exist)",
    "See dump files (if any exist)",
    "Using platform encoding (",
    "File encoding has not been set, using platform encoding",
    "It is highly recommended to fix these problems because they threaten",
    "For this reason, future Maven versions might no longer support",
    "COMPILATION ERROR :",
    "COMPILATION WARNING :",
    "-> [Help ",
    "[Help ",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
}

pub fn split_level(line: &str) -> (Option<Level>, &str) {
    [("[INFO]", Level::Info), ("[WARNING]", Level::Warning), ("[ERROR]", Level::Error)]
        .into_iter()
        .find_map(|(tag, level)| {
            line.strip_prefix(tag).map(|rest| (Some(level), rest.strip_prefix(' ').unwrap_or(rest)))
        })
        .unwrap_or((None, line))
}

pub fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        matches!(*line, "[INFO] Scanning for projects..." | "[INFO] BUILD SUCCESS" | "[INFO] BUILD FAILURE")
            || line.starts_with("[ERROR] Failed to execute goal ")
    })
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut build = Build::new(report);
    let mut tests = Surefire::new(input);
    let mut closing = ClosingError::default();
    let mut rest = input.lines;
    while !rest.is_empty() {
        let mut taken = tests.read(rest, &mut build);
        for read in [read_diagnostic, read_modules, read_build_order, read_own_frames] {
            if taken == 0 {
                taken = read(rest, &mut build);
            }
        }
        if taken == 0 {
            read_line(rest[0], &mut closing, &mut build);
        }
        rest = &rest[taken.max(1)..];
    }
    build.finish();
}

/// The error after the verdict.
#[derive(Default)]
struct ClosingError<'a> {
    lines: HashSet<&'a str>,
    /// A crashed fork is described again for each exception that wraps the first.
    is_repeating: bool,
}

fn read_line<'a>(line: &'a str, closing: &mut ClosingError<'a>, build: &mut Build<'_, 'a>) {
    let (level, text) = split_level(line);
    match level {
        _ if text.trim().is_empty() || is_transfer(text) || is_jvm_remark(text) => build.report.noise(line),
        Some(Level::Info) if text.starts_with("--- ") && text.ends_with(" ---") => build.enter(Some(line)),
        Some(Level::Info) if text.strip_prefix("Building ").is_some_and(names_module) => {
            build.enter(Some(line));
        }
        Some(Level::Info) if is_progress(text) => build.report.noise(line),
        Some(Level::Info) if is_result(text) => build.conclude(text.trim_end()),
        Some(Level::Warning | Level::Error) if starts_with_any(text, ADVICE) => build.report.noise(line),
        Some(Level::Error) if text.starts_with("Failed to execute goal ") || !closing.lines.is_empty() => {
            if text.starts_with("Failed to execute goal ") {
                *closing = ClosingError::default();
            }
            closing.is_repeating |= text.contains("SurefireBooterForkException");
            if closing.lines.insert(text) || !closing.is_repeating {
                build.conclude(text.rsplit_once(" -> [Help ").map_or(text, |(text, _)| text).trim_end());
            } else {
                build.report.omit_line(line);
            }
        }
        _ => build.unknown(line),
    }
}

fn is_transfer(text: &str) -> bool {
    starts_with_any(
        text,
        &["Downloading from ", "Downloaded from ", "Downloading: ", "Downloaded: ", "Uploading to "],
    ) && text.contains("://")
        || text.starts_with("Progress (") && text.ends_with(['B', ')', ' '])
}

fn is_progress(text: &str) -> bool {
    let counts = |verb: &str, what: &str| text.starts_with(verb) && text.contains(what);
    starts_with_any(text, PROGRESS)
        || text.starts_with("--") && text.ends_with("--")
        || matches!(text.trim(), "T E S T S" | "Results:")
        || counts("Compiling ", " source file")
        || counts("Copying ", " resource")
        || counts("Using '", "' encoding to copy filtered ")
        || text.contains(".java: Recompile with -Xlint:") && text.ends_with(" for details.")
        || counts("Deleting /", "/target")
        || counts(">>> ", " >>>")
        || counts("<<< ", " <<<")
}

/// `shop 1.0`, perhaps before `[2/3]`.
fn names_module(text: &str) -> bool {
    let version = text.split_whitespace().rfind(|word| !word.starts_with('['));
    !text.contains(": ") && version.is_some_and(|word| word.starts_with(|first: char| first.is_ascii_digit()))
}

/// The verdict, an archive, a count, or a line of `dependency:tree`.
fn is_result(text: &str) -> bool {
    let starts = [
        "BUILD ",
        "Building jar: ",
        "Building war: ",
        "Tests are skipped.",
        "No tests to run.",
        "+- ",
        "\\- ",
    ];
    starts_with_any(text.trim_start_matches([' ', '|']), &starts) || compiler::is_count(text)
}

fn read_diagnostic<'a>(lines: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
    let (level, text) = split_level(lines[0]);
    let severity = match level {
        Some(Level::Error) => Severity::Error,
        Some(Level::Warning) => Severity::Warning,
        _ => return 0,
    };
    let Some(mut diagnostic) = compiler::placed(severity, text) else { return 0 };
    let notes = lines[1..]
        .iter()
        .map(|line| split_level(line))
        .take_while(|(own, text)| (own.is_none() || *own == level) && compiler::is_note(text));
    notes.for_each(|(_, text)| compiler::add_note(&mut diagnostic, text));
    let taken = 1 + diagnostic.details.len();
    build.diagnose(diagnostic);
    taken
}

/// The reactor's summary, as a line for each result: `SKIPPED: app, docs`.
fn read_modules<'a>(lines: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
    const RESULTS: [&str; 3] = ["SUCCESS", "FAILURE", "SKIPPED"];
    let module = |line: &&'a str| {
        let text = line.strip_prefix("[INFO] ")?;
        let untimed =
            text.strip_suffix(']').and_then(|text| text.rsplit_once(" [")).map_or(text, |(text, _)| text);
        let (name, result) = untimed.rsplit_once(' ')?;
        (RESULTS.contains(&result) && name.ends_with('.'))
            .then(|| (name.trim_end_matches(['.', ' ']), result))
    };
    let modules: Vec<_> = lines.iter().map_while(module).collect();
    for result in RESULTS {
        let names: Vec<&str> =
            modules.iter().filter(|(_, own)| *own == result).map(|(name, _)| *name).collect();
        if !names.is_empty() {
            build.conclude(format!("{result}: {}", names.join(", ")));
        }
    }
    modules.len()
}

/// The list of modules at the start, which the reactor's summary repeats.
fn read_build_order<'a>(lines: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
    if lines[0] != "[INFO] Reactor Build Order:" {
        return 0;
    }
    let listed = |line: &&&str| match split_level(line) {
        (Some(Level::Info), text) => text.is_empty() || text.ends_with(']') && text.contains("  ["),
        _ => false,
    };
    let taken = 1 + lines[1..].iter().take_while(listed).count();
    lines[..taken].iter().for_each(|line| build.report.noise(line));
    taken
}

/// The frames of Maven itself, under an error of one of its plugins.
fn read_own_frames<'a>(lines: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
    let is_own = |line: &&&str| {
        let starts = ["at org.apache.maven.", "at org.codehaus.plexus.", "at java.base/"];
        matches!(split_level(line), (Some(Level::Error), text) if is_frame(text) && starts_with_any(text.trim(), &starts))
    };
    let taken = lines.iter().take_while(is_own).count();
    build.report.omit_lines(&lines[..taken]);
    taken
}
