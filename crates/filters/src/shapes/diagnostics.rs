//! What compilers and linters report: messages at places in files.
//!
//! Tools parse into [`Diagnostic`]s, by hand or with [`read_block`] and [`split_location`], and collect them in
//! [`Diagnostics`], which renders them. Every error is shown; only warnings are ever left out.

mod block;
mod folder;
mod location;
mod render;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub(crate) use block::{is_block_body, read_block};
pub(crate) use location::{Location, split_location};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Severity {
    /// The tool states no severity, as with ruff and go vet. Never omitted.
    #[default]
    Unstated,
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn parse(word: &str) -> Option<Self> {
        match word {
            "error" | "fatal error" => Some(Self::Error),
            "warning" => Some(Self::Warning),
            "note" | "info" => Some(Self::Note),
            _ => None,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Unstated => "",
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }

    fn is_minor(self) -> bool {
        matches!(self, Self::Warning | Self::Note)
    }
}

/// A line under a diagnostic's message.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Detail<'a> {
    /// A line of the file, verbatim, with its number where the tool gives one.
    Source { line: Option<u32>, text: &'a str },
    /// The tool's remark on the source line above.
    Label(Cow<'a, str>),
    /// A note or help, with its own prefix: `help: remove this`.
    Note(Cow<'a, str>),
    /// A line that a suggested fix adds (`+`) or removes (`-`), or one as the fix would leave it (`~`).
    Edit { line: Option<u32>, mark: char, text: &'a str },
}

impl Detail<'_> {
    fn quotes_file(&self) -> bool {
        matches!(self, Self::Source { .. } | Self::Edit { .. })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Diagnostic<'a> {
    pub severity: Severity,
    /// The code or rule: `E0308`, `F401`, `no-unused-vars`.
    pub code: Option<Cow<'a, str>>,
    pub message: Cow<'a, str>,
    pub location: Option<Location<'a>>,
    /// In the tool's order.
    pub details: Vec<Detail<'a>>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(severity: Severity, message: impl Into<Cow<'a, str>>) -> Self {
        Self { severity, message: message.into(), ..Self::default() }
    }

    /// Reads `error: message` or `warning[CODE]: message`.
    pub fn from_heading(line: &'a str) -> Option<Self> {
        let (head, message) = line.split_once(": ")?;
        let (word, code) = match head.strip_suffix(']').and_then(|head| head.split_once('[')) {
            Some((word, code)) => (word, Some(code.into())),
            None => (head, None),
        };
        Some(Self { code, ..Self::new(Severity::parse(word)?, message) })
    }

    /// Reads `path:line[:column]: [severity:] message`, or the same after `path(line,column):`.
    pub fn from_line(line: &'a str) -> Option<Self> {
        let (location, rest) = split_location(line)?;
        let diagnostic = Self::from_heading(rest).unwrap_or_else(|| Self::new(Severity::Unstated, rest));
        Some(Self { location: Some(location), ..diagnostic })
    }

    /// Moves a final `[rule]` from the message to the code, as mypy and gcc print it.
    pub fn with_trailing_code(mut self) -> Self {
        if let Cow::Borrowed(message) = self.message
            && let Some((message, code)) = message.strip_suffix(']').and_then(|text| text.rsplit_once(" ["))
            && !code.is_empty()
            && !code.contains([' ', '"', '[', ']'])
        {
            self.message = message.trim_end().into();
            self.code = Some(code.into());
        }
        self
    }

    pub fn note(&mut self, text: impl Into<Cow<'a, str>>) {
        self.details.push(Detail::Note(text.into()));
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Grouping {
    /// As printed, each with its whole `path:line:column`. For compilers, where the first error matters most.
    #[default]
    InOrder,
    /// The path once, then `line:column` for each. For many different messages in few files.
    ByFile,
    /// The rule once, then its messages with their places. For few rules broken many times.
    ByRule,
}

/// Which quoted lines of files are shown. The others are counted as omitted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Quotes {
    All,
    /// The source of errors, and every suggested edit.
    #[default]
    Errors,
    /// Suggested edits only.
    Edits,
    None,
}

#[derive(Debug, Default)]
pub(crate) struct Diagnostics<'a> {
    pub grouping: Grouping,
    pub quotes: Quotes,
    pub items: Vec<Diagnostic<'a>>,
}

impl<'a> Diagnostics<'a> {
    pub fn new(grouping: Grouping, quotes: Quotes) -> Self {
        Self { grouping, quotes, items: Vec::new() }
    }

    pub fn push(&mut self, diagnostic: Diagnostic<'a>) {
        self.items.push(diagnostic);
    }

    /// Renders and clears the collected diagnostics. Call it before showing a line that must follow them.
    pub fn flush(&mut self, report: &mut crate::report::Report<'a>) {
        if !self.items.is_empty() {
            Self { items: std::mem::take(&mut self.items), ..*self }.render(report);
        }
    }
}
