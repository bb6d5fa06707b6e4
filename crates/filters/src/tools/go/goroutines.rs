//! The stacks of a panic, a timeout or a data race: a line for each frame, and identical stacks only once.

use std::collections::HashSet;

use crate::report::Report;
use crate::shapes::stack::{Frame, Owner, Raised, Stack};
use crate::tools::traces::frames;

pub(super) fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let mut seen = HashSet::new();
    let (mut at, mut left_out) = (0, 0);
    while let Some(&line) = lines.get(at) {
        at += 1;
        let frames: Vec<_> = lines[at..].chunks_exact(2).map_while(frame).collect();
        if frames.is_empty() {
            if line == "=================="
                || line.is_empty() && lines.get(at + 1..).and_then(frame).is_some()
            {
                report.noise(line);
            } else {
                count_left_out(&mut left_out, report);
                seen.clear();
                report.unknown(line);
            }
            continue;
        }
        let length = 2 * frames.len();
        at += length;
        if line.starts_with("goroutine ") {
            let is_idle = !seen.is_empty() && frames.iter().all(|frame| frame.owner == Owner::Library);
            let is_new = seen.insert(frames.iter().map(|frame| frame.lines.concat()).collect::<String>());
            if report.may_omit && (is_idle || !is_new) {
                report.omit(1 + length);
                left_out += 1;
                continue;
            }
        }
        report.show(line);
        show(frames, report);
    }
    count_left_out(&mut left_out, report);
}

fn count_left_out(goroutines: &mut usize, report: &mut Report) {
    if *goroutines > 0 {
        report
            .show(format!("[… {} goroutines, like those above or in libraries]", std::mem::take(goroutines)));
    }
}

/// Leaves out the machinery at both ends: what handled the panic, and what ran the test.
fn show<'a>(mut frames: Vec<Frame<'a>>, report: &mut Report<'a>) {
    if !report.may_omit {
        return Stack { frames, raised: Raised::First }.render(report);
    }
    let before = frames.len();
    if let Some(first) = frames.iter().position(|frame| frame.owner == Owner::User) {
        let raised = frames[..first].iter().rposition(|frame| frame.lines[0].ends_with(" panic"));
        frames.drain(..raised.map_or(0, |at| at + 1));
        while frames.pop_if(|frame| frame.owner == Owner::Library).is_some() {}
    } else if frames.last().is_some_and(|frame| frame.lines[0].contains("_testmain.go")) {
        // Every frame belongs to the test runner.
        frames.truncate(1);
    }
    report.omit(2 * (before - frames.len()));
    let mut lines = Vec::new();
    report.omit(2 * Stack { frames, raised: Raised::First }.collapse_into(&mut lines, true));
    lines.into_iter().for_each(|line| report.show(line));
}

/// Two lines as `path:line function`, without arguments and offsets, which are addresses.
fn frame<'a>(lines: &[&'a str]) -> Option<Frame<'a>> {
    let [call, place, ..] = lines else { return None };
    let call = call.trim_start();
    // The race detector indents with spaces.
    let place = place.strip_prefix('\t').or_else(|| place.strip_prefix("      "))?;
    let is_library = frames::go(call, place)? || place.starts_with("_testmain.go");
    let place = place.split(" +0x").next()?;
    let (verb, function) = match call.strip_prefix("created by ") {
        Some(creator) => ("created by ", creator.split(" in goroutine ").next()?),
        None => ("", call.rsplit_once('(')?.0),
    };
    let line = format!(" {place} {verb}{}", function.rsplit('/').next()?);
    Some(Frame { lines: vec![line.into()], owner: if is_library { Owner::Library } else { Owner::User } })
}
