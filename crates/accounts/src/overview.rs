//! The figures as the dashboard's page reads them. Only `rtk gain --format json` is a stable format.

use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::{Accounts, By, Error, Figures, Group, Selection, TOKENIZER};

/// For the last `days` local days, today included, or for all time.
pub fn overview(accounts: &Accounts, days: Option<u16>) -> Result<Value, Error> {
    let selection = &Selection { since: first_of_last_days(accounts, days), ..Selection::default() };
    let row = |group: Group| with_figures(json!({"name": group.name}), group.figures);
    let rows = |by| accounts.by(by, selection).map(|groups| Value::from_iter(groups.into_iter().map(row)));
    let mut filters = accounts.by(By::Filter, selection)?;
    filters.retain(|filter| filter.figures.recalls > 0);
    filters.sort_by_key(|filter| (-filter.figures.recalls, -filter.figures.recalled_tokens));
    let recalled = filters.into_iter().map(|Group { name, figures }| {
        json!({"name": name, "runs": figures.runs, "recalls": figures.recalls, "tokens": figures.recalled_tokens})
    });
    let days = accounts.by_day(selection)?.into_iter();
    Ok(json!({
        "tokenizer": TOKENIZER,
        "today": accounts.today(),
        "totals": with_figures(json!({}), accounts.totals(selection)?),
        "days": Value::from_iter(days.map(|day| with_figures(json!({"name": day.date}), day.figures))),
        "tools": rows(By::Command)?,
        "projects": rows(By::Project)?,
        "recalled": Value::from_iter(recalled),
    }))
}

pub(crate) fn first_of_last_days(accounts: &Accounts, days: Option<u16>) -> Option<Date> {
    days.map(|days| accounts.today().saturating_sub((i64::from(days) - 1).days()))
}

pub(crate) fn with_figures(mut row: Value, sums: Figures) -> Value {
    row["runs"] = sums.runs.into();
    row["baseline"] = sums.raw_tokens.into();
    row["views"] = sums.view_tokens.into();
    row["recalls"] = sums.recalled_tokens.into();
    row["reruns"] = sums.rerun_tokens.into();
    row["turns"] = sums.turn_tokens.into();
    row["added"] = sums.added_tokens.into();
    row["saved"] = sums.saved().into();
    row["estimated"] = sums.is_estimated().into();
    row
}
