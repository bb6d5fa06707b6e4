//! Splits line numbers (the gutter) from source. Edits shift the numbers, so lines are matched by text alone.

use super::PendingOutput;
use crate::filter::Content;
use crate::text::split_digits;

#[derive(Clone, Copy)]
pub(super) struct Gutter<'s> {
    pub number: u64,
    /// A tab from `cat -n` or `nl`; from a search, `:` on a match and `-` on a context line.
    mark: char,
    pub text: &'s str,
}

impl<'s> Gutter<'s> {
    pub fn of(number: usize, text: &'s str) -> Self {
        Self { number: number as u64, mark: '\t', text }
    }

    /// Whether a search matched this line. Such a line is never folded.
    pub fn is_match(self) -> bool {
        self.mark == ':'
    }
}

/// Each line's gutter, if its number is consecutive with a neighbour's.
pub(super) fn gutters<'s>(output: &PendingOutput<'s>) -> Vec<Option<Gutter<'s>>> {
    if output.content != Content::Source || output.numbered_later {
        return vec![None; output.lines.len()];
    }
    let is_search = output.origin.is_search();
    let split: Vec<_> = output.lines.iter().map(|line| split(line, is_search)).collect();
    let number = |index: usize| Some((*split.get(index)?)?.number);
    let counts_up = |index: usize, own: u64| {
        number(index + 1) == Some(own + 1) || index > 0 && number(index - 1).is_some_and(|n| n + 1 == own)
    };
    split.iter().enumerate().map(|(index, own)| own.filter(|own| counts_up(index, own.number))).collect()
}

fn split(line: &str, is_search: bool) -> Option<Gutter<'_>> {
    let (digits, rest) = split_digits(line.trim_start_matches(' '));
    let mark = rest.chars().next()?;
    let width = line.len() - rest.len();
    let is_gutter = match mark {
        // Padding tells `cat -n` from a table whose first column counts up.
        '\t' => width == 6,
        ':' | '-' => is_search && width == digits.len(),
        _ => false,
    };
    let number = digits.parse::<u32>().ok().filter(|_| is_gutter)?.into();
    Some(Gutter { number, mark, text: &rest[1..] })
}
