//! Raw output beside its view. Views regroup and reorder, so lines are matched by their words, not by a diff.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Seek};

use serde::Serialize;

/// Of a long text the page gets this many lines each from the start, the end, and the shared ones between.
const PART_LINES: usize = 1000;
const MAX_LINE_BYTES: usize = 2000;
/// Bounds the memory for a view that a long runner printed over days.
const MAX_DISTINCT_LINES: usize = 500_000;

#[derive(Debug, Serialize)]
pub struct Comparison {
    raw: Side,
    /// Absent if the agent got the raw output.
    view: Option<Side>,
}

#[derive(Debug, Default, Serialize)]
struct Side {
    /// A gap in the line numbers is a part that was omitted.
    lines: Vec<Line>,
    total: usize,
    /// How many of the total are on this side alone.
    alone: usize,
}

#[derive(Debug, Serialize)]
struct Line {
    number: usize,
    text: String,
    alone: bool,
    /// The text is only the start of the line.
    cut: bool,
}

/// How often each line occurs, by the hash of its words.
type Tally = HashMap<u64, usize>;

pub fn compare(raw: impl Read, view: Option<impl Read + Seek>) -> io::Result<Comparison> {
    let Some(mut view) = view else {
        return Ok(Comparison { raw: excerpt(raw, |_| true)?, view: None });
    };
    let (mut in_view, mut in_both) = (Tally::new(), Tally::new());
    excerpt(&mut view, |line| {
        if in_view.len() < MAX_DISTINCT_LINES {
            *in_view.entry(line).or_default() += 1;
        }
        false
    })?;
    let raw = excerpt(raw, |line| {
        let is_shared = take(&mut in_view, line);
        if is_shared {
            *in_both.entry(line).or_default() += 1;
        }
        is_shared
    })?;
    view.rewind()?;
    Ok(Comparison { raw, view: Some(excerpt(view, |line| take(&mut in_both, line))?) })
}

fn take(tally: &mut Tally, line: u64) -> bool {
    tally.get_mut(&line).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

/// Reads all of the text, in bounded memory. Blank lines are neither shared nor alone.
fn excerpt(text: impl Read, mut is_shared: impl FnMut(u64) -> bool) -> io::Result<Side> {
    let mut text = BufReader::new(text);
    let (mut side, mut end) = (Side::default(), VecDeque::new());
    while let Some((text, rest)) = next_line(&mut text)? {
        let is_blank = text.trim().is_empty() && rest.is_none();
        let alone = !is_blank && !is_shared(fingerprint(&text, rest));
        side.total += 1;
        side.alone += usize::from(alone);
        end.push_back((Line { number: side.total, text, alone, cut: rest.is_some() }, is_blank));
        if end.len() > PART_LINES
            && let Some((line, is_blank)) = end.pop_front()
            && (line.number <= PART_LINES || !line.alone && !is_blank && side.lines.len() < 2 * PART_LINES)
        {
            side.lines.push(line);
        }
    }
    side.lines.extend(end.into_iter().map(|(line, _)| line));
    Ok(side)
}

/// The start of a line without its colours, and the length of the rest if there is any.
fn next_line(text: &mut impl BufRead) -> io::Result<Option<(String, Option<usize>)>> {
    let mut start = Vec::new();
    if text.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut start)? == 0 {
        return Ok(None);
    }
    let rest = if start.ends_with(b"\n") { 0 } else { text.skip_until(b'\n')? };
    let start = String::from_utf8_lossy(&start);
    let plain = rtk_text::without_colour(start.trim_end_matches(['\n', '\r']));
    Ok(Some((plain.to_string(), (rest > 1).then_some(rest))))
}

fn fingerprint(text: &str, rest: Option<usize>) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.split_whitespace().for_each(|word| word.hash(&mut hasher));
    rest.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(raw: &str, view: &str) -> (Side, Side) {
        let Comparison { raw, view } = compare(raw.as_bytes(), Some(io::Cursor::new(view))).unwrap();
        (raw, view.unwrap())
    }

    fn alone(side: &Side) -> Vec<usize> {
        side.lines.iter().filter(|line| line.alone).map(|line| line.number).collect()
    }

    #[test]
    fn order_spacing_and_colour_do_not_count_but_repeats_do() {
        let (raw, view) = sides("ok\nok\n\n\x1b[31m  bad   thing\x1b[0m\r\nnoise", "bad thing\nok\n2 more\n");
        assert_eq!((alone(&raw), alone(&view)), (vec![2, 5], vec![3]));
        assert_eq!(raw.lines[3].text, "  bad   thing");
    }

    #[test]
    fn a_huge_log_gives_its_ends_and_what_the_view_kept_between() {
        let log: String = (1..=9000).map(|number| format!("line {number}\n")).collect();
        let (raw, view) = sides(&log, "line 4500\n");
        let expected: Vec<_> = (1..=1000).chain([4500]).chain(8001..=9000).collect();
        assert_eq!(raw.lines.iter().map(|line| line.number).collect::<Vec<_>>(), expected);
        assert_eq!((raw.total, raw.alone, view.alone), (9000, 8999, 0));
        assert_eq!(sides(&log, &log).0.lines.len(), 3 * PART_LINES);
    }

    #[test]
    fn a_long_line_is_cut_and_differs_from_a_shortened_copy() {
        let (raw, _) =
            sides(&format!("{}\nnext\n", "x".repeat(9000)), &format!("{}\nnext\n", "x".repeat(3000)));
        assert_eq!((raw.lines[0].text.len(), raw.lines[0].cut), (MAX_LINE_BYTES, true));
        assert_eq!((alone(&raw), raw.total), (vec![1], 2));
    }
}
