//! A location in a file, and the formats in which tools print one.

use std::fmt;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Location<'a> {
    pub path: &'a str,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

impl<'a> Location<'a> {
    /// Reads `path`, `path:line` or `path:line:column`.
    pub fn parse(text: &'a str) -> Self {
        let last_number = |text: &'a str| {
            let (before, digits) = text.rsplit_once(':')?;
            Some((before, number(digits)?))
        };
        let Some((rest, last)) = last_number(text) else {
            return Self { path: text, line: None, column: None };
        };
        match last_number(rest) {
            Some((path, line)) => Self { path, line: Some(line), column: Some(last) },
            None => Self { path: rest, line: Some(last), column: None },
        }
    }

    /// `line:column`, for use under the path.
    pub(super) fn position(&self) -> String {
        match (self.line, self.column) {
            (Some(line), Some(column)) => format!("{line}:{column}"),
            (Some(line), None) => line.to_string(),
            (None, _) => String::new(),
        }
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(_) => write!(f, "{}:{}", self.path, self.position()),
            None => f.write_str(self.path),
        }
    }
}

/// Splits `path:line[:column]: rest` or `path(line[,column]): rest`.
pub(crate) fn split_location(line: &str) -> Option<(Location<'_>, &str)> {
    let (head, rest) = line.split_once(": ")?;
    let location = match head.strip_suffix(')').and_then(|head| head.rsplit_once('(')) {
        Some((path, position)) => {
            let mut numbers = position.split(',').map(number);
            Location { path, line: numbers.next()?, column: numbers.next().flatten() }
        }
        None => Location::parse(head),
    };
    // A time of day has the same form, so the path must contain a letter.
    let is_path = !location.path.starts_with(char::is_whitespace)
        && location.path.rsplit(' ').next().is_some_and(|name| name.contains(char::is_alphabetic));
    (is_path && location.line.is_some()).then_some((location, rest.trim_start()))
}

pub(super) fn number(digits: &str) -> Option<u32> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}
