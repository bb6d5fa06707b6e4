//! Tables of outdated packages.

use super::lines::{Action, LineRouter, cells, is_border};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::table::Table;
use crate::text::starts_with_any;

const LEGEND: &[&str] =
    &["yarn outdated v1.", "bun outdated v", "info Color legend", "\"<red>\"", "\"<yellow>\"", "\"<green>\""];

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut router, mut table) = (LineRouter::default(), Table::default());
    for &line in input.lines {
        let mut row = cells(line).unwrap_or_else(|| line.split_whitespace().collect());
        if table.header.last() == Some(&"URL") && row.len() + 1 == table.header.len() {
            row.push("");
        }
        if is_border(line) || starts_with_any(line.trim_start(), LEGEND) {
            router.put(line, Action::Noise, report);
        } else if row.starts_with(&["Package", "Current"]) {
            flush(&mut table, report);
            table.header = if cells(line).is_some() { row } else { headings(line) };
        } else if row.len() == table.header.len() && row.iter().any(|cell| is_version(cell)) {
            table.rows.push(row);
        } else {
            flush(&mut table, report);
            router.put(line, Action::Unknown, report);
        }
    }
    flush(&mut table, report);
}

fn headings(line: &str) -> Vec<&str> {
    let mut words = line.split_whitespace().peekable();
    let mut headings = Vec::new();
    while let Some(word) = words.next() {
        headings.push(match words.next_if(|next| matches!(*next, "by" | "Type")) {
            Some("by") => "Depended by",
            Some(_) => "Package Type",
            None => word,
        });
    }
    headings
}

fn is_version(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains('.')
}

fn flush<'a>(table: &mut Table<'a>, report: &mut Report<'a>) {
    let mut table = std::mem::take(table);
    if table.header.is_empty() {
        return;
    }
    let column = |name: &str| table.header.iter().position(|heading| *heading == name);
    let usual_location = column("Location")
        .filter(|&at| table.rows.iter().all(|row| row[at].strip_prefix("node_modules/") == Some(row[0])));
    let home_page = column("URL").filter(|_| report.may_omit);
    if let Some(at) = usual_location.or(home_page) {
        report.omit(if usual_location.is_some() { 0 } else { table.rows.len() });
        for row in table.rows.iter_mut().chain([&mut table.header]) {
            row.remove(at);
        }
    }
    table.render(report);
}
