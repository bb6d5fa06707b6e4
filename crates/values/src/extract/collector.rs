//! Collects candidate values, and resolves the ambiguous ones once the whole file has been read.

use super::convention::{Convention, Evidence, Hint};
use super::selection::Picker;
use super::tidy_name;
use crate::scan::{self, Candidate, Reading, Setting};
use crate::{
    ExtractError, Extraction, Found, Identity, MAX_VALUES, Names, NumberFormat, Place, Warning, consume,
};

/// Values that are expected to share a notation: those of a column, of a JSON field, or of all the prose.
#[derive(Debug, Clone, Copy)]
pub(super) struct Group(usize);

pub(super) const PROSE: Group = Group(0);

/// Its text, key and names are in [`Texts`], in that order.
struct Entry {
    reading: Reading,
    line: usize,
    column: usize,
    names: ReadNames,
    identity: Identity,
    group: Group,
}

/// Rebuilds an entry's names from the next texts.
type ReadNames = fn(&mut dyn FnMut() -> String) -> Names;

/// Strings end to end. While the parsed file is still held, an allocation for each would raise the peak of memory.
#[derive(Default)]
struct Texts {
    joined: String,
    lengths: Vec<usize>,
}

impl Texts {
    fn push(&mut self, texts: &[&str]) {
        self.joined.extend(texts.iter().copied());
        self.lengths.extend(texts.iter().map(|text| text.len()));
    }

    fn push_names(&mut self, names: &Names) -> ReadNames {
        let (texts, read): (&[&str], ReadNames) =
            match names {
                Names::Words(words) => (&[words], |next| Names::Words(next())),
                Names::Path(path) => (&[path], |next| Names::Path(next())),
                Names::Table { row, column } => {
                    (&[row, column], |next| Names::Table { row: next(), column: next() })
                }
                Names::Record { name, path } => {
                    (&[name, path], |next| Names::Record { name: next(), path: next() })
                }
                Names::Sheet { sheet, cell, row, column } => (&[sheet, cell, row, column], |next| {
                    Names::Sheet { sheet: next(), cell: next(), row: next(), column: next() }
                }),
            };
        self.push(texts);
        read
    }

    /// Each call gives the next string.
    fn into_reader(self) -> impl FnMut() -> String {
        let (mut lengths, mut end) = (consume(self.lengths), 0);
        move || {
            let start = end;
            end += lengths.next().expect("each entry reads as many texts as it pushed");
            self.joined[start..end].to_owned()
        }
    }
}

pub(super) struct Collector {
    convention: Convention,
    groups: Vec<Evidence>,
    entries: Vec<Entry>,
    texts: Texts,
    /// If set, tables go to it, and their values are not collected.
    pub picker: Option<Picker>,
}

pub(super) fn too_many() -> ExtractError {
    ExtractError::TooLarge(format!("more than {MAX_VALUES} values"))
}

impl Collector {
    pub fn new(format: NumberFormat) -> Self {
        let convention = Convention { format, hint: Hint::None, file: Evidence::default() };
        Self {
            convention,
            groups: vec![Evidence::default()],
            entries: Vec::new(),
            texts: Texts::default(),
            picker: None,
        }
    }

    pub fn hint(&mut self, hint: Hint) {
        self.convention.hint = hint;
    }

    pub fn new_group(&mut self) -> Group {
        self.groups.push(Evidence::default());
        Group(self.groups.len() - 1)
    }

    pub fn scan(&self, text: &str, setting: Setting) -> Vec<Candidate> {
        scan::scan(text, setting, self.convention.format)
    }

    pub fn add(
        &mut self,
        reading: Reading,
        text: &str,
        place: Place,
        (key, identity): (String, Identity),
        group: Group,
    ) -> Result<(), ExtractError> {
        if self.entries.len() == MAX_VALUES {
            return Err(too_many());
        }
        self.convention.file.count(&reading, text);
        self.groups[group.0].count(&reading, text);
        self.texts.push(&[text, &key]);
        let names = self.texts.push_names(&place.names);
        self.entries.push(Entry { reading, line: place.line, column: place.column, names, identity, group });
        Ok(())
    }

    pub fn finish(self) -> Extraction {
        let mut found = Extraction { values: Vec::with_capacity(self.entries.len()), warnings: Vec::new() };
        let mut next = self.texts.into_reader();
        for Entry { reading, line, column, names, identity, group } in consume(self.entries) {
            let (text, key) = (next(), next());
            let place = Place { line, column, names: names(&mut next) };
            match self.convention.settle(reading, &text, &self.groups[group.0]) {
                Ok(value) => found.values.push(Found { value, text, place, key, identity }),
                Err(reason) => {
                    found.warnings.push(Warning { place, text: tidy_name(&text), reason: reason.into() })
                }
            }
        }
        found
    }
}
