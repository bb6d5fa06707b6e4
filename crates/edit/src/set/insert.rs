//! Adds a key or an item, laid out like its neighbours. Text is only ever added.

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::Syntax;
use super::key::{Place, Step};
use super::literal::{quoted, toml_key};
use super::tree::{Form, Node};

/// The line end that the text uses first.
pub(super) fn line_end(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        None if text.contains('\r') => "\r",
        _ => "\n",
    }
}

pub(super) fn insert(text: &str, syntax: Syntax, place: &Place, literal: &str) -> String {
    let inserter = Inserter::new(text, syntax, &place.nodes, NewValue::Literal(literal));
    let owner = place.nodes.iter().rposition(|node| node.form != Form::Implied).unwrap_or(0);
    match place.nodes[owner].form {
        Form::Inline => inserter.within_brackets(place.nodes[owner], &place.route[owner..]),
        _ => inserter.within_section(place, owner),
    }
}

pub(super) enum NewValue<'a> {
    /// Goes in exactly as it is.
    Literal(&'a str),
    /// Is indented like its neighbours.
    Json(&'a serde_json::Value),
}

pub(super) struct Inserter<'a> {
    text: &'a str,
    syntax: Syntax,
    line_end: &'static str,
    /// From the root down to the node that gets the value.
    nodes: &'a [&'a Node],
    value: NewValue<'a>,
}

