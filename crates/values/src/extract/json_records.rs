//! What people call a JSON record, so that its values can be found by that.

use rtk_data::json::Node;
use rtk_data::table::number;

use super::tidy_name;
use crate::Names;

const MAX_LABELS: usize = 3;
/// A longer text describes the record, and does not name it.
const MAX_LABEL_CHARS: usize = 60;

pub(super) fn names(labels: &[String], path: &str) -> Names {
    let innermost = &labels[labels.len().saturating_sub(2 * MAX_LABELS)..];
    match innermost {
        [] => Names::Path(path.into()),
        _ => Names::Record { name: innermost.join(", "), path: path.into() },
    }
}

/// The record's short texts, names first. Outside an array, only fields such as `name` count.
pub(super) fn labels(node: &Node, is_item: bool) -> Vec<String> {
    let mut fields: Vec<(&str, &Node)> = match node {
        Node::Object(fields) => fields.iter().map(|(name, node)| (name.as_str(), node)).collect(),
        Node::Array(cells) => cells.iter().take(MAX_LABELS).map(|cell| ("", cell)).collect(),
        _ => return Vec::new(),
    };
    let is_naming =
        |field: &str| ["name", "title", "label"].iter().any(|end| field.to_lowercase().ends_with(end));
    fields.retain(|(field, node)| matches!(node, Node::String { .. }) && (is_item || is_naming(field)));
    fields.sort_by_cached_key(|(field, _)| !is_naming(field));
    let label = |(_, node): (&str, &Node)| match node {
        Node::String { text, .. }
            if text.chars().count() <= MAX_LABEL_CHARS && number::read(text).is_none() =>
        {
            Some(tidy_name(text)).filter(|label| !label.is_empty())
        }
        _ => None,
    };
    fields.into_iter().filter_map(label).take(MAX_LABELS).collect()
}
