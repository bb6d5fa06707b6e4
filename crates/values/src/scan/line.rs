//! A line as characters that can be looked at in both directions, and its tokens.

use std::ops::Range;

use rtk_data::table::number::narrowed;

use super::Setting;
use crate::NumberFormat;

/// What is read beyond either end of the line.
pub(super) const EDGE: char = '\n';
/// The limit on looking before or after a token, which keeps the scan linear.
const MAX_LOOK_CHARS: usize = 40;

pub(super) struct Line {
    chars: Vec<char>,
    offsets: Vec<usize>,
    pub setting: Setting,
    pub format: NumberFormat,
    /// Where the last candidate ends.
    pub taken: usize,
}

/// Whether the character can be part of a token. CJK letters cannot, as they adjoin numbers without a space.
pub(super) fn is_word_char(sign: char) -> bool {
    sign.is_ascii_digit() || (sign.is_alphabetic() && sign < '\u{2e80}')
}

pub(super) fn is_space(sign: char) -> bool {
    matches!(sign, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}')
}

impl Line {
    pub fn new(text: &str, setting: Setting, format: NumberFormat) -> Self {
        let (mut chars, mut offsets, mut last) =
            (Vec::with_capacity(text.len()), Vec::with_capacity(text.len() + 1), EDGE);
        for (offset, sign) in text.char_indices() {
            // A full-width comma after an ASCII digit separates list items, so it is not narrowed.
            chars.push(if sign == '，' && last.is_ascii_digit() { sign } else { narrowed(sign) });
            offsets.push(offset);
            last = sign;
        }
        offsets.push(text.len());
        Self { chars, offsets, setting, format, taken: 0 }
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    pub fn at(&self, at: usize) -> char {
        self.chars.get(at).copied().unwrap_or(EDGE)
    }

    pub fn before(&self, at: usize) -> char {
        self.at(at.wrapping_sub(1))
    }

    pub fn is_digit(&self, at: usize) -> bool {
        self.at(at).is_ascii_digit()
    }

    pub fn text(&self, span: Range<usize>) -> String {
        self.chars.get(span).unwrap_or_default().iter().collect()
    }

    pub fn bytes(&self, span: Range<usize>) -> Range<usize> {
        self.offsets[span.start]..self.offsets[span.end]
    }

    pub fn fills_cell(&self, span: &Range<usize>) -> bool {
        self.setting == Setting::Cell && *span == (0..self.len())
    }

    /// The end of the run of matching characters that starts at `at`.
    pub fn run(&self, at: usize, is_in: impl Fn(char) -> bool) -> usize {
        at + self.chars.iter().skip(at).take_while(|sign| is_in(**sign)).count()
    }

    pub fn short_run(&self, at: usize, is_in: impl Fn(char) -> bool) -> usize {
        at + self.chars.iter().skip(at).take(MAX_LOOK_CHARS).take_while(|sign| is_in(**sign)).count()
    }

    /// The start of the run of matching characters that ends at `at`, at most `MAX_LOOK_CHARS` back.
    pub fn run_back(&self, at: usize, is_in: impl Fn(char) -> bool) -> usize {
        at - self.chars[..at].iter().rev().take(MAX_LOOK_CHARS).take_while(|sign| is_in(**sign)).count()
    }

    pub fn after_space(&self, at: usize) -> usize {
        at + usize::from(is_space(self.at(at)))
    }

    /// The word that starts here, or after one space, and its end.
    pub fn word_after(&self, at: usize) -> (String, usize) {
        let start = self.after_space(at);
        let end = self.short_run(start, is_word_char);
        (self.text(start..end), end)
    }

    /// The word that ends here, in lower case.
    pub fn word_before(&self, at: usize) -> String {
        self.text(self.run_back(at, is_word_char)..at).to_lowercase()
    }

    pub fn starts_token(&self, at: usize) -> bool {
        let is_free = || {
            matches!(
                self.before(at),
                EDGE | '-' | '−' | '+' | '(' | '$' | '€' | '£' | '=' | '<' | '>' | '\t' | ' '
            )
        };
        is_word_char(self.at(at)) || (self.at(at) == '.' && self.is_digit(at + 1) && is_free())
    }

    /// The end of the token at `start`: letters and digits, with the punctuation that joins them.
    pub fn token_end(&self, start: usize) -> usize {
        let mut at = self.run(start + 1, is_word_char);
        loop {
            let binds = match self.at(at) {
                '.' | '-' | '/' | '\\' | '_' => is_word_char(self.at(at + 1)),
                ',' | ':' | '\'' | '’' | '–' | '^' => self.is_digit(at - 1) && self.is_digit(at + 1),
                '+' | '−' => {
                    matches!(self.before(at), 'e' | 'E')
                        && self.is_digit(at.wrapping_sub(2))
                        && self.is_digit(at + 1)
                }
                _ => false,
            };
            if !binds {
                return at;
            }
            at = self.run(at + 1, is_word_char);
        }
    }
}
