//! Finds the stretches of an output that match an earlier output of the same source, line for line.

use std::collections::HashMap;
use std::ops::Range;

use super::history::{ENTRY_BYTES, Entry, History, MUTATING, NUMBERED, SEARCHED};

/// A match starts where this many lines in a row agree.
const SEED_LINES: usize = 3;
/// Boilerplate can repeat without end, so only a few places are tried for each seed.
const MAX_CANDIDATES: usize = 8;
/// Between two stretches of one earlier output, a gap of up to this many lines is taken for an edit.
const MAX_EDIT_LINES: usize = 40;

/// What the history says of one line.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    /// The newest line that it matched.
    pub shown: Option<Entry>,
    /// It was shown right after the line that it now follows.
    follows: bool,
    /// A newer output had different lines here, so a match in an older output does not count.
    changed: bool,
    /// A newer output had a different line before this one.
    follows_change: bool,
    /// The oldest output that has matched this line so far. Two runs from one output must not overlap, say in
    /// a blank line, or they would join up and hide a deletion.
    output: Option<usize>,
    /// The line's run starts both this output and the earlier answer to the same request.
    pub opens_alike: bool,
    /// No lines were deleted after this one: the earlier output ended here too, or no file has changed since.
    pub may_close: bool,
}

impl Match {
    /// The line is part of an edit, or the first after one.
    pub fn is_edit(&self) -> bool {
        self.changed || self.follows_change
    }
}

/// Matches each line against the history, newest output first. Lines between two runs of one output count as
/// changed even if an older output held them, so that an undone edit is shown.
pub(super) fn matches(lines: &[Entry], request: Entry, history: History) -> Vec<Match> {
    let seeds = Seeds::new(lines);
    let mut matches = vec![Match::default(); lines.len()];
    let mut is_untouched = true;
    for (output, earlier) in history.outputs().enumerate() {
        is_untouched &= !earlier.mark.is(MUTATING);
        // Where the last run ended, here and in the earlier output.
        let mut previous: Option<(usize, usize)> = None;
        let mut at = 0;
        while at + SEED_LINES <= earlier.lines.len() {
            let old = &earlier.lines[at..];
            let candidates = seeds.places(std::array::from_fn(|i| Entry::read(&old[i]).key()));
            let extend = |start: usize| {
                start..start + matching_length(&lines[start..], &matches[start..], old, output, history)
            };
            let Some(run) =
                candidates.map(extend).filter(|run| run.len() >= SEED_LINES).min_by_key(|run| !run.len())
            else {
                at += 1;
                continue;
            };
            if let Some((end, old_end)) = previous
                && (end..=end + MAX_EDIT_LINES).contains(&run.start)
                && at - old_end <= MAX_EDIT_LINES
                && matches[end..=run.start].iter().all(|line| line.shown.is_none())
            {
                matches[end..run.start].iter_mut().for_each(|line| line.changed = true);
                matches[run.start].follows_change = true;
            }
            for (offset, line) in matches[run.clone()].iter_mut().enumerate() {
                if line.shown.is_none() {
                    line.shown = Some(Entry::read(&old[offset]));
                    line.opens_alike = run.start + at + offset == 0 && earlier.mark.hash == request.hash;
                    line.may_close = is_untouched || offset + 1 == old.len();
                }
                line.follows |= offset > 0;
                line.output = Some(output);
            }
            at += run.len();
            previous = Some((run.end, at));
        }
    }
    matches
}

/// The runs that repeat earlier lines of the same output, each with the start of the earlier copy. Only the
/// nearest copy of a run's first line counts, so that the reference is unambiguous.
pub(super) fn echoes(lines: &[Entry], may_open: impl Fn(usize) -> bool) -> Vec<(Range<usize>, usize)> {
    let (mut latest, mut echoes, mut next) = (HashMap::new(), Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        if let Some(copy) = latest.insert(line.key(), at).filter(|_| at >= next && may_open(at)) {
            let pairs = lines[copy..at].iter().zip(&lines[at..]);
            let length = pairs.take_while(|(old, new)| old.key() == new.key()).count();
            if length >= SEED_LINES {
                next = at + length;
                echoes.push((at..next, copy));
            }
        }
    }
    echoes
}

/// The runs of lines that were all shown, each after the one before it.
pub(super) fn stretches(matches: &[Match]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    matches.chunk_by(|_, next| next.follows).filter_map(move |run| {
        end += run.len();
        run[0].shown.map(|_| end - run.len()..end)
    })
}

fn matching_length(
    lines: &[Entry],
    matches: &[Match],
    old: &[[u8; ENTRY_BYTES]],
    output: usize,
    history: History,
) -> usize {
    let agrees = |&(offset, old): &(usize, Entry)| {
        let Some((line, known)) = lines.get(offset).zip(matches.get(offset)) else { return false };
        let is_open =
            known.output != Some(output) && !known.changed && (offset == 0 || !known.follows_change);
        // If the lines were first shown without numbers, the agent now wants the numbers.
        let adds_no_numbers = old.is(NUMBERED) || !line.is(NUMBERED);
        let was_read = !old.is(SEARCHED) || line.is(SEARCHED);
        line.key() == old.key() && is_open && adds_no_numbers && was_read && history.remembers(old)
    };
    old.iter().map(Entry::read).enumerate().take_while(agrees).count()
}

/// An index of the seeds: runs of [`SEED_LINES`] lines. A bit set rejects most lookups, since few match.
struct Seeds {
    sorted: Vec<(u64, usize)>,
    bits: Vec<u64>,
}

impl Seeds {
    const BITS: usize = 1 << 15;

    fn new(lines: &[Entry]) -> Self {
        let key_at = |run: &[Entry]| Self::key(std::array::from_fn(|i| run[i].key()));
        let mut sorted: Vec<_> = lines.windows(SEED_LINES).map(key_at).zip(0..).collect();
        sorted.sort_unstable();
        let mut bits = vec![0; Self::BITS / 64];
        for &(key, _) in &sorted {
            let (word, bit) = Self::slot(key);
            bits[word] |= bit;
        }
        Self { sorted, bits }
    }

    fn key([first, second, third]: [u64; SEED_LINES]) -> u64 {
        first ^ second.rotate_left(21) ^ third.rotate_left(42)
    }

    fn slot(key: u64) -> (usize, u64) {
        let index = key as usize % Self::BITS;
        (index / 64, 1 << (index % 64))
    }

    fn places(&self, hashes: [u64; SEED_LINES]) -> impl Iterator<Item = usize> {
        let key = Self::key(hashes);
        let (word, bit) = Self::slot(key);
        let first = match self.bits[word] & bit {
            0 => self.sorted.len(),
            _ => self.sorted.partition_point(|&(other, _)| other < key),
        };
        self.sorted[first..]
            .iter()
            .take_while(move |&&(other, _)| other == key)
            .take(MAX_CANDIDATES)
            .map(|&(_, at)| at)
    }
}
