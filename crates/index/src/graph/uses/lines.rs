//! Describes a line of a file: its text, the definition around it, and the source that an edit of it needs.

use regex::Regex;
use rtk_code::{Kind, Outline, Symbol};
use serde::Serialize;

use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::graph::symbols::{excerpt, holding, is_in_tests};
use crate::index::{FileId, Index};
use crate::source;

/// Of a longer function or type, only the lines near the use are given.
const MAX_FUNCTION_LINES: usize = 200;
const MAX_TYPE_LINES: usize = 40;
const NEAR_LINES: usize = 4;
/// A match further right than this would be cut off with the line's end.
const MAX_LEAD_BYTES: usize = 100;

#[derive(Debug, Serialize)]
pub struct UseLine {
    pub path: String,
    pub line: u32,
    pub text: String,
    /// The member of the symbol's family that the line names, if not the symbol itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Enclosing>,
    pub in_tests: bool,
    #[serde(skip)]
    pub(super) source: Option<Excerpt>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Enclosing {
    pub name: String,
    pub line: usize,
    pub end_line: usize,
}

impl UseLine {
    pub(super) fn place(&self) -> (String, u32) {
        (self.path.clone(), self.line)
    }
}

pub(super) struct Lines<'l> {
    index: &'l Index<'l>,
    is_listed: &'l dyn Fn(&str) -> bool,
}

impl<'l> Lines<'l> {
    pub fn new(index: &'l Index<'l>, is_listed: &'l dyn Fn(&str) -> bool) -> Self {
        Self { index, is_listed }
    }

    /// `None` for a file whose lines are not to be listed.
    pub fn source(&self, id: FileId, path: &str) -> Result<Option<Source>> {
        let Some(text) = (self.is_listed)(path).then(|| self.index.text(path)).flatten() else {
            return Ok(None);
        };
        let lines = text.lines().map(str::to_owned).collect();
        Ok(Some(Source { path: path.to_owned(), lines, outline: self.index.outline(id)? }))
    }

    /// The lines that each pattern matches, code before docs. It sees them redacted, so it cannot probe a secret.
    pub fn matching(&self, patterns: &[&Regex]) -> Result<Vec<Vec<UseLine>>> {
        let mut found: Vec<_> = patterns.iter().map(|_| Vec::new()).collect();
        let mut files = self.index.files()?;
        files.sort_by_key(|file| file.language.is_none());
        for file in files.iter().filter(|file| (self.is_listed)(&file.path)) {
            // Redacting costs more than matching, so it is done only for files that have a match.
            let bytes = source::read_bytes(self.index.root, &file.path).unwrap_or_default();
            let has_match = |text: &str| patterns.iter().any(|it| text.lines().any(|line| it.is_match(line)));
            if !rtk_text::decode(&bytes).is_ok_and(|decoded| has_match(&decoded.text)) {
                continue;
            }
            let Some(source) = self.source(file.id, &file.path)? else { continue };
            for (pattern, found) in patterns.iter().zip(&mut found) {
                let lines = (1..).zip(&source.lines);
                found.extend(
                    lines.filter_map(|(number, text)| Some(source.line(number, pattern.find(text)?.start()))),
                );
            }
        }
        Ok(found)
    }
}

pub(super) struct Source {
    path: String,
    lines: Vec<String>,
    outline: Outline,
}

impl Source {
    /// The line `number`, with its text around the byte `offset`.
    pub fn line(&self, number: u32, offset: usize) -> UseLine {
        let whole = self.lines.get(number as usize - 1).map_or("", String::as_str);
        let text = match excerpt(whole) {
            text if text == whole.trim() || offset <= MAX_LEAD_BYTES => text,
            _ => {
                let start = (offset - MAX_LEAD_BYTES / 2..).find(|&at| whole.is_char_boundary(at));
                format!("…{}", excerpt(&whole[start.unwrap_or(offset)..]))
            }
        };
        let enclosing = holding(&self.outline, number);
        let name = enclosing.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(".");
        UseLine {
            path: self.path.clone(),
            line: number,
            text,
            via: None,
            within: enclosing.last().map(|it| Enclosing { name, line: it.line, end_line: it.end_line }),
            in_tests: is_in_tests(&self.path, &enclosing),
            source: Some(self.around(number as usize, &enclosing)),
        }
    }

    /// The outermost function or small type that holds the line, or else the lines near it.
    fn around(&self, line: usize, enclosing: &[&Symbol]) -> Excerpt {
        let is_function = |it: &Symbol| matches!(it.kind, Kind::Function | Kind::Method | Kind::Macro);
        let length = |it: &Symbol| it.end_line.saturating_sub(it.line);
        let function = enclosing.iter().find(|it| is_function(it) && length(it) < MAX_FUNCTION_LINES);
        let small = enclosing.last().filter(|it| (1..MAX_TYPE_LINES).contains(&length(it)));
        let lines = match function.or(small) {
            Some(symbol) => symbol.line.min(line)..=symbol.end_line,
            None => line.saturating_sub(NEAR_LINES).max(1)..=self.lines.len().min(line + NEAR_LINES),
        };
        Excerpt::of_lines(&self.path, lines)
    }
}
