//! The dashboard: one page with no outside assets, and the server for it. Both only read.

mod access;
mod comparison;
mod http;
mod routes;
mod scans;
mod server;

use std::fs::File;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use scans::{Scanned, Scans};
pub use server::{ListenError, Server};

/// What the page shows. It is asked anew for each request.
pub trait Source {
    /// The last so many local days, today among them, or all time.
    fn overview(&self, days: Option<u16>) -> anyhow::Result<serde_json::Value>;
    /// The bill for those days, or `None` while it is first being made. It must not wait for that.
    fn bill(&self, days: Option<u16>) -> Option<Scanned>;
    /// One page of the runs that match.
    fn history(&self, search: &Search) -> anyhow::Result<serde_json::Value>;
    /// Takes logs' ids as the client sent them. `fold` has the view, if a hook that folded it kept a log of its own.
    /// Looking is not a recall.
    fn output(&self, id: &str, fold: Option<&str>) -> anyhow::Result<Output>;
    /// Prometheus text.
    fn metrics(&self) -> anyhow::Result<String>;
}

pub struct Search {
    pub text: String,
    pub project: Option<String>,
    pub failed: Option<bool>,
    pub days: Option<u16>,
    pub page: usize,
    pub last_id: Option<i64>,
}

pub enum Output {
    /// There is no view if the agent got the raw output.
    Stored {
        raw: File,
        view: Option<File>,
        /// The view is the one that a hook made later, by folding repeats.
        is_folded: bool,
    },
    Expired,
    Unknown,
}

/// One request's panic must not end the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
