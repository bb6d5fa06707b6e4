//! Says where a text that does not match comes closest, so that the next try needs no new read.

use std::collections::{HashMap, HashSet};

const MAX_SHOWN_CHARACTERS: usize = 300;
/// A line that is all over the file, such as a closing brace, says nothing of where a block is.
const MAX_PLACES_OF_A_LINE: usize = 50;

/// The end of the sentence "no match". `text` must be redacted already.
pub(crate) fn describe(text: &str, wanted: &str) -> String {
    let (lines, block): (Vec<&str>, Vec<&str>) = (text.lines().collect(), wanted.lines().collect());
    let Some(start) = by_equal_lines(&lines, &block).or_else(|| by_likeness(&lines, &block)) else {
        return ", and no line is like it".into();
    };
    let fits = |index: usize, line: &str| match index {
        _ if block.len() == 1 => false,
        0 => line.ends_with(block[0]),
        _ if index + 1 == block.len() && !wanted.ends_with('\n') => line.starts_with(block[index]),
        _ => line == block[index],
    };
    let mut pairs = lines[start..].iter().take(block.len()).enumerate();
    let Some((index, line)) = pairs.find(|(index, line)| !fits(*index, line)) else {
        return format!(". The nearest block starts at line {}, but the file ends sooner", start + 1);
    };
    let place = match block.len() {
        1 => "The nearest line".into(),
        _ => format!("The nearest block starts at line {}, and differs in its line {}", start + 1, index + 1),
    };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let in_spaces = squeezed(line) == squeezed(block[index]);
    let hint = if in_spaces { " (only white space differs)" } else { "" };
    let shown = rtk_text::shortened(line, MAX_SHOWN_CHARACTERS);
    format!(". {place}{hint}:\n{}: {shown}", start + index + 1)
}

/// The start that the most lines of the block agree on, indentation aside.
fn by_equal_lines(lines: &[&str], block: &[&str]) -> Option<usize> {
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        places.entry(line.trim()).or_default().push(at);
    }
    let mut votes: HashMap<usize, usize> = HashMap::new();
    for (index, line) in block.iter().enumerate() {
        let found = places.get(line.trim()).filter(|found| found.len() <= MAX_PLACES_OF_A_LINE);
        for start in found.into_iter().flatten().filter_map(|at| at.checked_sub(index)) {
            *votes.entry(start).or_default() += line.trim().len();
        }
    }
    votes.into_iter().max_by_key(|&(start, votes)| (votes, usize::MAX - start)).map(|(start, _)| start)
}

/// The start at which the block's longest line shares the most pairs of letters with the file's.
fn by_likeness(lines: &[&str], block: &[&str]) -> Option<usize> {
    let pairs = |line: &str| -> HashSet<[u8; 2]> {
        line.trim()
            .as_bytes()
            .windows(2)
            .map(|pair| [pair[0], pair[1]].map(|c| c.to_ascii_lowercase()))
            .collect()
    };
    let (index, longest) = block.iter().enumerate().max_by_key(|(_, line)| line.trim().len())?;
    let wanted = pairs(longest);
    let scores = lines.iter().skip(index).enumerate().filter_map(|(start, line)| {
        let held = pairs(line);
        let shared = held.intersection(&wanted).count();
        // A long line holds many pairs by chance, so those that are not wanted count a little against it.
        (shared > 0).then(|| (shared * 10_000 / (4 * wanted.len() + held.len() - shared), usize::MAX - start))
    });
    scores.max().map(|(_, rank)| usize::MAX - rank)
}
