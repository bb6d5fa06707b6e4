//! Stack traces of the JVM, Node, .NET, Ruby, PHP and Go, wherever they are printed.

pub(super) mod frames;
pub(crate) mod in_test;

use std::collections::HashMap;
use std::ops::Range;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::stack::{Frame, Raised, Stack};
use crate::tool::Family;

pub static FAMILY: Family = Family { name: "Stack traces", tools: &[], formats: &[&TRACES] };

static TRACES: Filter =
    Filter::new("stack-trace", parse).detected_by(|lines| stacks(lines).next().is_some()).nested();

/// Fewer frames leave nothing to collapse.
const MIN_FRAMES: usize = 3;
/// A stack that is printed more often is part of a loop, which the generic filter collapses whole.
const MAX_REPEATS: usize = 8;

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let mut times: HashMap<&[&str], usize> = HashMap::new();
    stacks(lines).for_each(|(range, _)| *times.entry(&lines[range]).or_default() += 1);

    let (mut done, mut previous) = (0, &lines[..0]);
    for (range, frames) in stacks(lines) {
        report.pass_on(&lines[done..range.start]);
        done = range.end;
        let raw = &lines[range];
        if std::mem::replace(&mut previous, raw) == raw {
            if times[raw] > MAX_REPEATS {
                report.pass_on(raw);
            } else {
                report.show(format!("[… the same {} frames as above]", frames.len()));
            }
            continue;
        }
        let mut collapsed = Vec::new();
        let omitted = Stack { frames, raised: Raised::First }.collapse_into(&mut collapsed, report.may_omit);
        if omitted == 0 && collapsed.len() == raw.len() {
            report.pass_on(raw);
        } else {
            report.omit(omitted);
            collapsed.into_iter().for_each(|line| report.show(line));
        }
    }
    report.pass_on(&lines[done..]);
}

/// Each run of frames, and the lines that it takes.
fn stacks<'a>(lines: &[&'a str]) -> impl Iterator<Item = (Range<usize>, Vec<Frame<'a>>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < lines.len() {
            let (start, mut frames) = (at, Vec::new());
            while let Some(frame) = frames::frame(&lines[at..]) {
                at += frame.lines.len();
                frames.push(frame);
            }
            if frames.len() >= MIN_FRAMES {
                return Some((start..at, frames));
            }
            at = at.max(start + 1);
        }
        None
    })
}
