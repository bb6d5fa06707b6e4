//! A compact view of JSON: minified, with each list of similar objects as a table after it.

use std::collections::HashMap;

use rtk_text::json::{Value, is_literal, unquoted};

use crate::report::Report;
use crate::shapes::table::Table;

const MIN_ROWS: usize = 3;
/// A shorter value gets no tables: minified it is as cheap, and still valid JSON.
const MIN_BYTES_FOR_TABLES: usize = 400;
/// The links of GitHub's API that are worth keeping. The others can be derived from the object's `url`.
const USEFUL_LINKS: &[&str] = &[
    "html_url",
    "download_url",
    "browser_download_url",
    "archive_download_url",
    "clone_url",
    "details_url",
    "target_url",
];

pub fn show(mut value: Value, source: &str, report: &mut Report) {
    let links = if report.may_omit { drop_api_links(&mut value) } else { 0 };
    let mut writer = Writer { makes_tables: source.len() >= MIN_BYTES_FOR_TABLES, ..Writer::default() };
    writer.write(&value, &mut String::new());
    report.show(writer.text);
    for (path, grid) in writer.tables {
        if !path.is_empty() {
            report.show(format!("{path}:"));
        }
        let rows = grid.rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
        Table { header: grid.columns.iter().map(String::as_str).collect(), rows }.render(report);
    }
    if links > 0 {
        report
            .omit_marked(links.min(source.lines().count()), format_args!("{links} node_id and *_url fields"));
    }
}

/// GitHub's objects, known by their `node_id`, are mostly links to other endpoints.
fn drop_api_links(value: &mut Value) -> usize {
    match value {
        Value::Scalar(_) => 0,
        Value::List(items) => items.iter_mut().map(drop_api_links).sum(),
        Value::Object(members) => {
            let before = members.len();
            let has = |name: &str| members.iter().any(|(key, _)| *key == name);
            if has("node_id") && has("url") {
                members.retain(|(key, _)| {
                    let is_link =
                        key.ends_with("_url") || matches!(*key, "node_id" | "gravatar_id" | "_links");
                    !is_link || USEFUL_LINKS.contains(key)
                });
            }
            before - members.len() + members.iter_mut().map(|(_, value)| drop_api_links(value)).sum::<usize>()
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    makes_tables: bool,
    /// Each table with its path, in jq's syntax.
    tables: Vec<(String, Grid)>,
}

impl Writer {
    fn write(&mut self, value: &Value, path: &mut String) {
        let own_path = path.len();
        match value {
            Value::Scalar(scalar) => self.text.push_str(scalar),
            Value::List(items) => {
                if let Some(grid) = self.makes_tables.then(|| Grid::of(items)).flatten() {
                    self.text.push_str(&format!("[{} objects, in the table below]", items.len()));
                    return self.tables.push((path.clone(), grid));
                }
                self.text.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.text.extend((index > 0).then_some(','));
                    path.push_str(&format!("[{index}]"));
                    self.write(item, path);
                    path.truncate(own_path);
                }
                self.text.push(']');
            }
            Value::Object(members) => {
                self.text.push('{');
                for (index, (key, member)) in members.iter().enumerate() {
                    self.text.extend([if index > 0 { ",\"" } else { "\"" }, key, "\":"]);
                    path.extend([".", key]);
                    self.write(member, path);
                    path.truncate(own_path);
                }
                self.text.push('}');
            }
        }
    }
}

/// A member that an object lacks is an empty cell.
struct Grid {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    /// `None` unless the items are objects that fill at least half of the table.
    fn of(items: &[Value]) -> Option<Self> {
        if items.len() < MIN_ROWS {
            return None;
        }
        let (mut columns, mut places, mut records) = (Vec::new(), HashMap::new(), Vec::new());
        for item in items {
            let Value::Object(members) = item else { return None };
            let mut cells = Vec::new();
            flatten(members, "", &mut cells);
            let mut place = |name: String| {
                *places.entry(name).or_insert_with_key(|name| {
                    columns.push(name.clone());
                    columns.len() - 1
                })
            };
            records.push(cells.into_iter().map(|(name, cell)| (place(name), cell)).collect::<Vec<_>>());
        }
        let filled: usize = records.iter().map(Vec::len).sum();
        if columns.is_empty()
            || columns.iter().any(String::is_empty)
            || filled * 2 < columns.len() * items.len()
        {
            return None;
        }
        let mut rows = vec![vec![String::new(); columns.len()]; items.len()];
        for (row, record) in rows.iter_mut().zip(records) {
            for (place, cell) in record {
                // Two members with one name would lose a value.
                if !std::mem::replace(&mut row[place], cell).is_empty() {
                    return None;
                }
            }
        }
        Some(Self { columns, rows })
    }
}

fn flatten(members: &[(&str, Value)], prefix: &str, cells: &mut Vec<(String, String)>) {
    for (key, value) in members {
        let name = format!("{prefix}{key}");
        match value {
            Value::Object(inner) if !inner.is_empty() => flatten(inner, &format!("{name}."), cells),
            _ => cells.push((name, cell(value, &[]))),
        }
    }
}

/// A string keeps its quotes where it could pass for another type, or holds one of the separators.
fn cell(value: &Value, separators: &[char]) -> String {
    const INNER: &[char] = &[',', ']', '}'];
    match value {
        Value::Scalar(scalar) => {
            let is_plain = |text: &&str| {
                !text.is_empty()
                    && text.trim() == *text
                    && !is_literal(text)
                    && !text.starts_with(['[', '{'])
                    && !text.contains('\\')
                    && !text.contains(separators)
            };
            unquoted(scalar).filter(is_plain).unwrap_or(scalar).to_owned()
        }
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| cell(item, INNER)).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let members: Vec<_> =
                members.iter().map(|(key, value)| format!("{key}:{}", cell(value, INNER))).collect();
            format!("{{{}}}", members.join(","))
        }
    }
}
