//! A named table of fields in a settings file that its agent also rewrites. Pure.
//!
//! It is found by its keys, not by marker comments: an agent drops those, or puts its own tables between them.

use rtk_edit::set::{Node, Parsed};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::entry::{self, Entry, Owner, Undo};
use super::yaml::{Mapping, Splice};
use super::{State, toml_table};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SectionSyntax {
    Json,
    Toml,
    /// The last key is the `name` of one table in an array of them.
    TomlList,
    Yaml,
}

/// Each field is a string or a list of strings.
#[derive(Debug, Clone)]
pub struct Section {
    pub syntax: SectionSyntax,
    /// The key of the collection, and the section's own.
    pub keys: &'static [&'static str; 2],
    /// Kept up to date. Any other field is the user's, and stays.
    pub fields: Map<String, Value>,
    /// Written once, and the user's to change.
    pub defaults: Map<String, Value>,
    /// A section is the installer's own if one of its lists has these words in a row.
    pub signature: &'static [&'static str],
}

/// What the journal keeps of a section, in order to remove it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SectionRecord {
    syntax: SectionSyntax,
    keys: [String; 2],
    signature: Vec<String>,
    pub json: Undo,
    yaml: Option<Splice>,
}

impl Section {
    /// Someone else's section of the same name counts as missing.
    pub(super) fn state(&self, text: &str) -> Result<State, String> {
        Ok(match self.record().read(text)?.filter(|found| self.record().owns(found)) {
            None => State::Missing,
            Some(found) if self.outdated(&found).next().is_none() => State::Current,
            Some(_) => State::Outdated,
        })
    }

    /// The record of a section that was added by hand.
    pub(super) fn record(&self) -> SectionRecord {
        SectionRecord {
            syntax: self.syntax,
            keys: self.keys.map(String::from),
            signature: self.signature.iter().map(|&word| word.into()).collect(),
            json: Undo::default(),
            yaml: None,
        }
    }

    pub(super) fn add(&self, text: &str, record: &mut SectionRecord) -> Result<String, String> {
        let added = match record.read(text)? {
            None => self.insert(text, record)?,
            Some(found) if record.owns(&found) => {
                self.outdated(&found).try_fold(text.into(), |text: String, field| self.set(&text, field))?
            }
            Some(_) => {
                return Err(format!("`{}` is someone else's (rename or remove it)", self.keys.join(".")));
            }
        };
        match self.state(&added) {
            Ok(State::Current) => Ok(added),
            _ => Err(format!("`{}` is laid out in a way that cannot be edited safely", self.keys[0])),
        }
    }

    fn outdated(&self, found: &Value) -> impl Iterator<Item = (&String, &Value)> {
        self.fields.iter().filter(|(name, value)| found.get(name) != Some(value))
    }

    fn insert(&self, text: &str, record: &mut SectionRecord) -> Result<String, String> {
        let all: Map<String, Value> = self.defaults.clone().into_iter().chain(self.fields.clone()).collect();
        match self.syntax {
            SectionSyntax::Json => {
                let (path, value) = (self.keys.to_vec(), all.into());
                Entry { label: "", path, text: String::new(), value, owner: Owner::Recorded }
                    .add(text, &mut record.json)
            }
            SectionSyntax::Toml | SectionSyntax::TomlList => record.toml().add(text, &all),
            SectionSyntax::Yaml => {
                let (added, splice) = Mapping(self.keys).add(text, &all)?;
                record.yaml = Some(splice);
                Ok(added)
            }
        }
    }

    fn set(&self, text: &str, (name, value): (&String, &Value)) -> Result<String, String> {
        match self.syntax {
            SectionSyntax::Json => {
                let document = Parsed::json(text)?;
                let section = document.at(self.keys).expect("the section was just read");
                Ok(match section.get(name) {
                    Some(field) => document.replace(field, &value.to_string()),
                    None => document.append(section, Some(name), value),
                })
            }
            SectionSyntax::Toml | SectionSyntax::TomlList => self.record().toml().set(text, name, value),
            SectionSyntax::Yaml => Mapping(self.keys).set(text, name, value),
        }
    }
}

impl SectionRecord {
    /// A section that has become someone else's stays.
    pub fn remove(&self, text: &str) -> Result<String, String> {
        if !self.read(text)?.is_some_and(|found| self.owns(&found)) {
            return Ok(text.into());
        }
        let keys = self.keys();
        match self.syntax {
            SectionSyntax::Json => {
                let document = Parsed::json(text)?;
                let rest = document.remove(document.at(&keys).expect("the section was just read"));
                entry::tidy(&entry::tidy(&rest, &keys[..1], &self.json)?, &[], &self.json)
            }
            SectionSyntax::Toml | SectionSyntax::TomlList => self.toml().remove(text),
            SectionSyntax::Yaml => Mapping(&keys).remove(text, self.yaml.as_ref()),
        }
    }

    fn keys(&self) -> [&str; 2] {
        self.keys.each_ref().map(String::as_str)
    }

    fn toml(&self) -> toml_table::Table<'_> {
        let [collection, name] = self.keys();
        toml_table::Table { collection, name, is_listed: self.syntax == SectionSyntax::TomlList }
    }

    fn read(&self, text: &str) -> Result<Option<Value>, String> {
        match self.syntax {
            SectionSyntax::Json => Ok(Parsed::json(text)?.at(&self.keys()).map(fields_of)),
            SectionSyntax::Toml | SectionSyntax::TomlList => self.toml().read(text),
            SectionSyntax::Yaml => Mapping(&self.keys()).read(text),
        }
    }

    fn owns(&self, section: &Value) -> bool {
        let mut lists = section.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_array);
        lists.any(|list| list.windows(self.signature.len()).any(|words| *words == *self.signature))
    }
}

/// A string or a list of strings. JSON's spelling of them is also TOML's and YAML's.
pub(super) fn spell(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// A table's fields that are a string or a list of strings. Any other value reads as null.
pub(super) fn fields_of(table: &Node) -> Value {
    let field = |node: &Node| match node.items() {
        [] => Value::from(node.text()),
        items => items.iter().map(Node::text).collect(),
    };
    table.entries().iter().map(|entry| (entry.name.as_str(), field(&entry.node))).collect()
}
