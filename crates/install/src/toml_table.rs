//! Adds one table to the text of a TOML file, and takes it out again. Nothing else is reformatted. Pure.

use std::ops::Range;

use serde_json::{Map, Value};
use toml_edit::{Document, Item};

use super::block::newline_of;
use super::section::spell;

const NAME_FIELD: &str = "name";

pub(super) struct Table<'a> {
    pub collection: &'a str,
    pub name: &'a str,
    /// The collection is an array of tables, each with its name in a field.
    pub is_listed: bool,
}

impl Table<'_> {
    pub fn read(&self, text: &str) -> Result<Option<Value>, String> {
        let document = parse(text)?;
        let field = |item: &Item| match item.as_array() {
            Some(list) => list.iter().map(toml_edit::Value::as_str).collect(),
            None => Value::from(item.as_str()),
        };
        Ok(self.find(&document).map(|table| {
            let fields = table.as_table_like().into_iter().flat_map(|table| table.iter());
            fields.map(|(name, item)| (name, field(item))).collect()
        }))
    }

    /// For a text that lacks the table. Like a block, it comes with exactly one line end before it.
    pub fn add(&self, text: &str, fields: &Map<String, Value>) -> Result<String, String> {
        let Table { collection, name, is_listed } = *self;
        let naming = is_listed.then(|| format!("{NAME_FIELD} = {}", spell(&name.into())));
        let pairs = fields.iter().map(|(key, value)| format!("{key} = {}", spell(value)));
        let pairs: Vec<String> = naming.into_iter().chain(pairs).collect();
        if let Some(list) = parse(text)?.get(collection).and_then(Item::as_array).filter(|_| is_listed) {
            let (before, after) = text.split_at(span(list.span()).start + 1);
            let comma = if list.is_empty() { "" } else { ", " };
            return Ok(format!("{before}{{ {} }}{comma}{after}", pairs.join(", ")));
        }
        let header = if is_listed { format!("[[{collection}]]") } else { format!("[{collection}.{name}]") };
        let newline = newline_of(text);
        let gap = if text.is_empty() { "" } else { newline };
        Ok(format!("{text}{gap}{header}{newline}{}{newline}", pairs.join(newline)))
    }

    pub fn set(&self, text: &str, field: &str, value: &Value) -> Result<String, String> {
        let document = parse(text)?;
        let old = self.find(&document).and_then(|table| table.get(field)?.as_value()?.span());
        let old = old.ok_or_else(|| format!("`{}.{}` has no `{field}`", self.collection, self.name))?;
        Ok([&text[..old.start], &spell(value), &text[old.end..]].concat())
    }

    pub fn remove(&self, text: &str) -> Result<String, String> {
        let document = parse(text)?;
        let mut spans = Vec::new();
        match self.find(&document) {
            None => {}
            Some(Item::Table(table)) => lines_of(table, text, &mut spans),
            Some(inline) if self.is_listed => {
                let own = span(inline.span());
                let rest = &text[own.end..];
                let after_comma = rest.trim_start().strip_prefix(',');
                let rest = after_comma.map_or(rest, |rest| rest.strip_prefix(' ').unwrap_or(rest));
                spans.push(own.start..text.len() - rest.len());
            }
            Some(_) => {}
        }
        spans.sort_by_key(|span| span.start);
        let mut rest = text.to_owned();
        for Range { start, end } in spans.into_iter().rev() {
            let (before, after, newline) = (&rest[..start], &rest[end..], newline_of(text));
            let has_lines = rest[start..end].ends_with('\n');
            let kept = before.strip_suffix(newline).filter(|kept| {
                has_lines && (kept.ends_with('\n') || after.is_empty() || after.starts_with(newline))
            });
            rest = [kept.unwrap_or(before), after].concat();
        }
        match self.read(&rest) {
            Ok(None) => Ok(rest),
            _ => Err(format!(
                "`{}.{}` has no header of its own (remove it by hand)",
                self.collection, self.name
            )),
        }
    }

    fn find<'d>(&self, document: &'d Document<&str>) -> Option<&'d Item> {
        let collection = document.get(self.collection)?;
        if !self.is_listed {
            return collection.get(self.name);
        }
        let mut tables = (0..).map_while(|index: usize| collection.get(index));
        tables.find(|table| table.get(NAME_FIELD).and_then(Item::as_str) == Some(self.name))
    }
}

/// The lines from the table's header to its last value, and the same for each table below it.
fn lines_of(table: &toml_edit::Table, text: &str, spans: &mut Vec<Range<usize>>) {
    if let Some(header) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
        let ends = table.get_values().into_iter().map(|(_, value)| span(value.span()).end);
        let end = ends.max().unwrap_or(header.end);
        spans.push(header.start..text[end..].find('\n').map_or(text.len(), |rest| end + rest + 1));
    }
    table.iter().filter_map(|(_, item)| item.as_table()).for_each(|inner| lines_of(inner, text, spans));
}

fn span(span: Option<Range<usize>>) -> Range<usize> {
    span.expect("a parsed value has a span")
}

pub(super) fn parse(text: &str) -> Result<Document<&str>, String> {
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{} on line {line}", error.message())
    })
}
