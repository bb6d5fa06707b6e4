//! Summaries of data files. It opens no file and reads no environment.

pub mod deps;
pub mod digest;
pub mod json;
mod lines;
pub mod table;

/// Why a text that is read as a stream gave no summary.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Why a text is not of its format. It never quotes the text, which may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct SyntaxError {
    pub line: usize,
    pub cause: String,
}

impl SyntaxError {
    pub fn at_offset(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self { line: rtk_text::line_at(text, offset), cause: cause.into() }
    }

    /// Adds a hint if the line has a common copy-and-paste fault, which the parser's own message would not name.
    pub fn with_hint(self, text: &str) -> Self {
        let line = text.lines().nth(self.line.saturating_sub(1)).unwrap_or_default();
        self.with_hint_from(line)
    }

    fn with_hint_from(mut self, line: &str) -> Self {
        let hints = [
            ("\u{a0}", "a no-break space"),
            ("“", "curly quotes"),
            ("```", "a Markdown fence"),
            ("<<<<<<<", "a merge conflict marker"),
        ];
        if let Some((_, hint)) = hints.iter().find(|(sign, _)| line.contains(sign)) {
            self.cause += &format!("; the line holds {hint}");
        }
        self
    }
}
