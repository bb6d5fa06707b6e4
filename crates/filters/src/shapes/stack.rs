//! A stack trace. The user's frames and the raising frame stay; library frames and recursion are collapsed.

use std::borrow::Cow;

use crate::report::Report;

/// The longest cycle of frames that is taken for recursion.
const MAX_CYCLE_FRAMES: usize = 24;

#[derive(Debug)]
pub struct Stack<'a> {
    /// In the order in which they were printed.
    pub frames: Vec<Frame<'a>>,
    pub raised: Raised,
}

/// The position of the frame that raised the error: last in Python, first in most other languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Raised {
    First,
    Last,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame<'a> {
    /// Finished lines: the location, and any source that came with it.
    pub lines: Vec<Cow<'a, str>>,
    pub owner: Owner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    /// A dependency, the runtime or the test runner.
    Library,
}

impl<'a> Stack<'a> {
    pub fn render(self, report: &mut Report<'a>) {
        let mut lines = Vec::new();
        report.omit(self.collapse_into(&mut lines, report.may_omit));
        lines.into_iter().for_each(|line| report.show(line));
    }

    /// For a stack inside another shape: appends its lines, and returns how many it left out.
    pub fn collapse_into(self, lines: &mut Vec<Cow<'a, str>>, may_omit: bool) -> usize {
        let frames = self.frames.as_slice();
        let raising = if self.raised == Raised::First { 0 } else { frames.len().saturating_sub(1) };
        // If no frame is the user's, the frames nearest to the error are kept, as the only clue.
        let reach = if frames.iter().any(|frame| frame.owner == Owner::User) { 0 } else { 2 };
        let collapsible =
            |at: usize| may_omit && frames[at].owner == Owner::Library && at.abs_diff(raising) > reach;
        let size = |frames: &[Frame]| frames.iter().map(|frame| frame.lines.len()).sum::<usize>();

        let (mut at, mut omitted) = (0, 0);
        while at < frames.len() {
            let run = (at..frames.len()).take_while(|&at| collapsible(at)).count();
            if let Some((length, repeats)) = recursion(&frames[..at], &frames[at..]) {
                let what = if length == 1 { "frame".into() } else { format!("{length} frames") };
                // The count says everything that the copies did, so they do not count as omitted.
                lines.push(format!("[… the {what} above, {repeats} more times]").into());
                at += length * repeats;
            } else if run > 1 {
                lines.push(format!("[… {run} library frames]").into());
                omitted += size(&frames[at..at + run]);
                at += run;
            } else {
                lines.extend(frames[at].lines.iter().cloned());
                at += 1;
            }
        }
        omitted
    }
}

/// Collapses each run of one-line frames among other lines; the raising frame comes first. `frame` parses a
/// frame's text and owner. Returns the finished lines, and how many were omitted.
pub fn collapse_among<'a>(
    lines: impl Iterator<Item = &'a str>,
    frame: fn(&str) -> Option<(&str, Owner)>,
    may_omit: bool,
) -> (Vec<Cow<'a, str>>, usize) {
    let (mut lines, mut collapsed, mut omitted) = (lines.peekable(), Vec::new(), 0);
    while lines.peek().is_some() {
        let mut frames = Vec::new();
        while let Some((text, owner)) = lines.peek().and_then(|&line| frame(line)) {
            frames.push(Frame { lines: vec![text.into()], owner });
            lines.next();
        }
        omitted += Stack { frames, raised: Raised::First }.collapse_into(&mut collapsed, may_omit);
        collapsed.extend(lines.next().map(Cow::from));
    }
    (collapsed, omitted)
}

/// The length of a cycle that ends `before`, and how often `rest` repeats it. The last frame is always kept.
fn recursion(before: &[Frame], rest: &[Frame]) -> Option<(usize, usize)> {
    let rest = &rest[..rest.len().saturating_sub(1)];
    (1..=MAX_CYCLE_FRAMES.min(before.len())).find_map(|length| {
        let cycle = &before[before.len() - length..];
        let repeats = rest.chunks_exact(length).take_while(|chunk| *chunk == cycle).count();
        (repeats > 1).then_some((length, repeats))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A frame for each letter; capitals are the user's.
    fn collapsed(letters: &str, raised: Raised) -> (String, usize) {
        let frame = |letter: char| Frame {
            lines: vec![letter.to_string().into()],
            owner: if letter.is_uppercase() { Owner::User } else { Owner::Library },
        };
        let mut lines = Vec::new();
        let omitted =
            Stack { frames: letters.chars().map(frame).collect(), raised }.collapse_into(&mut lines, true);
        (lines.concat(), omitted)
    }

    #[test]
    fn the_users_frames_and_the_raising_one_stay() {
        assert_eq!(
            collapsed("aBcdEfgh", Raised::Last),
            ("aB[… 2 library frames]E[… 2 library frames]h".into(), 4)
        );
        assert_eq!(collapsed("abcD", Raised::First), ("a[… 2 library frames]D".into(), 2));
        assert_eq!(collapsed("abcde", Raised::Last), ("[… 2 library frames]cde".into(), 2));
    }

    #[test]
    fn recursion_is_said_once() {
        assert_eq!(
            collapsed("MABABABABZ", Raised::Last),
            ("MAB[… the 2 frames above, 3 more times]Z".into(), 0)
        );
    }
}
