//! Checks keys and values before any of them reaches a file.

use anyhow::{Context as _, anyhow};
use regex::Regex;
use rtk_redact::Redactor;
use rtk_settings::{KEYS, Key, MIN_VIEW_BYTES, Settings};
use serde_json::Value;

pub const DENY: &str = "guardrails.deny";
pub const DLP: &str = "redaction.patterns";

pub fn key(name: &str) -> anyhow::Result<&'static Key> {
    Key::named(name).with_context(|| {
        let likeness = |key: &&Key| (similar::TextDiff::from_chars(key.name, name).ratio() * 100.0) as u32;
        match KEYS.iter().max_by_key(likeness).filter(|key| likeness(key) >= 60) {
            Some(near) => format!("there is no setting {name}; did you mean {}?", near.name),
            None => format!("there is no setting {name}; `rtk config` lists them"),
        }
    })
}

/// A value as typed: JSON or TOML, else a word. For a list, any other text is its one item.
pub fn parse(key: &Key, typed: &str) -> anyhow::Result<Value> {
    let toml = || {
        rtk_settings::parse("value.toml".as_ref(), &format!("value = {typed}")).ok()?.get("value").cloned()
    };
    let read = serde_json::from_str(typed).ok().or_else(toml);
    let value = match ((key.get)(&Settings::default()), read) {
        (Value::Array(_), Some(list @ Value::Array(_))) => list,
        (Value::Array(_), _) if !typed.starts_with('[') => vec![typed].into(),
        (_, read) => read.unwrap_or_else(|| typed.into()),
    };
    check(key, &value).map(|()| value)
}

pub fn check(key: &Key, value: &Value) -> anyhow::Result<()> {
    (key.set)(&mut Settings::default(), value).context(key.name)?;
    anyhow::ensure!(!value.is_u64() || value.is_i64(), "{}: {value} is too large", key.name);
    let is_too_small = key.name == "view.max_bytes" && value.as_u64() < Some(MIN_VIEW_BYTES as u64);
    anyhow::ensure!(!is_too_small, "{}: the least is {MIN_VIEW_BYTES}", key.name);
    items(value).try_for_each(|item| check_item(key, item))
}

pub fn check_item(key: &Key, item: &str) -> anyhow::Result<()> {
    let cause = match key.name {
        _ if item.trim().is_empty() => Some("an entry cannot be empty".into()),
        DENY => deny_pattern(item).err(),
        DLP | "redaction.allow" if Regex::new(item).is_ok_and(|pattern| pattern.is_match("")) => {
            Some(format!("`{item}` matches the empty text"))
        }
        DLP | "redaction.allow" => Redactor::new(&[item.into()]).1.first().map(ToString::to_string),
        _ => None,
    };
    cause.map_or(Ok(()), |cause| Err(anyhow!("{}: {cause}", key.name)))
}

pub fn items(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub fn deny_pattern(text: &str) -> Result<Regex, String> {
    let pattern = Regex::new(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("`{text}` is not a regular expression: {cause}")
    })?;
    if pattern.is_match("") {
        return Err(format!("`{text}` matches the empty text, so it would refuse every command"));
    }
    Ok(pattern)
}
