//! The dashboard: one page with no outside assets, and the server for it. Both only read.

mod access;
mod comparison;
mod http;
mod routes;
mod server;

use std::fs::File;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use server::{ListenError, Server};

/// What the page shows. It is asked anew for each request.
pub trait Source {
    /// The last so many local days, today among them, or all time.
    fn overview(&self, days: Option<u16>) -> anyhow::Result<serde_json::Value>;
    /// Takes a log's id as the client sent it. Looking is not a recall.
    fn output(&self, id: &str) -> anyhow::Result<Output>;
    /// Prometheus text.
    fn metrics(&self) -> anyhow::Result<String>;
}

pub enum Output {
    /// There is no view if the agent got the raw output.
    Stored {
        raw: File,
        view: Option<File>,
    },
    Expired,
    Unknown,
}

/// One request's panic must not end the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
