//! Picks and numbers lines: of a text that arrives in pieces, or of a view.

use std::collections::VecDeque;

use rtk_text::counted;

#[derive(Clone, Copy)]
pub struct Window {
    /// `first` and `last` are lines of the file. `head` and `tail` count the lines that are shown.
    pub first: usize,
    pub last: usize,
    pub head: Option<usize>,
    pub tail: Option<usize>,
    pub numbered: bool,
}

/// One line of a view, without its line feed.
pub struct Row {
    /// `None` if it is no line of the file.
    pub number: Option<usize>,
    pub text: String,
}

impl Window {
    pub fn overlaps(&self, first: usize, last: usize) -> bool {
        first <= self.last && last >= self.first
    }

    pub fn unnumbered(self) -> Self {
        Self { numbered: false, ..self }
    }

    /// The rows, with a count of those that `head` or `tail` cuts.
    pub fn render(&self, rows: &[Row]) -> String {
        let start = self.tail.map_or(0, |tail| rows.len().saturating_sub(tail));
        let end = self.head.map_or(rows.len(), |head| head.min(rows.len()));
        let mut text = String::new();
        if start > 0 {
            text += &format!("[{} left out by --tail-lines]\n", counted(start, "line"));
        }
        for row in &rows[start..end] {
            if self.numbered {
                text += &gutter(row.number);
            }
            text.extend([&row.text, "\n"]);
        }
        if end < rows.len() {
            text += &format!("[{} left out by --max-lines]\n", counted(rows.len() - end, "line"));
        }
        text
    }

    pub fn picker(self) -> Picker {
        let by_count = self.head.map_or(usize::MAX, |count| (self.first - 1).saturating_add(count));
        let window = Self { last: self.last.min(by_count), ..self };
        Picker { window, number: 1, at_line_start: true, held: VecDeque::new() }
    }
}

fn gutter(number: Option<usize>) -> String {
    number.map_or_else(|| "      \t".into(), |number| format!("{number:>6}\t"))
}

/// Prints what `cat -n`, `head` and `tail` would.
pub struct Picker {
    window: Window,
    /// The line that the next byte belongs to.
    number: usize,
    at_line_start: bool,
    /// The latest lines, while it is unknown whether they are the tail.
    held: VecDeque<Vec<u8>>,
}

impl Picker {
    pub fn is_past_end(&self) -> bool {
        self.number > self.window.last
    }

    pub fn pick(&mut self, text: &[u8]) -> Vec<u8> {
        let mut picked = Vec::new();
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            if self.window.overlaps(self.number, self.number) {
                let tail = self.window.tail;
                if tail.is_some() && self.at_line_start {
                    self.held.push_back(Vec::new());
                }
                let out = self.held.back_mut().unwrap_or(&mut picked);
                if self.window.numbered && self.at_line_start {
                    out.extend(gutter(Some(self.number)).into_bytes());
                }
                out.extend(piece);
                if tail.is_some_and(|tail| self.held.len() > tail) {
                    self.held.pop_front();
                }
            }
            self.at_line_start = piece.ends_with(b"\n");
            self.number += usize::from(self.at_line_start);
        }
        if self.window.tail.is_some() { Vec::new() } else { picked }
    }

    pub fn into_tail(self) -> Vec<u8> {
        self.held.into_iter().flatten().collect()
    }
}
