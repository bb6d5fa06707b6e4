//! Puts lines between two marker comments at the end of a text, and takes them out again. Pure.
//!
//! A block comes with exactly one line end before it, so removing it needs no record of what was there.

use std::ops::Range;

use rtk_edit::set::{Parsed, Syntax};
use serde::{Deserialize, Serialize};

use super::State;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BlockSyntax {
    Markdown,
    Shell,
    /// The file must parse, before and after.
    Toml,
}

pub(super) struct Block {
    begin: String,
    end: String,
    syntax: BlockSyntax,
}

impl Block {
    pub fn new(program: &str, label: &str, syntax: BlockSyntax) -> Block {
        let marker = |edge: &str| match syntax {
            BlockSyntax::Markdown => format!("<!-- {edge} {program}: {label} -->"),
            BlockSyntax::Shell | BlockSyntax::Toml => format!("# {edge} {program}: {label}"),
        };
        Block { begin: marker("begin"), end: marker("end"), syntax }
    }

    pub fn render(&self, body: &str, newline: &str) -> String {
        let lines = [self.begin.as_str()].into_iter().chain(body.lines()).chain([self.end.as_str()]);
        lines.flat_map(|line| [line, newline]).collect()
    }

    pub fn state(&self, text: &str, body: &str) -> Result<State, String> {
        Ok(match self.find(text)? {
            None => State::Missing,
            Some(range) if text[range.clone()].lines().eq(self.render(body, "\n").lines()) => State::Current,
            Some(_) => State::Outdated,
        })
    }

    pub fn add(&self, text: &str, body: &str) -> Result<String, String> {
        self.check(text)?;
        let newline = newline_of(text);
        let block = self.render(body, newline);
        let added = match self.find(text)? {
            Some(range) => [&text[..range.start], &block, &text[range.end..]].concat(),
            None if text.is_empty() => block,
            None => [text, newline, &block].concat(),
        };
        self.check(&added).map_err(|cause| format!("it would not take the new lines: {cause}"))?;
        Ok(added)
    }

    pub fn remove(&self, text: &str) -> Result<String, String> {
        let Some(range) = self.find(text)? else { return Ok(text.into()) };
        let newline = newline_of(&text[range.clone()]);
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let Some(original) = before.strip_suffix(newline) else {
            return Ok([before, after.strip_prefix(newline).unwrap_or(after)].concat());
        };
        let would_join_lines = !original.ends_with('\n') && !after.is_empty() && !after.starts_with(newline);
        Ok([if would_join_lines { before } else { original }, after].concat())
    }

    /// From the first marker's line to the end of the second's.
    fn find(&self, text: &str) -> Result<Option<Range<usize>>, String> {
        let (mut start, mut offset) = (None, 0);
        for line in text.split_inclusive('\n') {
            match start {
                None if line.trim_end() == self.begin => start = Some(offset),
                Some(start) if line.trim_end() == self.end => return Ok(Some(start..offset + line.len())),
                _ => {}
            }
            offset += line.len();
        }
        start.map_or(Ok(None), |_| Err(format!("`{}` has no `{}` after it", self.begin, self.end)))
    }

    fn check(&self, text: &str) -> Result<(), String> {
        if self.syntax != BlockSyntax::Toml {
            return Ok(());
        }
        Parsed::new(text, Syntax::Toml).map(drop)
    }
}

pub(super) fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
