//! The size cap: the last resort for a view that is still too large for an agent to receive whole.

mod choose;

use std::ops::Range;

use rtk_text::plural;

pub(crate) use choose::{Candidate, MARK_BYTES, choose};

const FOOTER_BYTES: usize = 200;

pub struct Capped {
    pub text: Vec<u8>,
    /// At least 1: a line that was only cut short counts too.
    pub omitted_lines: usize,
}

/// Shortens the text to leave room for a footer within `max_bytes`. `None` if it already fits. Gap marks give
/// line numbers, so the text's lines must be those of the log.
pub fn cap(text: &[u8], max_bytes: usize) -> Option<Capped> {
    cap_with(text, max_bytes, |gap| match gap.len() {
        1 => format!("[… line {}]\n", gap.end),
        _ => format!("[… lines {}-{}]\n", gap.start + 1, gap.end),
    })
}

/// Like [`cap`], for text whose lines are not the raw log's: marks count the missing lines.
pub fn cap_filtered(text: &[u8], max_bytes: usize) -> Option<Capped> {
    cap_with(text, max_bytes, |gap| gap_mark(gap.len()))
}

pub(crate) fn gap_mark(lines: usize) -> String {
    format!("[… {lines} line{}]\n", plural(lines))
}

/// The count in a line that [`gap_mark`] made.
pub(crate) fn marked_gap(line: &str) -> Option<u32> {
    let (count, unit) = line.strip_prefix("[… ")?.split_once(' ')?;
    count.parse().ok().filter(|_| matches!(unit, "line]" | "lines]"))
}

fn cap_with(text: &[u8], max_bytes: usize, mark: impl Fn(Range<usize>) -> String) -> Option<Capped> {
    if text.len() <= max_bytes {
        return None;
    }
    let room = max_bytes.saturating_sub(FOOTER_BYTES + 1);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    // A few huge lines share all the room. Among many lines, each gets at most a twelfth of it.
    let longest = (room.saturating_sub(MARK_BYTES) / lines.clone().take(12).count()).max(2 * MARK_BYTES);
    let lines: Vec<Candidate> =
        lines.map(|text| Candidate { text, bytes: text.len().min(longest) }).collect();

    let mut capped = Capped { text: Vec::with_capacity(room), omitted_lines: 0 };
    let mut start = 0;
    for run in choose(&lines, room).chunk_by(|a, b| a == b) {
        let range = start..start + run.len();
        start = range.end;
        if !run[0] {
            capped.omitted_lines += run.len();
            capped.text.extend(mark(range).bytes());
            continue;
        }
        for line in &lines[range] {
            if line.text.len() <= longest {
                capped.text.extend(line.text);
            } else {
                capped.text.extend(cut_line(line.text, longest));
                capped.omitted_lines += 1;
            }
        }
    }
    Some(capped)
}

/// Removes the middle of a line that is longer than `room`, so that it fits.
pub(crate) fn cut_line(line: &[u8], room: usize) -> Vec<u8> {
    let kept = room.saturating_sub(MARK_BYTES);
    join_ends(&line[..kept - kept / 3], line.len() - kept, &line[line.len() - kept / 3..])
}

/// Joins a line's ends with a mark that counts the bytes between them. Never splits a UTF-8 character.
pub(crate) fn join_ends(head: &[u8], between: usize, tail: &[u8]) -> Vec<u8> {
    let continues = |byte: &&u8| **byte & 0xc0 == 0x80;
    let last_character = head.iter().rev().take(3).take_while(continues).count() + 1;
    let from_head = if head.last().is_none_or(u8::is_ascii) { 0 } else { last_character.min(head.len()) };
    let from_tail = tail.iter().take(3).take_while(continues).count();
    let mark = format!("[… {} bytes]", between + from_head + from_tail);
    [&head[..head.len() - from_head], mark.as_bytes(), &tail[from_tail..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_ends_and_the_errors_and_numbers_the_gaps() {
        let line = |n| if n == 2_000 { "error: no room\n".to_owned() } else { format!("row {n}\n") };
        let text: String = (1..=4_000).map(line).collect();
        let capped = cap(text.as_bytes(), 3_000).unwrap();
        let view = String::from_utf8(capped.text).unwrap();
        assert!(view.starts_with("row 1\n") && view.ends_with("row 4000\n"));
        assert!(view.contains("-1997]\nrow 1998\nrow 1999\nerror: no room\nrow 2001\n"), "{view}");
        assert!(view.contains("row 2006\n[… lines 2007-"), "{view}");
        assert_eq!(view.lines().filter(|line| !line.starts_with('[')).count() + capped.omitted_lines, 4_000);
    }

    #[test]
    fn a_repeated_error_does_not_crowd_out_another() {
        let flood: String = (0..2_000).map(|n| format!("error: row {n} is stale\n")).collect();
        let text = format!("{flood}error: the disk is full\n{flood}");
        let view = String::from_utf8(cap_filtered(text.as_bytes(), 2_000).unwrap().text).unwrap();
        assert!(view.contains("the disk is full"), "{view}");
    }

    #[test]
    fn one_huge_line_keeps_both_ends_and_whole_characters() {
        for max_bytes in 1_000..1_006 {
            let capped = cap(format!("start{}end", "€".repeat(5_000)).as_bytes(), max_bytes).unwrap();
            let view = String::from_utf8(capped.text).unwrap();
            assert!(view.starts_with("start€") && view.ends_with("€end") && view.len() > 600, "{view}");
        }
    }

    #[test]
    fn any_bytes_fit_with_the_last_line() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let mut text = Vec::new();
            for _ in 0..rng.usize(1..80) {
                let longest = [3, 60, 900][rng.usize(..3)];
                text.extend((0..rng.usize(..longest)).map(|_| rng.u8(b' '..)));
                text.extend([&b"\n"[..], b" error\n", b""][rng.usize(..3)]);
            }
            let max_bytes = rng.usize(250..6_000);
            match cap(&text, max_bytes) {
                Some(capped) => {
                    assert!(capped.text.len() + FOOTER_BYTES < max_bytes && capped.omitted_lines > 0)
                }
                None => assert!(text.len() <= max_bytes),
            }
        }
    }
}
