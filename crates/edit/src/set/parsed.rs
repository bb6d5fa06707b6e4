//! Edits at a node that the caller has found itself. Each edit returns the new text, which is parsed again for the next.

use super::insert::{Inserter, NewValue};
use super::key::Step;
use super::{Node, SetError, Syntax, Value, json, remove};

pub struct Parsed<'t> {
    text: &'t str,
    syntax: Syntax,
    /// `None` for JSON that holds only white space and comments.
    pub root: Option<Node>,
}

impl<'t> Parsed<'t> {
    /// The error says what is wrong, and on which line.
    pub fn new(text: &'t str, syntax: Syntax) -> Result<Self, String> {
        // Spaces stand in for a byte order mark, so that the spans hold for `text`.
        let body = text.strip_prefix('\u{feff}').map_or(text.into(), |body| format!("   {body}"));
        match if syntax == Syntax::Json { json::parse(&body) } else { syntax.parse(&body).map(Some) } {
            Ok(root) => Ok(Self { text, syntax, root }),
            Err(SetError::Malformed { line, cause, .. }) => Err(format!("{cause} on line {line}")),
            Err(other) => Err(other.to_string()),
        }
    }

    pub fn json(text: &'t str) -> Result<Self, String> {
        Self::new(text, Syntax::Json)
    }

    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self.root.as_ref()?, |node, key| node.get(key))
    }

    pub fn source(&self, node: &Node) -> &'t str {
        &self.text[node.span.clone()]
    }

    /// Whether the node is a pair of brackets with nothing in them, not even a comment.
    pub fn is_blank(&self, node: &Node) -> bool {
        !matches!(node.value, Value::Scalar(..))
            && self.text[node.span.start + 1..node.span.end - 1].trim().is_empty()
    }

    /// Puts `source` in the place of the node.
    pub fn replace(&self, node: &Node, source: &str) -> String {
        [&self.text[..node.span.start], source, &self.text[node.span.end..]].concat()
    }

    /// Adds a last member (with `key`) or item to a node in brackets, laid out like its neighbours.
    pub fn append(&self, container: &Node, key: Option<&str>, value: &serde_json::Value) -> String {
        let step = key.map_or(Step::Index(container.items().len()), |key| Step::Name(key.into()));
        Inserter::new(self.text, self.syntax, &self.path_to(container), NewValue::Json(value))
            .within_brackets(container, &[step])
    }

    /// Takes a member or item out of its brackets. Comments stay.
    pub fn remove(&self, node: &Node) -> String {
        let [.., parent, _] = self.path_to(node)[..] else { return self.text.into() };
        remove::without_item(self.text, parent, node)
    }

    /// The nodes from the root down to this one.
    fn path_to(&self, node: &Node) -> Vec<&Node> {
        let holds_it = |outer: &&Node| outer.span.start <= node.span.start && node.span.end <= outer.span.end;
        std::iter::successors(self.root.as_ref(), |outer| outer.children().find(holds_it)).collect()
    }
}
