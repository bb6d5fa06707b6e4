//! Holds output for the filters in bounded memory.

use std::borrow::Cow;

use crate::cap::{gap_mark, join_ends};
use crate::generic::{Severity, severity};

/// Output is held whole up to this size.
const MAX_WHOLE_BYTES: usize = 4 << 20;
/// Filters need memory for each line, however short, so the lines held whole are limited too.
const MAX_WHOLE_LINES: usize = 200_000;
const HEAD_BYTES: usize = 128 << 10;
const TAIL_BYTES: usize = 512 << 10;
/// The bytes kept between head and tail for rare lines, warnings and errors, indexed by [`Severity`].
const NOTABLE_BYTES: [usize; 3] = [256 << 10, 256 << 10, 1 << 20];
/// How much of each end of a long line is held.
const LINE_END_BYTES: usize = 4 << 10;
/// How many errors or warnings with the same wording are kept.
const MAX_ALIKE: u8 = 50;
const LINES_AFTER_ERROR: usize = 8;
const WORDING_SLOTS: usize = 1 << 14;

#[derive(Default)]
pub struct WorkingSet {
    /// All of the output or, once it has overflowed, the newest bytes that are not sampled yet.
    recent: Vec<u8>,
    whole_lines: usize,
    sampler: Option<Sampler>,
}

