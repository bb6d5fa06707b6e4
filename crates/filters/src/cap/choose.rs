//! Picks the most useful lines for a byte budget: the ends, errors with context lines, warnings, rare lines.

use std::collections::HashMap;

use crate::generic::{Severity, severity, unlike};

/// The bytes reserved for the mark that replaces a gap.
pub const MARK_BYTES: usize = 40;
/// How many lines before and after an error explain it.
const CONTEXT_LINES: (usize, usize) = (2, 6);

pub struct Candidate<'a> {
    pub text: &'a [u8],
    /// The bytes that the line takes in the view.
    pub bytes: usize,
}

/// For each line, whether it is shown. Those lines and a mark for each gap fit in `room`.
pub fn choose(lines: &[Candidate], room: usize) -> Vec<bool> {
    let count = lines.len();
    if lines.iter().map(|line| line.bytes).sum::<usize>() <= room {
        return vec![true; count];
    }
    let mut choice = Choice { lines, chosen: vec![false; count], used: MARK_BYTES, room };
    choice.take_run((0..count).rev().take(1), room);
    choice.take_run((0..count).rev(), room / 5);
    choice.take_run(0..count, room / 10);

    let (errors, warnings, rare) = notable(lines);
    let first_errors = || errors.iter().take(5);
    let around = |&at: &usize| {
        (at + 1..count.min(at + 1 + CONTEXT_LINES.1)).chain((at.saturating_sub(CONTEXT_LINES.0)..at).rev())
    };
    choice.take_each(errors.iter().copied(), room * 2 / 5);
    choice.take_each(first_errors().flat_map(around), room / 5);
    choice.take_each(warnings.into_iter(), room / 10);
    choice.take_each(errors.iter().copied(), room);
    choice.take_each(rare.into_iter().chain(rare_outliers(lines)), room / 10);
    choice.take_each(errors.iter().flat_map(around), room / 5);

    choice.take_run(0..count, (room - choice.used.min(room)) / 3);
    choice.take_run((0..count).rev(), room);
    choice.chosen
}

/// The positions of errors, warnings, and lines with a unique first word. Each wording's first line sorts
/// before any second, so that one repeated message cannot crowd out the rest.
fn notable(lines: &[Candidate]) -> (Vec<usize>, Vec<usize>, Vec<usize>) {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    let mut wordings: HashMap<Vec<u8>, usize> = HashMap::new();
    let mut openings: HashMap<&[u8], (usize, usize)> = HashMap::new();
    for (at, line) in lines.iter().enumerate() {
        let mut words = line.text.split(|&byte| byte == b' ').filter(|word| is_word(word));
        let list = match severity(line.text) {
            Severity::Error => &mut errors,
            Severity::Warning => &mut warnings,
            Severity::Plain => {
                openings.entry(words.next().unwrap_or_default()).or_insert((0, at)).0 += 1;
                continue;
            }
        };
        let seen = wordings.entry(words.flatten().copied().take(120).collect()).or_default();
        list.push((*seen, at));
        *seen += 1;
    }
    let mut rare: Vec<(usize, usize)> = openings.into_values().filter(|&(count, _)| count == 1).collect();
    // Where many lines are one of a kind, none stands out.
    if rare.len() * 20 > lines.len() {
        rare.clear();
    }
    let in_order = |mut list: Vec<(usize, usize)>| {
        list.sort_unstable();
        list.into_iter().map(|(_, at)| at).collect()
    };
    (in_order(errors), in_order(warnings), in_order(rare))
}

/// The outliers among look-alike lines, or none if more than one line in twenty is an outlier.
fn rare_outliers(lines: &[Candidate]) -> Vec<usize> {
    let texts: Vec<&str> = lines.iter().map(|line| str::from_utf8(line.text).unwrap_or_default()).collect();
    let found: Vec<usize> =
        unlike(&texts).into_iter().enumerate().filter_map(|(at, is)| is.then_some(at)).collect();
    if found.len() * 20 > lines.len() { Vec::new() } else { found }
}

fn is_word(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_alphabetic)
        && !word.iter().any(|byte| byte.is_ascii_digit() || *byte == b'/')
}

struct Choice<'c> {
    lines: &'c [Candidate<'c>],
    chosen: Vec<bool>,
    used: usize,
    room: usize,
}

impl Choice<'_> {
    /// Chooses a line unless that would raise the bytes used above `limit`.
    fn take(&mut self, at: usize, limit: usize) -> bool {
        if self.chosen[at] {
            return true;
        }
        let is_gap = |at: Option<usize>| usize::from(at.and_then(|at| self.chosen.get(at)) == Some(&false));
        // Showing the line splits its gap: one mark goes, and each side that is still omitted needs one.
        let gaps = is_gap(at.checked_sub(1)) + is_gap(Some(at + 1));
        let used = self.used + self.lines[at].bytes + gaps * MARK_BYTES - MARK_BYTES;
        let fits = used <= limit.min(self.room);
        if fits {
            (self.chosen[at], self.used) = (true, used);
        }
        fits
    }

    /// Stops at the first line that does not fit in `share`.
    fn take_run(&mut self, mut lines: impl Iterator<Item = usize>, share: usize) {
        let limit = self.used.saturating_add(share);
        lines.all(|at| self.take(at, limit));
    }

    /// Skips the lines that do not fit in `share`.
    fn take_each(&mut self, lines: impl Iterator<Item = usize>, share: usize) {
        let limit = self.used.saturating_add(share);
        for at in lines {
            self.take(at, limit);
        }
    }
}
