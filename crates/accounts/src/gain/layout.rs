//! Colour, bars and aligned columns for a terminal.

use std::fmt::{self, Formatter};

use rtk_text::printable;

const MAX_NAME_WIDTH: usize = 44;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Coloured,
}

/// The values are the terminal's codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Normal = 0,
    Bold = 1,
    Faint = 2,
    Loss = 31,
    Gain = 32,
}

impl Tone {
    pub fn of(saved: i64) -> Self {
        match saved {
            ..0 => Self::Loss,
            0 => Self::Normal,
            1.. => Self::Gain,
        }
    }
}

pub type Cell = (String, Tone);

impl Style {
    pub fn paint(self, text: &str, tone: Tone) -> String {
        if self == Self::Plain || tone == Tone::Normal {
            return text.into();
        }
        format!("\x1b[{}m{text}\x1b[0m", tone as u8)
    }

    /// The first column is aligned left and the others right. `trailing` is the title of an extra, unaligned column.
    pub fn table(
        self,
        out: &mut Formatter,
        header: &[&str],
        trailing: Option<&str>,
        rows: Vec<Vec<Cell>>,
    ) -> fmt::Result {
        let titles = header.iter().copied().chain(trailing).map(|title| (title.to_owned(), Tone::Bold));
        let rows: Vec<Vec<Cell>> = [titles.collect()].into_iter().chain(rows).collect();
        let width =
            |column: usize| rows.iter().map(|row| row[column].0.chars().count()).max().unwrap_or_default();
        let widths: Vec<_> = (0..header.len()).map(width).collect();
        writeln!(out)?;
        for row in &rows {
            let cells = row.iter().enumerate().map(|(column, (text, tone))| match widths.get(column) {
                Some(width) if column == 0 => self.paint(&format!("{text:width$}"), *tone),
                Some(width) => self.paint(&format!("{text:>width$}"), *tone),
                None => self.paint(text, *tone),
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// A loss has a pattern of its own, so that it shows without colour.
pub fn bar(value: i64, largest: i64, width: usize) -> String {
    let share = (value.abs() as f64 / largest.max(1) as f64).min(1.0);
    let length = ((share * width as f64).round() as usize).max(usize::from(value != 0));
    if value < 0 { "-" } else { "█" }.repeat(length)
}

/// Cuts out the middle of a long name, since a path is recognised by its end and a command by its start.
pub fn fitted(text: &str) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    if characters.len() <= MAX_NAME_WIDTH {
        return characters.into_iter().collect();
    }
    let (start, end) =
        (&characters[..MAX_NAME_WIDTH / 2 - 1], &characters[characters.len() - MAX_NAME_WIDTH / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}
