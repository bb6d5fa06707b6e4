//! Adds an item to a list, or a mapping, in the text of a YAML file, and takes it out again. Pure.
//!
//! It reads block mappings, and lists in block style or on one line. Anything else on the way is refused.

use std::ops::Range;

use rtk_agents::settings::BYTE_ORDER_MARK;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::block::newline_of;
use super::section::spell;

/// One replacement in a text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Splice {
    removed: String,
    inserted: String,
}

pub(super) struct Item<'a> {
    pub keys: &'a [&'a str],
    pub text: &'a str,
}

/// The block mapping at these keys.
pub(super) struct Mapping<'a>(pub &'a [&'a str]);

type Found<'l, 't> = (&'l Line<'t>, &'l [Line<'t>]);

/// A line that holds more than a comment.
struct Line<'t> {
    /// With its line end.
    span: Range<usize>,
    indent: usize,
    /// Without indentation and comment.
    content: &'t str,
}

/// The deepest of the keys that the file has.
struct Place<'l, 't> {
    depth: usize,
    /// The line of the last key that was found, and the span of the value on it.
    key: Option<(&'l Line<'t>, Range<usize>)>,
    children: &'l [Line<'t>],
}

impl Splice {
    /// If this splice created the list that `later` then added `heir` to, `later` becomes responsible for removing it.
    pub fn hand_over(&self, item: &str, heir: &str, later: &mut Splice) {
        let Some((lead, rest)) = self.inserted.rsplit_once(item) else { return };
        let inserted = [lead, heir, rest].concat();
        if inserted.len() > later.inserted.len() || !self.removed.is_empty() {
            *later = Splice { removed: self.removed.clone(), inserted };
        }
    }

    /// The text with this splice undone, provided that `redo` turns that back into `text`.
    fn undo(&self, text: &str, redo: impl Fn(&str) -> Result<(String, Splice), String>) -> Option<String> {
        (text.match_indices(self.inserted.as_str()))
            .map(|(at, _)| [&text[..at], &self.removed, &text[at + self.inserted.len()..]].concat())
            .find(|undone| redo(undone).is_ok_and(|(again, _)| again == text))
    }
}

impl Item<'_> {
    pub fn is_in(&self, text: &str) -> Result<bool, String> {
        Ok(self.span(text)?.is_some())
    }

    /// For a text that lacks the item.
    pub fn add(&self, text: &str) -> Result<(String, Splice), String> {
        let lines = lines(text);
        let Place { depth, key, children } = place(text, self.keys, true, &lines)?;
        let value = key.as_ref().map_or(0..0, |(_, value)| value.clone());
        if depth == self.keys.len()
            && let Some(inner) = flow_items(&text[value.clone()])
        {
            let comma = if inner.trim().is_empty() { "" } else { ", " };
            return Ok(splice(text, value.start + 1..value.start + 1, format!("{}{comma}", self.text)));
        }

        Ok(insert(text, &Place { depth, key, children }, self.keys, &[format!("- {}", self.text)]))
    }

    /// `splice` is what added the item. It is undone if the list is still as that left it.
    pub fn remove(&self, text: &str, splice: Option<&Splice>) -> Result<String, String> {
        let Some(span) = self.span(text)? else { return Ok(text.into()) };
        let exact = splice.and_then(|splice| splice.undo(text, |undone| self.add(undone)));
        Ok(exact.unwrap_or_else(|| [&text[..span.start], &text[span.end..]].concat()))
    }

    /// The item, with its line or its comma.
    fn span(&self, text: &str) -> Result<Option<Range<usize>>, String> {
        let lines = lines(text);
        let Place { depth, key, children } = place(text, self.keys, true, &lines)?;
        let Some((_, value)) = key.filter(|_| depth == self.keys.len()) else { return Ok(None) };
        let is_ours = |item: &str| unquoted(item.trim_end_matches(',')) == self.text;
        let Some(inner) = flow_items(&text[value.clone()]) else {
            let line = children.iter().find(|line| line.content.strip_prefix('-').is_some_and(is_ours));
            return Ok(line.map(|line| line.span.clone()));
        };
        let mut start = value.start + 1;
        for item in inner.split_inclusive(',') {
            if is_ours(item) {
                return Ok(Some(start..start + item.len()));
            }
            start += item.len();
        }
        Ok(None)
    }
}

