//! What Python's assignments bind.

use tree_sitter::Node;

use super::types::declared;
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Meaning, Reach, Role, ScopeId, ScopeKind};
use crate::site::{child_of_kind, is_capitals};
use crate::symbol::Kind;

pub(super) fn assignment<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    export_all(reader, node);
    let (declared, value) = (declared(reader, node, "type"), reader.read_field(node, "right"));
    assign_field(reader, node, "left", declared.unwrap_or(value));
    value
}

pub(super) fn assign_field<'a>(reader: &mut FactReader<'a>, node: Node<'a>, field: &str, value: ExprId) {
    if let Some(target) = node.child_by_field_name(field) {
        assign(reader, target, value);
    }
}

pub(super) fn assign<'a>(reader: &mut FactReader<'a>, target: Node<'a>, value: ExprId) {
    match target.kind() {
        "identifier" => assign_name(reader, target, value),
        "as_pattern_target" | "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list"
        | "list_splat_pattern" => {
            for (at, part) in parts(target).enumerate() {
                let item = match target.kind() {
                    "as_pattern_target" => value,
                    _ => reader.add(u8::try_from(at).map_or(Expr::Element(value), |at| Expr::Nth(at, value))),
                };
                reader.deeper(|reader| assign(reader, part, item));
            }
        }
        _ => {
            let written = reader.read(target);
            reader.mark(written, Role::Write);
            if let Expr::Member(object, _) = reader.facts[written]
                && let Some(class) = own_class(reader, object)
                && let Some(name) = target.child_by_field_name("attribute")
            {
                let field = reader.define(name, Kind::Property, value);
                (reader.binding(field).scope, reader.binding(field).reach) = (class, Reach::Outside);
            }
        }
    }
}

fn assign_name<'a>(reader: &mut FactReader<'a>, name: Node<'a>, value: ExprId) {
    let text = reader.text(name);
    match reader.scope_kind() {
        ScopeKind::File => {
            reader.define(name, if is_capitals(text) { Kind::Constant } else { Kind::Variable }, value);
        }
        ScopeKind::Type => {
            let field =
                reader.define(name, if is_capitals(text) { Kind::Constant } else { Kind::Property }, value);
            reader.binding(field).reach = Reach::Onward;
        }
        _ => {
            let id = reader.intern(text);
            let is_global = reader.latest(id).is_some_and(|binding| {
                binding.meaning == Meaning::Alias && matches!(reader.facts[binding.value], Expr::Name(_))
            });
            if is_global {
                let written = reader.name(name);
                reader.mark(written, Role::Write);
            } else {
                reader.local(name, value);
            }
        }
    }
}

/// The scope of the class, if `object` is a method's `self` or `cls`.
fn own_class(reader: &FactReader, object: ExprId) -> Option<ScopeId> {
    let Expr::Name(used) = reader.facts[object] else { return None };
    matches!(reader.facts[used.name].as_str(), "self" | "cls").then_some(())?;
    reader.facts.outward(reader.scope).find(|&scope| reader.facts[scope].kind == ScopeKind::Type)
}

pub(super) fn export_all<'a>(reader: &mut FactReader<'a>, assignment: Node<'a>) {
    if assignment.child(0).is_none_or(|left| reader.text(left) != "__all__") {
        return;
    }
    let strings = assignment.child_by_field_name("right").into_iter().flat_map(parts);
    for name in strings.filter_map(|string| child_of_kind(string, "string_content")) {
        let exported = reader.name(name);
        reader.mark(exported, Role::Export);
    }
}
