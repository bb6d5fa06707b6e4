//! Reads the settings files in order. A bad value affects only its own key. Unknown keys are ignored, since other
//! programs called rtk use the same paths.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::keys::{KEYS, Key, Scope, Settings};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct Problem {
    pub file: PathBuf,
    pub cause: String,
}

#[derive(Debug, Default)]
pub struct Loaded {
    pub settings: Settings,
    /// The settings from the global files alone.
    pub user_settings: Settings,
    /// Each value that a file set, in the order of reading.
    pub origins: Vec<Origin>,
    /// Values from project files that were ignored because only the global files may set them.
    pub ignored: Vec<Origin>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct Origin {
    pub key: &'static str,
    /// The key as the file spells it, which may be an alias.
    pub name: &'static str,
    pub file: PathBuf,
    pub owner: Owner,
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    Project,
}

impl Owner {
    /// The owner's settings files, in reading order. rtk adds new keys only to the last.
    pub fn file_names(self) -> [&'static str; 2] {
        match self {
            Owner::User => ["config.json", "config.toml"],
            Owner::Project => [".rtk.json", ".rtk.toml"],
        }
    }
}

pub fn load(config_folder: Option<&Path>, project_root: Option<&Path>) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.read_folder(config_folder, Owner::User);
    loaded.user_settings = loaded.settings.clone();
    loaded.read_folder(project_root, Owner::Project);
    loaded
}

impl Loaded {
    fn read_folder(&mut self, folder: Option<&Path>, owner: Owner) {
        for file in owner.file_names().iter().filter_map(|name| Some(folder?.join(name))) {
            let text = read_text(&file).map_err(|error| error.to_string());
            match text.and_then(|text| text.map(|text| parse(&file, &text)).transpose()) {
                Ok(Some(document)) => self.apply(&document, &file, owner),
                Ok(None) => {}
                Err(cause) => self.problems.push(Problem { file, cause }),
            }
        }
    }

    fn apply(&mut self, document: &Value, file: &Path, owner: Owner) {
        for (key, name) in KEYS.iter().flat_map(|key| key.names().map(move |name| (key, name))) {
            let Some(value) = value_at(document, name) else { continue };
            let origin = Origin { key: key.name, name, file: file.to_owned(), owner, value: value.clone() };
            if owner == Owner::Project && key.scope == Scope::GlobalOnly {
                self.ignored.push(origin);
                continue;
            }
            let value = self.combined(key, value);
            match (key.set)(&mut self.settings, &value) {
                Ok(()) => self.origins.push(origin),
                // An alias with a value of the wrong type belongs to another program, so it is no error.
                Err(_) if name != key.name => {}
                Err(error) => {
                    self.problems.push(Problem { file: origin.file, cause: format!("{name}: {error}") })
                }
            }
        }
    }

    fn combined(&self, key: &Key, value: &Value) -> Value {
        match (key.scope, (key.get)(&self.settings), value) {
            (Scope::Additive, Value::Array(earlier), Value::Array(more)) => {
                earlier.iter().chain(more.iter().filter(|item| !earlier.contains(item))).cloned().collect()
            }
            _ => value.clone(),
        }
    }
}

/// The value under a dotted name such as `view.max_bytes`.
pub fn value_at<'d>(document: &'d Value, name: &str) -> Option<&'d Value> {
    name.split('.').try_fold(document, |table, part| table.get(part))
}

/// Reads a user's text file in any supported encoding. `None` if the file does not exist.
pub fn read_text(file: &Path) -> std::io::Result<Option<String>> {
    match rtk_files::read_bytes(file) {
        Ok(bytes) => Ok(Some(rtk_text::decode(&bytes).map_err(std::io::Error::other)?.text.into())),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Parses a settings file as JSON or TOML, according to its extension.
pub fn parse(file: &Path, text: &str) -> Result<Value, String> {
    if text.trim().is_empty() {
        Ok(Value::Null)
    } else if file.extension().is_some_and(|extension| extension == "json") {
        serde_json::from_str(text).map_err(|error| error.to_string())
    } else {
        toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })
    }
}
