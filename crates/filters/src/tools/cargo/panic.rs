//! Panics and their backtraces, wherever they are printed.

use super::messages::without_sysroot;
use crate::report::Report;
use crate::shapes::stack::{Frame, Owner, Raised, Stack};

const LIBRARY_FOLDERS: &[&str] =
    &["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/", "/rust/deps/"];
const RUNTIME_CRATES: &[&str] = &["std", "core", "alloc", "test", "__rustc"];

/// `thread 'NAME' (ID) panicked at PLACE:`
pub(super) struct Panic<'a> {
    pub thread: &'a str,
    pub place: &'a str,
}

impl<'a> Panic<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (thread, place) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
        let place = place.strip_suffix(':').filter(|place| !place.starts_with('\''))?;
        Some(Self { thread: thread.rsplit_once('\'')?.0, place })
    }
}

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().map(|line| line.trim_start()).any(|line| opens_backtrace(line) || is_advice(line))
}

pub(super) fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        at += 1;
        let text = line.trim_start();
        let precedes_panic = || lines.get(at).is_some_and(|next| Panic::parse(next.trim_start()).is_some());
        if is_advice(text) || text.is_empty() && precedes_panic() {
            report.noise(line);
        } else if opens_backtrace(text) {
            report.show(line);
            at += read_frames(&lines[at..], report);
        } else {
            report.unknown(line);
        }
    }
}

/// anyhow prints the heading with a capital.
fn opens_backtrace(line: &str) -> bool {
    matches!(line, "stack backtrace:" | "Stack backtrace:")
}

fn is_advice(line: &str) -> bool {
    line.starts_with("note: run with `RUST_BACKTRACE=1`")
        || line.starts_with("note: Some details are omitted, run with `RUST_BACKTRACE=full`")
}

/// Returns how many lines the frames take.
fn read_frames<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let (mut at, mut frames) = (0, Vec::new());
    while let Some(function) = lines.get(at).and_then(|line| function(line)) {
        let place = lines.get(at + 1).filter(|line| line.starts_with("      "));
        let place = place.and_then(|line| line.trim_start().strip_prefix("at "));
        at += 1 + usize::from(place.is_some());
        let text = match place {
            Some(place) => format!(" {function} at {}", without_sysroot(place.trim_start_matches("./"))),
            None => format!(" {function}"),
        };
        frames.push(Frame { lines: vec![text.into()], owner: owner(function, place) });
    }
    // The innermost frame is the panic machinery, not the code that raised.
    let machinery =
        frames.iter().position(|frame| frame.owner == Owner::User).filter(|_| report.may_omit).unwrap_or(0);
    if machinery > 0 {
        report.omit_marked(machinery, format_args!("{machinery} library frames"));
    }
    Stack { frames: frames.split_off(machinery), raised: Raised::First }.render(report);
    at
}

/// From `3: name`, or `3: 0x55e5 - name` in a full backtrace.
fn function(line: &str) -> Option<&str> {
    let (number, name) = line.trim_start().split_once(": ")?;
    number.parse::<u32>().ok().filter(|_| line.starts_with(' '))?;
    let name = name.trim_start();
    Some(name.strip_prefix("0x").and_then(|rest| rest.split_once(" - ")).map_or(name, |(_, name)| name))
}

fn owner(function: &str, place: Option<&str>) -> Owner {
    let is_library = match place {
        Some(place) => LIBRARY_FOLDERS.iter().any(|folder| place.contains(folder)) || !place.contains(".rs:"),
        None => {
            let krate = function.trim_start_matches('<').split([':', '[']).next().unwrap_or(function);
            RUNTIME_CRATES.contains(&krate) || !function.contains("::")
        }
    };
    if is_library { Owner::Library } else { Owner::User }
}
