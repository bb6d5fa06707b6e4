//! A tool's JSON result, with every value kept. The view is JSON without spacing, but for three forms:
//!
//! ```text
//! {"log":<<TEXT
//! a string of several lines, unescaped
//! TEXT
//! ,"users":[3 objects, one per line, with the keys "id","name":
//! 1,"Ana"
//! 2,null
//! 3,"Li"
//! ],"copy":<same as .log>}
//! ```

use std::collections::HashMap;

use rtk_text::is_among;
use rtk_text::json::{self, Value};

use crate::line_numbers::{Gutter, thin_line_numbers};

const MAX_DEPTH: usize = 64;
const MIN_ROWS: usize = 3;
/// In a wider table, a reader loses count of the columns.
const MAX_COLUMNS: usize = 16;
/// A shorter value is written again, since a reference takes an effort to follow.
const MIN_REPEAT_BYTES: usize = 200;
/// A string with fewer escapes is cheaper in quotes.
const MIN_ESCAPES: usize = 6;
/// Words in the name of a tool that may return a file as it is.
const FILE_WORDS: &str = "read cat view open file files content contents blob raw source resource \
    exec execute shell bash command terminal run process";

/// `None` if the text is not a JSON object, list or string, or if it may be a file's own text.
pub fn json_view(tool: &str, text: &str, thins_numbers: bool) -> Option<String> {
    let value = whole(text)?;
    if may_return_files(tool) && (text.trim().contains('\n') || !wraps_text(&value)) {
        return None;
    }
    let mut writer = Writer { text: String::new(), path: String::new(), seen: HashMap::new(), thins_numbers };
    writer.value(&value);
    if text.ends_with('\n') && !writer.text.ends_with('\n') {
        writer.text.push('\n');
    }
    Some(writer.text)
}

/// Passes each string with escapes through `change`, unescaped, and leaves all other bytes as they are.
/// `None` if the text is not JSON, or if nothing changed.
pub fn change_json_strings(text: &str, mut change: impl FnMut(&str) -> Option<String>) -> Option<String> {
    if !text.contains('\\') {
        return None;
    }
    let value = whole(text)?;
    let (mut changed, mut done, mut pending) = (String::new(), 0, vec![&value]);
    while let Some(value) = pending.pop() {
        match value {
            Value::List(items) => pending.extend(items.iter().rev()),
            Value::Object(members) => pending.extend(members.iter().rev().map(|(_, value)| value)),
            Value::Scalar(scalar) => {
                let Some(new) = unescaped(scalar).and_then(|string| change(&string)) else { continue };
                let start = scalar.as_ptr().addr() - text.as_ptr().addr();
                changed.extend([&text[done..start], &quoted(new)]);
                done = start + scalar.len();
            }
        }
    }
    (done > 0).then(|| changed + &text[done..])
}

fn whole(text: &str) -> Option<Value<'_>> {
    let (value, rest) = json::parse(text.trim_start_matches('\u{feff}'), MAX_DEPTH).ok()?;
    let is_literal = matches!(value, Value::Scalar(scalar) if !scalar.starts_with('"'));
    (rest.trim_ascii().is_empty() && !is_literal).then_some(value)
}

