//! Streams a table of any size in bounded memory. The layout is detected from its start, and footers from its end.

use std::collections::VecDeque;

use super::{Row, Table, content_rows, declared_separator, footer_count, is_aside, is_total, records};
use crate::ReadError;
use crate::lines::Lines;

/// How much of the start is used to detect the layout, and how much of the end may be footers.
const EDGE_BYTES: usize = 64 << 10;
/// A quote that is not closed within this much is read as a plain character.
const MAX_QUOTED_BYTES: usize = 4 << 20;

/// The list of a [`Table`] that a row belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Body,
    Aside,
    Empty,
}

pub(crate) struct Stream<'a> {
    lines: Lines<'a>,
    /// The rows that have been read and not yet visited.
    text: String,
}

impl<'a> Stream<'a> {
    /// Also gives the text's start, from which [`Table::read`] finds the layout.
    pub fn new(lines: Lines<'a>) -> Result<(Self, String), ReadError> {
        let mut stream = Self { lines, text: String::new() };
        stream.fill(EDGE_BYTES)?;
        let start = stream.text.clone();
        Ok((stream, start))
    }

    /// Visits each row but the titles and the header, in order. `start` is the table in the text's start.
    pub fn visit(mut self, start: &Table, mut visit: impl FnMut(Part, &Row)) -> Result<(), ReadError> {
        let declaration = usize::from(declared_separator(&self.text).is_some());
        let last_above = start.header.as_ref().or(start.titles.last()).map_or(declaration, |row| row.line);
        let (header, usual) =
            (start.header.as_ref(), records::most_common(start.rows.iter().map(Row::reach)));
        let part_of = |row: &Row| {
            let is_units = start.asides.first().is_some_and(|units| units.line == row.line)
                && start.rows.first().is_none_or(|first| row.line < first.line);
            if is_units || is_aside(row, header, start.width) { Part::Aside } else { Part::Body }
        };
        let (mut first_line, mut has_total_above) = (1, false);
        loop {
            let is_at_end = self.fill(2 * MAX_QUOTED_BYTES)?;
            let (mut last_rows, mut last_bytes, mut visited) = (VecDeque::<Row>::new(), 0, self.text.len());
            let offset = |row: &Row| row.text.as_ptr().addr() - self.text.as_ptr().addr();
            for row in content_rows(&self.text, start.separator, first_line) {
                if !is_at_end && offset(&row) >= self.text.len() - MAX_QUOTED_BYTES {
                    visited = offset(&row);
                    break;
                } else if row.reach() == 0 {
                    visit(Part::Empty, &row);
                } else if row.line > last_above {
                    last_bytes += row.text.len();
                    last_rows.push_back(row);
                    // The last rows are held back, since they may be footers.
                    while let Some(row) =
                        last_rows.pop_front_if(|row| !is_at_end || last_bytes - row.text.len() > EDGE_BYTES)
                    {
                        last_bytes -= row.text.len();
                        has_total_above |= is_total(&row);
                        visit(part_of(&row), &row);
                    }
                }
            }
            if is_at_end {
                let rows = last_rows.make_contiguous();
                let (rows, footers) =
                    rows.split_at(rows.len() - footer_count(rows, usual.unwrap_or(0), has_total_above));
                rows.iter().for_each(|row| visit(part_of(row), row));
                footers.iter().for_each(|row| visit(Part::Aside, row));
                return Ok(());
            }
            drop(last_rows);
            first_line += self.text[..visited].matches('\n').count();
            self.text.drain(..visited);
        }
    }

    /// Reads whole lines until this much is held, and says whether the text ended first.
    fn fill(&mut self, bytes: usize) -> Result<bool, ReadError> {
        while self.text.len() < bytes {
            if !self.lines.append_to(&mut self.text)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
