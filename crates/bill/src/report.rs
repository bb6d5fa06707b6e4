//! The bill as data: what `rtk bill --format json` prints. Its names are redacted and safe to print.

use std::iter::Sum;
use std::ops::AddAssign;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Serialize, Serializer};

/// Days are in order, and other rows have the dearest first.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    pub version: u32,
    pub since: Option<Date>,
    pub prices_as_of: String,
    /// Models whose price is the user's.
    pub models_priced_by_settings: Vec<String>,
    pub total: Usage,
    /// `input`, `cache_read`, `cache_write` and `output`.
    pub by_token_kind: Vec<Share>,
    /// Named `2026-12-31`.
    pub by_day: Vec<Row>,
    pub by_project: Vec<Row>,
    pub by_model: Vec<Row>,
    pub by_client: Vec<Row>,
    pub by_conversation: Vec<Conversation>,
    /// Always true. It holds for all that follows.
    pub causes_are_estimated: bool,
    /// Adds up to the total, in tokens and in money. Each is named by [`Cause::name`].
    pub by_cause: Vec<Share>,
    /// The tokens of tools' results, each counted once, however many requests carried it.
    pub result_tokens: u64,
    /// Adds up to the cause `results`.
    pub by_tool: Vec<Share>,
    /// The results of shell commands, by program and subcommand.
    pub by_command: Vec<Share>,
    pub by_day_and_cause: Vec<DayCause>,
    /// Its money adds up to the cause `cache_misses`.
    pub cache_misses: Vec<Misses>,
    /// At most three, the largest saving first.
    pub advice: Vec<Advice>,
    pub skipped_records: Skipped,
    /// Files and folders that could not be read, each with the reason.
    pub unreadable: Vec<String>,
}

/// Billionths of a US dollar, so that parts add up exactly. In JSON it is a number of dollars.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Usd(pub u128);

/// The clients' own figures.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Usage {
    pub requests: u64,
    /// Neither read from the cache nor written to it.
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    /// The four together.
    pub tokens: u64,
    /// Those of `tokens` that have no price, and so are not in `usd`.
    pub unpriced_tokens: u64,
    /// At list prices. `None` if nothing here has a price.
    pub usd: Option<Usd>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Conversation {
    pub id: String,
    pub client: &'static str,
    pub project: String,
    pub started: Option<Timestamp>,
    /// With that of its subagents.
    #[serde(flatten)]
    pub usage: Usage,
    pub subagents: Vec<Row>,
}

/// A part of the bill. A token counts once for each request that carried it.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Share {
    pub name: String,
    pub tokens: u64,
    pub usd: Usd,
}

#[derive(Debug, Clone, Serialize)]
pub struct DayCause {
    pub day: String,
    pub cause: &'static str,
    pub tokens: u64,
    pub usd: Usd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Opening,
    Results,
    Output,
    EarlierOutput,
    Prompts,
    Summaries,
    /// Only the extra cost. The tokens are counted under what they hold.
    CacheMisses,
    Other,
}

#[derive(Debug, Clone, Serialize)]
pub struct Misses {
    pub likely_cause: MissCause,
    pub requests: u64,
    pub tokens: u64,
    /// Beyond what reading them from the cache would have cost.
    pub usd: Usd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MissCause {
    Pause,
    ModelChange,
    ToolsChange,
    Compaction,
    Unknown,
}

#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    pub change: String,
    pub command: String,
    /// Over the period of the report.
    pub saving_usd: Usd,
    /// What the figure assumes.
    pub basis: String,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Skipped {
    pub unknown: u64,
    pub torn: u64,
}

impl Cause {
    pub const ALL: [Self; 8] = [
        Self::Opening,
        Self::Results,
        Self::Output,
        Self::EarlierOutput,
        Self::Prompts,
        Self::Summaries,
        Self::CacheMisses,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// For people.
    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Opening => ("opening", "The opening: system prompt, tools, listings"),
            Self::Results => ("results", "Tools' results"),
            Self::Output => ("output", "The model's output"),
            Self::EarlierOutput => ("earlier_output", "Its earlier output, sent again"),
            Self::Prompts => ("prompts", "Prompts"),
            Self::Summaries => ("summaries", "Summaries after a compaction"),
            Self::CacheMisses => ("cache_misses", "Cache misses, beyond the cached price"),
            Self::Other => ("other", "Reminders, attachments and side requests"),
        }
    }
}

impl Usd {
    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl Serialize for Usd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.dollars())
    }
}

impl AddAssign for Usd {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Usd {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens += other.input_tokens;
        self.cache_read_tokens += other.cache_read_tokens;
        self.cache_write_tokens += other.cache_write_tokens;
        self.output_tokens += other.output_tokens;
        self.tokens += other.tokens;
        self.unpriced_tokens += other.unpriced_tokens;
        if let Some(usd) = other.usd {
            *self.usd.get_or_insert_default() += usd;
        }
    }
}
