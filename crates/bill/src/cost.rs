//! What one request costs, and exact division of an amount. Pure.

use rtk_accounts::Model;
use rtk_transcripts::usage::{Request, RequestKind};

use crate::{Usage, Usd};

/// All zero for a model without a price.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub input: Usd,
    pub cache_read: Usd,
    pub cache_write: Usd,
    pub output: Usd,
    /// Of one token read from the cache, in the unit of [`Usd`].
    pub read_price: f64,
}

impl Cost {
    pub fn of(request: &Request, model: Option<&Model>) -> Self {
        let Some(model) = model else { return Self::default() };
        // A remainder may be the sum of many short requests.
        let is_one = request.kind != RequestKind::Remainder;
        let long = model.long_context.filter(|long| is_one && sent_tokens(request) > long.above);
        let (input_factor, output_factor) =
            long.map_or((1.0, 1.0), |long| (long.input_factor.get(), long.output_factor.get()));
        let per_token = |per_million: f64| per_million * 1e3;
        let usd = |tokens: u64, price: f64| Usd(((tokens as f64 * per_token(price)).round() as u64).into());
        let sent = |tokens, price: Option<f64>| usd(tokens, price.unwrap_or(model.input) * input_factor);
        let writes = [
            sent(request.cache_write_5m, model.cache_write),
            sent(request.cache_write_1h, model.cache_write_1h.or(model.cache_write)),
        ];
        Self {
            input: sent(request.input, None),
            cache_read: sent(request.cache_read, model.cache_read),
            cache_write: writes.into_iter().sum(),
            output: usd(request.output, model.output.unwrap_or_default() * output_factor),
            read_price: per_token(model.cache_read.unwrap_or(model.input) * input_factor),
        }
    }

    /// All but the output.
    pub fn sent(&self) -> Usd {
        Usd(self.input.0 + self.cache_read.0 + self.cache_write.0)
    }

    pub fn total(&self) -> Usd {
        Usd(self.sent().0 + self.output.0)
    }
}

pub fn sent_tokens(request: &Request) -> u64 {
    request.input + request.cache_read + request.cache_write_5m + request.cache_write_1h
}

pub fn usage(request: &Request, model: Option<&Model>, cost: &Cost) -> Usage {
    let tokens = sent_tokens(request) + request.output;
    Usage {
        requests: (request.kind != RequestKind::Remainder).into(),
        input_tokens: request.input,
        cache_read_tokens: request.cache_read,
        cache_write_tokens: request.cache_write_5m + request.cache_write_1h,
        output_tokens: request.output,
        tokens,
        unpriced_tokens: model.map_or(tokens, |model| model.output.map_or(request.output, |_| 0)),
        usd: model.map(|_| cost.total()),
    }
}

/// Parts in proportion to the weights, which add up to the amount exactly. With no weight, the last has it all.
pub fn divide(amount: u128, weights: &[f64]) -> impl Iterator<Item = u128> {
    let total: f64 = weights.iter().sum();
    let (mut weighed, mut given) = (0.0, 0);
    weights.iter().enumerate().map(move |(place, weight)| {
        weighed += weight;
        let due = if place + 1 == weights.len() {
            amount
        } else {
            (amount as f64 * (weighed / total)).round() as u128
        };
        let part = due.clamp(given, amount) - given;
        given += part;
        part
    })
}
