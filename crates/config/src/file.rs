//! One settings file, edited in memory so that every other byte stays, and then saved.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow};
use rtk_edit::set::{self, Syntax};
use rtk_edit::whole_file;
use rtk_settings::Owner;
use serde_json::Value;

/// Each lost race means that another writer got through.
const MAX_ATTEMPTS: usize = 100;

pub struct SettingsFile {
    pub path: PathBuf,
    bytes: Option<Vec<u8>>,
    text: String,
}

impl SettingsFile {
    /// The owner's JSON file and TOML file.
    pub(crate) fn both(folder: &Path, owner: Owner) -> anyhow::Result<[Self; 2]> {
        let [json, toml] = owner.file_names().map(|name| Self::open(folder.join(name)));
        Ok([json?, toml?])
    }

    fn open(path: PathBuf) -> anyhow::Result<Self> {
        let bytes = whole_file::read(&path)?;
        let text = rtk_edit::text_of(bytes.as_deref().unwrap_or_default());
        Ok(Self { text: text.with_context(|| path.display().to_string())?, path, bytes })
    }

    pub fn document(&self) -> anyhow::Result<Value> {
        rtk_settings::parse(&self.path, &self.text)
            .map_err(|cause| anyhow!("{}: {cause}", self.path.display()))
    }

    pub fn get(&self, name: &str) -> anyhow::Result<Option<Value>> {
        Ok(rtk_settings::value_at(&self.document()?, name).cloned())
    }

    pub fn set(&mut self, name: &str, value: &Value) -> anyhow::Result<()> {
        let typed = match (self.get(name)?, value) {
            (Some(held), _) if held == *value => return Ok(()),
            (Some(Value::Array(held)), Value::Array(items)) => return self.set_items(name, &held, items),
            (Some(held), _)
                if std::mem::discriminant(&held) == std::mem::discriminant(value) && !held.is_f64() =>
            {
                value.to_string()
            }
            // An edit in place would keep the wrong type.
            (Some(_), _) => return self.remove(name).and_then(|()| self.set(name, value)),
            (None, Value::Array(items)) => {
                self.edit(|text, syntax| set::set(text, syntax, name, "[]"))?;
                return self.set_items(name, &[], items);
            }
            (None, _) => value.to_string(),
        };
        self.edit(|text, syntax| set::set(text, syntax, name, &typed))
    }

    /// Item by item, for the sake of the comments between them.
    fn set_items(&mut self, name: &str, held: &[Value], items: &[Value]) -> anyhow::Result<()> {
        let mut kept = 0;
        for item in held {
            if items.get(kept) == Some(item) {
                kept += 1;
            } else {
                self.remove(&format!("{name}[{kept}]"))?;
            }
        }
        items.iter().enumerate().skip(kept).try_for_each(|(index, item)| {
            self.edit(|text, syntax| set::set(text, syntax, &format!("{name}[{index}]"), &item.to_string()))
        })
    }

    pub fn remove(&mut self, name: &str) -> anyhow::Result<()> {
        self.edit(|text, syntax| set::remove(text, syntax, name))
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
    }

    fn edit(
        &mut self,
        edit: impl FnOnce(&str, Syntax) -> Result<String, set::SetError>,
    ) -> anyhow::Result<()> {
        let syntax = Syntax::of(&self.path).unwrap_or(Syntax::Toml);
        self.text = edit(&self.text, syntax).with_context(|| self.path.display().to_string())?;
        Ok(())
    }

    /// `None` if the edits changed nothing.
    fn edited(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let before = self.bytes.as_deref().unwrap_or_default();
        let after =
            rtk_edit::encoded_like(before, &self.text).with_context(|| self.path.display().to_string())?;
        Ok((after != before).then_some(after))
    }

    /// Says whether there was anything to save.
    pub(crate) fn save(&self, notify: fn(String)) -> anyhow::Result<bool> {
        let Some(after) = self.edited()? else { return Ok(false) };
        whole_file::write(&self.path, self.bytes.as_deref(), after, notify).map(|()| true)
    }

    /// Copies a file that is about to change, never over an earlier backup.
    pub(crate) fn back_up(&self) -> anyhow::Result<Option<PathBuf>> {
        if self.bytes.is_none() || self.edited()?.is_none() {
            return Ok(None);
        }
        let backup = free_backup_name(&self.path);
        fs::copy(&self.path, &backup).with_context(|| format!("cannot write {}", backup.display()))?;
        Ok(Some(backup))
    }
}

/// Changes the JSON file and the TOML file, and gives those that changed. If another process writes one meanwhile,
/// the change is made again on top.
pub fn edit(
    folder: &Path,
    owner: Owner,
    notify: fn(String),
    change: impl Fn(&mut [SettingsFile; 2]) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<PathBuf>> {
    let attempt = || {
        let (mut files, mut changed) = (SettingsFile::both(folder, owner)?, Vec::new());
        change(&mut files)?;
        for file in files {
            changed.extend(file.save(notify)?.then_some(file.path));
        }
        Ok(changed)
    };
    let mut attempts = std::iter::repeat_with(attempt).take(MAX_ATTEMPTS);
    attempts
        .find(|result| !result.as_ref().is_err_and(whole_file::lost_a_race))
        .context("the settings keep changing")?
}

fn free_backup_name(path: &Path) -> PathBuf {
    let mut backup = path.with_added_extension("bak");
    let mut number = 1;
    while backup.symlink_metadata().is_ok() {
        number += 1;
        backup = path.with_added_extension(format!("{number}.bak"));
    }
    backup
}
