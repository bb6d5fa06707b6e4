//! Python's tracebacks, wherever they occur: plain, chained, in exception groups, or from faulthandler.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::filter::Filter;
use crate::report::{Block, Report};
use crate::shapes::stack::{Frame, Owner, Raised, Stack};
use crate::shapes::test_report::Failure;
use crate::text::{is_carets, is_number, split_digits};

pub static TRACEBACK: Filter = Filter::new("python-traceback", |input, report| collapse(input.lines, report))
    .detected_by(|lines| lines.iter().any(|line| place(line).is_some()))
    .nested();

const HEADING: &str = "Traceback (most recent call last):";
const LINKS: &[&str] = &[
    "The above exception was the direct cause of the following exception:",
    "During handling of the above exception, another exception occurred:",
];
/// Python quotes at most this much of one statement, carets included.
const MAX_SOURCE_LINES: usize = 12;
/// How many of the user's frames keep their source at each end of a deep stack.
const QUOTED_OUTERMOST: usize = 2;
const QUOTED_INNERMOST: usize = 3;
/// If fewer frames lie between those ends, they keep their source too.
const MIN_MIDDLE_FRAMES: usize = 2;

/// The line that opens a frame.
struct Place<'a> {
    /// What stands before `File`: indentation, the bars of an exception group, or pytest's prefix.
    margin: &'a str,
    path: &'a str,
    /// What follows the line number.
    function: &'a str,
}

fn place(line: &str) -> Option<Place<'_>> {
    let text = line.strip_prefix("INTERNALERROR>").unwrap_or(line).trim_start_matches([' ', '|']);
    let (path, rest) = text.strip_prefix("File \"")?.split_once("\", line ")?;
    let (number, function) = split_digits(rest);
    let margin = &line[..line.len() - text.len()];
    (is_number(number) && margin.ends_with("  ")).then_some(Place { margin, path, function })
}

pub fn owner(path: &str) -> Owner {
    const LIBRARIES: &[&str] = &[
        "site-packages",
        "dist-packages",
        "lib/python3",
        "lib/python2",
        "lib64/python",
        "lib/pypy",
        "\\Lib\\",
        "<frozen ",
        "venv/bin/",
    ];
    if LIBRARIES.iter().any(|mark| path.contains(mark)) { Owner::Library } else { Owner::User }
}

/// Shows the stacks among these lines, and passes the rest on.
pub fn collapse<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let mut rest = lines;
    let mut previous: &[&str] = &[];
    while let Some(first) = rest.first() {
        // The sentence that links two tracebacks is heading enough for the second.
        if let [before @ "", link, after @ "", heading @ HEADING, more @ ..] = rest
            && LINKS.contains(link)
        {
            [before, after, heading].into_iter().for_each(|line| report.noise(line));
            report.show(*link);
            rest = more;
            continue;
        }
        let Some(top) = place(first) else {
            report.unknown(first);
            rest = &rest[1..];
            continue;
        };
        let mut frames = Vec::new();
        let mut length = 0;
        while let Some((frame, used)) = frame(&rest[length..], report) {
            frames.push(frame);
            length += used;
        }
        let own;
        (own, rest) = rest.split_at(length);
        if own == previous && frames.len() > 1 {
            report.show("[… the same frames as above]");
        } else {
            // faulthandler prints the innermost call first, and no comma before `in`.
            let raised = if top.function.starts_with(" in ") { Raised::First } else { Raised::Last };
            if report.may_omit {
                report.omit(drop_assertion_helpers(&mut frames) + abridge_middle(&mut frames));
            }
            Stack { frames, raised }.render(report);
        }
        previous = own;
        // What was raised must not be collapsed into the lines around it.
        if let Some((raised, after)) = rest.split_first().filter(|(line, _)| line.contains(": ")) {
            report.show(*raised);
            rest = after;
        }
    }
}

