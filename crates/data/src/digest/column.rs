//! Summarises one column of a table: its type, range and missing cells. Values are shown as written.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;

use super::leading_words;
use crate::table::{date, is_missing, number};

/// A column with at most this many distinct values lists them.
const MAX_LISTED: usize = 6;
const CELL_BYTES: usize = 40;

#[derive(Default)]
pub(super) struct Column {
    filled: usize,
    /// Words such as `NA`.
    missing: Tally,
    numbers: Values,
    /// The unit of the first number.
    unit: Option<String>,
    has_mixed_units: bool,
    has_fractions: bool,
    /// Some cell has a leading zero, so the whole column counts as codes and not numbers.
    has_codes: bool,
    dates: Values,
    first_two_digit_year: Option<String>,
    texts: Texts,
}

impl Column {
    /// Adds a cell that is not empty. Distinct values are counted only up to `max_different`.
    pub fn add(&mut self, line: usize, cell: &str, max_different: usize) {
        self.filled += 1;
        self.texts.add(cell, max_different);
        if is_missing(cell) {
            return self.missing.add(cell);
        }
        self.has_codes |=
            cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
        let has_digit = cell.contains(char::is_numeric);
        let number = has_digit.then(|| number::read(cell)).flatten();
        let date = (has_digit && number.is_none()).then(|| date::read(cell)).flatten();
        if let Some(number) = &number {
            self.has_mixed_units |= *self.unit.get_or_insert_with(|| number.unit.clone()) != number.unit;
            self.has_fractions |= cell.contains(['.', ',', 'e', 'E']);
        }
        let days = date.map(|date| [date.month_first, date.day_first]);
        if days == Some([None, None]) {
            self.first_two_digit_year.get_or_insert_with(|| cell.into());
        }
        self.numbers.add(
            line,
            cell,
            number.map(|number| [number.with_decimal_point, number.with_decimal_comma]),
        );
        self.dates.add(line, cell, days);
    }

    pub fn describe(&self, rows: usize) -> String {
        let description =
            self.as_numbers().or_else(|| self.as_dates()).unwrap_or_else(|| self.texts.describe(self.filled));
        match rows - self.filled {
            _ if self.filled == 0 => "blank".into(),
            0 => description,
            blanks => format!("{description}; {blanks} blank"),
        }
    }

    fn as_numbers(&self) -> Option<String> {
        let note = self.note_on_the_rest(&self.numbers).filter(|_| !self.has_codes)?;
        if self.has_mixed_units {
            return Some(format!("number in mixed units{note}"));
        }
        let kind = if self.has_fractions { "number" } else { "integer" };
        Some(self.numbers.range(kind, ["", " with decimal comma"], "decimals or thousands") + &note)
    }

    fn as_dates(&self) -> Option<String> {
        let note = self.note_on_the_rest(&self.dates)?;
        if let Some(short) = &self.first_two_digit_year {
            return Some(format!("date, ambiguous: {short} has a two-digit year{note}"));
        }
        Some(self.dates.range("date", [" with month first", " with day first"], "day or month first") + &note)
    }

    /// A note on the cells that are not of this type. `None` if there are too many for the column to have the type.
    fn note_on_the_rest(&self, values: &Values) -> Option<String> {
        let mut note: String = self.missing.listed().iter().map(|entry| format!("; {entry}")).collect();
        if let Some((line, cell)) = &values.first_other {
            note += &format!("; {} other, first \"{cell}\" on line {line}", values.others);
        }
        (4 * values.others <= self.filled && values.count > values.others).then_some(note)
    }
}

/// The cells that are of one type, each read under two conventions, and a count of those that are not.
#[derive(Default)]
struct Values {
    count: usize,
    conventions: [Convention; 2],
    /// The first value whose meaning differs between the conventions.
    first_doubtful: Option<String>,
    others: usize,
    first_other: Option<(usize, String)>,
}

#[derive(Default)]
struct Convention {
    min: Option<(f64, String)>,
    max: Option<(f64, String)>,
    first_unreadable: Option<String>,
}

impl Values {
    fn add(&mut self, line: usize, cell: &str, readings: Option<[Option<f64>; 2]>) {
        let Some(readings) = readings else {
            self.others += 1;
            self.first_other.get_or_insert_with(|| (line, leading_words(cell, CELL_BYTES)));
            return;
        };
        self.count += 1;
        if readings[0] != readings[1] {
            self.first_doubtful.get_or_insert_with(|| cell.into());
        }
        self.conventions.iter_mut().zip(readings).for_each(|(convention, value)| convention.add(cell, value));
    }

    /// Describes the range under the convention that fits every value. If both fit and differ, it says "ambiguous".
    fn range(&self, kind: &str, names: [&str; 2], doubt: &str) -> String {
        let [one, other] = &self.conventions;
        match (one.range(), other.range(), &self.first_doubtful) {
            (Some(range), Some(_), None) => format!("{kind}, {range}"),
            (Some(range), Some(other), Some(_)) if range == other => {
                format!("{kind}, {range} (ambiguous: {doubt})")
            }
            (Some(_), Some(_), Some(cell)) => format!("{kind}, ambiguous: {cell} may have {doubt}"),
            (Some(range), None, _) => format!("{kind}{}, {range}", names[0]),
            (None, Some(range), _) => format!("{kind}{}, {range}", names[1]),
            (None, None, _) => {
                let [one, other] = [other, one].map(|it| it.first_unreadable.as_deref().unwrap_or_default());
                format!("{kind} in mixed notations, such as {one} and {other}")
            }
        }
    }
}

impl Convention {
    fn add(&mut self, cell: &str, value: Option<f64>) {
        let Some(value) = value else {
            self.first_unreadable.get_or_insert_with(|| cell.into());
            return;
        };
        if self.min.as_ref().is_none_or(|(min, _)| value < *min) {
            self.min = Some((value, cell.into()));
        }
        if self.max.as_ref().is_none_or(|(max, _)| value > *max) {
            self.max = Some((value, cell.into()));
        }
    }

    fn range(&self) -> Option<String> {
        let (min, max) =
            self.min.as_ref().zip(self.max.as_ref()).filter(|_| self.first_unreadable.is_none())?;
        Some(if min.0 == max.0 { format!("always {}", min.1) } else { format!("{} to {}", min.1, max.1) })
    }
}

/// Counts the distinct cells, and keeps their texts while there are few.
#[derive(Default)]
struct Texts {
    hashes: HashSet<u64>,
    has_more: bool,
    short: Tally,
}

impl Texts {
    fn add(&mut self, cell: &str, max_different: usize) {
        if self.has_more {
            return;
        }
        let hash = self.hashes.hasher().hash_one(cell);
        if self.hashes.len() < max_different {
            self.hashes.insert(hash);
        } else {
            self.has_more = !self.hashes.contains(&hash);
        }
        if self.hashes.len() <= MAX_LISTED && cell.len() <= CELL_BYTES {
            self.short.add(cell);
        }
    }

    fn describe(&self, filled: usize) -> String {
        match self.hashes.len() {
            different if self.has_more => format!("text, more than {different} different"),
            different if different == filled => "text, all different".into(),
            different if different == self.short.0.len() => {
                format!("text, {}", self.short.listed().join(", "))
            }
            different => format!("text, {different} different"),
        }
    }
}

#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    fn add(&mut self, text: &str) {
        *self.0.entry(text.into()).or_default() += 1;
    }

    /// Each text with its count, the most frequent first.
    fn listed(&self) -> Vec<String> {
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        counts.into_iter().map(|(text, count)| format!("{count} \"{text}\"")).collect()
    }
}
