//! Java's facts.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{
    Generics, Shape, declarators, declare, declare_each, import_path, path, private_alias, read_except,
    segments,
};
use super::{Expr, ExprId, Role, ScopeId, ScopeKind};
use crate::site::child_of_kind;
use crate::symbol::Kind;

const BASES: &[&str] = &["superclass", "super_interfaces", "extends_interfaces"];
const GENERICS: Generics = Generics {
    wrappers: "",
    collections: "List ArrayList LinkedList Set HashSet TreeSet Collection Iterable Queue Deque",
};

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let shape = match node.kind() {
        "identifier" => Shape::Name,
        "type_identifier" => Shape::TypeName,
        "this" => Shape::This,
        "super" => Shape::Super,
        "break_statement" | "continue_statement" | "module_declaration" => Shape::Ignored,
        "string_literal"
        | "integral_type"
        | "floating_point_type"
        | "boolean_type"
        | "void_type"
        | "class_literal" => Shape::Foreign,
        "parenthesized_expression" | "annotated_type" | "wildcard" | "catch_type" => Shape::Wrapper,
        "element_value_pair" => Shape::Labelled("key"),
        "field_access" => Shape::Member("object", "field"),
        "scoped_identifier" => Shape::Member("scope", "name"),
        "method_invocation" => Shape::MethodCall("object", "name"),
        "cast_expression" => Shape::Cast("type"),
        "array_type" => Shape::Many("element"),
        "array_access" => Shape::Element("array"),
        "ternary_expression" => Shape::Either("consequence", "alternative"),
        "assignment_expression" => Shape::Assignment,
        "block" | "for_statement" | "catch_clause" | "try_with_resources_statement" | "switch_rule" => {
            Shape::Block
        }
        "enhanced_for_statement" => Shape::Loop("name", "value"),
        "method_declaration" | "annotation_type_element_declaration" => Shape::Function("type"),
        "constructor_declaration" | "compact_constructor_declaration" => Shape::Constructor,
        "class_declaration" | "record_declaration" => Shape::Type(Kind::Class, BASES),
        "interface_declaration" | "annotation_type_declaration" => Shape::Type(Kind::Interface, BASES),
        "enum_declaration" => Shape::Type(Kind::Enum, BASES),
        "enum_constant" => Shape::Case,
        "formal_parameter" | "catch_formal_parameter" | "resource" | "variable_declarator" => Shape::Variable,
        "type_parameter" => Shape::TypeParameter,
        "annotation" | "marker_annotation" => Shape::Annotation,
        "local_variable_declaration" => return declarators(reader, node, Kind::Variable),
        "constant_declaration" => return declarators(reader, node, Kind::Constant),
        "field_declaration" => {
            let has =
                |word| child_of_kind(node, "modifiers").and_then(|all| child_of_kind(all, word)).is_some();
            let kind = if has("static") && has("final") { Kind::Constant } else { Kind::Variable };
            return declarators(reader, node, kind);
        }
        "scoped_type_identifier" | "method_reference" => {
            let of = parts(node).next().map(|first| reader.read(first));
            return path(reader, of, parts(node).skip(1).last());
        }
        "generic_type" => {
            let head = node.named_child(0).map_or(ExprId::UNKNOWN, |head| reader.read(head));
            return GENERICS.apply(reader, head, child_of_kind(node, "type_arguments"));
        }
        "object_creation_expression" => return creation(reader, node),
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it binds names. Returns `Ignored` if so, or else the shape to read it as.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "package_declaration" => {
            let name = reader.intern(parts(node).last().map_or("", |name| reader.text(name)));
            reader.open(ScopeKind::Namespace(name), None);
        }
        "import_declaration" => import(reader, node),
        "lambda_expression" => reader.within(ScopeKind::Function, None, |reader| {
            match field("parameters") {
                Some(names) if names.kind() != "formal_parameters" => {
                    declare_each(reader, names, ExprId::UNKNOWN)
                }
                _ => _ = reader.read_field(node, "parameters"),
            }
            reader.read_field(node, "body");
        }),
        "instanceof_expression" | "type_pattern" | "record_pattern_component" => {
            let name = if field("left").is_some() { field("name") } else { parts(node).last() };
            let of_type = read_except(reader, node, &[name]);
            if let Some(name) = name {
                let value = reader.instance(of_type);
                declare(reader, name, Kind::Variable, value);
            }
        }
        "labeled_statement" => _ = read_except(reader, node, &[node.named_child(0)]),
        // A switch label can name an enum's constant without an import.
        "switch_label" => {
            for label in parts(node) {
                match label.kind() {
                    "identifier" => _ = reader.member(ExprId::UNKNOWN, label),
                    _ => _ = reader.read(label),
                }
            }
        }
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

fn import<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let names = parts(node).next().map(segments).unwrap_or_default();
    let is_wildcard = child_of_kind(node, "asterisk").is_some();
    let members = usize::from(!is_wildcard) + usize::from(child_of_kind(node, "static").is_some());
    // The package name ends before the first capitalised segment.
    let class = names.iter().position(|name| reader.text(*name).starts_with(char::is_uppercase));
    let count = names.len().saturating_sub(members).min(class.filter(|&at| at > 0).unwrap_or(usize::MAX));
    let value = import_path(reader, &names, count, node);
    match names.last() {
        Some(&name) if !is_wildcard => private_alias(reader, name, value),
        _ => {
            // Added to the file's scope, so that names in the file's own package take precedence.
            reader.mark(value, Role::Import);
            reader.facts.scopes[ScopeId::FILE.0 as usize].globs.push(value);
        }
    }
}

fn creation<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let (class, body) = (reader.read_field(node, "type"), child_of_kind(node, "class_body"));
    read_except(reader, node, &[node.child_by_field_name("type"), body]);
    if let Some(body) = body {
        reader.within(ScopeKind::Type, None, |reader| {
            reader.inherit(class);
            reader.read(body);
        });
    }
    reader.mark(class, Role::Call);
    reader.add(Expr::Instance(class))
}
