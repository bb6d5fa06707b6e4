//! A result as somebody wrote it, and whether it is the exact value or a correct rounding of it.

use std::str::FromStr;

use num_rational::BigRational;
use num_traits::Signed;

use super::{Invalid, MAX_EXPRESSION_BYTES, power_of_ten};
use crate::Value;
use crate::value::scaled;

const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫₴₦₱฿";
const MAX_EXPONENT: u32 = 5000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    value: BigRational,
    /// The power of ten of the last digit given. A fraction has none, and must be exact.
    last_place: Option<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Exact,
    Rounded,
    Mismatch,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Rounded => "rounded",
            Self::Mismatch => "mismatch",
        }
    }
}

impl Claim {
    pub(crate) fn rounded(value: BigRational, last_place: Option<i32>) -> Self {
        Self { value, last_place }
    }

    /// What one in the last digit is worth.
    pub(crate) fn unit(&self) -> Option<BigRational> {
        self.last_place.map(power_of_ten)
    }

    pub fn value(&self) -> Value {
        Value::Number(self.value.clone())
    }

    pub fn judge(&self, exact: &Value) -> Verdict {
        if self.is_too_coarse(exact) { Verdict::Mismatch } else { self.judge_digits(exact) }
    }

    /// Whether the claim is a correct rounding that is still off by more than a fifth, as 0 is for 33%.
    pub fn is_too_coarse(&self, exact: &Value) -> bool {
        let is_far = |exact: &BigRational| (exact - &self.value).abs() * crate::BigInt::from(5) > exact.abs();
        self.judge_digits(exact) == Verdict::Rounded && exact.as_number().is_some_and(is_far)
    }

    /// A half may round away from zero, as in a spreadsheet, or to even.
    pub(super) fn judge_digits(&self, exact: &Value) -> Verdict {
        let Some(exact) = exact.as_number() else { return Verdict::Mismatch };
        if *exact == self.value {
            return Verdict::Exact;
        }
        let Some(unit) = self.last_place.map(power_of_ten) else { return Verdict::Mismatch };
        let (claimed, exact) = (&self.value / &unit, exact / &unit);
        let is_tie = *exact.denom() == 2.into() && (claimed == exact.floor() || claimed == exact.ceil());
        if claimed == exact.round() || (is_tie && !claimed.numer().bit(0)) {
            Verdict::Rounded
        } else {
            Verdict::Mismatch
        }
    }

    /// What the claim should have been, at the decimals that it gave, unless those are too few.
    pub fn corrected(&self, exact: &Value) -> Value {
        match (exact.as_number(), self.last_place.map(power_of_ten)) {
            (Some(number), Some(unit)) => {
                let rounded = Self { value: (number / &unit).round() * unit, ..*self };
                if rounded.is_too_coarse(exact) { exact.clone() } else { rounded.value() }
            }
            _ => exact.clone(),
        }
    }
}

impl FromStr for Claim {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let claim = if text.len() <= MAX_EXPRESSION_BYTES { signed(text.trim()) } else { None };
        claim.ok_or_else(|| Invalid::NotAResult(text.chars().take(60).collect()))
    }
}

fn signed(text: &str) -> Option<Claim> {
    let text = without_currency(text);
    let in_parentheses = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match in_parentheses.or_else(|| text.strip_prefix(['-', '−'])) {
        Some(size) => unsigned(size).map(|claim| Claim { value: -claim.value, ..claim }),
        None => unsigned(text.strip_prefix('+').unwrap_or(text)),
    }
}

fn without_currency(text: &str) -> &str {
    text.trim_matches(|next| CURRENCY_SIGNS.contains(next)).trim()
}

fn unsigned(text: &str) -> Option<Claim> {
    let text = without_currency(text);
    if text.contains('/') {
        let fraction = text.parse::<Value>().ok()?.as_number().filter(|size| !size.is_negative())?.clone();
        return Some(Claim { value: fraction, last_place: None });
    }
    let (text, percent) = text.strip_suffix('%').map_or((text, 0), |rest| (rest.trim_end(), -2));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, decimals) = digits(mantissa)?;
    let place = exponent - decimals.len() as i32;
    let value = scaled(&format!("{whole}{decimals}"), place + percent);
    // Claims such as `1e6` and `0.0e9` do not count as rounded to millions or billions, only to whole numbers.
    let is_scientific = !decimals.is_empty() && whole.bytes().any(|digit| digit != b'0');
    let place = if is_scientific { place } else { place.min(0) };
    Some(Claim { value, last_place: Some(place + percent) })
}

/// The digits before and after the decimal mark.
fn digits(text: &str) -> Option<(String, &str)> {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    // A single point is a decimal point, as rgt prints it. Other marks are first tried as thousands marks.
    if text.matches('.').count() != 1
        && let Some(whole) = ungrouped(text)
    {
        return Some((whole, ""));
    }
    let mark = text.rfind(['.', ','])?;
    let (whole, decimals) = (&text[..mark], &text[mark + 1..]);
    if whole.contains(&text[mark..=mark]) || !is_digits(decimals) || text.len() == 1 {
        return None;
    }
    Some((if whole.is_empty() { String::new() } else { ungrouped(whole)? }, decimals))
}

/// Removes the thousands marks. `None` unless they are all the same and correctly placed.
fn ungrouped(text: &str) -> Option<String> {
    let Some(mark) = text.chars().find(|next| !next.is_ascii_digit()) else {
        return (!text.is_empty()).then(|| text.to_owned());
    };
    let groups: Vec<&str> = text.split(mark).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let middle_is = |size| middle.iter().all(|group| group.len() == size);
    // Lakhs and crores are grouped in twos: 12,34,567.
    let is_grouped = (1..=3).contains(&first.len()) && last.len() == 3 && (middle_is(3) || middle_is(2));
    let whole = groups.concat();
    let is_mark = ",.'’_ \u{a0}\u{2009}\u{202f}".contains(mark);
    (is_mark && is_grouped && !first.starts_with('0') && whole.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(whole)
}
