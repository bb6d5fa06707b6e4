//! `rtk config export` and `import`: the global settings as one JSON object.

use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use rtk_settings::{KEYS, Key, Owner};
use serde_json::{Value, json};

use super::value;
use crate::app::App;
use crate::output;

/// Only what the files set, so that an import does not pin today's defaults.
pub fn export(app: &App) -> anyhow::Result<()> {
    let loaded = rtk_settings::load(app.places.config.as_deref(), None);
    if let Some(problem) = loaded.problems.first() {
        bail!("{problem}");
    }
    let mut document = json!({});
    for key in KEYS.iter().filter(|key| loaded.origins.iter().any(|origin| origin.key == key.name)) {
        *key.name.split('.').fold(&mut document, |table, part| &mut table[part]) =
            (key.get)(&loaded.settings);
    }
    Ok(output::say(format_args!("{document:#}"))?)
}

pub fn import(app: &App, path: Option<&Path>) -> anyhow::Result<()> {
    let source = path.map_or("stdin".into(), |path| path.display().to_string());
    let values = read(path).with_context(|| format!("nothing imported from {source}"))?;
    let [mut json, mut toml] = super::open(app, Owner::User)?;
    if toml.document().is_err() {
        // Nothing in it was in force, and the backup keeps it.
        toml.clear();
    }
    for key in KEYS {
        if json.get(key.name).is_ok_and(|held| held.is_some()) {
            json.remove(key.name)?;
        }
        match values.iter().find(|(name, _)| *name == key.name) {
            Some((_, value)) => toml.set(key.name, value)?,
            None if toml.get(key.name)?.is_some() => toml.remove(key.name)?,
            None => {}
        }
    }
    let backups = [toml.back_up()?, json.back_up()?];
    toml.save().and_then(|_| json.save())?;
    output::say(format_args!("imported {} setting(s) into {}", values.len(), app.short_path(&toml.path)))?;
    for backup in backups.iter().flatten() {
        output::say(format_args!("backup: {}", app.short_path(backup)))?;
    }
    let origins = rtk_settings::load(app.places.config.as_deref(), None).origins;
    for origin in origins.iter().filter(|origin| origin.name != origin.key) {
        let file = app.short_path(&origin.file);
        output::warn(format_args!(
            "{} in {file} is another program's: it was kept, and still applies",
            origin.name
        ));
    }
    Ok(())
}

/// Each key with its checked value.
fn read(path: Option<&Path>) -> anyhow::Result<Vec<(&'static str, Value)>> {
    let bytes = crate::input::whole(path.unwrap_or(Path::new("-")))?;
    let text = rtk_edit::text_of(&bytes)?;
    ensure!(!text.trim().is_empty(), "it is empty");
    let document = match path.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        Some(path) => rtk_settings::parse(path, &text).map_err(anyhow::Error::msg)?,
        None => serde_json::from_str(&text).context("not valid JSON")?,
    };
    ensure!(document.is_object(), "expected a JSON object, as `rtk config export` prints");
    let mut found = Found::default();
    found.collect("", &document)?;
    let unknown = found.unknown.join(", ");
    if !unknown.is_empty() {
        ensure!(!found.values.is_empty(), "it holds none of rtk's settings, only {unknown}");
        output::warn(format_args!("passed over unknown keys: {unknown}"));
    }
    Ok(found.values)
}

#[derive(Default)]
struct Found {
    values: Vec<(&'static str, Value)>,
    unknown: Vec<String>,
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
