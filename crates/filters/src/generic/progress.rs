//! Progress bars and spinners printed as one line per frame, because there was no terminal to redraw on.

use super::severity::reads_as_problem;

/// Fewer bars in a row may be a chart.
const MIN_FRAMES: usize = 4;

/// For each line, whether it is a frame that a later one replaces. The last frame tells how far it got.
pub fn superseded(lines: &[&str]) -> Vec<bool> {
    let mut superseded = vec![false; lines.len()];
    let (mut start, mut previous) = (0, None::<Frame>);
    for (at, frame) in lines.iter().map(|line| frame(line)).chain([None]).enumerate() {
        let goes_on = previous.as_ref().zip(frame.as_ref()).is_some_and(|(old, new)| {
            old.words == new.words && old.label == new.label && old.percent <= new.percent
        });
        if !goes_on {
            if at - start >= MIN_FRAMES {
                superseded[start..at - 1].fill(true);
            }
            start = at;
        }
        previous = frame;
    }
    superseded
}

struct Frame<'a> {
    /// What stands before the bar or the percentage.
    label: &'a str,
    /// The words after the bar. A frame that names a new file or step does not replace the one before.
    words: Box<str>,
    percent: u8,
}

fn frame(line: &str) -> Option<Frame<'_>> {
    if let Some(label) = line.trim_start().strip_prefix(is_spinner).filter(|rest| rest.starts_with(' ')) {
        return (!reads_as_problem(line)).then(|| Frame { label, words: "".into(), percent: 0 });
    }
    let (before, _) = line.split_once('%')?;
    let number = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len();
    let percent = before[number..].split('.').next()?.parse().ok()?;
    let bar = ["[#", "[=", "[>", "[-", "[.", "[   ", "|#", "|  ", "█", "━", "░", "▏", "####"]
        .iter()
        .filter_map(|start| line.find(start))
        .min()?;
    let (label, rest) = line.split_at(bar.min(number));
    // Not progress: rows of a chart, and frames that carry a value of their own, such as `loss=0.53`.
    let has_values = rest.as_bytes().windows(2).any(|pair| pair[0] == b'=' && pair[1].is_ascii_digit());
    let is_bare = label.trim().is_empty() && !rest.contains('/');
    if !is_meter(rest) || has_values || is_bare || reads_as_problem(line) {
        return None;
    }
    let is_word = |word: &&str| word.len() > 4 && word.starts_with(char::is_alphabetic);
    Some(Frame { label: label.trim_end(), words: rest.split(' ').filter(is_word).collect(), percent })
}

/// Whether text before a carriage return is progress that the text after it replaces, and not a line of data.
pub fn is_redrawn_by(old: &str, new: &str) -> bool {
    let words = |text| str::chars(text).filter(|c| c.is_alphabetic());
    let without_spinner = |text| str::trim_matches(text, [' ', '|', '/', '-', '\\', '.']);
    old.contains(is_spinner)
        || old != new && without_spinner(old) == without_spinner(new)
        || is_meter(old) && (is_timed(old) || words(old).eq(words(new).take(words(old).count())))
}

fn is_spinner(character: char) -> bool {
    ('\u{2801}'..='\u{28ff}').contains(&character) || "◐◓◑◒◴◷◶◵".contains(character)
}

/// Whether the text shows progress (`40%`, `2/5`), with no other number unless it has a rate or an ETA.
fn is_meter(text: &str) -> bool {
    let figures = || {
        let words = text.split([' ', '\t', '|', '[', ']', '(', ')', ',', ';']);
        words.filter(|word| word.contains(|c: char| c.is_ascii_digit()))
    };
    let is_share = |figure: &str| {
        figure.ends_with('%')
            || figure.matches('/').count() == 1 && figure.starts_with(|c: char| c.is_ascii_digit())
    };
    figures().any(is_share) && (is_timed(text) || figures().all(is_share))
}

pub(super) fn is_timed(text: &str) -> bool {
    ["it/s", "s/it", "B/s", " eta ", " ETA"].iter().any(|mark| text.contains(mark))
}
