//! The report as one table, whose first column says which part a row belongs to.

use rtk_text::printable;

use super::report::{Report, Row};
use crate::{Figures, TOKENIZER};

pub fn csv(report: &Report) -> String {
    let names = Figures::NAMES.join(",");
    let mut out =
        format!("section,name,saved_tokens,saved_percent,saved_usd,{names},time,tokenizer,priced_as,note\n");
    let mut add = |section: &str, row: &Row, time: &str, note: &str| {
        let percent = row.saved_percent.map(|percent| percent.to_string()).unwrap_or_default();
        let figures = row.figures.values().map(|value| value.to_string()).join(",");
        let [name, model, note] = [&row.name, &report.prices.model.id, note].map(text_cell);
        let Row { saved_tokens, saved_usd, .. } = row;
        out += &format!(
            "{section},{name},{saved_tokens},{percent},{saved_usd},{figures},{time},{TOKENIZER},{model},{note}\n"
        );
    };
    add("total", &report.total, "", &report.prices.basis());
    let sections = [
        ("command", Some(&report.commands)),
        ("project", Some(&report.projects)),
        ("filter", Some(&report.filters)),
        ("agent", Some(&report.agents)),
        ("graph", report.graph.as_ref()),
        ("day", report.daily.as_ref()),
        ("week", report.weekly.as_ref()),
        ("month", report.monthly.as_ref()),
    ];
    for (section, rows) in sections {
        rows.into_iter().flatten().for_each(|row| add(section, row, "", ""));
    }
    for entry in report.history.iter().flatten() {
        add("history", &entry.row, &entry.time, entry.kind.name());
    }
    if let Some(quota) = &report.quota {
        let note =
            format!("{}% of {} tokens. {}", quota.percent_of_quota, quota.assumed_tokens, quota.assumption);
        add("quota", &quota.last_30_days, "", &note);
    }
    out
}

/// A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe makes it text.
fn text_cell(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.is_empty() { text } else { format!("\"{guard}{}\"", text.replace('"', "\"\"")) }
}
