//! A small terminal emulator. Rows that scroll out of the cursor's reach become final text.

use std::collections::VecDeque;

use crate::generic::reads_as_problem;
use rtk_text::Escape;

/// Taller than any window.
const MAX_ROWS: usize = 200;
/// Wider than any window. A row that grows beyond is not read again, which keeps the time linear.
const MAX_COLUMNS: usize = 500;
/// How far back a redrawn message is looked for.
const MAX_LOOKBACK: usize = 16;

#[derive(Default)]
struct Row {
    cells: Vec<char>,
    /// Errors and warnings that were overwritten in this row.
    overwritten_problems: Vec<String>,
    /// The row was checked and holds no error or warning, so it may be overwritten.
    is_expendable: bool,
}

impl Row {
    fn erase(&mut self) {
        let text: String = self.cells.drain(..).collect();
        self.is_expendable = false;
        if reads_as_problem(&text) {
            self.forget_earlier_drawing(&text);
            self.overwritten_problems.push(text);
        }
    }

    /// Saves the row's error or warning before part of it is overwritten.
    fn protect(&mut self) {
        if !self.is_expendable {
            self.is_expendable = !reads_as_problem(&self.cells.iter().collect::<String>());
            if !self.is_expendable {
                self.erase();
            }
        }
    }

    /// Whether this character would overwrite text other than a digit or a trailing spinner.
    fn is_damaged_by(&self, character: char, column: usize) -> bool {
        self.cells.get(column).is_some_and(|&old| {
            let is_spinner = column + 1 == self.cells.len() && !old.is_alphabetic();
            old != character && !old.is_ascii_digit() && !is_spinner
        })
    }

    fn forget_earlier_drawing(&mut self, text: &str) {
        let recent = self.overwritten_problems.len().saturating_sub(MAX_LOOKBACK);
        if let Some(at) = self.overwritten_problems[recent..].iter().position(|old| is_redrawn(old, text)) {
            self.overwritten_problems.remove(recent + at);
        }
    }

    fn write_to(mut self, out: &mut String) {
        let text: String = self.cells.iter().collect();
        self.forget_earlier_drawing(&text);
        for line in &self.overwritten_problems {
            out.push_str(line);
            out.push('\n');
        }
        out.push_str(&text);
    }
}

/// The same message, or a status line (`3/9, 1 failed`) whose numbers moved on.
fn is_redrawn(old: &str, new: &str) -> bool {
    let words = |text| str::bytes(text).filter(u8::is_ascii_alphabetic);
    let counts = || {
        new.as_bytes()
            .windows(3)
            .any(|w| matches!(w, [b'0'..=b'9', b'/', b'0'..=b'9'] | [_, b'0'..=b'9', b'%']))
    };
    let is_about_as_long = old.len().abs_diff(new.len()) <= 40;
    old == new || (is_about_as_long && words(old).eq(words(new)) && (counts() || new.contains(" passed")))
}

#[derive(Default)]
pub struct Screen {
    scrolled: String,
    rows: VecDeque<Row>,
    row: usize,
    column: usize,
    /// The cursor came back to the row's start, so new text replaces the row. A terminal would show
    /// the old end after shorter text, which can turn `99` over `1000` into `9900`.
    restarted: bool,
    /// How many spaces a move to the right may add. The code's own length, so that the text never grows.
    padding: usize,
    saved: Option<(usize, usize)>,
}

impl Screen {
    fn current(&mut self) -> &mut Row {
        if self.rows.len() <= self.row {
            self.rows.resize_with(self.row + 1, Row::default);
        }
        &mut self.rows[self.row]
    }

    pub fn put(&mut self, character: char) {
        if std::mem::take(&mut self.restarted) {
            self.current().erase();
        }
        let (column, padding) = (self.column, std::mem::take(&mut self.padding));
        let row = self.current();
        if row.is_damaged_by(character, column) {
            row.protect();
        }
        if (row.cells.len()..MAX_COLUMNS).contains(&column) {
            row.is_expendable = false;
        }
        let cells = &mut row.cells;
        if let Some(cell) = cells.get_mut(column) {
            *cell = character;
            self.column += 1;
        } else {
            cells.resize(column.min(cells.len() + padding), ' ');
            cells.push(character);
            self.column = cells.len();
        }
    }

    pub fn carriage_return(&mut self) {
        self.go_to(self.row, 0);
    }

    pub fn backspace(&mut self) {
        self.column = self.column.saturating_sub(1);
    }

    pub fn line_feed(&mut self) {
        self.row += 1;
        self.current();
        self.carriage_return();
        if self.rows.len() > MAX_ROWS {
            self.scroll();
        }
    }

    fn scroll(&mut self) {
        self.rows.pop_front().unwrap_or_default().write_to(&mut self.scrolled);
        self.scrolled.push('\n');
        self.row = self.row.saturating_sub(1);
        self.saved = self.saved.and_then(|(row, column)| Some((row.checked_sub(1)?, column)));
    }

    fn go_to(&mut self, row: usize, column: usize) {
        self.row = row.min(self.rows.len().saturating_sub(1));
        self.column = column;
        self.restarted = column == 0;
    }

    pub fn apply(&mut self, escape: Escape, length: usize) {
        let (row, column) = (self.row, self.column);
        match escape {
            Escape::Style | Escape::Ignored => {}
            Escape::Up(count) => self.go_to(row.saturating_sub(count), column),
            Escape::Down(count) => self.go_to(row + count, column),
            Escape::PreviousLine(count) => self.go_to(row.saturating_sub(count), 0),
            Escape::NextLine(_) if row + 1 >= self.rows.len() => self.line_feed(),
            Escape::NextLine(count) => self.go_to(row + count, 0),
            Escape::Left(count) => self.go_to(row, column.saturating_sub(count)),
            Escape::Right(count) => self.go_to(row, column.saturating_add(count)),
            Escape::Column(column) => self.go_to(row, column),
            Escape::EraseRight => self.erase_right(),
            Escape::EraseLeft if column < self.current().cells.len() => {}
            Escape::EraseLeft | Escape::EraseLine => self.current().erase(),
            Escape::EraseBelow => self.erase_below(),
            Escape::NewScreen => self.start_screen(),
            Escape::Save => self.saved = Some((row, column)),
            Escape::Restore => self.saved.into_iter().for_each(|(row, column)| self.go_to(row, column)),
        }
        if matches!(escape, Escape::Right(_) | Escape::Column(_)) {
            self.padding = length - 1;
        }
    }

    fn erase_right(&mut self) {
        let (column, row) = (self.column, self.current());
        if column == 0 {
            return row.erase();
        }
        if row.cells.iter().skip(column).any(|cell| cell.is_alphabetic()) {
            row.protect();
        }
        row.cells.truncate(column);
    }

    fn erase_below(&mut self) {
        self.erase_right();
        for mut below in self.rows.split_off(self.row + 1) {
            below.erase();
            for message in below.overwritten_problems {
                self.current().forget_earlier_drawing(&message);
                self.current().overwritten_problems.push(message);
            }
        }
    }

    /// Makes all text final, and goes on below it.
    fn start_screen(&mut self) {
        while self.rows.len() > 1 || self.rows.front().is_some_and(|row| !row.cells.is_empty()) {
            self.scroll();
        }
        self.go_to(0, 0);
    }

    pub fn into_text(mut self) -> String {
        while self.rows.len() > 1 {
            self.scroll();
        }
        self.rows.pop_front().unwrap_or_default().write_to(&mut self.scrolled);
        self.scrolled
    }
}
