//! Each setting's value, and the files that it came from.

use std::fmt::Write;
use std::path::Path;

use rtk_settings::{KEYS, Key, Loaded, Origin, Scope};
use serde_json::{Value, json};

/// The files whose values count: all that add to a list, else the last.
fn sources<'l>(loaded: &'l Loaded, key: &Key) -> Vec<&'l Origin> {
    let mut origins: Vec<_> = loaded.origins.iter().filter(|origin| origin.key == key.name).collect();
    if key.scope != Scope::Additive {
        origins.drain(..origins.len().saturating_sub(1));
    }
    origins
}

pub fn text(loaded: &Loaded, short_path: impl Fn(&Path) -> String) -> anyhow::Result<String> {
    let width = KEYS.iter().map(|key| key.name.len()).max().unwrap_or_default();
    let mut text = String::new();
    for key in KEYS {
        let mut rows: Vec<(Value, String)> = Vec::new();
        for origin in sources(loaded, key) {
            let alias = if origin.name == key.name { String::new() } else { format!(", as {}", origin.name) };
            rows.push((origin.value.clone(), short_path(&origin.file) + &alias));
        }
        if rows.is_empty() {
            rows.push(((key.get)(&loaded.settings), "default".into()));
        }
        for (index, (value, source)) in rows.iter().enumerate() {
            let (name, sign) = if index == 0 { (key.name, '=') } else { ("", '+') };
            writeln!(text, "{name:width$} {sign} {:8} # {source}", value.to_string())?;
        }
    }
    for Origin { name, file, .. } in &loaded.ignored {
        writeln!(text, "ignored: {name} in {}, which a project may not set", short_path(file))?;
    }
    Ok(text)
}

pub fn json(loaded: &Loaded, problems: &[&String]) -> Value {
    let entry = |key: &Key| {
        let files: Vec<_> = sources(loaded, key).iter().map(|origin| origin.file.to_string_lossy()).collect();
        (key.name.to_owned(), json!({"value": (key.get)(&loaded.settings), "sources": files}))
    };
    let ignored = |origin: &Origin| json!({"key": origin.key, "file": origin.file.to_string_lossy()});
    json!({
        "settings": KEYS.iter().map(entry).collect::<serde_json::Map<_, _>>(),
        "ignored": loaded.ignored.iter().map(ignored).collect::<Vec<_>>(),
        "problems": problems,
    })
}