impl Mapping<'_> {
    /// The fields that are a scalar or a list of them.
    pub fn read(&self, text: &str) -> Result<Option<Value>, String> {
        let lines = lines(text);
        let Some((_, children)) = self.find(text, &lines)? else { return Ok(None) };
        let field = |lines: &[Line]| {
            let (name, value) = lines[0].content.split_once(':')?;
            let value = value.trim();
            let listed = lines[1..].iter().filter_map(|line| line.content.strip_prefix('-'));
            let value = match (serde_json::from_str(value), flow_items(value)) {
                (Ok(value), _) => value,
                (_, Some(items)) => items.split(',').map(unquoted).collect(),
                _ if value.is_empty() => listed.map(unquoted).collect(),
                _ => Value::from(unquoted(value)),
            };
            Some((unquoted(name).to_owned(), value))
        };
        Ok(Some(fields(children).filter_map(field).collect()))
    }

    /// For a text that lacks the mapping.
    pub fn add(&self, text: &str, fields: &Map<String, Value>) -> Result<(String, Splice), String> {
        let contents: Vec<_> =
            fields.iter().map(|(name, value)| format!("{name}: {}", spell(value))).collect();
        Ok(insert(text, &place(text, self.0, false, &lines(text))?, self.0, &contents))
    }

    pub fn set(&self, text: &str, name: &str, value: &Value) -> Result<String, String> {
        let lines = lines(text);
        let children = self.find(text, &lines)?.map_or(&[][..], |(_, children)| children);
        let is_it = |field: &&[Line]| field[0].content.split(':').next().map(unquoted) == Some(name);
        let field =
            fields(children).find(is_it).ok_or_else(|| format!("`{}` has no `{name}`", self.0.join(".")))?;
        let (first, last) = (&field[0], &field[field.len() - 1]);
        let span = first.span.start + first.indent..last.span.start + last.indent + last.content.len();
        Ok(splice(text, span, format!("{name}: {}", spell(value))).0)
    }

    /// Also removes the parent keys that `added` inserted, unless something else has been put under them.
    pub fn remove(&self, text: &str, added: Option<&Splice>) -> Result<String, String> {
        if let (Some(added), Some(Value::Object(fields))) = (added, self.read(text)?)
            && let Some(exact) = added.undo(text, |undone| self.add(undone, &fields))
        {
            return Ok(exact);
        }
        let without = |text: &str| -> Result<String, String> {
            let lines = lines(text);
            let Some((key, children)) = self.find(text, &lines)? else { return Ok(text.into()) };
            let (before, end) = (&text[..key.span.start], children.last().unwrap_or(key).span.end);
            // If the removed last line had no line end, the new last line must not have one either.
            let shorter = before.strip_suffix(newline_of(text)).filter(|_| !text[..end].ends_with('\n'));
            Ok([shorter.unwrap_or(before), &text[end..]].concat())
        };
        let rest = without(text)?;
        let Some(Splice { removed, inserted }) = added else { return Ok(rest) };
        let name = self.0[self.0.len() - 1];
        // Of the inserted text, what stands before the mapping's own line.
        let line_start = inserted.find(&format!(" {name}:")).and_then(|at| inserted[..at].rfind('\n'));
        let lead = inserted[..line_start.unwrap_or(0)].trim_end_matches('\r');
        let ending = if inserted.ends_with('\n') { newline_of(inserted) } else { "" };
        let left = format!("{lead}{ending}");
        let mut undone = (rest.rmatch_indices(&left).filter(|_| !left.is_empty() || !removed.is_empty()))
            .map(|(at, _)| [&rest[..at], removed, &rest[at + left.len()..]].concat());
        let gives_the_same = |undone: &String| {
            let again = self.add(undone, &Map::new()).and_then(|(again, _)| without(&again));
            again.is_ok_and(|again| again == rest)
        };
        Ok(undone.find(gives_the_same).unwrap_or_else(|| rest.clone()))
    }

    /// The line of the mapping's key, and those below it.
    fn find<'l, 't>(&self, text: &str, lines: &'l [Line<'t>]) -> Result<Option<Found<'l, 't>>, String> {
        let Place { depth, key, children } = place(text, self.0, false, lines)?;
        Ok(key.filter(|_| depth == self.0.len()).map(|(line, _)| (line, children)))
    }
}

/// A mapping's lines, field by field.
fn fields<'l, 't>(lines: &'l [Line<'t>]) -> impl Iterator<Item = &'l [Line<'t>]> {
    lines.chunk_by(move |_, next| next.indent > lines[0].indent || next.content.starts_with("- "))
}

fn splice(text: &str, range: Range<usize>, inserted: String) -> (String, Splice) {
    let added = [&text[..range.start], &inserted, &text[range.end..]].concat();
    (added, Splice { removed: text[range].into(), inserted })
}

