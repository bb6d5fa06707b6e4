//! C#'s facts.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{
    Generics, Shape, declarators, declare, declare_each, declared, import_path, namespace, private_alias,
    read_except, segments, select,
};
use super::{Expr, ExprId, Role};
use crate::site::{child_of_kind, children};
use crate::symbol::Kind;

const BASES: &[&str] = &["base_list"];
const GENERICS: Generics = Generics {
    wrappers: "Task ValueTask Nullable",
    collections: "List IList IReadOnlyList IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection HashSet \
                  Queue Stack Span ReadOnlySpan Dictionary IDictionary IReadOnlyDictionary",
};

/// Literals are not marked `Foreign`, since the project may define extension methods on any type.
pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let field = |name| node.child_by_field_name(name);
    let shape = match node.kind() {
        "identifier" => Shape::Name,
        "this" => Shape::This,
        "base" => Shape::Super,
        "goto_statement" | "preproc_if" | "preproc_pragma" => Shape::Ignored,
        "parenthesized_expression"
        | "await_expression"
        | "postfix_unary_expression"
        | "nullable_type"
        | "ref_type"
        | "pointer_type" => Shape::Wrapper,
        "primary_constructor_base_type" => Shape::Just("type"),
        "argument" | "attribute_argument" | "tuple_element" => Shape::Labelled("name"),
        "member_access_expression" => Shape::Member("expression", "name"),
        "qualified_name" => Shape::Member("qualifier", "name"),
        "alias_qualified_name" => Shape::Labelled("alias"),
        "invocation_expression" => Shape::Call("function"),
        "cast_expression" | "array_creation_expression" | "default_expression" => Shape::Cast("type"),
        "as_expression" => Shape::Cast("right"),
        "array_type" => Shape::Many("type"),
        "element_access_expression" => Shape::Element("expression"),
        "conditional_expression" => Shape::Either("consequence", "alternative"),
        "assignment_expression" => Shape::Assignment,
        "block"
        | "for_statement"
        | "catch_clause"
        | "using_statement"
        | "switch_expression_arm"
        | "query_expression"
        | "accessor_list" => Shape::Block,
        "accessor_declaration" => Shape::Labelled("name"),
        "foreach_statement" => Shape::Loop("left", "right"),
        "method_declaration" => Shape::Function("returns"),
        "local_function_statement"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration"
        | "lambda_expression"
        | "anonymous_method_expression" => Shape::Function("type"),
        "constructor_declaration" | "destructor_declaration" => Shape::Constructor,
        "class_declaration" | "record_declaration" => Shape::Type(Kind::Class, BASES),
        "struct_declaration" => Shape::Type(Kind::Struct, BASES),
        "interface_declaration" => Shape::Type(Kind::Interface, BASES),
        "enum_declaration" => Shape::Type(Kind::Enum, BASES),
        "delegate_declaration" => Shape::Type(Kind::Type, BASES),
        "enum_member_declaration" => Shape::Case,
        "parameter"
        | "property_declaration"
        | "event_declaration"
        | "catch_declaration"
        | "from_clause"
        | "let_clause"
        | "join_clause"
        | "declaration_expression"
        | "declaration_pattern"
        | "var_pattern"
        | "recursive_pattern"
        | "parenthesized_variable_designation" => Shape::Variable,
        "type_parameter" => Shape::TypeParameter,
        "namespace_declaration" | "file_scoped_namespace_declaration" => return namespace(reader, node),
        "variable_declaration" => return declarators(reader, node, Kind::Variable),
        "object_creation_expression" | "implicit_object_creation_expression" => {
            return creation(reader, node);
        }
        "generic_name" => {
            let head = node.named_child(0).map_or(ExprId::UNKNOWN, |head| reader.name(head));
            return GENERICS.apply(reader, head, child_of_kind(node, "type_argument_list"));
        }
        "conditional_access_expression" => {
            let of = reader.read_field(node, "condition");
            let binding = child_of_kind(node, "member_binding_expression");
            read_except(reader, node, &[field("condition"), binding]);
            let name = binding.and_then(|binding| binding.child_by_field_name("name"));
            return name.map_or(ExprId::UNKNOWN, |name| select(reader, Some(of), name));
        }
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it needs special handling. Returns the shape to read the rest as: `Ignored` if nothing is left.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    match node.kind() {
        "using_directive" => using(reader, node),
        "implicit_parameter" | "tuple_pattern" => declare_each(reader, node, ExprId::UNKNOWN),
        "field_declaration" if children(node).any(|child| reader.text(child) == "const") => {
            let variables = child_of_kind(node, "variable_declaration");
            read_except(reader, node, &[variables]);
            variables.map(|variables| declarators(reader, variables, Kind::Constant));
        }
        // The grammar gives a `params` parameter no node.
        "parameter_list" if node.child_by_field_name("name").is_some() => {
            let (name, value) = (node.child_by_field_name("name"), declared(reader, node));
            read_except(reader, node, &[name, node.child_by_field_name("type")]);
            name.map(|name| declare(reader, name, Kind::Variable, value.unwrap_or(ExprId::UNKNOWN)));
        }
        "attribute" => return attribute(reader, node),
        "subpattern" | "with_initializer" if node.named_child_count() > 1 => {
            let name = node.named_child(0).filter(|name| name.kind() == "identifier");
            name.map(|name| reader.member(ExprId::UNKNOWN, name));
            read_except(reader, node, &[name]);
        }
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

fn using<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let alias = node.child_by_field_name("name");
    let mut names = parts(node).last().map(segments).unwrap_or_default();
    names.retain(|name| reader.text(*name) != "global");
    let takes_member = alias.is_some() || child_of_kind(node, "static").is_some();
    let value = import_path(reader, &names, names.len().saturating_sub(takes_member.into()), node);
    reader.mark(value, Role::Import);
    match alias {
        Some(alias) => private_alias(reader, alias, value),
        None => reader.glob(value),
    }
}

/// `[Route]` names `RouteAttribute`.
fn attribute<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    let Some(name) = node.child_by_field_name("name").filter(|name| name.kind() == "identifier") else {
        return Shape::Annotation;
    };
    let mut used = reader.use_of(reader.text(name), name);
    used.name = reader.intern(format!("{}Attribute", reader.text(name)));
    used.role = Role::Decorator;
    reader.add(Expr::Name(used));
    Shape::Annotation
}

fn creation<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let class = reader.read_field(node, "type");
    let instance = reader.instance(class);
    reader.mark(class, Role::Call);
    let initializer = child_of_kind(node, "initializer_expression");
    read_except(reader, node, &[node.child_by_field_name("type"), initializer]);
    for item in initializer.into_iter().flat_map(parts) {
        let name = item.child_by_field_name("left").filter(|_| item.kind() == "assignment_expression");
        match name.filter(|name| name.kind() == "identifier") {
            Some(name) => {
                let property = reader.member(instance, name);
                reader.mark(property, Role::Write);
                reader.read_field(item, "right");
            }
            None => _ = reader.read(item),
        }
    }
    instance
}
