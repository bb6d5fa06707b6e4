//! Exact arithmetic on fractions. Each step's cost is known, and checked, before the step is taken.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::parse::{Operator, Step};
use super::{Invalid, approximate, power_of_ten};

/// The limit for a numerator or a denominator: enough for ten years of daily compound interest.
const MAX_BITS: u64 = 1 << 16;
/// The limit for a value's whole part, and for the operand of an exact root.
const MAX_WHOLE_BITS: u64 = 1 << 12;
/// The limit for a whole expression, in the units of `Allowance::spend`.
const MAX_WORK: u64 = 1 << 33;

/// With a `precision`, in bits, a power that cannot be exact is approximated.
pub fn evaluate<'a>(
    steps: &[Step],
    precision: Option<u64>,
    parent: impl Fn(usize) -> Result<&'a BigRational, Invalid>,
) -> Result<BigRational, Invalid> {
    let mut allowance = Allowance { work: MAX_WORK, precision };
    let mut stack: Vec<BigRational> = Vec::new();
    let pop = |stack: &mut Vec<BigRational>| stack.pop().expect("the parser gives each step its operands");
    for step in steps {
        let value = match step {
            Step::Number { digits, exponent } => {
                allowance.apply(Operator::Multiply, digits.clone().into(), power_of_ten(*exponent))?
            }
            Step::Parent(index) => parent(*index)?.clone(),
            Step::Negate => -pop(&mut stack),
            Step::Apply(operator) => {
                let right = pop(&mut stack);
                allowance.apply(*operator, pop(&mut stack), right)?
            }
        };
        if bits(&value) > MAX_BITS || value.numer().bits() > value.denom().bits() + MAX_WHOLE_BITS {
            return Err(Invalid::TooLarge);
        }
        stack.push(value);
    }
    Ok(pop(&mut stack))
}

fn bits(value: &BigRational) -> u64 {
    value.numer().bits().max(value.denom().bits())
}

struct Allowance {
    /// The work that is left.
    work: u64,
    precision: Option<u64>,
}

impl Allowance {
    /// Charges for one operation. Reducing a fraction takes a pass for each bit, and each pass has a fixed cost too.
    fn spend(&mut self, bits: u64) -> Result<(), Invalid> {
        self.work = self.work.checked_sub(bits.saturating_mul(bits + 8192)).ok_or(Invalid::TooLarge)?;
        Ok(())
    }

    fn apply(
        &mut self,
        operator: Operator,
        left: BigRational,
        right: BigRational,
    ) -> Result<BigRational, Invalid> {
        self.spend(bits(&left) + bits(&right))?;
        Ok(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide | Operator::Remainder if right.is_zero() => return Err(Invalid::DivisionByZero),
            Operator::Divide => left / right,
            Operator::Remainder => {
                self.spend(bits(&left) + bits(&right))?;
                let rest = left % &right;
                if rest.is_zero() || rest.is_negative() == right.is_negative() { rest } else { rest + right }
            }
            Operator::Power => self.power(left, &right)?,
        })
    }

    fn power(&mut self, base: BigRational, exponent: &BigRational) -> Result<BigRational, Invalid> {
        if exponent.is_zero() {
            return Ok(BigRational::one());
        }
        if base.is_zero() {
            return if exponent.is_negative() { Err(Invalid::DivisionByZero) } else { Ok(base) };
        }
        let (times, degree) = (exponent.numer(), exponent.denom());
        if base.is_negative() && !degree.bit(0) {
            return Err(Invalid::EvenRootOfNegative);
        }
        if base.abs().is_one() {
            return Ok(if times.bit(0) { base } else { BigRational::one() });
        }
        let is_long =
            || bits(&base).saturating_mul(times.abs().to_u64().unwrap_or(u64::MAX)) > MAX_WHOLE_BITS;
        if let Some(precision) = self.precision.filter(|_| !degree.is_one() || is_long()) {
            self.spend(8 * precision)?;
            let size = approximate::power(&base.abs(), exponent, precision)?;
            return Ok(if base.is_negative() && times.bit(0) { -size } else { size });
        }
        let base = if degree.is_one() { base } else { self.root(&base, degree)? };
        // Checks a lower bound on the result's bits. The true size is at most twice that.
        let fits = |times: &i32| (bits(&base) - 1) * u64::from(times.unsigned_abs()) <= MAX_BITS;
        Ok(base.pow(times.to_i32().filter(fits).ok_or(Invalid::TooLarge)?))
    }

    fn root(&mut self, base: &BigRational, degree: &BigInt) -> Result<BigRational, Invalid> {
        if bits(base) > MAX_WHOLE_BITS {
            return Err(Invalid::InexactRoot);
        }
        self.spend(4 * bits(base))?;
        let degree = degree.to_u32().filter(|degree| u64::from(*degree) < bits(base));
        let degree = degree.ok_or(Invalid::InexactRoot)?;
        let exact_root = |whole: &BigInt| {
            Some(whole.nth_root(degree)).filter(|root| root.pow(degree) == *whole).ok_or(Invalid::InexactRoot)
        };
        Ok(BigRational::new_raw(exact_root(base.numer())?, exact_root(base.denom())?))
    }
}
