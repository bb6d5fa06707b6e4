//! Powers that no fraction equals, as `exp(exponent * ln(base))` on whole numbers scaled by a power of two.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Invalid, power_of_ten};

/// The significant digits that an approximate result keeps.
const DIGITS: i32 = 40;
/// An expression is worked out with this many bits, and again with half as many, to see which digits hold.
const FINE_BITS: u64 = 512;
const MAX_DOUBLINGS: u32 = 4096;

pub fn settle(evaluate: impl Fn(u64) -> Result<BigRational, Invalid>) -> Result<BigRational, Invalid> {
    let (coarse, fine) = (evaluate(FINE_BITS / 2)?, evaluate(FINE_BITS)?);
    // What shrinks as the precision grows is only the error, as in `(2^0.5)^2 - 2`.
    if fine.abs() <= coarse.abs() * power_of_ten(-DIGITS) {
        return Ok(BigRational::zero());
    }
    let length = |whole: &BigInt| whole.magnitude().to_string().len() as i32;
    let unit = power_of_ten(length(fine.numer()) - length(fine.denom()) - DIGITS);
    if (coarse - &fine).abs() > unit { Err(Invalid::InexactRoot) } else { Ok((fine / &unit).round() * unit) }
}

/// The base must be positive.
pub fn power(base: &BigRational, exponent: &BigRational, bits: u64) -> Result<BigRational, Invalid> {
    if exponent.to_integer().bits() > 64 {
        return Err(Invalid::TooLarge);
    }
    let two_to = |times: i32| BigRational::from_integer(2.into()).pow(times);
    let ln_two = ln(&two_to(1), bits);
    let halvings = base.numer().bits() as i32 - base.denom().bits() as i32;
    let ln_base = ln(&(base / two_to(halvings)), bits) + &ln_two * halvings;
    let ln_result = ln_base * exponent.numer() / exponent.denom();
    let doublings = (&ln_result / &ln_two).to_i32().filter(|times| times.unsigned_abs() <= MAX_DOUBLINGS);
    let doublings = doublings.ok_or(Invalid::TooLarge)?;
    Ok(BigRational::from_integer(exp(&(ln_result % ln_two), bits)) * two_to(doublings - bits as i32))
}

/// The series of `2 atanh((x - 1) / (x + 1))`, which is quick from 1/2 to 2.
fn ln(x: &BigRational, bits: u64) -> BigInt {
    let one = BigInt::one() << bits;
    let mut term = (x.numer() - x.denom()) * &one / (x.numer() + x.denom());
    let square = &term * &term / &one;
    let (mut sum, mut odd) = (BigInt::zero(), 1_u32);
    while !term.is_zero() {
        sum += &term / odd;
        term = term * &square / &one;
        odd += 2;
    }
    sum * 2
}

fn exp(x: &BigInt, bits: u64) -> BigInt {
    let one = BigInt::one() << bits;
    let (mut sum, mut term, mut index) = (BigInt::zero(), one.clone(), 1_u32);
    while !term.is_zero() {
        sum += &term;
        term = term * x / &one / index;
        index += 1;
    }
    sum
}