fn may_return_files(tool: &str) -> bool {
    let mut words = String::new();
    for letter in tool.rsplit("__").next().unwrap_or(tool).chars() {
        words.extend(letter.is_ascii_uppercase().then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    words.split(['_', '-', '.']).any(|word| !word.is_empty() && is_among(FILE_WORDS, word))
}

/// Whether most of the value is text of several lines, as when a server wraps a file or a command's output.
fn wraps_text(value: &Value) -> bool {
    fn text_bytes(value: &Value) -> usize {
        match value {
            Value::Scalar(scalar) => usize::from(scalar.contains("\\n")) * scalar.len(),
            Value::List(items) => items.iter().map(text_bytes).sum(),
            Value::Object(members) => members.iter().map(|(_, value)| text_bytes(value)).sum(),
        }
    }
    2 * text_bytes(value) > minified(value).len()
}

/// The text of a string that has escapes. `None` too if one is invalid, such as half a surrogate pair.
fn unescaped(scalar: &str) -> Option<String> {
    scalar.contains('\\').then(|| serde_json::from_str(scalar).ok())?
}

fn quoted(string: String) -> String {
    serde_json::Value::String(string).to_string()
}

/// The text of a string that is better shown unescaped. Control characters would be invisible there.
fn block(scalar: &str) -> Option<String> {
    let string = unescaped(scalar)?;
    let is_visible =
        !string.replace("\r\n", "").contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t'));
    (is_visible && string.matches(['\n', '\t', '"', '\\']).count() >= MIN_ESCAPES).then_some(string)
}

/// The line numbers that the server added. A file that numbers its own lines does not number blank ones, and
/// a plain tab, dot or bar may be a table's or a list's.
fn added_gutter(text: &str) -> Option<Gutter> {
    [Gutter::Colon, Gutter::Arrow, Gutter::Padded].into_iter().find(|gutter| {
        let numbered: Vec<_> = text.lines().filter_map(|line| gutter.split(line)).collect();
        2 * numbered.len() > text.lines().count() && numbered.iter().any(|(_, source)| source.is_empty())
    })
}

fn has_block(value: &Value) -> bool {
    match value {
        Value::Scalar(scalar) => block(scalar).is_some(),
        Value::List(items) => items.iter().any(has_block),
        Value::Object(members) => members.iter().any(|(_, value)| has_block(value)),
    }
}

/// Strings keep only the escapes that JSON needs.
fn minified(value: &Value) -> String {
    match value {
        Value::Scalar(scalar) => unescaped(scalar).map_or_else(|| (*scalar).into(), quoted),
        Value::List(items) => format!("[{}]", items.iter().map(minified).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("\"{key}\":{}", minified(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
    }
}

/// Like objects. A row has no cell for a key that its object lacks.
struct Table<'v, 't> {
    columns: Vec<&'t str>,
    rows: Vec<Vec<Option<&'v Value<'t>>>>,
}

impl<'v, 't> Table<'v, 't> {
    /// Every object must have the widest one's keys in the same order, though it may lack some.
    fn of(items: &'v [Value<'t>]) -> Option<Self> {
        let members =
            |item: &'v Value<'t>| if let Value::Object(members) = item { Some(members) } else { None };
        let objects: Vec<_> = items.iter().map(members).collect::<Option<_>>()?;
        let columns: Vec<_> =
            objects.iter().max_by_key(|members| members.len())?.iter().map(|(key, _)| *key).collect();
        if items.len() < MIN_ROWS
            || !(2..=MAX_COLUMNS).contains(&columns.len())
            || items.iter().any(has_block)
        {
            return None;
        }
        let row = |members: &'v Vec<(&'t str, Value<'t>)>| {
            let mut rest = members.iter().peekable();
            let cells =
                columns.iter().map(|column| rest.next_if(|(key, _)| key == column).map(|(_, value)| value));
            let cells: Vec<_> = cells.collect();
            (rest.next().is_none() && 2 * members.len() >= columns.len()).then_some(cells)
        };
        let rows = objects.into_iter().map(row).collect::<Option<_>>()?;
        Some(Self { columns, rows })
    }
}

struct Writer {
    text: String,
    /// Where the current value is, in jq's syntax.
    path: String,
    /// What to write in place of each long value so far, by its minified text.
    seen: HashMap<String, String>,
    thins_numbers: bool,
}

impl Writer {
    fn value(&mut self, value: &Value) {
        let short = minified(value);
        if let Some(reference) = self.seen.get(&short) {
            return self.text.push_str(reference);
        }
        match value {
            Value::Scalar(scalar) => match block(scalar) {
                Some(string) => self.block(&string),
                None => self.text.push_str(&short),
            },
            Value::List(items) => match Table::of(items) {
                Some(table) => self.table(&table),
                None => {
                    self.text.push('[');
                    for (index, item) in items.iter().enumerate() {
                        self.text.extend((index > 0).then_some(','));
                        self.child(&format!("[{index}]"), item);
                    }
                    self.text.push(']');
                }
            },
            Value::Object(members) => {
                self.text.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    self.text.extend([if index > 0 { "," } else { "" }, "\"", key, "\":"]);
                    self.child(&step(key), value);
                }
                self.text.push('}');
            }
        }
        if short.len() >= MIN_REPEAT_BYTES {
            self.seen.insert(short, format!("<same as {}>", self.path));
        }
    }

    fn child(&mut self, step: &str, value: &Value) {
        let length = self.path.len();
        self.path.push_str(step);
        self.value(value);
        self.path.truncate(length);
    }

    fn block(&mut self, string: &str) {
        // MCP servers send their structured result a second time, as text.
        if let Some(inner) =
            whole(string).map(|inner| minified(&inner)).filter(|inner| inner.len() >= MIN_REPEAT_BYTES)
        {
            self.seen.entry(inner).or_insert_with(|| format!("<the JSON that {} holds>", self.path));
        }
        let gutter = added_gutter(string).filter(|_| self.thins_numbers);
        let thinned = gutter.map(|gutter| thin_line_numbers(string, gutter));
        let string = thinned.as_deref().unwrap_or(string);
        let mut end = String::from("TEXT");
        while string.lines().any(|line| line.trim() == end) {
            end.push('_');
        }
        self.text.extend(["<<", &end, "\n", string, "\n", &end, "\n"]);
    }

    fn table(&mut self, table: &Table) {
        let has_gaps = table.rows.iter().flatten().any(Option::is_none);
        let note = if has_gaps { " (an empty cell is an absent key)" } else { "" };
        let (count, keys) = (table.rows.len(), table.columns.join("\",\""));
        self.text += &format!("[{count} objects, one per line{note}, with the keys \"{keys}\":\n");
        for (index, row) in table.rows.iter().enumerate() {
            for (at, (cell, key)) in row.iter().zip(&table.columns).enumerate() {
                self.text.extend((at > 0).then_some(','));
                let Some(short) = cell.map(minified) else { continue };
                self.text.push_str(self.seen.get(&short).unwrap_or(&short));
                if short.len() >= MIN_REPEAT_BYTES {
                    let reference = format!("<same as {}[{index}]{}>", self.path, step(key));
                    self.seen.entry(short).or_insert(reference);
                }
            }
            self.text.push('\n');
        }
        self.text.push(']');
    }
}

/// `.name`, or `."full name"`.
fn step(key: &str) -> String {
    let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word { format!(".{key}") } else { format!(".\"{key}\"") }
}
