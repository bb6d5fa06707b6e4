//! Edits JSON, with or without comments, by splicing its text. Removing an item undoes appending it, to the
//! byte, and nothing else is ever reformatted.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ast};
use rtk_agents::settings::{BYTE_ORDER_MARK, DIALECT};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Object,
    Array,
    Text(String),
    Other,
}

/// A value, and where it stands in the text.
#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub items: Vec<Node>,
    key: Option<String>,
    /// Where the key starts, or the value if it has none.
    start: usize,
    value: Range<usize>,
}

impl Node {
    /// The member with this key. Of several, the last one counts, as in JavaScript.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.items.iter().rfind(|item| item.key.as_deref() == Some(key))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    fn new(value: &ast::Value, offset: usize) -> Node {
        let member = |property: &ast::ObjectProp| Node {
            key: Some(property.name.as_str().to_owned()),
            start: offset + property.range.start,
            ..Node::new(&property.value, offset)
        };
        let (kind, items) = match value {
            ast::Value::Object(object) => (Kind::Object, object.properties.iter().map(member).collect()),
            ast::Value::Array(array) => {
                (Kind::Array, array.elements.iter().map(|element| Node::new(element, offset)).collect())
            }
            ast::Value::StringLit(text) => (Kind::Text(text.value.to_string()), Vec::new()),
            _ => (Kind::Other, Vec::new()),
        };
        let value = offset + value.start()..offset + value.end();
        Node { kind, items, key: None, start: value.start, value }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Comma,
    LineComment,
    BlockComment,
    Other,
}

struct Lexeme {
    role: Role,
    span: Range<usize>,
}

impl Lexeme {
    fn is_code(&self) -> bool {
        matches!(self.role, Role::Comma | Role::Other)
    }
}

/// A parsed text. Each edit returns the new text, which is parsed again for the next.
pub(crate) struct Document<'a> {
    text: &'a str,
    /// `None` where the text holds only white space and comments.
    pub root: Option<Node>,
    lexemes: Vec<Lexeme>,
}

