//! The figures as the dashboard's page reads them. Only `rtk gain --format json` is a stable format.

use jiff::ToSpan;
use serde_json::{Value, json};

use crate::{Accounts, By, Entry, Error, Figures, Group, Kind, Selection, TOKENIZER};

const RECENT_RUNS: usize = 50;
/// How far back the recalls of those runs are looked for. A recall is always newer than its run.
const RECENT_ENTRIES: usize = 500;

/// For the last `days` local days, today included, or for all time.
pub fn overview(accounts: &Accounts, days: Option<u16>) -> Result<Value, Error> {
    let today = accounts.today();
    let since = days.map(|days| today.saturating_sub((i64::from(days) - 1).days()));
    let selection = &Selection { since, ..Selection::default() };
    let row = |group: Group| with_figures(json!({"name": group.name}), group.figures);
    let rows = |by| accounts.by(by, selection).map(|groups| Value::from_iter(groups.into_iter().map(row)));
    let mut filters = accounts.by(By::Filter, selection)?;
    filters.retain(|filter| filter.figures.recalls > 0);
    filters.sort_by_key(|filter| (-filter.figures.recalls, -filter.figures.recalled_tokens));
    let recalled = filters.into_iter().map(|Group { name, figures }| {
        json!({"name": name, "runs": figures.runs, "recalls": figures.recalls, "tokens": figures.recalled_tokens})
    });
    let days = accounts.by_day(selection)?.into_iter();
    let entries = accounts.recent(selection, RECENT_ENTRIES)?;
    let runs = accounts.recent_runs(selection, RECENT_RUNS)?.into_iter();
    Ok(json!({
        "tokenizer": TOKENIZER,
        "today": today,
        "totals": with_figures(json!({}), accounts.totals(selection)?),
        "days": Value::from_iter(days.map(|day| with_figures(json!({"name": day.date}), day.figures))),
        "tools": rows(By::Command)?,
        "projects": rows(By::Project)?,
        "recalled": Value::from_iter(recalled),
        "recent": Value::from_iter(runs.map(|run| net_of_recalls(run, &entries))),
    }))
}

fn net_of_recalls(mut run: Entry, entries: &[Entry]) -> Value {
    for recall in entries.iter().filter(|entry| entry.kind == Kind::Recall && entry.log == run.log) {
        run.figures += recall.figures;
    }
    let row = json!({
        "id": run.id, "time_ms": run.time.as_millisecond(), "command": run.line, "project": run.project,
        "filter": run.filter, "status": run.status, "log": run.log.map(|id| id.to_string()),
        "cut_bytes": run.figures.cut_bytes,
    });
    with_figures(row, run.figures)
}

fn with_figures(mut row: Value, sums: Figures) -> Value {
    row["runs"] = sums.runs.into();
    row["baseline"] = sums.raw_tokens.into();
    row["views"] = sums.view_tokens.into();
    row["recalls"] = sums.recalled_tokens.into();
    row["reruns"] = sums.rerun_tokens.into();
    row["added"] = sums.added_tokens.into();
    row["saved"] = sums.saved().into();
    row["estimated"] = sums.is_estimated().into();
    row
}
