//! The folder that a run of paths starts with, which is then said once.

use std::borrow::Cow;

use crate::report::Report;

/// A shorter folder is cheap to repeat, and whole paths are easier to copy.
const MIN_FOLDER_BYTES: usize = 16;
/// About three times the length of the note that names the folder.
const MIN_SAVED_BYTES: usize = 120;
pub const NOTE_OPENING: &str = "[the next ";
const SEPARATORS: [char; 2] = ['/', '\\'];

/// With its final separator. The default is no folder, which leaves paths whole.
#[derive(Clone, Copy, Default)]
pub struct CommonFolder<'a>(&'a str);

impl<'a> CommonFolder<'a> {
    /// `uses` is how often the folder would otherwise be written.
    pub fn of(paths: impl IntoIterator<Item = &'a str>, uses: usize) -> Self {
        let parent = |path: &'a str| {
            path.trim_end_matches(SEPARATORS).rfind(SEPARATORS).map_or("", |end| &path[..=end])
        };
        let shared = paths.into_iter().map(parent).reduce(|mut shared, folder| {
            while !folder.starts_with(shared) {
                shared = parent(shared);
            }
            shared
        });
        let pays = |folder: &&str| {
            folder.len() >= MIN_FOLDER_BYTES && folder.len() * uses.saturating_sub(1) >= MIN_SAVED_BYTES
        };
        Self(shared.filter(pays).unwrap_or_default())
    }

    /// The note counts the paths, so that it cannot be taken to cover another command's output below.
    pub fn announce(self, count: usize, noun: &str, report: &mut Report) {
        if !self.0.is_empty() {
            report.show(format!("{NOTE_OPENING}{count} {noun} are under {}]", self.0));
        }
    }

    /// What follows the folder in a text that starts with one of the paths.
    pub fn strip(self, text: &'a str) -> &'a str {
        &text[self.0.len()..]
    }

    /// As [`Self::strip`], among numbered lines, where `001-init.sql` would read as line 1.
    pub fn strip_among_lines(self, text: &'a str) -> Cow<'a, str> {
        match self.strip(text) {
            rest if starts_like_a_line(rest) => format!("./{rest}").into(),
            rest => rest.into(),
        }
    }
}

/// Whether the text starts as a line under a file's path does: `12:`, `12-`, `:` or `-`.
pub fn starts_like_a_line(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with([':', '-'])
}
