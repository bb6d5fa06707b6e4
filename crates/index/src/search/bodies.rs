//! Chooses the source that an answer shows for a snippet, so that no read has to follow.

use std::ops::RangeInclusive;

use rtk_code::Symbol;

use super::Snippet;

/// How far the source reaches around the matching lines where they are in no definition.
const LINES_AROUND: usize = 6;

pub struct Body {
    pub lines: Vec<RangeInclusive<usize>>,
    /// All of the definition, if `lines` are only a part of it.
    pub whole: Option<RangeInclusive<usize>>,
}

/// The definition that holds the snippet, under the heads of those around it. One of more than `max_bytes` is cut to
/// the lines nearest to the matches. `None` if not even those fit.
pub fn body(snippet: &Snippet, symbols: &[Symbol], text: &str, max_bytes: usize) -> Option<Body> {
    let text: Vec<&str> = text.lines().collect();
    let bytes = |number: usize| text.get(number - 1).map_or(0, |line| line.len() + 1);
    let holds = |it: &&Symbol| it.start_line <= snippet.start_line && snippet.end_line <= it.end_line;
    let nest: Vec<_> =
        std::iter::successors(symbols.iter().find(holds), |outer| outer.children.iter().find(holds))
            .collect();
    let mut lines: Vec<_> = nest.iter().map(|symbol| symbol.line..=symbol.line).collect();
    let mut room = max_bytes.checked_sub(nest.iter().map(|symbol| bytes(symbol.line)).sum())?;
    let whole = nest.last().map(|symbol| symbol.start_line..=symbol.end_line);
    if let Some(whole) = whole.clone().filter(|whole| whole.clone().map(bytes).sum::<usize>() <= room) {
        lines.push(whole);
        return Some(Body { lines, whole: None });
    }

    let distance = |number: &usize| snippet.lines.iter().map(|line| line.number.abs_diff(*number)).min();
    let mut nearest: Vec<usize> = (snippet.start_line..=snippet.end_line).collect();
    nearest.retain(|number| whole.is_some() || distance(number) <= Some(LINES_AROUND));
    nearest.sort_by_key(distance);
    let heads = lines.len();
    for number in nearest {
        let Some(left) = room.checked_sub(bytes(number)) else { break };
        lines.push(number..=number);
        room = left;
    }
    (lines.len() > heads).then_some(Body { lines, whole })
}
