//! A document of either syntax as values with their places in the text.

use std::ops::Range;

use super::key::Step;

pub struct Node {
    /// For a section, its header alone.
    pub span: Range<usize>,
    pub form: Form,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A scalar, or a table or array in brackets. All of JSON is.
    Inline,
    /// A TOML document, a table under a header, or an array of those.
    Section,
    /// A TOML table with no header of its own, such as `a` in `[a.b]` or `a.b = 1`.
    Implied,
}

pub enum Value {
    /// A string as it reads, or any other scalar as it is written.
    Scalar(Scalar, String),
    Array(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    String,
    /// JSON does not tell integers from floats.
    Number,
    Integer,
    Float,
    Boolean,
    Datetime,
    Null,
}

pub struct Entry {
    pub name: String,
    /// Of a dotted key, this part alone.
    pub key: Range<usize>,
    pub node: Node,
}

impl Node {
    pub fn entries(&self) -> &[Entry] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.entries().iter().map(|entry| &entry.node).chain(self.items())
    }

    pub(super) fn at(&self, route: &[Step]) -> Option<&Node> {
        route.iter().try_fold(self, |node, step| match step {
            Step::Name(name) => Some(&node.entries().iter().find(|entry| entry.name == *name)?.node),
            Step::Index(index) => node.items().get(*index),
        })
    }

    /// The member with this name. Of several, the last one counts, as in JavaScript.
    pub fn get(&self, name: &str) -> Option<&Node> {
        Some(&self.entries().iter().rfind(|entry| entry.name == name)?.node)
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar(Scalar::String, text) = &self.value { Some(text) } else { None }
    }

    /// The last `key = value` that is written for a table, dotted keys included.
    pub fn last_pair(&self) -> Option<&Entry> {
        let pairs = self.entries().iter().filter_map(|entry| match entry.node.form {
            Form::Inline => Some(entry),
            Form::Implied => entry.node.last_pair(),
            Form::Section => None,
        });
        pairs.max_by_key(|entry| entry.node.span.end)
    }

    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Scalar(Scalar::String, _) => "a string",
            Value::Scalar(Scalar::Number, _) => "a number",
            Value::Scalar(Scalar::Integer, _) => "an integer",
            Value::Scalar(Scalar::Float, _) => "a float",
            Value::Scalar(Scalar::Boolean, _) => "a boolean",
            Value::Scalar(Scalar::Datetime, _) => "a date or time",
            Value::Scalar(Scalar::Null, _) => "null",
            Value::Array(_) => "an array",
            Value::Table(_) => "a table",
        }
    }

    /// Whether `other` holds the same values, apart from the one at the route `except`, which may be new.
    pub(super) fn equals(&self, other: &Node, except: &[Step]) -> bool {
        if let (Value::Scalar(kind, text), Value::Scalar(other_kind, other_text)) =
            (&self.value, &other.value)
        {
            return kind == other_kind && text == other_text;
        }
        let (ours, mut theirs) = (self.steps(), other.steps());
        if ours.iter().all(|(step, _)| Some(step) != except.first()) {
            theirs.retain(|(step, _)| Some(step) != except.first());
        }
        let are_equal = |((step, node), (other_step, other)): (&(Step, &Node), &(Step, &Node))| {
            step == other_step
                && match except.split_first() {
                    Some((first, rest)) if first == step => rest.is_empty() || node.equals(other, rest),
                    _ => node.equals(other, &[]),
                }
        };
        self.type_name() == other.type_name()
            && ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(are_equal)
    }

    fn steps(&self) -> Vec<(Step, &Node)> {
        let names = self.entries().iter().map(|entry| Step::Name(entry.name.clone()));
        names.chain((0..self.items().len()).map(Step::Index)).zip(self.children()).collect()
    }
}
