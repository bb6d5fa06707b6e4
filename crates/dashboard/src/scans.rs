//! Keeps the results of a slow scan, and renews them in the background, so that no request waits for one.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::lock;

const MIN_REST: Duration = Duration::from_secs(10);
/// A scan rests this many times as long as it took, so that an open page uses little of a processor.
const REST_FACTOR: u32 = 20;

/// What a scan found, or why it failed.
pub type Scanned = Result<Value, String>;

/// By the number of days, or `None` for all time.
#[derive(Default)]
pub struct Scans(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Each with the time at which it is due again.
    results: HashMap<Option<u16>, (Scanned, Instant)>,
    /// One at a time, which bounds the memory.
    is_scanning: bool,
}

impl Scans {
    /// The last result, if there is one yet. Starts `scan` if it is due; ask again for what that finds.
    pub fn latest(
        &self,
        days: Option<u16>,
        scan: impl FnOnce() -> anyhow::Result<Value> + Send + 'static,
    ) -> Option<Scanned> {
        let mut state = lock(&self.0);
        let last = state.results.get(&days).cloned();
        if !state.is_scanning && last.as_ref().is_none_or(|(_, due)| *due <= Instant::now()) {
            let shared = self.0.clone();
            let work = move || {
                let started = Instant::now();
                let result = catch_unwind(AssertUnwindSafe(scan))
                    .unwrap_or_else(|_| Err(anyhow::anyhow!("the scan failed")))
                    .map_err(|error| format!("{error:#}"));
                let due = Instant::now() + MIN_REST.max(started.elapsed() * REST_FACTOR);
                let mut state = lock(&shared);
                state.results.insert(days, (result, due));
                state.is_scanning = false;
            };
            state.is_scanning = std::thread::Builder::new().spawn(work).is_ok();
        }
        last.map(|(result, _)| result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_waits_for_a_scan_and_its_result_is_kept() {
        let (scans, (finish, finished)) = (Scans::default(), std::sync::mpsc::channel());
        assert_eq!(scans.latest(None, move || Ok(finished.recv()?)), None);
        let ask = || scans.latest(None, || Ok("second".into()));
        assert_eq!(ask(), None);
        finish.send("first".into()).unwrap();
        while ask().is_none() {
            std::thread::yield_now();
        }
        assert!(!lock(&scans.0).is_scanning);
        assert_eq!(ask(), Some(Ok("first".into())));
    }
}
