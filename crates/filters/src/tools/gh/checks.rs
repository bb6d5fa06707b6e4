//! `gh pr checks`: checks that need attention keep their row, and come first. The others are only named.

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::table::Table;

pub static CHECKS: Filter = Filter::new("gh-checks", parse);

const STATES: [&str; 5] = ["fail", "cancel", "pending", "pass", "skipping"];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut lines = input.lines;
    while !lines.is_empty() {
        let (table, used) = Table::read_tab_separated(lines).unwrap_or((Table::default(), 1));
        let is_check = |row: &Vec<&str>| row.len() >= 4 && STATES.contains(&row[1]);
        if report.may_omit && !table.rows.is_empty() && table.rows.iter().all(is_check) {
            show(&table, report);
        } else {
            report.pass_on(&lines[..used]);
        }
        lines = &lines[used..];
    }
}

fn show(table: &Table, report: &mut Report) {
    for state in STATES {
        let rows: Vec<_> = table.rows.iter().filter(|row| row[1] == state).collect();
        if !matches!(state, "pass" | "skipping") {
            rows.iter().for_each(|row| report.show(row.join("\t").trim_end().to_owned()));
        } else if !rows.is_empty() {
            let name = |row: &&Vec<&str>| match row.get(4).filter(|description| !description.is_empty()) {
                Some(description) => format!("{} ({description})", row[0]),
                None => row[0].to_owned(),
            };
            report.show(format!(
                "{} {state}: {}",
                rows.len(),
                rows.iter().map(name).collect::<Vec<_>>().join("; ")
            ));
            report.omit(rows.len());
        }
    }
}
