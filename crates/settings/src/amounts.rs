//! Types for prices and budgets. They reject figures that would make a report meaningless.

use serde::{Deserialize, Serialize};

/// A finite number, zero or more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

impl Amount {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);
    /// Far beyond any price or limit, and small enough that no product of amounts overflows.
    const MAX_VALUE: f64 = 1e12;

    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match (0.0..=Self::MAX_VALUE).contains(&number) {
            true => Ok(Self(number.abs())),
            false => Err(format!("expected a number from 0 to {:e}", Self::MAX_VALUE)),
        }
    }
}

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: Amount,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_write_1h: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub long_context: Option<LongContext>,
}

/// A request with more input tokens than `above` costs a multiple of the usual prices, for all of its tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LongContext {
    pub above: u64,
    /// Also for cache reads and writes.
    pub input_factor: Amount,
    pub output_factor: Amount,
}
