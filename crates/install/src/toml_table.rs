//! Adds one table to the text of a TOML file, and takes it out again. Nothing else is reformatted. Pure.

use std::ops::Range;

use rtk_edit::set::{self, Form, Node, Parsed, Syntax};
use serde_json::{Map, Value};

use super::block::newline_of;
use super::section::{fields_of, spell};

const NAME_FIELD: &str = "name";

pub(super) struct Table<'a> {
    pub collection: &'a str,
    pub name: &'a str,
    /// The collection is an array of tables, each with its name in a field.
    pub is_listed: bool,
}

impl Table<'_> {
    pub fn read(&self, text: &str) -> Result<Option<Value>, String> {
        Ok(self.find(&parse(text)?).map(fields_of))
    }

    /// For a text that lacks the table. Like a block, it comes with exactly one line end before it.
    pub fn add(&self, text: &str, fields: &Map<String, Value>) -> Result<String, String> {
        let Table { collection, name, is_listed } = *self;
        let naming = is_listed.then(|| format!("{NAME_FIELD} = {}", spell(&name.into())));
        let pairs = fields.iter().map(|(key, value)| format!("{key} = {}", spell(value)));
        let pairs: Vec<String> = naming.into_iter().chain(pairs).collect();
        let is_inline_list =
            |node: &&Node| node.form == Form::Inline && matches!(node.value, set::Value::Array(_));
        if let Some(list) = parse(text)?.at(&[collection]).filter(is_inline_list).filter(|_| is_listed) {
            let (before, after) = text.split_at(list.span.start + 1);
            let comma = if list.items().is_empty() { "" } else { ", " };
            return Ok(format!("{before}{{ {} }}{comma}{after}", pairs.join(", ")));
        }
        let header = if is_listed { format!("[[{collection}]]") } else { format!("[{collection}.{name}]") };
        let newline = newline_of(text);
        let gap = if text.is_empty() { "" } else { newline };
        Ok(format!("{text}{gap}{header}{newline}{}{newline}", pairs.join(newline)))
    }

    pub fn set(&self, text: &str, field: &str, value: &Value) -> Result<String, String> {
        let document = parse(text)?;
        let old =
            self.find(&document).and_then(|table| table.get(field)).filter(|old| old.form == Form::Inline);
        let old = old.ok_or_else(|| format!("`{}.{}` has no `{field}`", self.collection, self.name))?;
        Ok(document.replace(old, &spell(value)))
    }

    pub fn remove(&self, text: &str) -> Result<String, String> {
        let document = parse(text)?;
        let (mut spans, mut rest) = (Vec::new(), text.to_owned());
        match self.find(&document) {
            Some(table) if table.form != Form::Inline => lines_of(table, text, &mut spans),
            Some(inline) if self.is_listed => rest = document.remove(inline),
            _ => {}
        }
        spans.sort_by_key(|span| span.start);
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

    fn find<'d>(&self, document: &'d Parsed) -> Option<&'d Node> {
        let collection = document.at(&[self.collection])?;
        let is_named = |table: &&Node| table.get(NAME_FIELD).and_then(Node::text) == Some(self.name);
        if self.is_listed { collection.items().iter().find(is_named) } else { collection.get(self.name) }
    }
}

/// The lines from the table's header to its last value, and the same for each table below it.
fn lines_of(table: &Node, text: &str, spans: &mut Vec<Range<usize>>) {
    if table.form == Form::Section && matches!(table.value, set::Value::Table(_)) {
        let end = table.last_pair().map_or(table.span.end, |pair| pair.node.span.end);
        spans.push(table.span.start..text[end..].find('\n').map_or(text.len(), |rest| end + rest + 1));
    }
    table.entries().iter().for_each(|inner| lines_of(&inner.node, text, spans));
}

fn parse(text: &str) -> Result<Parsed<'_>, String> {
    Parsed::new(text, Syntax::Toml)
}
