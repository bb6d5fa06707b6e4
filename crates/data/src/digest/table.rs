//! CSV and TSV: the size, each column, whatever is odd, and the first and last rows.

use std::collections::{BTreeMap, VecDeque};
use std::io::BufRead;

use rtk_text::counted;

use super::column::Column;
use super::leading_words;
use crate::ReadError;
use crate::lines::Lines;
use crate::table::stream::{Part, Stream};
use crate::table::{Row, Table};

const MAX_COLUMNS: usize = 100;
/// The limit on distinct cells that are counted, for all columns together.
const MAX_DIFFERENT_CELLS: usize = 500_000;
const FIRST_ROWS: usize = 5;
const LAST_ROWS: usize = 3;
const ROW_BYTES: usize = 300;

pub(super) fn digest(source: &mut dyn BufRead) -> Result<String, ReadError> {
    let (stream, start) = Stream::new(Lines::new(source)?)?;
    let start = Table::read(&start);
    let mut summary = Summary { width: start.width, ..Summary::default() };
    start.titles.iter().for_each(|row| summary.titles.add(row));
    stream.visit(&start, |part, row| match part {
        Part::Body => summary.add(row, start.header.is_some()),
        Part::Aside => summary.asides.add(row),
        Part::Empty => summary.empty_rows += 1,
    })?;
    Ok(summary.lines(&start).join("\n") + "\n")
}

#[derive(Default)]
struct Summary {
    width: usize,
    columns: Vec<Column>,
    titles: Excerpt,
    rows: Excerpt,
    asides: Excerpt,
    empty_rows: usize,
    /// A table without a header is as wide as its widest row, so only the end tells which rows are short.
    by_cell_count: BTreeMap<usize, RowSet>,
    too_wide: RowSet,
    with_stray_quote: RowSet,
}

impl Summary {
    fn add(&mut self, row: &Row, has_header: bool) {
        if !has_header {
            self.width = self.width.max(row.reach());
        }
        let described = self.width.min(MAX_COLUMNS);
        self.columns.resize_with(described, Column::default);
        for (column, cell) in self.columns.iter_mut().zip(&row.cells).filter(|(_, cell)| !cell.is_empty()) {
            column.add(row.line, cell, MAX_DIFFERENT_CELLS / described);
        }
        self.rows.add(row);
        self.by_cell_count.entry(row.cells.len()).or_default().add(row);
        if row.reach() > self.width {
            self.too_wide.add(row);
        }
        if row.has_stray_quote {
            self.with_stray_quote.add(row);
        }
    }

    fn lines(mut self, start: &Table) -> Vec<String> {
        let mut lines = vec![self.size(start)];
        self.columns.resize_with(self.width.min(MAX_COLUMNS), Column::default);
        for (index, column) in self.columns.iter().enumerate() {
            let name = start.header.as_ref().map(|header| header.cell(index)).filter(|name| !name.is_empty());
            let name = name.map_or(format!("column {}", index + 1), one_line);
            // Not `name: type`, which under a name such as `password` would be redacted.
            lines.push(format!("  {name} ({})", column.describe(self.rows.count).replace('\n', "⏎")));
        }
        if self.width > MAX_COLUMNS {
            lines.push(format!("  … {}", counted(self.width - MAX_COLUMNS, "more column")));
        }
        let too_short =
            self.by_cell_count.range(..self.width).fold(RowSet::default(), |all, (_, rows)| all.with(rows));
        lines.extend(too_short.describe("too few cells"));
        lines.extend(self.too_wide.describe("too many cells"));
        lines.extend(self.with_stray_quote.describe("a stray quote"));
        lines.extend(self.titles.lines("above the table"));
        lines.extend(self.rows.lines("rows"));
        lines.extend(self.asides.lines("not counted as rows"));
        lines
    }

    fn size(&self, start: &Table) -> String {
        let mut facts = vec![counted(self.rows.count, "row"), counted(self.width, "column")];
        facts.extend(start.separator.map(|separator| match separator {
            '\t' => "separated by tabs".into(),
            other => format!("separated by \"{other}\""),
        }));
        facts.push(
            start
                .header
                .as_ref()
                .map_or("no header".into(), |header| format!("header on line {}", header.line)),
        );
        if self.empty_rows > 0 {
            facts.push(counted(self.empty_rows, "empty row") + " skipped");
        }
        facts.join(", ")
    }
}

/// How many rows there are of some kind, and where the first of them are.
#[derive(Default)]
struct RowSet {
    count: usize,
    first_lines: Vec<usize>,
}

impl RowSet {
    fn add(&mut self, row: &Row) {
        self.count += 1;
        if self.first_lines.len() < FIRST_ROWS {
            self.first_lines.push(row.line);
        }
    }

    fn with(mut self, other: &RowSet) -> Self {
        self.count += other.count;
        self.first_lines.extend(&other.first_lines);
        self.first_lines.sort_unstable();
        self.first_lines.truncate(FIRST_ROWS);
        self
    }

    fn describe(&self, fault: &str) -> Option<String> {
        let lines: Vec<_> = self.first_lines.iter().map(usize::to_string).collect();
        let more = if self.count > lines.len() { ", …" } else { "" };
        (self.count > 0)
            .then(|| format!("{} with {fault}: line {}{more}", counted(self.count, "row"), lines.join(", ")))
    }
}

/// The first and last of some rows, each with its line.
#[derive(Default)]
struct Excerpt {
    count: usize,
    first: Vec<(usize, String)>,
    last: VecDeque<(usize, String)>,
}

impl Excerpt {
    fn add(&mut self, row: &Row) {
        self.count += 1;
        let shown = (row.line, leading_words(row.text, ROW_BYTES));
        if self.first.len() < FIRST_ROWS {
            self.first.push(shown);
        } else {
            self.last.drain(..(self.last.len() + 1).saturating_sub(LAST_ROWS));
            self.last.push_back(shown);
        }
    }

    fn lines(&self, title: &str) -> Vec<String> {
        let show = |(line, text): &(usize, String)| format!("  {line}: {}", text.replace('\n', "⏎"));
        let title = (self.count > 0).then(|| format!("{title}, by line:"));
        let between = self.count - self.first.len() - self.last.len();
        let gap = (between > 0).then(|| format!("  … {between} more"));
        title
            .into_iter()
            .chain(self.first.iter().map(show))
            .chain(gap)
            .chain(self.last.iter().map(show))
            .collect()
    }
}

fn one_line(text: &str) -> String {
    leading_words(text, ROW_BYTES).replace('\n', "⏎")
}
