//! The view of a result that is neither a shell's output nor a file read: a search, a listing, an MCP result.
//!
//! These views omit nothing, so they need no log.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rtk_filters::{
    MIN_LAYOUT_SAVING, Plan, Treatment, as_grep_lines, estimate_tokens, json_view, search_view,
};
use rtk_store::{Event, Record};

use crate::record::added_markers;
use crate::{Call, Engine, Outcome, Recipient, unlogged};

impl Engine<'_> {
    pub(crate) fn tool_result(
        &self,
        call: &Call,
        plan: &Plan,
        text: &str,
        status: Option<i32>,
        recipient: &Recipient,
    ) -> (String, Outcome) {
        let (raw, grep_lines) = self.redact_result(call, text);
        let may_restate = plan.treatment == Treatment::Filtered && status.unwrap_or(0) == 0;
        let restate = || restated(call, plan, grep_lines.as_deref().unwrap_or(&raw));
        let view = may_restate.then(|| catch_unwind(AssertUnwindSafe(restate)).ok()?).flatten();
        let view = view.filter(|(view, _)| {
            view.len() < raw.len()
                && estimate_tokens(view.as_bytes()) + MIN_LAYOUT_SAVING <= estimate_tokens(raw.as_bytes())
        });
        let (view, filter) = view.unwrap_or_else(|| (raw.clone(), "verbatim"));

        if let Some(context) = recipient.context.as_ref().filter(|context| context.tracking.is_none()) {
            context.add_unfolded(call, &view.lines().collect::<Vec<_>>(), None);
        }
        if view == text {
            return (view, Outcome::default());
        }
        let figures = Record {
            filter: filter.into(),
            status: status.unwrap_or(0),
            redactions: added_markers(text, &raw),
            ..unlogged(&raw, &view)
        };
        let outcome = self.record(recipient, Event::Pipe, &call.label(), figures);
        (view, outcome)
    }

    /// The redacted result and, for matches under a client's headings, the same as grep would print them.
    fn redact_result(&self, call: &Call, text: &str) -> (String, Option<String>) {
        let redacted = |text: &str| self.redact(call, text).unwrap_or_else(|| text.into());
        let raw = redacted(text);
        let grep_lines = matches!(call, Call::Search { .. }).then(|| as_grep_lines(text)).flatten();
        match grep_lines.map(|lines| redacted(&lines)) {
            // The rules know a line's file only in grep's layout, so that layout stays if it showed more secrets.
            Some(lines) if as_grep_lines(&raw).as_ref() != Some(&lines) => (lines, None),
            lines => (raw, lines),
        }
    }
}

/// The view, and its name for the ledger.
fn restated(call: &Call, plan: &Plan, text: &str) -> Option<(String, &'static str)> {
    match call {
        Call::Search { tool, path } => Some((search_view(tool, path, text), "search")),
        Call::Mcp(tool) => Some((json_view(tool, text, plan.thins_numbers)?, "json")),
        _ => None,
    }
}