/// Puts these lines below the last of the keys, after those keys that are missing.
fn insert(text: &str, place: &Place, keys: &[&str], contents: &[String]) -> (String, Splice) {
    let Place { depth, key, children } = place;
    let value = key.as_ref().map_or(0..0, |(_, value)| value.clone());
    // The key's line gives its end to the last new line, so among mixed ends the new ones must be like it.
    let key_line = key.as_ref().map(|(line, _)| &text[line.span.clone()]).filter(|line| line.ends_with('\n'));
    let newline = newline_of(key_line.unwrap_or(text));
    let own_indent = key.as_ref().map_or(0, |(line, _)| line.indent + 2);
    let indent = children.first().map_or(own_indent, |line| line.indent);
    let missing = keys[*depth..].iter().map(|key| format!("{key}:")).enumerate();
    let new_lines: String = (missing
        .chain(contents.iter().map(|content| (keys.len() - depth, content.clone()))))
    .map(|(level, content)| format!("{newline}{}{content}", " ".repeat(indent + 2 * level)))
    .collect();
    let Some((line, _)) = key else {
        let is_mid_line = !text.trim_start_matches(BYTE_ORDER_MARK).is_empty() && !text.ends_with('\n');
        let skip = if is_mid_line { 0 } else { newline.len() };
        return splice(text, text.len()..text.len(), format!("{}{newline}", &new_lines[skip..]));
    };
    // An empty value such as `{}` or `null` gives way; a comment after it stays.
    let end = text[..line.span.end].trim_end_matches(['\r', '\n']).len();
    if value.is_empty() {
        return splice(text, end..end, new_lines);
    }
    splice(text, text[..value.start].trim_end().len()..end, format!("{}{new_lines}", &text[value.end..end]))
}

fn place<'l, 't>(
    text: &str,
    keys: &[&str],
    ends_in_list: bool,
    lines: &'l [Line<'t>],
) -> Result<Place<'l, 't>, String> {
    let lines = match lines {
        [first, rest @ ..] if first.content == "---" => rest,
        all => all,
    };
    let mut place = Place { depth: 0, key: None, children: lines };
    loop {
        let Place { depth, children, .. } = place;
        let wants_list = ends_in_list && depth == keys.len();
        let value = place.key.as_ref().map_or("", |(_, value)| &text[value.clone()]);
        let is_plain = matches!(value, "" | "null" | "~")
            || if wants_list { flow_items(value).is_some() } else { value == "{}" };
        let indent = children.first().map_or(0, |line| line.indent);
        let fits = |line: &Line| match line.content {
            _ if line.indent > indent => true,
            "---" | "..." => false,
            content if content.starts_with(['{', '[', '\t']) || content.starts_with("<<") => false,
            content if wants_list => content.starts_with('-'),
            content => content.starts_with("- ") || content.contains(':'),
        };
        let starts_as_list = children.first().is_some_and(|line| line.content.starts_with('-'));
        if !is_plain || !children.iter().all(fits) || starts_as_list && !wants_list {
            let kind = if wants_list { "list" } else { "mapping" };
            let name = format!("`{}`", keys[..depth].join("."));
            return Err(format!(
                "{} is not a plain {kind}",
                if depth == 0 { "the top level" } else { &name }
            ));
        }
        let Some(&wanted) = keys.get(depth) else { return Ok(place) };
        let found = children.iter().enumerate().rev().find_map(|(index, line)| {
            let (key, value) = line.content.split_once(':')?;
            (line.indent == indent && unquoted(key) == wanted).then_some((index, line, value.trim_start()))
        });
        let Some((index, line, value)) = found else { return Ok(place) };
        let rest = &children[index + 1..];
        let count = rest.iter().take_while(|line| line.indent > indent || line.content.starts_with("- "));
        let end = line.span.start + line.indent + line.content.len();
        let key = Some((line, end - value.len()..end));
        place = Place { depth: depth + 1, key, children: &rest[..count.count()] };
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let body = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut offset = text.len() - body.len();
    let each = body.split_inclusive('\n').map(|line| {
        let span = offset..offset + line.len();
        offset = span.end;
        let unindented = line.trim_start_matches(' ');
        let content = unindented.split_once(" #").map_or(unindented, |(content, _)| content).trim_end();
        Line { span, indent: line.len() - unindented.len(), content }
    });
    each.filter(|line| !line.content.is_empty() && !line.content.starts_with('#')).collect()
}

fn flow_items(value: &str) -> Option<&str> {
    value.strip_prefix('[')?.strip_suffix(']')
}

fn unquoted(scalar: &str) -> &str {
    scalar.trim().trim_matches(['"', '\''])
}
