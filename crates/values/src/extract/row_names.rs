//! Which cells of a table name its rows.

use std::collections::HashMap;

use rtk_data::table::{Row, date, is_missing, number};

use super::tidy_name;
use crate::scan::names_identifier;

const SAMPLE_ROWS: usize = 200;
const MAX_LABELS: usize = 4;
const PERIODS: [&str; 9] = ["year", "quarter", "month", "week", "day", "jahr", "monat", "#", "no"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Identifier,
    /// Numbers that name their rows, such as years.
    Period,
    Date,
    /// Dates that a spreadsheet saved as a count of days.
    SerialDay,
    Number,
    Empty,
}

fn names_date(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|sign: char| !sign.is_alphabetic());
    name == "due"
        || !name.contains("to date") && words.any(|word| ["date", "datum", "deadline"].contains(&word))
}

/// Whether the cell is a spreadsheet's day number for a date from 1982 to 2064.
fn is_serial_day(cell: &&str) -> bool {
    cell.parse().is_ok_and(|days: u32| (30_000..60_000).contains(&days))
}

pub(super) fn kind_of(rows: &[&Row], column: usize, name: &str) -> Kind {
    let filled = rows.iter().take(SAMPLE_ROWS).map(|row| row.cell(column));
    let cells: Vec<_> = filled.filter(|cell| !cell.is_empty() && !is_missing(cell)).collect();
    let is_mostly =
        |is_so: &dyn Fn(&str) -> bool| 2 * cells.iter().filter(|cell| is_so(cell)).count() >= cells.len();
    let is_amount = |cell: &str| {
        number::read(cell).is_some()
            || cell
                .split_once(' ')
                .is_some_and(|(first, unit)| number::read(first).is_some() && unit.len() <= 5)
    };
    let is_year = |cell: &&str| cell.parse().is_ok_and(|year: u16| (1900..=2100).contains(&year));
    let is_phone = ["phone", "telephone", "mobile"].contains(&name.to_lowercase().as_str())
        && is_mostly(&|cell| cell.len() >= 7 && !cell.contains([',', '.']));
    if names_identifier(name) || is_phone {
        Kind::Identifier
    } else if cells.is_empty() {
        Kind::Empty
    } else if names_date(name) && cells.iter().all(is_serial_day) {
        Kind::SerialDay
    } else if is_mostly(&|cell| date::read(cell).is_some()) {
        Kind::Date
    } else if !is_mostly(&is_amount) {
        Kind::Text
    } else if PERIODS.contains(&name.to_lowercase().as_str())
        || (column == 0 && cells.len() > 1 && cells.iter().all(is_year))
    {
        Kind::Period
    } else {
        Kind::Number
    }
}

/// A row is named by the label cells before its first number. Rows whose names collide get further labels.
pub(super) struct RowNames {
    /// The label columns, starting with those that are used for every row.
    labels: Vec<usize>,
    /// For each row, how many of the labels name it.
    counts: Vec<usize>,
}

impl RowNames {
    pub fn new(rows: &[&Row], kinds: &[Kind]) -> Self {
        let first_number = kinds.iter().position(|kind| *kind == Kind::Number).unwrap_or(kinds.len());
        let first_filled = kinds.iter().position(|kind| *kind != Kind::Empty);
        let is_leading = |column: usize| {
            column < first_number && (kinds[column] != Kind::Date || Some(column) == first_filled)
        };
        let mut labels: Vec<_> =
            (0..kinds.len()).filter(|column| !matches!(kinds[*column], Kind::Number | Kind::Empty)).collect();
        labels.sort_by_key(|column| {
            (!is_leading(*column), !is_leading(*column) && kinds[*column] == Kind::Date)
        });
        labels.truncate(MAX_LABELS);
        let fewest = labels.iter().filter(|column| is_leading(**column)).count().max(1).min(labels.len());
        let mut counts = vec![fewest; rows.len()];
        for count in fewest..labels.len() {
            let name = |index: usize| {
                labels[..count].iter().map(|column| rows[index].cell(*column)).collect::<Vec<_>>()
            };
            let mut first_with = HashMap::new();
            for index in 0..rows.len() {
                let first = *first_with.entry(name(index)).or_insert(index);
                if first != index {
                    (counts[first], counts[index]) = (count + 1, count + 1);
                }
            }
        }
        Self { labels, counts }
    }

    pub fn is_label(&self, index: usize, column: usize) -> bool {
        self.labels[..self.counts[index]].contains(&column)
    }

    /// The row's name. A value's own column is left out, or the name would change whenever the value does.
    pub fn name(&self, index: usize, row: &Row, own_column: Option<usize>) -> String {
        let columns = self.labels[..self.counts[index]].iter().filter(|column| Some(**column) != own_column);
        let cells = columns.map(|column| tidy_name(row.cell(*column))).filter(|cell| !cell.is_empty());
        cells.collect::<Vec<_>>().join(", ")
    }
}
