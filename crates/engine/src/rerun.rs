//! Finds the log of a command's last run in a context, so that the view of a test run can say what has changed.

use std::io::{self, Read};

use rtk_filters::{LastRun, Origin, View, ViewInput};
use rtk_store::Record;

use crate::{ContextState, Engine, Storage};

/// A longer output is not filtered a second time.
const MAX_RAW_BYTES: u64 = 1 << 20;

impl Engine<'_> {
    pub(crate) fn compare_with_last_run(
        &self,
        context: &ContextState,
        line: &str,
        input: &ViewInput,
        view: &mut View,
    ) {
        if rtk_filters::may_be_rerun(input, view)
            && let Some((output, status)) = self.last_run(context, line, input, view)
        {
            rtk_filters::note_changed_failures(input, view, &output, status);
        }
    }

    /// Its raw output and status. The ledger does not say which context read a view, but the history does.
    fn last_run(
        &self,
        context: &ContextState,
        line: &str,
        input: &ViewInput,
        view: &View,
    ) -> Option<(Vec<u8>, i32)> {
        let Storage::On { logs, ledger, .. } = &self.storage else { return None };
        let start = context.start_folder();
        let origin = Origin::of_line(line, context.folders(start.as_deref()));
        let last = context.with_history(|history| LastRun::find(history, &origin))?;
        let shares_a_filter =
            |run: &Record| run.filter.split('+').any(|name| view.filters.iter().any(|own| own.name == name));
        let mut runs = ledger
            .latest()
            .ok()?
            .into_iter()
            .filter(|run| run.raw_bytes <= MAX_RAW_BYTES && shares_a_filter(run));
        runs.find_map(|run| {
            let id = run.log.filter(|id| Some(&*id.to_string()) != input.recall)?;
            // No view is stored where it was the raw output itself.
            let shown = io::read_to_string(logs.open_view(id).ok().or_else(|| logs.open(id).ok())?).ok()?;
            let mut output = Vec::new();
            last.was_shown_as(&shown).then(|| logs.open(id).ok()?.read_to_end(&mut output).ok())??;
            Some((output, run.status))
        })
    }
}
