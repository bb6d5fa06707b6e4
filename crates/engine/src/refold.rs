//! Folds a command's view after the fact, for clients whose shell rtk wraps.
//!
//! The wrapper cannot tell which context will read its view, but a later hook can. The view is then made again from
//! the run's own log, this time with the context. The ledger is append-only, so the saving is added as an amendment.

use std::fs::File;
use std::io::{self, BufReader};

use rtk_filters::{Plan, Treatment};
use rtk_store::{Event, LogId, Record};

use crate::delivery::with_all_numbers;
use crate::record::{command_for_record, folded};
use crate::{Engine, Outcome, Recipient, Storage, Viewer, collect_into};

/// A longer raw output is not filtered a second time.
const MAX_RAW_BYTES: u64 = 4 << 20;

impl Engine<'_> {
    /// Gives `shown` back unchanged if nothing is worth folding.
    pub(crate) fn refold(
        &self,
        line: &str,
        mut plan: Plan,
        shown: String,
        status: i32,
        recipient: &Recipient,
    ) -> (String, Outcome) {
        let run = self.logged_run(line, &shown, recipient);
        let run_log = run.as_ref().map(|&(id, _)| id);
        if run.is_none() {
            // No log holds it, as with rtk's own commands, so the text itself is the raw output.
            plan.treatment = Treatment::Verbatim;
        }
        let whole = with_all_numbers(&plan, &shown).into_owned();
        let mut view = Vec::new();
        let made = {
            let sink = &mut collect_into(&mut view);
            let mut viewer = Viewer::new(self, line, plan, recipient, sink);
            let pushed = match run {
                Some((id, log)) => viewer.replay_log(id, &mut BufReader::new(log)),
                None => viewer.push_all(&mut whole.as_bytes()),
            };
            let (written, outcome) = viewer.end(status, false);
            pushed.and(written).map(|()| outcome.record)
        };
        let view = String::from_utf8_lossy(&view).trim_end().to_owned();
        match made {
            Ok(Record { repeated_lines: lines @ 1.., log, .. }) if view.len() < shown.len() => {
                if let (Some(id), Storage::On { logs, .. }) = (run_log, &self.storage) {
                    // Only the dashboard reads it, and says so if it is missing.
                    let _ = logs.store_folded_view(id, view.as_bytes());
                }
                let figures = Record { log, ..folded(&shown, &view, lines) };
                (view, self.record(recipient, Event::Pipe, line, figures))
            }
            _ => {
                // Without delivery reports, the history has taken in a view that nobody will see.
                let context = recipient.context.as_ref().filter(|context| context.tracking.is_none());
                if let Some(context) = context.filter(|_| view.trim() != shown.trim()) {
                    context.forget();
                }
                (shown, Outcome::default())
            }
        }
    }

    /// The log of the recent run of `line` whose view was `shown`.
    fn logged_run(&self, line: &str, shown: &str, recipient: &Recipient) -> Option<(LogId, File)> {
        let Storage::On { logs, ledger, .. } = &self.storage else { return None };
        let command = command_for_record(self.redactor, line);
        let is_candidate = |run: &Record| {
            run.event == Event::Line
                && run.command == command
                && run.session.as_deref() == recipient.conversation
                && run.raw_bytes <= MAX_RAW_BYTES
        };
        let id = ledger.latest().ok()?.into_iter().find(is_candidate)?.log?;
        // No view is stored where it was the raw output itself.
        let stored = logs.open_view(id).ok().or_else(|| logs.open(id).ok())?;
        (io::read_to_string(stored).ok()?.trim() == shown.trim()).then_some((id, logs.open(id).ok()?))
    }
}
