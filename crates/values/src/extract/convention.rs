//! Infers a file's decimal mark and its order of day and month from its unambiguous values.

use crate::scan::Reading;
use crate::{NumberFormat, Value};

const BOTH_MARKS: &str = "the file does not show whether this mark is for thousands or decimals; pass --number-format us (1,234.5) or eu (1.234,5)";
const ODD_MARK: &str = "its decimal mark is not that of the numbers round it; correct it, or pass --number-format us (1,234.5) or eu (1.234,5)";
const NOT_US: &str = "not a number in the us format (1,234.5); correct it, or pass --number-format eu";
const NOT_EU: &str = "not a number in the eu format (1.234,5); correct it, or pass --number-format us";
const BOTH_ORDERS: &str = "the file does not show whether the day or the month is first; write YYYY-MM-DD";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    /// The decimal point, or the month first.
    Us,
    Eu,
}

/// How many values can be read only the US way, and how many only the European way.
#[derive(Debug, Clone, Copy, Default)]
struct Votes {
    us: usize,
    eu: usize,
}

impl Votes {
    fn count(&mut self, fits_us: bool, fits_eu: bool) {
        self.us += usize::from(fits_us && !fits_eu);
        self.eu += usize::from(fits_eu && !fits_us);
    }

    fn unanimous(self) -> Option<Side> {
        match (self.us, self.eu) {
            (1.., 0) => Some(Side::Us),
            (0, 1..) => Some(Side::Eu),
            _ => None,
        }
    }

    /// The unanimous side, or the hint if there are no votes.
    fn or_hint(self, hint: Option<Side>) -> Option<Side> {
        if self.us + self.eu == 0 { hint } else { self.unanimous() }
    }
}

/// The evidence for a notation in one column, or in the whole file.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Evidence {
    marks: Votes,
    orders: Votes,
    /// There is a value like `$1,200` or `60,000`, whose comma is almost never a decimal mark.
    has_comma_thousands: bool,
}

impl Evidence {
    pub fn count(&mut self, reading: &Reading, text: &str) {
        match reading {
            Reading::Marked { us, eu } => {
                self.marks.count(us.is_some(), eu.is_some());
                let is_money = text.contains(['$', '£', '¥', '₹']) && !text.contains("R$")
                    || text.contains("USD")
                    || text.contains("GBP");
                self.has_comma_thousands |=
                    us.is_some() && (text.contains(",000") || is_money && text.contains(','));
            }
            Reading::NumericDate { month_first, day_first } => {
                self.orders.count(month_first.is_some(), day_first.is_some())
            }
            _ => {}
        }
    }
}

/// What the kind of file suggests about its decimal mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Hint {
    #[default]
    None,
    /// JSON and comma-separated tables.
    DecimalPoint,
    /// English prose, where `pages 3,4` is likelier than a decimal comma, so such a number is no evidence for others.
    English,
}

pub(super) struct Convention {
    pub format: NumberFormat,
    pub hint: Hint,
    pub file: Evidence,
}

impl Convention {
    /// The value, or the reason to skip it.
    pub fn settle(&self, reading: Reading, text: &str, column: &Evidence) -> Result<Value, &'static str> {
        match reading {
            Reading::Sure(value) => Ok(value),
            Reading::Skipped(reason) => Err(reason),
            Reading::Marked { us, eu } => match self.mark(us.is_some(), eu.is_some(), text, column)? {
                Side::Us => us.ok_or(NOT_US),
                Side::Eu => eu.ok_or(NOT_EU),
            }
            .map(Value::Number),
            Reading::NumericDate { month_first, day_first } => {
                // Where dates are written with points, the day is first.
                let hint = text.split(' ').next().is_some_and(|day| day.contains('.')).then_some(Side::Eu);
                match column.orders.or_hint(self.file.orders.or_hint(hint)) {
                    _ if month_first.is_none() || day_first.is_none() => month_first.or(day_first),
                    Some(Side::Us) => month_first,
                    Some(Side::Eu) => day_first,
                    None => None,
                }
                .map(Value::Date)
                .ok_or(BOTH_ORDERS)
            }
        }
    }

    fn mark(
        &self,
        fits_us: bool,
        fits_eu: bool,
        text: &str,
        column: &Evidence,
    ) -> Result<Side, &'static str> {
        let Votes { us, eu } = column.marks;
        let has_both_marks = text.contains('.') && text.contains(',');
        match (self.format, fits_us, fits_eu) {
            (NumberFormat::Us, ..) => Ok(Side::Us),
            (NumberFormat::Eu, ..) => Ok(Side::Eu),
            (_, true, false) => (us >= eu || has_both_marks).then_some(Side::Us).ok_or(ODD_MARK),
            (_, false, _) => (eu >= us || has_both_marks).then_some(Side::Eu).ok_or(ODD_MARK),
            _ => {
                let hint = (self.hint != Hint::None || self.file.has_comma_thousands).then_some(Side::Us);
                let side = column.marks.or_hint(self.file.marks.or_hint(hint));
                let is_disputed = side == Some(Side::Eu)
                    && (self.hint == Hint::English || column.has_comma_thousands && eu == 1);
                side.filter(|_| !is_disputed).ok_or(BOTH_MARKS)
            }
        }
    }
}
