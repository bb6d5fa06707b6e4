//! Where the money went, from the clients' own usage records. It stores nothing.
//!
//! `cost` prices a request, `context` splits it among its causes, and `tally` adds those up to a [`Report`].

mod advice;
mod context;
mod cost;
mod report;
mod tally;
#[cfg(test)]
mod tests;
mod text;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use rtk_accounts::Prices;
use rtk_redact::Redactor;
use rtk_transcripts::usage::{self, Place};

pub use report::{
    Advice, Cause, Conversation, DayCause, MissCause, Misses, Report, Row, Share, Skipped, Usage, Usd,
};

pub struct Options<'o> {
    pub prices: &'o Prices,
    /// The first day, in `zone`.
    pub since: Option<Date>,
    pub zone: TimeZone,
    pub redactor: &'o Redactor,
    /// The clients that rtk is set up for, which need no advice to do so.
    pub set_up: &'o [&'o str],
}

/// `progress` gets the bytes read so far, and their total.
pub fn report(places: &[Place], options: &Options, progress: &mut dyn FnMut(u64, u64)) -> Report {
    let start = options.since.and_then(|day| options.zone.to_timestamp(day.into()).ok());
    let mut tally = tally::Tally::new(options, progress);
    let skipped = usage::scan(places, start, &mut tally);
    tally.report(skipped)
}
