//! Writes the ledger's records.

use std::time::{Duration, UNIX_EPOCH};

use rtk_filters::estimate_tokens;
use rtk_redact::Redactor;
use rtk_store::{Event, Record};

use crate::{Engine, Outcome, Recipient, Storage};

/// Keeps a record small when a command carries a whole file in a heredoc.
const MAX_COMMAND_BYTES: usize = 2_000;

/// The name in the ledger of a view that only has fewer line numbers.
pub(crate) const THIN_NUMBERS: &str = "line-numbers";

/// A command line as it may be stored: redacted, and cut short.
pub fn command_for_record(redactor: &Redactor, command: &str) -> String {
    let mut command = redactor.redact_command(command);
    command.truncate(command.floor_char_boundary(MAX_COMMAND_BYTES));
    command
}

/// The figures of texts that are in no log, so that reports cannot count their tokens later.
pub fn unlogged(raw: &str, view: &str) -> Record {
    let estimate = |text: &str| Some(estimate_tokens(text.as_bytes()) as u64);
    Record {
        raw_bytes: raw.len() as u64,
        view_bytes: view.len() as u64,
        estimated_raw_tokens: estimate(raw),
        estimated_view_tokens: estimate(view),
        ..Record::default()
    }
}

/// How many secrets the redaction of `text` replaced.
pub(crate) fn added_markers(text: &str, redacted: &str) -> u64 {
    let markers = |text: &str| text.matches("[REDACTED").count() as u64;
    markers(redacted).saturating_sub(markers(text))
}

/// The figures of a text that only had its repeats folded.
pub(crate) fn folded(text: &str, view: &str, lines: u64) -> Record {
    Record {
        filter: Record::REFOLDED.into(),
        omitted_lines: lines,
        repeated_lines: lines,
        ..unlogged(text, view)
    }
}

impl Engine<'_> {
    /// The figures of a folded read. Its redacted text and its view are logged, for the dashboard to compare.
    pub(crate) fn folded_read(&self, text: &str, view: &str, lines: u64) -> Record {
        let store = || {
            let Storage::On { logs, close_log, .. } = &self.storage else { return None };
            let mut log = logs.create().ok()?;
            let (id, written) =
                (log.id(), log.append(text.as_bytes()).and_then(|()| log.append_view(view.as_bytes())));
            close_log(log);
            written.ok().map(|()| id)
        };
        Record { log: store(), ..folded(text, view, lines) }
    }

    /// Appends `figures` to the ledger, adding when, where and for whom. A failure is only reported in the outcome.
    pub fn record(&self, recipient: &Recipient, event: Event, command: &str, figures: Record) -> Outcome {
        let unrecorded = |problems| Outcome { record: figures.clone(), problems, ..Outcome::default() };
        let ledger = match &self.storage {
            Storage::On { ledger, .. } => ledger,
            Storage::Off(reason) => return unrecorded(vec![format!("not recorded: {reason}")]),
            Storage::DryRun(_) => return unrecorded(Vec::new()),
        };
        let milliseconds = |span: Duration| span.as_millis().try_into().unwrap_or(u64::MAX);
        let record = Record {
            time_ms: self.started.duration_since(UNIX_EPOCH).map_or(0, milliseconds),
            duration_ms: self.started.elapsed().map_or(0, milliseconds),
            event,
            project: self.project.clone(),
            agent: recipient.client.map(String::from),
            session: recipient.conversation.map(String::from),
            command: command_for_record(self.redactor, command),
            output_limit_bytes: (recipient.limits)().configured_bytes,
            ..figures
        };
        let problems = ledger.append(&record).err().map(|error| format!("not recorded: {error}"));
        Outcome { record, problems: Vec::from_iter(problems), ..Outcome::default() }
    }
}