impl<'a> Document<'a> {
    /// The error says what is wrong, and at which line and column.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let offset = text.len() - body.len();
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed =
            jsonc_parser::parse_to_ast(body, &collect, &DIALECT).map_err(|error| error.to_string())?;
        let lexemes = parsed.tokens.iter().flatten().map(|token| Lexeme {
            role: match token.token {
                Token::Comma => Role::Comma,
                Token::CommentLine(_) => Role::LineComment,
                Token::CommentBlock(_) => Role::BlockComment,
                _ => Role::Other,
            },
            span: offset + token.range.start..offset + token.range.end,
        });
        Ok(Document {
            text,
            root: parsed.value.map(|root| Node::new(&root, offset)),
            lexemes: lexemes.collect(),
        })
    }

    pub fn source(&self, node: &Node) -> &'a str {
        &self.text[node.value.clone()]
    }

    /// Whether the object or array holds nothing, not even a comment.
    pub fn is_blank(&self, container: &Node) -> bool {
        self.text[container.value.start + 1..container.value.end - 1].trim().is_empty()
    }

    pub fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Puts `source` in the place of the node's value.
    pub fn replace(&self, node: &Node, source: &str) -> String {
        self.splice(&[(node.value.clone(), source)])
    }

    /// Adds a last member (with `key`) or element, laid out like its neighbours.
    pub fn append(&self, container: &Node, key: Option<&str>, value: &Value) -> String {
        let closer = container.value.end - 1;
        let outer = self.line_break(container.value.start);
        let nested = format!("{outer}{}", self.indent_unit());
        let line_break = match container.items.last() {
            Some(last) => self.starts_line(last.start).then(|| self.line_break(last.start)),
            None => (!self.is_one_line()).then(|| nested.clone()),
        };
        let item = self.render(key, value, line_break.as_deref());
        if self.is_blank(container) {
            let inside = line_break.map_or(item.clone(), |line_break| format!("{line_break}{item}{outer}"));
            return self.splice(&[(container.value.start + 1..closer, &inside)]);
        }

        let previous = self.before(closer).next().expect("a container opens before it closes");
        let gap = line_break.unwrap_or(if previous.role == Role::LineComment { nested } else { " ".into() });
        let end = previous.span.end..previous.span.end;
        match container.items.last() {
            None => self.splice(&[(end, &format!("{gap}{item}"))]),
            Some(last) if self.comma_after(last).is_some() => self.splice(&[(end, &format!("{gap}{item},"))]),
            Some(last) => {
                self.splice(&[(last.value.end..last.value.end, ","), (end, &format!("{gap}{item}"))])
            }
        }
    }

    /// Takes a member or element out, with its comma and the white space before it. Comments stay.
    pub fn remove(&self, item: &Node) -> String {
        let previous = self.before(item.start).next().expect("an item stands in a container");
        let rest_of_line = self.text[item.value.end..].lines().next().unwrap_or_default();
        // What follows the item on its line must not end up inside a comment.
        let keeps_line_break = previous.role == Role::LineComment && !matches!(rest_of_line.trim(), "" | ",");
        let span = if keeps_line_break { item.start } else { previous.span.end }..item.value.end;
        let comma_before = self.before(item.start).find(|lexeme| lexeme.is_code());
        match (self.comma_after(item), comma_before.filter(|lexeme| lexeme.role == Role::Comma)) {
            (Some(comma), _) => self.splice(&[(span, ""), (comma.span.clone(), "")]),
            (None, Some(comma)) => self.splice(&[(comma.span.clone(), ""), (span, "")]),
            (None, None) => self.splice(&[(span, "")]),
        }
    }

    /// The lexemes that end by `position`, nearest first.
    fn before(&self, position: usize) -> impl Iterator<Item = &Lexeme> {
        self.lexemes.iter().rev().skip_while(move |lexeme| lexeme.span.end > position)
    }

    fn comma_after(&self, item: &Node) -> Option<&Lexeme> {
        let next = self.lexemes.iter().find(|lexeme| lexeme.span.start >= item.value.end && lexeme.is_code());
        next.filter(|lexeme| lexeme.role == Role::Comma)
    }

    fn line_up_to(&self, position: usize) -> &'a str {
        self.text[..position].rsplit('\n').next().unwrap_or_default()
    }

    fn starts_line(&self, position: usize) -> bool {
        self.indent(position) == self.line_up_to(position)
    }

    fn indent(&self, position: usize) -> &'a str {
        let line = self.line_up_to(position);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// A line end, and the indent of the line that holds `position`.
    fn line_break(&self, position: usize) -> String {
        format!("{}{}", self.newline(), self.indent(position))
    }

    fn indent_unit(&self) -> &'a str {
        let first = self.root.as_ref().and_then(|root| root.items.first());
        first.map(|item| self.indent(item.start)).filter(|unit| !unit.is_empty()).unwrap_or("  ")
    }

    fn is_one_line(&self) -> bool {
        self.root.as_ref().is_some_and(|root| !root.items.is_empty() && !self.source(root).contains('\n'))
    }

    /// On one line, or else on several that each begin with `line_break`.
    fn render(&self, key: Option<&str>, value: &Value, line_break: Option<&str>) -> String {
        let key = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
        let Some(line_break) = line_break else { return format!("{key}{value}") };
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        value
            .serialize(&mut Serializer::with_formatter(&mut bytes, formatter))
            .expect("memory takes any JSON");
        key + &String::from_utf8_lossy(&bytes).replace('\n', line_break)
    }

    /// Applies edits that are in order and do not overlap.
    fn splice(&self, edits: &[(Range<usize>, &str)]) -> String {
        let mut text = self.text.to_owned();
        for (span, replacement) in edits.iter().rev() {
            text.replace_range(span.clone(), replacement);
        }
        text
    }
}