/// Drops the frames of unittest's assertion helpers. Returns the number of lines dropped.
fn drop_assertion_helpers(frames: &mut Vec<Frame>) -> usize {
    let is_in_unittest = |frame: &&Frame| {
        frame.owner == Owner::Library
            && place(&frame.lines[0]).is_some_and(|place| place.path.ends_with("/unittest/case.py"))
    };
    let fails = |frame: &Frame| frame.lines.iter().any(|line| line.contains(".failureException("));
    let kept = frames.len() - frames.iter().rev().take_while(is_in_unittest).count();
    if kept == 0 || !frames.last().is_some_and(fails) {
        return 0;
    }
    frames.drain(kept..).map(|frame| frame.lines.len()).sum()
}

/// In a deep stack, drops the source of the frames far from both ends, and keeps their places. Returns the
/// number of lines dropped.
fn abridge_middle(frames: &mut [Frame]) -> usize {
    let users: Vec<_> = (0..frames.len()).filter(|&at| frames[at].owner == Owner::User).collect();
    let places: HashSet<_> = users.iter().map(|&at| &frames[at].lines[0]).collect();
    // Recursion is collapsed better as a cycle.
    if places.len() < QUOTED_OUTERMOST + MIN_MIDDLE_FRAMES + QUOTED_INNERMOST
        || users.len() > 2 * places.len()
    {
        return 0;
    }
    let middle = &users[QUOTED_OUTERMOST..users.len() - QUOTED_INNERMOST];
    middle.iter().map(|&at| frames[at].lines.drain(1..).count()).sum()
}

fn frame<'a>(lines: &[&'a str], report: &mut Report<'a>) -> Option<(Frame<'a>, usize)> {
    let Place { margin, path, function, .. } = place(lines.first()?)?;
    let is_source = |line: &&&str| {
        line.strip_prefix(margin).is_some_and(|text| text.starts_with("  ")) && place(line).is_none()
    };
    let length = 1 + lines[1..].iter().take(MAX_SOURCE_LINES).take_while(is_source).count();
    let mut kept = Vec::new();
    for &line in &lines[..length] {
        // Carets stay for a syntax error, which names no function: they are its only sign of the column.
        if is_carets(&line[margin.len()..]) && !function.is_empty() {
            report.noise(line);
        } else {
            kept.push(Cow::from(line));
        }
    }
    Some((Frame { lines: kept, owner: owner(path) }, length))
}

/// Runs `write` on a draft report, and makes the result the failure's detail.
pub fn explain<'a>(failure: &mut Failure<'a>, report: &mut Report<'a>, write: impl FnOnce(&mut Report<'a>)) {
    let mut inner = report.draft();
    write(&mut inner);
    for block in inner.blocks {
        match block {
            Block::Shown(line) => failure.detail.push(line),
            Block::Unknown(run) => failure.detail.extend(run.into_iter().map(Cow::from)),
        }
    }
    failure.gist = gist(failure);
    failure.omitted += inner.omitted;
    report.noise.extend(inner.noise);
}

/// The first line of the error: pytest marks it, and in a plain traceback it follows the last frame.
fn gist<'a>(failure: &Failure<'a>) -> Option<Cow<'a, str>> {
    if let Some(marked) = failure.detail.iter().find(|line| line.starts_with("E ")) {
        return Some(marked.clone());
    }
    let last_frame = failure.detail.iter().rposition(|line| place(line).is_some())?;
    failure.detail[last_frame..].iter().find(|line| !line.starts_with([' ', '['])).cloned()
}

/// The body of a failure that is a plain traceback and its message, as unittest prints it.
pub fn collapse_test_body<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
    let (body, blanks) = lines.split_at(end);
    blanks.iter().for_each(|line| report.noise(line));
    match body {
        [heading @ HEADING, rest @ ..] => {
            report.noise(heading);
            collapse(rest, report);
        }
        _ => collapse(body, report),
    }
}
