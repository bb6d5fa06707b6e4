//! The affixes that belong to a number: signs, parentheses, currency, percent and multipliers.

use std::ops::Range;

use rtk_data::table::number::is_unit;

use super::line::{EDGE, Line, is_space, is_word_char};

const PARENTHESES: &str = "its parentheses may be an aside or a minus; write a minus sign, or drop them";
const TRAILING: &str = "the dash after it may be a minus; put the minus first, or drop it";
const MULTIPLE: &str = "what follows it may be a unit or a multiple; write the number in full";
const DASH: &str = "the dash before it may be a minus; join it to the number, or drop it";
/// An amount in parentheses right after one of these words is negative, not an aside.
const LINKING: &[&str] = &["of", "is", "was", "are", "were", "to", "at", "by", "from", "and"];

pub(super) struct Affixed {
    pub span: Range<usize>,
    /// The power of ten that a percent sign or a multiplier stands for.
    pub shift: i32,
    pub is_negative: bool,
    pub has_unit: bool,
    pub doubt: Option<&'static str>,
}

pub(super) fn is_currency(text: &str) -> bool {
    !text.is_empty() && text != "%" && is_unit(text)
}

fn is_minus(sign: char) -> bool {
    matches!(sign, '-' | '−' | '–' | '‐' | '‑')
}

/// The start of the currency that ends here, or one space before.
fn currency_before(line: &Line, at: usize) -> Option<usize> {
    let end = at - usize::from(is_space(line.before(at)));
    let mut starts = end.saturating_sub(3).max(line.taken)..end;
    starts.find(|&start| {
        let is_in_word = is_word_char(line.at(start)) && is_word_char(line.before(start));
        !is_in_word && is_currency(&line.text(start..end))
    })
}

/// The end of the currency that starts here, or after one space, unless it is the prefix of the next number.
fn currency_after(line: &Line, at: usize) -> Option<usize> {
    let start = line.after_space(at);
    (start + 1..=start + 3)
        .rev()
        .find(|&end| !is_word_char(line.at(end)) && is_currency(&line.text(start..end)))
}

pub(super) fn has_currency(line: &Line, digits: Range<usize>) -> bool {
    currency_before(line, digits.start).or_else(|| currency_after(line, digits.end)).is_some()
}

/// The end of the percent sign or multiplier that follows, and its power of ten.
pub(super) fn multiple_after(line: &Line, at: usize, is_money: bool) -> Option<(usize, i32)> {
    let (word, end) = line.word_after(at);
    let start = line.after_space(at);
    let is_joined = start == at;
    // The case of a single letter matters: `5k` is 5000, and `5K` may be a temperature.
    let word = if word.len() > 1 { word.to_lowercase() } else { word };
    let shift = match (line.at(start), word.as_str()) {
        ('%', _) => return Some((start + 1, -2)),
        ('‰', _) => return Some((start + 1, -3)),
        (_, "per" | "pour" | "por") => {
            let (next, end) = line.word_after(end + usize::from(line.at(end) == '-'));
            return ["cent", "cento", "ciento"].contains(&next.to_lowercase().as_str()).then_some((end, -2));
        }
        (_, "percent" | "pct" | "prozent" | "procent") => -2,
        (_, "thousand" | "thousands" | "tsd" | "tausend") => 3,
        (_, "k") if is_joined || is_money => 3,
        (_, "K") if is_money => 3,
        (_, "lakh" | "lakhs") => 5,
        (_, "million" | "millions" | "millionen" | "millones" | "milioni" | "miljoen" | "mio" | "mln") => 6,
        // `MN` is also a state, and `TN` another.
        (_, "mn") if is_joined || line.at(start + 1) == 'n' => 6,
        (_, "M" | "m") if is_money => 6,
        (_, "mm") if is_money && (is_joined || line.at(start) == 'M') => 6,
        (_, "crore" | "crores") => 7,
        (_, "billion" | "billions" | "bn" | "bln" | "mrd" | "mld") => 9,
        (_, "milliarde" | "milliarden" | "milliard" | "milliards" | "miliardi" | "miljard") => 9,
        (_, "B") if is_money => 9,
        (_, "b") if is_money && is_joined => 9,
        (_, "trillion" | "trillions" | "trn" | "trln" | "billionen") => 12,
        (_, "tn") if is_money && (is_joined || line.at(start + 1) == 'n') => 12,
        (_, "T" | "t") if is_money && is_joined => 12,
        _ => return None,
    };
    Some((end, shift))
}

/// Whether what follows may be a multiplier, but has other meanings too: `mil` is a million or a thousand.
fn may_be_multiple(line: &Line, digits: &Range<usize>, is_money: bool) -> bool {
    let (word, end) = line.word_after(digits.end);
    let is_amount = is_money || line.text(digits.clone()).contains(['.', ',']);
    match word.as_str() {
        "" => "万萬億亿兆".contains(line.at(end)),
        _ if matches!(line.at(end), '-' | '&' | '/') => false,
        "M" | "mil" | "bil" | "tn" | "Bio" | "hundred" => true,
        "B" | "b" | "T" | "mill" => is_amount && end > digits.end + word.len(),
        _ => false,
    }
}

