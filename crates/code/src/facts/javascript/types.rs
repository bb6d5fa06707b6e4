//! TypeScript's types.

use tree_sitter::Node;

use super::declarations::{function, members};
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Role, ScopeKind};
use crate::site::child_of_kind;
use crate::symbol::Kind;

/// Reads a type expression, and returns the type of its values: `T` for `Promise<T>`, for example.
pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let last = |reader: &mut FactReader<'a>| {
        parts(node).fold(ExprId::UNKNOWN, |_, part| reader.read_with(read, part))
    };
    match node.kind() {
        "type_identifier" => {
            let named = reader.name(node);
            reader.mark(named, Role::Type)
        }
        "nested_type_identifier" => {
            let module = reader.read_field(node, "module");
            let named = node.child_by_field_name("name").map_or(module, |name| reader.member(module, name));
            reader.mark(named, Role::Type)
        }
        "predefined_type" if matches!(reader.text(node), "any" | "unknown" | "object") => ExprId::UNKNOWN,
        "predefined_type" | "literal_type" => ExprId::FOREIGN,
        "this_type" => reader.add(Expr::ThisType(reader.scope)),
        "type_annotation" | "type_arguments" | "parenthesized_type" | "readonly_type" | "constraint" => {
            last(reader)
        }
        "array_type" => {
            let item = last(reader);
            reader.add(Expr::Many(item))
        }
        "union_type" | "intersection_type" => {
            let all: Vec<_> = parts(node).map(|part| reader.read_with(read, part)).collect();
            all.into_iter()
                .reduce(|one, other| reader.add(Expr::Either(one, other)))
                .unwrap_or(ExprId::UNKNOWN)
        }
        "generic_type" => applied(reader, node),
        "object_type" => {
            let owner = reader.nameless(node);
            reader.within(ScopeKind::Type, Some(owner), |reader| {
                members(reader, Some(node));
                reader.add(Expr::ThisType(reader.scope))
            })
        }
        "function_type" | "constructor_type" | "call_signature" | "construct_signature" => {
            function(reader, node, None)
        }
        "type_query" => reader.read_children(node),
        "member_expression" | "call_expression" => reader.read(node),
        "infer_type" | "mapped_type_clause" => {
            let mut pieces = parts(node);
            pieces.next().map(|name| reader.local(name, ExprId::UNKNOWN));
            pieces.for_each(|part| _ = reader.read_with(read, part));
            ExprId::UNKNOWN
        }
        "conditional_type" | "index_signature" => {
            reader.within(ScopeKind::Block, None, last);
            ExprId::UNKNOWN
        }
        _ => {
            last(reader);
            ExprId::UNKNOWN
        }
    }
}

fn applied<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let Some(name) = node.child_by_field_name("name") else { return ExprId::UNKNOWN };
    let generic = reader.read_with(read, name);
    let listed = node.child_by_field_name("type_arguments").into_iter().flat_map(parts);
    let arguments: Vec<_> = listed.map(|argument| reader.read_with(read, argument)).collect();
    match (reader.text(name), &arguments[..]) {
        (
            "Promise" | "PromiseLike" | "Awaited" | "Partial" | "Required" | "Readonly" | "NonNullable"
            | "Omit" | "Pick" | "Exclude" | "Extract" | "InstanceType",
            &[first, ..],
        ) => first,
        ("Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" | "AsyncIterable", &[item, ..])
        | ("Map" | "ReadonlyMap" | "WeakMap" | "Record", &[_, item]) => reader.add(Expr::Many(item)),
        ("ReturnType", &[function]) => reader.add(Expr::Call(function)),
        _ => generic,
    }
}

/// An instance of the type that the given field of `node` names.
pub(super) fn declared<'a>(reader: &mut FactReader<'a>, node: Node<'a>, field: &str) -> ExprId {
    let of_type = node.child_by_field_name(field).map_or(ExprId::UNKNOWN, |it| reader.read_with(read, it));
    reader.add(Expr::Instance(of_type))
}

/// Binds each type parameter to its constraint.
pub(super) fn parameters<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    for parameter in node.child_by_field_name("type_parameters").into_iter().flat_map(parts) {
        declared(reader, parameter, "value");
        let constraint = parameter.child_by_field_name("constraint");
        let bound = constraint.map_or(ExprId::UNKNOWN, |constraint| reader.read_with(read, constraint));
        parameter.child_by_field_name("name").map(|name| reader.local(name, bound));
    }
}

/// An interface or a type alias.
pub(super) fn declaration<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let Some(name) = node.child_by_field_name("name") else { return };
    let value = node.child_by_field_name("value");
    let owner =
        reader.define(name, if value.is_some() { Kind::Type } else { Kind::Interface }, ExprId::UNKNOWN);
    reader.with_parameters(node, parameters, |reader| match value {
        Some(value) if value.kind() != "object_type" => {
            reader.binding(owner).value = reader.read_with(read, value)
        }
        _ => {
            let listed = child_of_kind(node, "extends_type_clause").into_iter().flat_map(parts);
            let bases: Vec<_> = listed.map(|base| reader.read_with(read, base)).collect();
            reader.within(ScopeKind::Type, Some(owner), |reader| {
                bases.into_iter().for_each(|base| reader.inherit(base));
                members(reader, value.or(node.child_by_field_name("body")));
            });
        }
    });
}
