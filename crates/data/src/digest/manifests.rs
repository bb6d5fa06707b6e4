//! package.json, Cargo.toml and tsconfig.json. A key that is not shown is named.

use serde_json::Value;

use super::leading_words;
use crate::SyntaxError;
use crate::deps::{self, pairs, parse_json, parse_toml, without_credentials};

const VALUE_BYTES: usize = 200;

pub(super) fn package(text: &str) -> Result<String, SyntaxError> {
    let file = parse_json(text)?;
    let listed = |key: &str| {
        key.to_ascii_lowercase().ends_with("dependencies") && !file[key].is_array()
            || ["name", "version", "workspaces", "engines", "packageManager", "overrides", "resolutions"]
                .contains(&key)
    };
    let shown = ["description", "private", "type", "main", "module", "types", "bin", "scripts"];
    Ok(dependencies("package.json", text)? + &keys(&file, listed, &shown))
}

pub(super) fn cargo(text: &str) -> Result<String, SyntaxError> {
    let file = parse_toml(text)?;
    let mut digest = dependencies("Cargo.toml", text)?;
    for table in [&file["package"], &file["workspace"]["package"]] {
        digest.extend(table["edition"].as_str().map(|edition| format!("  edition: {edition}\n")));
    }
    for kind in ["bin", "example", "test", "bench"] {
        let targets = file[kind].as_array().into_iter().flatten();
        let names: Vec<_> = targets.filter_map(|target| target["name"].as_str()).collect();
        if !names.is_empty() {
            digest += &format!("  {kind}: {}\n", names.join(", "));
        }
    }
    let listed = |key: &str| {
        key.ends_with("dependencies")
            || ["package", "workspace", "target", "patch", "replace", "bin", "example", "test", "bench"]
                .contains(&key)
    };
    Ok(digest + &keys(&file, listed, &["lib", "features"]))
}

/// Shows every setting, since all matter here. Only the comments are dropped.
pub(super) fn tsconfig(text: &str) -> Result<String, SyntaxError> {
    Ok(pairs(&parse_json(text)?).map(|(key, value)| setting("", key, value)).collect())
}

fn dependencies(name: &str, text: &str) -> Result<String, SyntaxError> {
    let format = deps::Format::of("", name).expect("deps reads this manifest");
    Ok(format!("{name}{}", format.parse(text)?))
}

/// The values of the `shown` keys, and the names of those that are neither shown nor `listed` already.
fn keys(file: &Value, listed: impl Fn(&str) -> bool, shown: &[&str]) -> String {
    let (shown, others): (Vec<_>, Vec<_>) =
        pairs(file).filter(|(key, _)| !listed(key)).partition(|(key, _)| shown.contains(&key.as_str()));
    let mut lines: String = shown.into_iter().map(|(key, value)| setting("  ", key, value)).collect();
    if !others.is_empty() {
        let names: Vec<_> = others.into_iter().map(|(key, _)| key.as_str()).collect();
        lines += &format!("  other keys: {}\n", names.join(", "));
    }
    lines
}

fn setting(indent: &str, key: &str, value: &Value) -> String {
    let text = match value {
        Value::Object(table) if !table.is_empty() => {
            let deeper = format!("{indent}  ");
            let entries: String = table.iter().map(|(key, value)| setting(&deeper, key, value)).collect();
            return format!("{indent}{key}:\n{entries}");
        }
        Value::String(text) => leading_words(&text.replace('\n', "\\n"), VALUE_BYTES),
        other => other.to_string(),
    };
    format!("{indent}{key}: {}\n", without_credentials(&text))
}
