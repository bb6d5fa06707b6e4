//! Python's annotations.

use tree_sitter::Node;

use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Role};
use crate::site::child_of_kind;

/// Generic types that stand for their first argument.
const WRAPPERS: &[&str] =
    &["Optional", "Final", "ClassVar", "Annotated", "Awaitable", "Required", "NotRequired", "type", "Type"];
const COLLECTIONS: &[&str] = &[
    "list",
    "List",
    "set",
    "Set",
    "frozenset",
    "FrozenSet",
    "tuple",
    "Tuple",
    "deque",
    "Deque",
    "Sequence",
    "MutableSequence",
    "Collection",
    "Iterable",
    "Iterator",
    "Generator",
    "AsyncIterable",
    "AsyncIterator",
    "AsyncGenerator",
];
const MAPPINGS: &[&str] = &["dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict"];

/// Reads an annotation, and returns the type of its values: `T` for `Optional[T]`, for example.
pub(super) fn annotation<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let all = |reader: &mut FactReader<'a>, node| -> Vec<_> {
        parts(node).map(|part| reader.read_with(annotation, part)).collect()
    };
    match node.kind() {
        "type" | "union_type" | "binary_operator" | "list" | "parenthesized_expression" => {
            let types = all(reader, node);
            reader.either(&types)
        }
        "string" => quoted_type(reader, node),
        "member_type" => {
            let (Some(of), Some(name)) = (parts(node).next(), parts(node).last()) else {
                return ExprId::UNKNOWN;
            };
            let of = reader.read_with(annotation, of);
            reader.member(of, name)
        }
        "generic_type" | "subscript" => {
            let Some(head) = node.named_child(0) else { return ExprId::UNKNOWN };
            let (name, generic) = (last_name(reader.text(head)), reader.read_with(annotation, head));
            if name == "Literal" {
                parts(node)
                    .skip(1)
                    .filter(|part| !reader.text(*part).contains(['"', '\'']))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|part| _ = reader.read(part));
                return ExprId::FOREIGN;
            }
            let arguments = match child_of_kind(node, "type_parameter") {
                Some(list) => all(reader, list),
                None => parts(node).skip(1).map(|part| reader.read_with(annotation, part)).collect(),
            };
            match arguments[..] {
                _ if name == "Union" => reader.either(&arguments),
                [_, _, ..] if name.eq_ignore_ascii_case("tuple") && !reader.text(node).ends_with("...]") => {
                    reader.tuple(&arguments)
                }
                [first, ..] if WRAPPERS.contains(&name) => first,
                [first, ..] if COLLECTIONS.contains(&name) => reader.add(Expr::Many(first)),
                [_, value] if MAPPINGS.contains(&name) => reader.add(Expr::Many(value)),
                _ => generic,
            }
        }
        _ => {
            let named = reader.read(node);
            reader.mark(named, Role::Type);
            match last_name(reader.text(node)) {
                "Self" => reader.add(Expr::ThisType(reader.scope)),
                "Any" | "object" => ExprId::UNKNOWN,
                _ => named,
            }
        }
    }
}

/// Reads a type in quotes. Each dotted name in it is a use, and the last one is taken as the type.
fn quoted_type<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let text = child_of_kind(node, "string_content").map_or("", |content| reader.text(content));
    let paths = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let mut last = ExprId::UNKNOWN;
    for path in paths.filter(|path| !path.is_empty() && !path.starts_with('.') && *path != "None") {
        let named = path.split('.').fold(None, |of, name| {
            let used = reader.use_of(name, node);
            Some(reader.add(of.map_or(Expr::Name(used), |of| Expr::Member(of, used))))
        });
        last = reader.mark(named.unwrap_or(last), Role::Type);
    }
    match text.split_once('[').map(|(head, _)| last_name(head)) {
        Some(head) if COLLECTIONS.contains(&head) || MAPPINGS.contains(&head) => reader.add(Expr::Many(last)),
        Some(head) if !WRAPPERS.contains(&head) => ExprId::UNKNOWN,
        _ => last,
    }
}

pub(super) fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

pub(super) fn declared<'a>(reader: &mut FactReader<'a>, node: Node<'a>, field: &str) -> Option<ExprId> {
    let of_type = reader.read(node.child_by_field_name(field)?);
    Some(reader.add(Expr::Instance(of_type)))
}