pub(super) fn with_affixes(line: &Line, digits: Range<usize>) -> Affixed {
    let mut affixed =
        Affixed { span: digits.clone(), shift: 0, is_negative: false, has_unit: false, doubt: None };
    affixed.take_sign(line);
    affixed.take_currency_before(line);
    affixed.take_sign(line);
    affixed.take_spaced_minus(line);
    affixed.take_ending(line);
    if affixed.shift == 0 && may_be_multiple(line, &digits, affixed.has_unit) {
        affixed.doubt = Some(MULTIPLE);
    }
    affixed.take_parentheses(line, &digits);
    affixed.take_trailing_minus(line);
    affixed
}

impl Affixed {
    fn take_currency_before(&mut self, line: &Line) {
        if let Some(start) = currency_before(line, self.span.start) {
            (self.span.start, self.has_unit) = (start, true);
        }
    }

    fn take_sign(&mut self, line: &Line) {
        let start = self.span.start;
        // A dash and a space usually start a list item. They are a minus only if the number fills the cell.
        let is_apart = start == 2
            && line.at(1) == ' '
            && line.fills_cell(&(0..line.run(start, |sign| !sign.is_alphabetic())));
        let Some(at) = start.checked_sub(1 + usize::from(is_apart)).filter(|at| *at >= line.taken) else {
            return;
        };
        let last = line.before(at);
        let is_bound = is_word_char(last) || is_minus(last) || (at > 0 && at == line.taken);
        let is_free =
            !is_bound || currency_before(line, at).is_some() || (line.at(at) == '−' && at != line.taken);
        if is_free && !self.is_negative && (is_minus(line.at(at)) || line.at(at) == '+') {
            (self.span.start, self.is_negative) = (at, line.at(at) != '+');
        }
    }

    /// `Loss: - $500`. After a name, as in `Rent - $500`, the dash only separates.
    fn take_spaced_minus(&mut self, line: &Line) {
        let Some(at) = self.span.start.checked_sub(2).filter(|at| *at >= line.taken) else { return };
        if self.is_negative || !is_minus(line.at(at)) || !is_space(line.at(at + 1)) {
            return;
        }
        let gap = line.run_back(at, |sign| is_space(sign) || sign == '*');
        let follows_value = gap > 0 && gap == line.taken;
        let is_sure = (line.at(at) == '−' && !follows_value)
            || matches!(line.before(gap), '=' | '(')
            || (gap < at && LINKING.contains(&line.word_before(gap).as_str()));
        let follows_label = line.before(gap) == ':';
        if is_sure || (follows_label && self.has_unit) {
            (self.span.start, self.is_negative) = (at, true);
        } else if follows_label {
            self.doubt = Some(DASH);
        }
    }

    fn take_ending(&mut self, line: &Line) {
        let end = self.span.end;
        let is_money = self.has_unit || currency_after(line, line.word_after(end).1).is_some();
        if let Some((end, shift)) = multiple_after(line, end, is_money).filter(|_| self.shift == 0) {
            (self.span.end, self.shift) = (end, shift);
        }
        if let Some(end) = currency_after(line, self.span.end).filter(|_| !self.has_unit) {
            self.span.end = end;
        }
        self.has_unit |= self.span.end > end;
    }

    fn take_parentheses(&mut self, line: &Line, digits: &Range<usize>) {
        let (open, close) =
            (line.run_back(self.span.start, is_space), line.short_run(self.span.end, is_space));
        if line.before(open) != '('
            || line.at(close) != ')'
            || open <= line.taken
            || self.is_negative
            || line.at(self.span.start) == '+'
        {
            return;
        }
        let mut outer = Affixed { span: open - 1..close + 1, ..*self };
        outer.take_currency_before(line);
        outer.take_ending(line);
        let is_plain = !outer.has_unit && digits.clone().all(|at| line.is_digit(at));
        let is_year = is_plain
            && line.text(digits.clone()).parse().is_ok_and(|year: u16| (1800..=2100).contains(&year));
        let gap = line.run_back(outer.span.start, |sign| is_space(sign) || sign == '*');
        let follows_value = gap > 0 && gap == line.taken;
        let is_set_apart = matches!(line.before(gap), EDGE | ':' | '=' | '\t' | '|')
            || line.text(gap..outer.span.start).contains("  ");
        let next = line.short_run(outer.span.end, char::is_whitespace);
        let ends_entry = next == line.len() || line.is_digit(next) || line.at(next) == '(';
        let is_small = is_plain && digits.len() <= 2;
        if line.fills_cell(&outer.span) || is_set_apart || outer.span.len() > close + 2 - open {
            *self = Affixed { is_negative: true, ..outer };
        } else if is_year || (follows_value && self.shift < 0) {
            // `Smith (2020)` and `500 (25%)`.
        } else if LINKING.contains(&line.word_before(gap).as_str()) && !is_small
            || (ends_entry && !is_small && self.shift >= 0 && line.setting == super::Setting::Prose)
        {
            *self = Affixed { is_negative: true, ..outer };
        } else {
            *self = Affixed { doubt: Some(PARENTHESES), ..outer };
        }
    }

    fn take_trailing_minus(&mut self, line: &Line) {
        let end = self.span.end;
        if self.is_negative || !is_minus(line.at(end)) || !line.at(end + 1).is_whitespace() {
            return;
        }
        self.span.end += 1;
        self.take_ending(line);
        if line.fills_cell(&self.span) { self.is_negative = true } else { self.doubt = Some(TRAILING) }
    }
}