impl WorkingSet {
    pub fn push(&mut self, chunk: &[u8]) {
        if !self.would_overflow(chunk.len()) {
            self.whole_lines += memchr::memchr_iter(b'\n', chunk).count();
            return self.recent.extend_from_slice(chunk);
        }
        let sampler = self.sampler.get_or_insert_with(Sampler::new);
        for piece in chunk.chunks(TAIL_BYTES) {
            if self.recent.len() + piece.len() > 3 * TAIL_BYTES {
                let old = self.recent.len() - TAIL_BYTES;
                sampler.feed(&self.recent[..old], Keep::Notable);
                self.recent.drain(..old);
                self.recent.shrink_to(3 * TAIL_BYTES);
            }
            self.recent.extend_from_slice(piece);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.recent.is_empty()
    }

    /// Whether pushing `more` bytes would force lines to be omitted.
    pub fn would_overflow(&self, more: usize) -> bool {
        self.sampler.is_some()
            || (more > 0 && self.whole_lines > MAX_WHOLE_LINES)
            || self.recent.len().saturating_add(more) > MAX_WHOLE_BYTES
    }

    /// The held output with each gap marked, and the number of lines omitted or shortened.
    pub fn contents(&self) -> (Cow<'_, [u8]>, usize) {
        let Some(mut sampler) = self.sampler.clone() else { return (self.recent.as_slice().into(), 0) };
        let (middle, tail) = self.recent.split_at(self.recent.len().saturating_sub(TAIL_BYTES));
        sampler.feed(middle, Keep::Notable);
        sampler.feed(tail, Keep::All);
        if !sampler.open_line.is_empty() {
            sampler.close_line(Keep::All);
        }
        (sampler.kept.into(), sampler.omitted)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    All,
    Notable,
}

/// Keeps the head of a stream, and after it the lines that stand out.
#[derive(Clone)]
struct Sampler {
    kept: Vec<u8>,
    omitted: usize,
    /// Lines left out since the last one kept.
    gap: usize,
    /// Both ends of the unfinished last line. `cut_bytes` counts what was dropped between them.
    open_line: Vec<u8>,
    cut_bytes: usize,
    /// A fixed-size table of wording hashes and their counts. A collision replaces the older entry.
    wordings: Vec<(u32, u8)>,
    room: [usize; 3],
    detail_lines_left: usize,
}

impl Sampler {
    fn new() -> Self {
        Self {
            kept: Vec::new(),
            omitted: 0,
            gap: 0,
            open_line: Vec::new(),
            cut_bytes: 0,
            wordings: vec![(0, 0); WORDING_SLOTS],
            room: NOTABLE_BYTES,
            detail_lines_left: 0,
        }
    }

    fn feed(&mut self, bytes: &[u8], keep: Keep) {
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', bytes) {
            let line = &bytes[start..=newline];
            start = newline + 1;
            if self.open_line.is_empty() && line.len() <= 2 * LINE_END_BYTES {
                self.sample(line, keep);
            } else {
                self.extend_line(line);
                self.close_line(keep);
            }
        }
        self.extend_line(&bytes[start..]);
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(16 * LINE_END_BYTES) {
            self.open_line.extend_from_slice(piece);
            if self.open_line.len() > 2 * LINE_END_BYTES {
                let middle = LINE_END_BYTES..self.open_line.len() - LINE_END_BYTES;
                self.cut_bytes += self.open_line.drain(middle).len();
            }
        }
    }

    fn close_line(&mut self, keep: Keep) {
        let line = std::mem::take(&mut self.open_line);
        match std::mem::take(&mut self.cut_bytes) {
            0 => _ = self.sample(&line, keep),
            cut => {
                let line = join_ends(&line[..LINE_END_BYTES], cut, &line[LINE_END_BYTES..]);
                let kept = self.sample(&line, keep);
                self.omitted += usize::from(kept);
            }
        }
    }

    /// Whether the line was kept.
    fn sample(&mut self, line: &[u8], keep: Keep) -> bool {
        let kept = keep == Keep::All || self.kept.len() < HEAD_BYTES || self.stands_out(line);
        if kept {
            if self.gap > 0 {
                self.kept.extend(gap_mark(std::mem::take(&mut self.gap)).bytes());
            }
            self.kept.extend_from_slice(line);
        } else {
            self.gap += 1;
            self.omitted += 1;
        }
        kept
    }

    fn stands_out(&mut self, line: &[u8]) -> bool {
        let hash = wording_hash(line);
        let (known, seen) = &mut self.wordings[(hash >> 40) as usize % WORDING_SLOTS];
        *seen = if *known == hash as u32 { seen.saturating_add(1) } else { 1 };
        *known = hash as u32;

        // Only a wording's first occurrences are checked for severity, which keeps huge outputs cheap.
        let mut severity = if *seen <= MAX_ALIKE { severity(line) } else { Severity::Plain };
        if severity == Severity::Error {
            self.detail_lines_left = if *seen == 1 { LINES_AFTER_ERROR } else { self.detail_lines_left };
        } else if self.detail_lines_left > 0 {
            self.detail_lines_left -= 1;
            severity = Severity::Warning;
        } else if severity == Severity::Plain && *seen > 1 {
            return false;
        }
        let room = &mut self.room[severity as usize];
        room.checked_sub(line.len() + crate::cap::MARK_BYTES).map(|left| *room = left).is_some()
    }
}

/// A hash of the line's words that ignores numbers, except where a number can make the line an error: whether
/// it is zero, and whether it could be a failing HTTP status.
fn wording_hash(line: &[u8]) -> u64 {
    let (mut hash, mut word, mut digits) = (0_u64, 0_u64, false);
    for &byte in line {
        if byte.is_ascii_alphanumeric() || !byte.is_ascii() {
            word = word.rotate_left(8) ^ u64::from(byte);
            digits |= byte.is_ascii_digit();
        } else {
            let part = match word {
                _ if !digits => word,
                0x30 => 1,
                0x34_3030..=0x35_3939 => word >> 16,
                _ => 2,
            };
            if word != 0 {
                hash = (hash.rotate_left(5) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
            (word, digits) = (0, false);
        }
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held(output: &[u8], chunk_bytes: usize) -> (String, usize) {
        let mut set = WorkingSet::default();
        for chunk in output.chunks(chunk_bytes) {
            set.push(chunk);
            let sampled =
                set.sampler.as_ref().map_or(0, |sampler| sampler.kept.len() + sampler.open_line.len());
            assert!(set.recent.len() + sampled <= MAX_WHOLE_BYTES);
        }
        let (text, omitted) = set.contents();
        (String::from_utf8(text.into_owned()).unwrap(), omitted)
    }

    #[test]
    fn holds_ordinary_output_whole() {
        let output = "a line of an ordinary length ..\n".repeat(MAX_WHOLE_BYTES / 32);
        assert!(held(output.as_bytes(), 70_000) == (output, 0));
    }

    #[test]
    fn a_flood_keeps_its_ends_errors_and_rare_lines() {
        let flood: String =
            (0..60_000).map(|n| format!("GET /rows/a{n:x}1 200 served from the cache\n")).collect();
        let middle = "switched to the replica\nGET /rows/a1 503 served from the cache\nerror: broke\n";
        let output = format!("first\n{flood}{middle}{flood}last");
        let (text, omitted) = held(output.as_bytes(), 65_536);
        assert!(text.starts_with("first\n") && text.ends_with("\nlast") && text.contains(middle));
        let marks = text.lines().filter_map(crate::cap::marked_gap);
        assert_eq!(marks.sum::<u32>() as usize, omitted);
        assert_eq!(
            text.lines().filter(|line| !line.starts_with('[')).count() + omitted,
            output.lines().count()
        );
        assert!(
            held(output.as_bytes(), usize::MAX) == (text, omitted),
            "the chunks' size changed the result"
        );
    }

    #[test]
    fn tiny_lines_are_bounded_too() {
        let (text, omitted) = held("y\n".repeat(1_000_000).as_bytes(), 65_536);
        assert!(text.lines().count() < 400_000 && omitted > 600_000);
    }

    #[test]
    fn one_huge_line_keeps_its_ends() {
        let output = format!("error: alpha\nstart{}end\nerror: omega\n", "é".repeat(5_000_000));
        let (text, omitted) = held(output.as_bytes(), 65_536);
        assert!(text.starts_with("error: alpha\nstarté") && text.ends_with("éend\nerror: omega\n"));
        assert!(text.len() < 10_000 && omitted == 1);
    }
}
