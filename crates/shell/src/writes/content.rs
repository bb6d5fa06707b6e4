//! Describes a file's new content by the texts and files that it is made from.

use std::collections::HashSet;
use std::rc::Rc;

/// What a file would hold: its parts concatenated, with the edits then applied.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewContent {
    pub file: String,
    pub parts: Vec<Part>,
    /// Pairs of old and new text. An empty old text means that the new text is added.
    pub edits: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    pub source: Source,
    /// The source is copied unchanged. Otherwise it passes through a program that may keep any part of it.
    pub is_exact: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Text(Rc<str>),
    /// What the file holds before the change.
    File(String),
}

impl NewContent {
    pub fn whole(file: &str, text: &str) -> Self {
        Self {
            file: file.into(),
            parts: vec![Part { source: Source::Text(text.into()), is_exact: true }],
            edits: Vec::new(),
        }
    }

    pub fn edited(file: &str, edits: Vec<(String, String)>) -> Self {
        Self { edits, ..Self::unchanged(file) }
    }

    pub(super) fn unchanged(file: &str) -> Self {
        Self {
            file: file.into(),
            parts: vec![Part { source: Source::File(file.into()), is_exact: true }],
            edits: Vec::new(),
        }
    }
}

/// Content on its way through the line: a [`NewContent`] that has no file yet.
#[derive(Clone, Default)]
pub(super) struct Flow {
    pub parts: Vec<Part>,
    pub edits: Vec<(String, String)>,
}

impl Flow {
    pub fn text(text: impl Into<Rc<str>>) -> Flow {
        Flow { parts: vec![Part { source: Source::Text(text.into()), is_exact: true }], edits: Vec::new() }
    }

    pub fn and(mut self, more: Flow) -> Flow {
        self.parts.extend(more.parts);
        self.edits.extend(more.edits);
        self
    }

    pub fn inexact(mut self) -> Flow {
        self.parts.iter_mut().for_each(|part| part.is_exact = false);
        self
    }

    /// Assigns the content to a file. Duplicate parts are dropped: they add nothing and could exhaust memory.
    pub fn into_content(self, file: String) -> NewContent {
        let (Flow { mut parts, edits }, mut seen) = (self, HashSet::new());
        parts.retain(|part| match &part.source {
            Source::Text(text) => seen.insert((part.is_exact, text.as_ptr(), String::new())),
            Source::File(name) => seen.insert((part.is_exact, std::ptr::null(), name.clone())),
        });
        NewContent { file, parts, edits }
    }

    pub fn size(&self) -> usize {
        1 + self.parts.len()
            + self.edits.iter().map(|(old, new)| 1 + (old.len() + new.len()) / 64).sum::<usize>()
    }
}
