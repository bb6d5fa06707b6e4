//! An exact number or a date, with parsing and formatting.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// How many digits of an endless decimal are shown, not counting its leading zeros.
const SHOWN_DIGITS: usize = 10;

/// Displays as its canonical text, except that an endless decimal is cut short: `0.3333333333…`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(BigRational),
    Date(Date),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a number (-1234.5, 1/3) or a date (2024-01-31)")]
pub struct NotAValue(pub String);

impl Value {
    /// `-1234.5`, `1/3` or `2024-01-31`. Equal values have the same text, and `parse` reads it back.
    pub fn canonical(&self) -> String {
        match self {
            Self::Date(date) => date.to_string(),
            Self::Number(number) => match decimal_places(number.denom().magnitude()) {
                Some(places) => cut_at(number, places),
                None => number.to_string(),
            },
        }
    }

    /// `≈1.4142135623…`, for a value that is not exact.
    pub fn approximately(&self) -> String {
        let Self::Number(number) = self else { return self.to_string() };
        let leading_zeros = number.denom().bits().saturating_sub(number.numer().bits()) * 3 / 10;
        let places = SHOWN_DIGITS + leading_zeros as usize;
        let is_short = decimal_places(number.denom().magnitude()).is_some_and(|all| all <= places);
        if is_short { format!("≈{self}") } else { format!("≈{}…", cut_at(number, places)) }
    }

    pub fn as_number(&self) -> Option<&BigRational> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_date(&self) -> Option<Date> {
        if let Self::Date(date) = self { Some(*date) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) if decimal_places(number.denom().magnitude()).is_none() => {
                let leading_zeros = number.denom().bits().saturating_sub(number.numer().bits()) * 3 / 10;
                out.pad(&(cut_at(number, SHOWN_DIGITS + leading_zeros as usize) + "…"))
            }
            _ => out.pad(&self.canonical()),
        }
    }
}

/// Parses canonical texts, and also decimals with extra zeros.
impl FromStr for Value {
    type Err = NotAValue;

    fn from_str(text: &str) -> Result<Self, NotAValue> {
        let date = || text.parse().ok().filter(|date: &Date| date.to_string() == text).map(Self::Date);
        plain_number(text).map(Self::Number).or_else(date).ok_or_else(|| NotAValue(text.to_owned()))
    }
}

fn plain_number(text: &str) -> Option<BigRational> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let size = match (unsigned.split_once('/'), unsigned.split_once('.')) {
        (Some((above, below)), _) if is_digits(above) && is_digits(below) => unsigned.parse().ok()?,
        (_, Some((whole, fraction))) if is_digits(whole) && is_digits(fraction) => {
            scaled(&[whole, fraction].concat(), -i32::try_from(fraction.len()).ok()?)
        }
        _ if is_digits(unsigned) => scaled(unsigned, 0),
        _ => return None,
    };
    Some(if unsigned.len() < text.len() { -size } else { size })
}

/// ASCII digits times a power of ten.
pub(crate) fn scaled(digits: &str, exponent: i32) -> BigRational {
    // Nearly every number fits a machine word, where reducing the fraction is much faster.
    if let (Ok(small), -18..=0) = (digits.parse::<u64>(), exponent) {
        let (above, below) = num_rational::Ratio::new(small, 10_u64.pow(exponent.unsigned_abs())).into_raw();
        return BigRational::new_raw(above.into(), below.into());
    }
    let whole: BigInt = digits.parse().expect("the caller passes digits");
    let power = BigInt::from(10).pow(exponent.unsigned_abs());
    if exponent < 0 { BigRational::new(whole, power) } else { BigRational::from_integer(whole * power) }
}

/// How many decimal places a fraction with this denominator has. `None` if they never end.
fn decimal_places(denominator: &BigUint) -> Option<usize> {
    let twos = denominator.trailing_zeros()?;
    let odd = denominator >> twos;
    if odd.is_one() {
        return twos.to_usize();
    }
    // Only one power of five has this many bits.
    let fives = ((odd.bits() - 1) as f64 / 5_f64.log2()).ceil() as u32;
    (BigUint::from(5_u8).pow(fives) == odd).then_some(twos.max(fives.into()) as usize)
}

fn cut_at(number: &BigRational, places: usize) -> String {
    if places.is_zero() {
        return number.to_integer().to_string();
    }
    let power = BigUint::from(10_u8).pow(places as u32);
    let digits = (number.numer().magnitude() * power / number.denom().magnitude()).to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{fraction}", if number.is_negative() { "-" } else { "" })
}
