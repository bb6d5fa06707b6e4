//! One file in each of the forms that a pack can give it.

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use rtk_code::{Language, Level, Line, Symbol};
use rtk_data::digest::Format;
use serde::Serialize;

use super::xml;
use crate::index::FileId;

/// A file this small that has no grammar is included whole when its skeleton is asked for.
const TINY_BYTES: usize = 200;

/// Ordered from the most content to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Full,
    /// Without comments and runs of blank lines.
    Stripped,
    /// Signatures and docstrings for code; headings or structure for other text.
    Skeleton,
    Name,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Stripped => "stripped",
            Self::Skeleton => "skeleton",
            Self::Name => "name",
        }
    }
}

pub struct Entry {
    pub id: FileId,
    pub path: String,
    pub text: String,
    /// The pack's form, which is the fullest that any file gets.
    pub fullest: Form,
    tokens: [OnceLock<usize>; 4],
}

pub struct Element {
    /// The form actually used, which may differ from the one requested.
    pub form: Form,
    pub xml: String,
}

impl Entry {
    pub fn new(id: FileId, path: String, text: String, fullest: Form) -> Self {
        Self { id, path, text, fullest, tokens: Default::default() }
    }

    pub fn tokens(&self, form: Form) -> usize {
        *self.tokens[form as usize].get_or_init(|| rtk_tokens::count(&self.element(form).xml))
    }

    pub fn element(&self, wanted: Form) -> Element {
        let (path, text) = (Path::new(&self.path), self.text.as_str());
        // A .env file is never included whole: its values are often secrets that no pattern recognises.
        let is_dotenv = Format::of(path).is_some_and(|format| format.name() == ".env");
        let (form, content): (_, Option<Cow<str>>) = match wanted {
            Form::Name => (Form::Name, None),
            Form::Full if !is_dotenv => (Form::Full, Some(text.into())),
            // Without a grammar it is unknown which comments and blank lines are safe to remove.
            Form::Stripped if !is_dotenv => match Language::detect(path, text) {
                Some(language) => {
                    (Form::Stripped, Some(joined(rtk_code::reduce(language, text, Level::Minimal)).into()))
                }
                None => (Form::Stripped, Some(text.into())),
            },
            _ if text.len() <= TINY_BYTES && !is_dotenv && Language::detect(path, text).is_none() => {
                (Form::Full, Some(text.into()))
            }
            _ => match skeleton(path, text).filter(|skeleton| !skeleton.is_empty() || text.trim().is_empty())
            {
                Some(skeleton) => (Form::Skeleton, Some(skeleton.into())),
                None => (Form::Name, None),
            },
        };
        let differing = Some(form).filter(|&form| form != self.fullest);
        Element { form, xml: xml::file(&self.path, differing, content.as_deref()) }
    }
}

fn joined(lines: Vec<Line>) -> String {
    lines.into_iter().map(|line| line.text + "\n").collect()
}

fn skeleton(path: &Path, text: &str) -> Option<String> {
    if let Some(lines) = Language::detect(path, text).and_then(|language| rtk_code::skeleton(language, text))
    {
        return Some(joined(lines));
    }
    if let Some(format) = Format::of(path) {
        return format
            .digest(text.as_bytes())
            .ok()
            .filter(|digest| digest.len() < text.len() || format.name() == ".env");
    }
    let mut skeleton = String::new();
    match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
        "rst" | "txt" | "" if underlined_titles(text).next().is_some() => {
            skeleton.extend(underlined_titles(text))
        }
        "toml" | "ini" | "cfg" => {
            skeleton.extend(text.split_inclusive('\n').filter(|line| line.starts_with('[')));
        }
        "yml" | "yaml" => skeleton.extend(text.split_inclusive('\n').filter(|line| is_outer_key(line))),
        _ => signatures(&rtk_code::outline(None, text).symbols, 0, &mut skeleton),
    }
    Some(skeleton)
}

fn underlined_titles(text: &str) -> impl Iterator<Item = &str> {
    let is_rule = |line: &str| {
        line.len() >= 3 && ['=', '-', '~', '^'].iter().any(|&sign| line.chars().all(|other| other == sign))
    };
    let pairs = text.split_inclusive('\n').zip(text.lines().skip(1));
    pairs
        .filter(move |(title, below)| is_rule(below) && title.starts_with(char::is_alphanumeric))
        .map(|(title, _)| title)
}

fn is_outer_key(line: &str) -> bool {
    let key = line.strip_prefix("  ").filter(|inner| inner.trim_end().ends_with(':')).unwrap_or(line);
    key.starts_with(char::is_alphabetic) && key.contains(':')
}

fn signatures(symbols: &[Symbol], depth: usize, skeleton: &mut String) {
    for symbol in symbols {
        skeleton.extend([&"  ".repeat(depth), symbol.signature.as_str(), "\n"]);
        signatures(&symbol.children, depth + 1, skeleton);
    }
}
