//! `rtk config export` and `import`: the global settings as one JSON object.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use rtk_settings::{KEYS, Key, Owner};
use serde_json::{Value, json};

use crate::{SettingsFile, value};

/// Only what the files set, so that an import does not pin today's defaults.
pub fn export(folder: Option<&Path>) -> anyhow::Result<Value> {
    let loaded = rtk_settings::load(folder, None);
    if let Some(problem) = loaded.problems.first() {
        bail!("{problem}");
    }
    let mut document = json!({});
    for key in KEYS.iter().filter(|key| loaded.origins.iter().any(|origin| origin.key == key.name)) {
        *key.name.split('.').fold(&mut document, |table, part| &mut table[part]) =
            (key.get)(&loaded.settings);
    }
    Ok(document)
}

/// Replaces the settings in `folder`. Gives the file that now holds them, and the backups that were made.
pub fn import(folder: &Path, found: &Found, notify: fn(String)) -> anyhow::Result<(PathBuf, Vec<PathBuf>)> {
    let [mut json, mut toml] = SettingsFile::both(folder, Owner::User)?;
    if toml.document().is_err() {
        // Nothing in it was in force, and the backup keeps it.
        toml.clear();
    }
    for key in KEYS {
        if json.get(key.name).is_ok_and(|held| held.is_some()) {
            json.remove(key.name)?;
        }
        match found.values.iter().find(|(name, _)| *name == key.name) {
            Some((_, value)) => toml.set(key.name, value)?,
            None if toml.get(key.name)?.is_some() => toml.remove(key.name)?,
            None => {}
        }
    }
    let backups = [toml.back_up()?, json.back_up()?];
    toml.save(notify).and_then(|_| json.save(notify))?;
    Ok((toml.path, backups.into_iter().flatten().collect()))
}

/// Parses and checks an export. `path` is `None` for stdin.
pub fn parse(bytes: &[u8], path: Option<&Path>) -> anyhow::Result<Found> {
    let text = rtk_edit::text_of(bytes)?;
    ensure!(!text.trim().is_empty(), "it is empty");
    let document = match path.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        Some(path) => rtk_settings::parse(path, &text).map_err(anyhow::Error::msg)?,
        None => serde_json::from_str(&text).context("not valid JSON")?,
    };
    ensure!(document.is_object(), "expected a JSON object, as `rtk config export` prints");
    let mut found = Found::default();
    found.collect("", &document)?;
    let unknown = found.unknown.join(", ");
    ensure!(
        unknown.is_empty() || !found.values.is_empty(),
        "it holds none of rtk's settings, only {unknown}"
    );
    Ok(found)
}

/// The keys of an export.
#[derive(Default)]
pub struct Found {
    pub values: Vec<(&'static str, Value)>,
    pub unknown: Vec<String>,
}

impl Found {
    fn collect(&mut self, prefix: &str, table: &Value) -> anyhow::Result<()> {
        for (name, value) in table.as_object().into_iter().flatten() {
            let (name, section) = (format!("{prefix}{name}"), format!("{prefix}{name}."));
            if let Some(key) = Key::named(&name) {
                value::check(key, value)?;
                match (self.values.iter_mut().find(|(name, _)| *name == key.name), value) {
                    (Some((_, Value::Array(earlier))), Value::Array(more)) => earlier.extend(more.clone()),
                    (Some(_), _) => bail!("{name} is there twice"),
                    (None, _) => self.values.push((key.name, value.clone())),
                }
            } else if KEYS.iter().flat_map(Key::names).any(|known| known.starts_with(&section)) {
                ensure!(value.is_object(), "{name}: expected an object");
                self.collect(&section, value)?;
            } else {
                self.unknown.push(name);
            }
        }
        Ok(())
    }
}
