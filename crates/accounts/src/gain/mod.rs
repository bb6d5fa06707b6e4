//! The report of `rtk gain`, as data, text and CSV.

mod csv;
mod layout;
mod report;
mod share;
mod text;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use csv::csv;
pub use layout::Style;
pub use report::Report;
pub use share::{BillShare, Spent};
pub use text::Page;

/// What a report covers, and which of its optional parts it has.
pub struct Contents {
    /// A project's root, or `None` for all.
    pub project: Option<String>,
    pub since: Option<Since>,
    pub graph: bool,
    /// How many of the latest entries to list.
    pub history: Option<usize>,
    pub daily: bool,
    pub weekly: bool,
    pub monthly: bool,
    pub quota: Option<Tier>,
    pub spent: Option<Spent>,
}

/// A subscription.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Tier {
    #[serde(rename = "pro")]
    Pro,
    #[serde(rename = "5x")]
    Five,
    #[serde(rename = "20x")]
    Twenty,
}

#[derive(Clone, Copy)]
pub enum Since {
    Date(Date),
    Days(u16),
}

impl Since {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (number, unit) = match text.strip_suffix('w') {
            Some(weeks) => (weeks, 7),
            None => (text.strip_suffix('d').unwrap_or(text), 1),
        };
        let days =
            number.parse::<u16>().ok().and_then(|count| count.checked_mul(unit)).filter(|&days| days > 0);
        days.map(Self::Days)
            .or_else(|| text.parse().ok().map(Self::Date))
            .ok_or("give a date (2026-12-01), or 1 or more days (7, 7d) or weeks (2w)")
    }

    pub fn first_day(self, today: Date) -> Date {
        match self {
            Self::Date(date) => date,
            Self::Days(days) => today.saturating_sub((i32::from(days) - 1).days()),
        }
    }
}
