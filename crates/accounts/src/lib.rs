//! What rtk saved and what it cost, in tokens. Never on the hot path.
//!
//! [`Accounts::import`] reads the ledger's new records, counts their logs and applies the rule. Queries then
//! read sums that are kept ready, so that their time does not grow with the history.

pub mod audit;
mod budget;
mod budget_text;
mod command;
mod database;
mod error;
mod figures;
pub mod gain;
mod history;
mod import;
mod measure;
mod metrics;
mod overview;
mod prices;
mod query;
mod rule;
mod summaries;
mod sums;

pub use budget::{Budget, Spending, Standing};
pub use budget_text::limit_text;
pub use command::command_name;
pub use database::{Accounts, Notice};
pub use error::Error;
pub use figures::Figures;
pub use history::{Search, history};
pub use import::Sources;
pub use metrics::{Metric, Sample, metrics, prometheus_text};
pub use overview::overview;
pub use prices::{Model, Prices, Projection, UnknownModel, counted, grouped, money};
pub use query::{Day, Entry, Group, Kind, Selection};
pub use rtk_tokens::TOKENIZER;
pub use rule::{INSTRUCTIONS, MAP_HOOK, TURN_TOKENS};
pub use sums::By;
