//! Operations on any number of values.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::Invalid;
use crate::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aggregate {
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Count,
}

impl Aggregate {
    pub const ALL: [Self; 6] = [Self::Sum, Self::Mean, Self::Median, Self::Min, Self::Max, Self::Count];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "SUM",
            Self::Mean => "MEAN",
            Self::Median => "MEDIAN",
            Self::Min => "MIN",
            Self::Max => "MAX",
            Self::Count => "COUNT",
        }
    }

    pub(super) fn of(self, values: &[Value]) -> Result<BigRational, Invalid> {
        let count = BigRational::from_integer(values.len().into());
        let numbers = || {
            let numbers: Option<Vec<_>> = values.iter().map(Value::as_number).collect();
            numbers.filter(|numbers| !numbers.is_empty()).ok_or(Invalid::NotNumbers(self.name()))
        };
        let ranked = |rank: usize| numbers().map(|mut all| (*all.select_nth_unstable(rank).1).clone());
        let last = values.len().saturating_sub(1);
        Ok(match self {
            Self::Sum => sum(&numbers()?),
            Self::Mean => sum(&numbers()?) / count,
            Self::Median => (ranked(last / 2)? + ranked(values.len() / 2)?) / BigInt::from(2),
            Self::Min => ranked(0)?,
            Self::Max => ranked(last)?,
            Self::Count => count,
        })
    }
}

/// Adds the numerators of each denominator first, since reducing a fraction at every step is slow.
fn sum(numbers: &[&BigRational]) -> BigRational {
    let mut above: HashMap<&BigInt, BigInt> = HashMap::new();
    for number in numbers {
        *above.entry(number.denom()).or_default() += number.numer();
    }
    above.into_iter().map(|(below, above)| BigRational::new(above, below.clone())).sum()
}