impl<'a> Inserter<'a> {
    pub fn new(text: &'a str, syntax: Syntax, nodes: &'a [&'a Node], value: NewValue<'a>) -> Self {
        Self { text, syntax, line_end: line_end(text), nodes, value }
    }

    /// Adds to an object, an inline table or an array. `steps` lead from there to the new value.
    pub fn within_brackets(&self, container: &Node, steps: &[Step]) -> String {
        let text = self.text;
        let last = container.last_pair().map(|entry| (entry.key.start, entry.node.span.end));
        let Some((start, end)) =
            last.or(container.items().last().map(|item| (item.span.start, item.span.end)))
        else {
            return self.within_empty_brackets(container, steps);
        };
        let (has_comma, free) = rest_of_item(text, end, container.span.end - 1);
        let is_on_own_line = text[container.span.start..start].contains(['\n', '\r']);
        if let Some(free) = free.filter(|_| is_on_own_line) {
            let indent = self.indent_at(start);
            let (before, after) = if has_comma { ("", ",") } else { (",", "") };
            let line = format!("{}{indent}{}{after}", self.line_end, self.member(steps, Some(indent)));
            return [&text[..end], before, &text[end..free], &line, &text[free..]].concat();
        }
        let is_tight = text[..start].ends_with(',') || !text.contains(' ');
        self.added(end, &format!(",{}{}", if is_tight { "" } else { " " }, self.member(steps, None)))
    }

    fn within_empty_brackets(&self, container: &Node, steps: &[Step]) -> String {
        let (open, close) = (container.span.start + 1, container.span.end - 1);
        let inside = &self.text[open..close];
        let is_object = self.text[close..].starts_with('}');
        let is_spread = self.text.trim().contains('\n') || self.nodes.len() == 1;
        let takes_lines =
            self.syntax == Syntax::Json && (is_object || matches!(self.value, NewValue::Json(_)));
        if inside.contains('\n') || (takes_lines && is_spread && inside.trim().is_empty()) {
            let outer = self.indent_at(open);
            let indent = format!("{outer}{}", self.indent_unit());
            let closing =
                if inside.contains('\n') { String::new() } else { format!("{}{outer}", self.line_end) };
            let line = format!("{}{indent}{}{closing}", self.line_end, self.member(steps, Some(&indent)));
            return self.added(open + inside.trim_end().len(), &line);
        }
        let padding = if self.syntax == Syntax::Toml && is_object { " " } else { "" };
        let closing = if inside.is_empty() { padding } else { "" };
        self.added(open, &format!("{padding}{}{closing}", self.member(steps, None)))
    }

    /// Adds to the TOML document or table with a header that is `owner` steps down the route.
    fn within_section(&self, place: &Place, owner: usize) -> String {
        let (text, line_end, table) = (self.text, self.line_end, place.deepest());
        let (route, is_root) = (&place.route, self.nodes.len() == 1);
        let names = place.missing().iter().take_while(|step| matches!(step, Step::Name(_))).count();
        let pair = table.last_pair();
        if (is_root && names > 1) || (table.form == Form::Implied && pair.is_none()) {
            let (header, steps) = route.split_at(self.nodes.len() + names - 2);
            let section = format!("[{}]{line_end}{}", dotted(header), self.member(steps, None));
            let end = if is_root { text.trim_end().len() } else { last_byte(table) };
            return self.line_after(end, &format!("{}{section}", if end == 0 { "" } else { line_end }));
        }
        let member = self.member(&route[owner..], None);
        match (pair, first_header(table)) {
            (Some(pair), _) => {
                self.line_after(pair.node.span.end, &(self.indent_at(pair.key.start).to_owned() + &member))
            }
            (None, _) if !is_root => {
                self.line_after(table.span.end, &(self.indent_at(table.span.start).to_owned() + &member))
            }
            (None, Some(header)) => {
                self.added(self.before_comments(header), &format!("{member}{line_end}{line_end}"))
            }
            (None, None) => self.line_after(text.trim_end().len(), &member),
        }
    }

    /// A pair or an item that leads down `steps` to the value. With an indent, new JSON objects take several lines.
    fn member(&self, steps: &[Step], indent: Option<&str>) -> String {
        let names = steps.iter().take_while(|step| matches!(step, Step::Name(_))).count();
        let (key, rest) = match (&steps[0], self.syntax) {
            (Step::Index(_), _) => (String::new(), &steps[1..]),
            (Step::Name(name), Syntax::Json) => (quoted(name) + self.separator(), &steps[1..]),
            (Step::Name(_), Syntax::Toml) => (dotted(&steps[..names]) + self.separator(), &steps[names..]),
        };
        let line_end = self.line_end;
        key + &match (rest.first(), self.syntax, indent) {
            (None, ..) => self.value_text(indent),
            (Some(Step::Index(_)), ..) => format!("[{}]", self.member(rest, None)),
            (_, Syntax::Toml, _) => format!("{{ {} }}", self.member(rest, None)),
            (_, Syntax::Json, None) => format!("{{{}}}", self.member(rest, None)),
            (_, Syntax::Json, Some(outer)) => {
                let inner = format!("{outer}{}", self.indent_unit());
                format!("{{{line_end}{inner}{}{line_end}{outer}}}", self.member(rest, Some(&inner)))
            }
        }
    }

    fn value_text(&self, indent: Option<&str>) -> String {
        match (&self.value, indent) {
            (NewValue::Literal(literal), _) => (*literal).into(),
            (NewValue::Json(value), None) => value.to_string(),
            (NewValue::Json(value), Some(indent)) => {
                let (mut bytes, formatter) =
                    (Vec::new(), PrettyFormatter::with_indent(self.indent_unit().as_bytes()));
                value
                    .serialize(&mut Serializer::with_formatter(&mut bytes, formatter))
                    .expect("memory takes any JSON");
                String::from_utf8_lossy(&bytes).replace('\n', &format!("{}{indent}", self.line_end))
            }
        }
    }

    /// What stands between the nearest key and its value, without the spaces that only align them.
    fn separator(&self) -> &str {
        let nearest = self.nodes.iter().rev().find_map(|node| node.last_pair());
        let written = nearest.map(|entry| &self.text[entry.key.end..entry.node.span.start]);
        match (written, self.syntax) {
            (Some(written @ (":" | " : " | "=")), _) => written,
            (_, Syntax::Json) => ": ",
            (_, Syntax::Toml) => " = ",
        }
    }

    fn indent_unit(&self) -> &str {
        let first = self.nodes[0].children().next().map(|child| self.indent_at(child.span.start));
        first.filter(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The start of a header's line, or of the comment right above it. The file's opening comment stays first.
    fn before_comments(&self, header: usize) -> usize {
        let start = self.line_start(header);
        let above = self.text[..start].split_inclusive('\n').rev();
        let comments: usize = above.take_while(|line| line.trim_start().starts_with('#')).map(str::len).sum();
        if comments == start { start } else { start - comments }
    }

    /// Puts a line below the one that holds `offset`, so that a missing final line end stays missing.
    fn line_after(&self, offset: usize, line: &str) -> String {
        if offset == 0 {
            return self.added(0, &format!("{line}{}", self.line_end));
        }
        let end = self.text[offset..].find(['\r', '\n']).map_or(self.text.len(), |at| offset + at);
        self.added(end, &format!("{}{line}", self.line_end))
    }

    fn added(&self, offset: usize, addition: &str) -> String {
        [&self.text[..offset], addition, &self.text[offset..]].concat()
    }
}

fn last_byte(node: &Node) -> usize {
    node.children().map(last_byte).fold(node.span.end, usize::max)
}

fn first_header(table: &Node) -> Option<usize> {
    let own = |child: &Node| (child.form == Form::Section).then_some(child.span.start);
    table.children().flat_map(|child| [own(child), first_header(child)]).flatten().min()
}

/// A header has no indexes: its place in the file says which item it belongs to.
fn dotted(steps: &[Step]) -> String {
    let names =
        steps.iter().filter_map(|step| if let Step::Name(name) = step { Some(toml_key(name)) } else { None });
    names.collect::<Vec<_>>().join(".")
}

/// Whether a comma follows the last item, and the first line end after both that is in no comment.
fn rest_of_item(text: &str, mut at: usize, close: usize) -> (bool, Option<usize>) {
    let (mut has_comma, mut free) = (false, None);
    while at < close {
        let rest = &text[at..close];
        at += match rest.as_bytes() {
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/' | b'#', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
            [b',', ..] => {
                (has_comma, free) = (true, None);
                1
            }
            [b'\r' | b'\n', ..] => {
                free = free.or(Some(at));
                1
            }
            _ => rest.chars().next().map_or(1, char::len_utf8),
        };
    }
    (has_comma, free)
}
