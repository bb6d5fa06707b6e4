//! Python's functions, classes and imports.

use tree_sitter::Node;

use super::types::{annotation, declared, last_name};
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Reach, Role, ScopeKind};
use crate::symbol::Kind;

pub(super) fn decorated<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let mut decorators = Vec::new();
    for part in parts(node) {
        match part.kind() {
            "decorator" => {
                let value = reader.read_children(part);
                let named = if let Expr::Call(callee) = reader.facts[value] { callee } else { value };
                reader.mark(named, Role::Decorator);
                decorators.push(last_name(reader.text(part).trim_end().trim_start_matches('@')));
            }
            "function_definition" => function(reader, part, &decorators),
            _ => _ = reader.read(part),
        }
    }
}

pub(super) fn function<'a>(reader: &mut FactReader<'a>, node: Node<'a>, decorators: &[&str]) {
    let name = node.child_by_field_name("name");
    let is_method =
        name.is_some() && reader.scope_kind() == ScopeKind::Type && !decorators.contains(&"staticmethod");
    let takes_class =
        decorators.contains(&"classmethod") || name.is_some_and(|name| reader.text(name) == "__new__");
    let is_property =
        decorators.iter().any(|it| it.ends_with("property") || matches!(*it, "setter" | "deleter"));
    let owner = name.map(|name| {
        reader.define(name, if is_property { Kind::Property } else { Kind::Function }, ExprId::UNKNOWN)
    });
    let outer = reader.scope;
    if let Some(owner) = owner.filter(|_| reader.scope_kind() == ScopeKind::Type) {
        reader.binding(owner).reach = Reach::Onward;
    }
    let mut parameters = Vec::new();
    for parameter in node.child_by_field_name("parameters").into_iter().flat_map(parts) {
        let (declared, default) =
            (declared(reader, parameter, "type"), reader.read_field(parameter, "value"));
        let value = declared.unwrap_or_else(|| reader.add(Expr::Either(ExprId::UNKNOWN, default)));
        let name = std::iter::successors(Some(parameter), |node| node.named_child(0)).take(3).last();
        parameters.extend(name.filter(|name| name.kind() == "identifier").map(|name| (name, value)));
    }
    let returned = declared(reader, node, "return_type");
    reader.within(ScopeKind::Function, owner, |reader| {
        if let Some(owner) = owner {
            reader.binding(owner).value = returned.unwrap_or(ExprId::UNKNOWN);
            reader.binding(owner).before = ExprId(reader.facts.exprs.len() as u32);
        }
        if let Some((_, receiver)) = parameters.first_mut().filter(|_| is_method) {
            *receiver = reader.add(if takes_class { Expr::ThisType(outer) } else { Expr::This(outer) });
        }
        parameters.into_iter().for_each(|(name, value)| _ = reader.local(name, value));
        reader.read_field(node, "body");
    });
}

pub(super) fn class<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let mut bases = Vec::new();
    for base in node.child_by_field_name("superclasses").into_iter().flat_map(parts) {
        match base.kind() {
            "keyword_argument" => _ = reader.read(base),
            _ => bases.push(reader.read_with(annotation, base)),
        }
    }
    let owner =
        node.child_by_field_name("name").map(|name| reader.define(name, Kind::Class, ExprId::UNKNOWN));
    reader.within(ScopeKind::Type, owner, |reader| {
        bases.into_iter().for_each(|base| reader.inherit(base));
        reader.read_field(node, "body");
    });
}

pub(super) fn import<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let path = node.child_by_field_name("name").unwrap_or(node);
    let module = reader.import(reader.text(path), path);
    match (node.child_by_field_name("alias"), path.named_child(0)) {
        (Some(alias), _) => _ = reader.alias(alias, module),
        (None, Some(top)) if path.child_count() > 1 => {
            let package = reader.import(reader.text(top), top);
            reader.alias(top, package);
        }
        (None, _) => _ = reader.alias(path, module),
    }
}

pub(super) fn import_from<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let mut pieces = parts(node);
    let Some(path) = pieces.next() else { return };
    let module = reader.import(reader.text(path), path);
    for piece in pieces {
        if piece.kind() == "wildcard_import" {
            reader.glob(module);
        } else {
            let member = reader.member(module, piece.child_by_field_name("name").unwrap_or(piece));
            reader.alias(piece.child_by_field_name("alias").unwrap_or(piece), member);
        }
    }
}
