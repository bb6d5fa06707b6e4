//! Collects candidate values, and resolves the ambiguous ones once the whole file has been read.

use super::convention::{Convention, Evidence, Hint};
use super::selection::Picker;
use super::tidy_name;
use crate::scan::{self, Candidate, Reading, Setting};
use crate::{ExtractError, Extraction, Found, Identity, MAX_VALUES, NumberFormat, Place, Warning};

/// Values that are expected to share a notation: those of a column, of a JSON field, or of all the prose.
#[derive(Debug, Clone, Copy)]
pub(super) struct Group(usize);

pub(super) const PROSE: Group = Group(0);

struct Entry {
    reading: Reading,
    text: String,
    place: Place,
    key: String,
    identity: Identity,
    group: Group,
}

pub(super) struct Collector {
    convention: Convention,
    groups: Vec<Evidence>,
    entries: Vec<Entry>,
    /// If set, tables go to it, and their values are not collected.
    pub picker: Option<Picker>,
}

pub(super) fn too_many() -> ExtractError {
    ExtractError::TooLarge(format!("more than {MAX_VALUES} values"))
}

impl Collector {
    pub fn new(format: NumberFormat) -> Self {
        let convention = Convention { format, hint: Hint::None, file: Evidence::default() };
        Self { convention, groups: vec![Evidence::default()], entries: Vec::new(), picker: None }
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
        self.entries.push(Entry { reading, text: text.to_owned(), place, key, identity, group });
        Ok(())
    }

    pub fn finish(self) -> Extraction {
        let mut found = Extraction { values: Vec::with_capacity(self.entries.len()), warnings: Vec::new() };
        for Entry { reading, text, place, key, identity, group } in self.entries {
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
