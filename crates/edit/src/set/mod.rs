//! Edits a TOML or JSON text: [`set`] and [`remove`] by a key, or [`Parsed`] by a node.
//!
//! A parser only says where things are. The original text is spliced, so every other byte stays, and the
//! result is parsed again and compared before it is returned.

mod insert;
mod json;
mod key;
mod literal;
mod parsed;
mod remove;
mod toml;
mod tree;

use std::path::Path;

use rtk_data::SyntaxError;

use key::{Place, Step};
pub use parsed::Parsed;
pub use remove::remove;
pub use tree::{Entry, Form, Node, Scalar, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Toml,
    /// With comments and trailing commas.
    Json,
}

/// Why a value was not set. It never quotes a value, which may be a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SetError {
    #[error("not valid {}: line {line}: {cause}", syntax.name())]
    Malformed { syntax: Syntax, line: usize, cause: String },
    #[error("cannot read the key: {0}; keys look like a.b, a.\"b.c\" or a[0]")]
    BadKey(&'static str),
    #[error("{key} holds {held} and keeps its type, but the value is not {held}{hint}")]
    WrongType { key: String, held: &'static str, hint: &'static str },
    #[error("{key} holds {held}, so it has no {wanted}")]
    WrongKey { key: String, held: &'static str, wanted: String },
    #[error("{key} has {length} item(s), counted from 0, so it has no item {index}")]
    NoSuchItem { key: String, length: usize, index: usize },
    #[error("{key} is there twice, on lines {first} and {second}; remove one first")]
    Duplicate { key: String, first: usize, second: usize },
    #[error("{key} is spread over headers or dotted keys; set its keys one by one, or patch the text")]
    Spread { key: String },
    #[error("{key} cannot be set without changing something else; patch the text instead")]
    SideEffect { key: String },
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Syntax> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let is_template = |ending: &&str| ["example", "sample", "dist", "template"].contains(ending);
        match name.rsplit('.').find(|ending| !is_template(ending))? {
            "toml" | "pipfile" => Some(Syntax::Toml),
            "json" | "jsonc" | "webmanifest" | "code-workspace" | "ipynb" | "geojson" | "babelrc"
            | "eslintrc" | "prettierrc" | "swcrc" | "jshintrc" => Some(Syntax::Json),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Syntax::Toml => "TOML",
            Syntax::Json => "JSON",
        }
    }

    fn parse(self, text: &str) -> Result<Node, SetError> {
        match self {
            Syntax::Toml => toml::parse(text),
            Syntax::Json => json::parse(text)?.ok_or_else(|| self.malformed(text, 0, "there is no value")),
        }
    }

    fn malformed(self, text: &str, offset: usize, cause: &str) -> SetError {
        let SyntaxError { line, cause } = SyntaxError::at_offset(text, offset, cause.trim()).with_hint(text);
        SetError::Malformed { syntax: self, line, cause }
    }
}

/// The text with `value` at `key`. An existing value keeps its type; a new one gets the type that it looks like.
pub fn set(text: &str, syntax: Syntax, key: &str, value: &str) -> Result<String, SetError> {
    let body = text.trim_start_matches('\u{feff}');
    if body.len() < text.len() {
        return Ok(text[..text.len() - body.len()].to_owned() + &set(body, syntax, key, value)?);
    }
    if syntax == Syntax::Json && text.trim().is_empty() {
        return set(&format!("{{}}{}", insert::line_end(text)), syntax, key, value);
    }
    let before = syntax.parse(text)?;
    let place = key::locate(text, &before, &key::parse(key)?)?;
    let literal = literal::for_place(text, syntax, &place, value)?;
    let edited = if place.missing().is_empty() {
        let span = &place.deepest().span;
        [&text[..span.start], &literal, &text[span.end..]].concat()
    } else {
        insert::insert(text, syntax, &place, &literal)
    };
    match changes_one_value(syntax, &before, &edited, &place, &literal) {
        Some(true) => Ok(edited),
        _ => Err(SetError::SideEffect { key: key::display(&place.route) }),
    }
}

fn changes_one_value(
    syntax: Syntax,
    before: &Node,
    edited: &str,
    place: &Place,
    literal: &str,
) -> Option<bool> {
    let after = syntax.parse(edited).ok()?;
    let route: &[Step] = &place.route;
    let is_set = after.at(route)?.equals(&literal::parse(syntax, literal)?, &[]);
    Some(is_set && before.equals(&after, route))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}
