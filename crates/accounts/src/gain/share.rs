//! The saving as a share of the real bill.

use jiff::civil::Date;
use serde::Serialize;

use crate::{Accounts, By, Error, Figures, Selection, TURN_TOKENS};

/// What the clients' usage records say of the days from `since` on.
pub struct Spent {
    pub since: Date,
    pub usd: f64,
    /// What a token of a tool's result cost on average, over all the requests that carried it.
    pub usd_per_result_token: f64,
    pub usd_per_request: f64,
    /// Those with usage records. What rtk saved on others is no part of this bill.
    pub clients: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct BillShare {
    pub since: Date,
    pub paid_usd: f64,
    /// An estimate. A loss is negative.
    pub saved_usd: f64,
    /// Of what would have been paid without rtk.
    pub saved_percent: f64,
}

impl BillShare {
    /// `None` if rtk has nothing on record for those clients and days.
    pub fn new(accounts: &Accounts, project: Option<String>, spent: &Spent) -> Result<Option<Self>, Error> {
        let agents = accounts.by(By::Agent, &Selection { project, since: Some(spent.since), until: None })?;
        let billed = agents.into_iter().filter(|agent| spent.clients.contains(&agent.name));
        let figures: Figures = billed.map(|agent| agent.figures).sum();
        let saved_usd = (figures.raw_tokens - figures.shown()) as f64 * spent.usd_per_result_token
            - (figures.turn_tokens / TURN_TOKENS) as f64 * spent.usd_per_request;
        let without_rtk = spent.usd + saved_usd;
        Ok((!figures.is_empty() && without_rtk > 0.0).then(|| Self {
            since: spent.since,
            paid_usd: spent.usd,
            saved_usd,
            saved_percent: 100.0 * saved_usd / without_rtk,
        }))
    }
}
