//! PHP's facts. A variable's name keeps its `$`, so it shadows no function or class. A property's name drops it.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{
    Shape, declared, define_field, import_path, namespace, path, private_alias, read_except, segments, select,
};
use super::{Expr, ExprId, Meaning, Role, ScopeId};
use crate::site::child_of_kind;
use crate::symbol::Kind;

const BASES: &[&str] = &["base_clause", "class_interface_clause"];

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let shape = match node.kind() {
        "name" | "relative_scope" | "variable_name" | "primitive_type" => match reader.text(node) {
            "$this" => Shape::This,
            "parent" => Shape::Super,
            "self" | "static" => return reader.add(Expr::ThisType(reader.scope)),
            "mixed" | "object" | "array" | "iterable" if node.kind() != "name" => Shape::Ignored,
            _ if node.kind() == "primitive_type" => Shape::Foreign,
            _ => Shape::Name,
        },
        "string" | "encapsed_string" | "integer" | "null" | "boolean" => Shape::Foreign,
        "goto_statement" | "named_label_statement" | "anonymous_function_use_clause" => Shape::Ignored,
        "parenthesized_expression" | "named_type" | "optional_type" | "clone_expression" => Shape::Wrapper,
        "argument" => Shape::Labelled("name"),
        "member_access_expression" | "nullsafe_member_access_expression" => Shape::Member("object", "name"),
        "member_call_expression" | "nullsafe_member_call_expression" => Shape::MethodCall("object", "name"),
        "scoped_call_expression" => Shape::MethodCall("scope", "name"),
        "function_call_expression" => return call(reader, node),
        "conditional_expression" => Shape::Either("body", "alternative"),
        "augmented_assignment_expression" => Shape::Assignment,
        "return_statement" => Shape::Return,
        "function_definition" | "method_declaration" | "anonymous_function" | "arrow_function" => {
            Shape::Function("return_type")
        }
        "class_declaration" | "anonymous_class" => Shape::Type(Kind::Class, BASES),
        "interface_declaration" => Shape::Type(Kind::Interface, BASES),
        "trait_declaration" => Shape::Type(Kind::Trait, BASES),
        "enum_declaration" => Shape::Type(Kind::Enum, BASES),
        "enum_case" => Shape::Case,
        "simple_parameter" => Shape::Variable,
        "attribute" => Shape::Annotation,
        "namespace_definition" => {
            reader.scope = ScopeId::FILE;
            return namespace(reader, node);
        }
        "qualified_name" => {
            let names = segments(node);
            return if reader.text(node).starts_with('\\') {
                import_path(reader, &names, names.len().saturating_sub(1), node)
            } else {
                path(reader, None, names)
            };
        }
        "union_type" | "type_list" | "intersection_type" => {
            let types: Vec<_> = parts(node).map(|part| reader.read(part)).collect();
            types.iter().for_each(|&of_type| _ = reader.mark(of_type, Role::Type));
            let union = types.into_iter().reduce(|one, other| reader.add(Expr::Either(one, other)));
            return union.unwrap_or(ExprId::UNKNOWN);
        }
        "class_constant_access_expression" | "scoped_property_access_expression" => {
            let class = parts(node).next().map_or(ExprId::UNKNOWN, |class| reader.read(class));
            let name = parts(node).nth(1).filter(|name| reader.text(*name) != "class");
            return name.map_or(class, |name| select(reader, Some(class), bare(name)));
        }
        "object_creation_expression" => {
            let class = parts(node).next().map_or(ExprId::UNKNOWN, |class| reader.read(class));
            read_except(reader, node, &[parts(node).next()]);
            let is_computed = parts(node).next().is_some_and(|class| reader.text(class).contains('$'));
            reader.mark(class, Role::Call);
            return if is_computed { ExprId::UNKNOWN } else { reader.add(Expr::Instance(class)) };
        }
        "assignment_expression" | "reference_assignment_expression" => return assignment(reader, node),
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it is a declaration. Returns the shape to read the rest as: `Ignored` if nothing is left.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    let name = node.child_by_field_name("name");
    match node.kind() {
        "namespace_use_declaration" => imports(reader, node),
        "require_expression"
        | "require_once_expression"
        | "include_expression"
        | "include_once_expression" => {
            // The last string of `__DIR__ . '/file.php'` names the file.
            if let Some(file) = reader.text(node).rsplit(['\'', '"']).nth(1).filter(|file| file.contains('.'))
            {
                reader.import(&format!("./{}", file.trim_start_matches("./").trim_start_matches('/')), node);
            }
            return Shape::Plain;
        }
        "use_declaration" => {
            for used in parts(node).filter(|part| part.kind() != "use_list") {
                let used = reader.read(used);
                reader.inherit(used);
            }
        }
        "const_element" => {
            let value = read_except(reader, node, &[node.named_child(0)]);
            node.named_child(0).map(|name| reader.define(name, Kind::Constant, value));
        }
        "property_declaration" => {
            let value = declared(reader, node).unwrap_or(ExprId::UNKNOWN);
            for element in parts(node).filter(|part| Some(*part) != node.child_by_field_name("type")) {
                let name = element.child_by_field_name("name");
                read_except(reader, element, &[name]);
                name.into_iter().for_each(|name| define_field(reader, bare(name), value));
            }
        }
        "property_promotion_parameter" | "catch_clause" => {
            let value = declared(reader, node).unwrap_or(ExprId::UNKNOWN);
            if let Some(name) = name {
                reader.local(name, value);
                if node.kind() != "catch_clause" {
                    define_field(reader, bare(name), value);
                }
            }
            read_except(reader, node, &[name, node.child_by_field_name("type")]);
        }
        "foreach_statement" => {
            let (items, target) = (parts(node).next(), parts(node).nth(1));
            items.map(|items| reader.read(items));
            for name in target.into_iter().flat_map(|it| parts(it).chain([it])) {
                if name.kind() == "variable_name" {
                    reader.local(name, ExprId::UNKNOWN);
                }
            }
            read_except(reader, node, &[items, target]);
        }
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

/// A variable's name without its `$`.
fn bare(name: Node) -> Node {
    child_of_kind(name, "name").unwrap_or(name)
}

fn imports<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let prefix = child_of_kind(node, "namespace_name").map(segments).unwrap_or_default();
    let clauses = parts(node.child_by_field_name("body").unwrap_or(node));
    for clause in clauses.filter(|part| part.kind() == "namespace_use_clause") {
        let names = [prefix.clone(), parts(clause).next().map(segments).unwrap_or_default()].concat();
        let Some(&last) = names.last() else { continue };
        let value = import_path(reader, &names, names.len() - 1, clause);
        private_alias(reader, clause.child_by_field_name("alias").unwrap_or(last), value);
    }
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    if node.child_by_field_name("function").is_some_and(|name| reader.text(name) == "define")
        && let Some(name) = node.child_by_field_name("arguments").and_then(|list| list.named_child(0))
        && reader.text(name).starts_with(['\'', '"'])
    {
        let text = reader.text(name).trim_matches(['\'', '"']);
        let constant = reader.bind_as(text, name, Meaning::Definition(Kind::Constant), ExprId::UNKNOWN);
        reader.binding(constant).scope = ScopeId::FILE;
    }
    Shape::Call("function").read(reader, node)
}

fn assignment<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    match node.child_by_field_name("left") {
        Some(name) if name.kind() == "variable_name" => {
            let value = reader.read_field(node, "right");
            reader.local(name, value);
            value
        }
        _ => Shape::Assignment.read(reader, node),
    }
}
