//! A syntax node with its ancestors, and helpers with which a grammar turns it into a definition.

use std::ops::Range;

use tree_sitter::Node;

use crate::prose::one_line;
use crate::symbol::Kind;

/// A longer value is elided like a body, even if it is on one line.
const MAX_INLINE_BYTES: usize = 100;

pub(crate) struct Site<'a> {
    pub node: Node<'a>,
    pub kind: &'a str,
    /// From the root to the parent. `Node::parent` would search down from the root each time.
    pub ancestors: &'a [Node<'a>],
    /// The kind of the nearest enclosing definition.
    pub within: Option<Kind>,
    pub source: &'a str,
}

pub(crate) struct Definition {
    pub kind: Kind,
    pub name: String,
    pub line: usize,
    /// The byte offset at which the signature ends.
    pub head_end: usize,
    pub content: Content,
}

/// What a view of signatures does with the inside of a definition.
pub(crate) enum Content {
    /// These bytes become an ellipsis.
    Body(Range<usize>),
    /// It is kept whole, as the fields of a type are.
    Members,
    /// Only the definitions and imports in it stay.
    Scope,
}

impl<'a> Site<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    /// The text of a string or an include path, without its quotes.
    pub fn unquoted(&self, node: Node) -> &'a str {
        self.text(node).trim_matches(['"', '\'', '`', '<', '>'])
    }

    /// The kind of the parent (1), the grandparent (2), and so on.
    pub fn above(&self, levels: usize) -> &'a str {
        self.ancestors.len().checked_sub(levels).map_or("", |index| self.ancestors[index].kind())
    }

    pub fn is_local(&self) -> bool {
        matches!(self.within, Some(Kind::Function | Kind::Method | Kind::Property | Kind::Test | Kind::Macro))
    }

    /// Defines the node if `table` lists its kind. It must have the usual `name` and `body` or `value` fields.
    pub fn listed(&self, table: &[(&str, Kind)]) -> Option<Definition> {
        let &(_, kind) = table.iter().find(|(node_kind, _)| *node_kind == self.kind)?;
        let name = self.field("name")?;
        Some(match kind {
            Kind::Constant | Kind::Variable => self.value(kind, name, self.field("value")),
            _ => self.define(kind, name, self.field("body")),
        })
    }

    pub fn define(&self, kind: Kind, name: Node, body: Option<Node>) -> Definition {
        let content = match (kind, body) {
            (Kind::Function | Kind::Method | Kind::Test | Kind::Macro, Some(body)) => {
                Content::Body(inside(body))
            }
            (Kind::Module, _) => Content::Scope,
            _ => Content::Members,
        };
        let head_end = body.map_or(self.node.end_byte(), |body| body.start_byte());
        Definition {
            kind,
            name: one_line(self.text(name)),
            line: name.start_position().row + 1,
            head_end,
            content,
        }
    }

    /// A constant or variable. A short value is part of its signature.
    pub fn value(&self, kind: Kind, name: Node, value: Option<Node>) -> Definition {
        let is_long = |value: &Node| {
            value.byte_range().len() > MAX_INLINE_BYTES || self.text(*value).trim_end().contains('\n')
        };
        let value = value.filter(is_long);
        let mut definition = self.define(kind, name, value);
        if let Some(value) = value {
            definition.content = Content::Body(self.bulk_of(value));
        }
        definition
    }

    /// The part of a long value to elide: all of it, except first and last lines that only open and close it.
    fn bulk_of(&self, value: Node) -> Range<usize> {
        let (text, start) = (self.text(value), value.start_byte());
        let first = text.lines().next().unwrap_or_default().trim_end();
        let last = text.lines().next_back().unwrap_or_default().trim_start();
        let is_frame = first.len() <= MAX_INLINE_BYTES
            && first.ends_with(['(', '[', '{'])
            && last.starts_with([')', ']', '}'])
            && text.ends_with(last);
        if is_frame {
            start + first.len()..value.end_byte() - last.len()
        } else {
            start..start + text.trim_end().len()
        }
    }
}

impl Definition {
    pub fn named(self, name: &str) -> Self {
        Self { name: one_line(name), ..self }
    }

    pub fn holding(self, content: Content) -> Self {
        Self { content, ..self }
    }
}

/// The bytes between a node's brackets, or all of it if it has none.
pub(crate) fn inside(node: Node) -> Range<usize> {
    let last = node.child_count().checked_sub(1).and_then(|index| node.child(index));
    match (node.child(0), last) {
        (Some(open), Some(close))
            if matches!(
                (open.kind(), close.kind()),
                ("{", "}") | ("[", "]") | ("(", ")") | ("do", "end")
            ) =>
        {
            open.end_byte()..close.start_byte()
        }
        _ => node.byte_range(),
    }
}

pub(crate) fn children(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let first = cursor.goto_first_child().then(|| cursor.node());
    std::iter::successors(first, move |_| cursor.goto_next_sibling().then(|| cursor.node()))
}

pub(crate) fn child_of_kind<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    children(node).find(|child| child.kind() == kind)
}

/// Whether a name is written as constants are: `MAX_SIZE`.
pub(crate) fn is_capitals(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}
