//! The facts of JavaScript, TypeScript and TSX. This file reads expressions and statements.

mod declarations;
mod links;
mod modules;
mod types;

use rtk_text::is_among;
use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::{Expr, ExprId, Role, ScopeKind};
use crate::grammars::javascript::is_function;
use declarations::{assignment, bind, class, enumeration, function, object, variables};

/// Methods of the built-in collections that pass each item to a callback.
const PASSES_ITEMS: &str = "forEach map flatMap filter find findLast findIndex some every sort toSorted";
const RETURNS_ITEM: &str = "get at find findLast pop shift";
const RETURNS_RECEIVER: &str = "filter slice concat sort toSorted reverse values splice";

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => reader.name(node),
        "this" => reader.add(Expr::This(reader.scope)),
        "super" => reader.add(Expr::Super(reader.scope)),
        "string" | "number" | "regex" | "true" | "false" | "null" | "undefined" | "jsx_closing_element" => {
            ExprId::FOREIGN
        }
        "template_string" | "unary_expression" | "jsx_element" => {
            reader.read_children(node);
            ExprId::FOREIGN
        }
        "member_expression" | "nested_identifier" => {
            let object = reader.read_field(node, "object");
            match node.child_by_field_name("property") {
                Some(name) if reader.text(name) != "prototype" => reader.member(object, name),
                _ => object,
            }
        }
        "subscript_expression" => {
            let whole = reader.read_field(node, "object");
            reader.read_field(node, "index");
            reader.add(Expr::Element(whole))
        }
        "call_expression" | "new_expression" => call(reader, node),
        "parenthesized_expression" | "await_expression" | "non_null_expression" | "sequence_expression" => {
            reader.read_children(node)
        }
        "as_expression" | "satisfies_expression" | "type_assertion" => assertion(reader, node),
        "array" => {
            let last = reader.read_children(node);
            reader.add(Expr::Many(last))
        }
        "spread_element" => {
            let items = reader.read_children(node);
            reader.add(Expr::Element(items))
        }
        "object" => object(reader, node, None, ExprId::UNKNOWN),
        "class" | "class_declaration" | "abstract_class_declaration" => class(reader, node, None),
        "ternary_expression" => {
            reader.read_field(node, "condition");
            let (one, other) =
                (reader.read_field(node, "consequence"), reader.read_field(node, "alternative"));
            reader.add(Expr::Either(one, other))
        }
        "binary_expression" => {
            let (left, right) = (reader.read_field(node, "left"), reader.read_field(node, "right"));
            match node.child_by_field_name("operator").map(|operator| operator.kind()) {
                Some("||" | "??") => reader.add(Expr::Either(left, right)),
                Some("&&") => right,
                _ => ExprId::FOREIGN,
            }
        }
        "assignment_expression" | "augmented_assignment_expression" => assignment(reader, node),
        "type_annotation" | "type_arguments" => types::read(reader, node),
        _ if is_function(node) => function(reader, node, None),
        _ => {
            statement(reader, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    match node.kind() {
        "program" => modules::program(reader, node),
        // The root of a file that could not be parsed.
        "ERROR" if node.start_byte() == 0 && reader.facts.bindings.is_empty() => {
            modules::program(reader, node)
        }
        "import_statement" => modules::import(reader, node),
        "import_alias" => modules::import_alias(reader, node),
        "export_statement" => modules::export(reader, node),
        "internal_module" | "module" => modules::namespace(reader, node),
        "lexical_declaration" | "variable_declaration" => variables(reader, node),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            declarations::named_function(reader, node);
        }
        "enum_declaration" => enumeration(reader, node),
        "interface_declaration" | "type_alias_declaration" => types::declaration(reader, node),
        "statement_block" | "for_statement" | "switch_body" => {
            reader.within(ScopeKind::Block, None, |reader| reader.read_children(node));
        }
        "for_in_statement" => {
            let items = reader.read_field(node, "right");
            let item = reader.add(Expr::Element(items));
            reader.within(ScopeKind::Block, None, |reader| {
                match (node.child_by_field_name("kind"), node.child_by_field_name("left")) {
                    (Some(_), Some(left)) => bind(reader, left, item),
                    _ => _ = reader.read_field(node, "left"),
                }
                reader.read_field(node, "body");
            });
        }
        "catch_clause" => reader.within(ScopeKind::Block, None, |reader| {
            if let Some(error) = node.child_by_field_name("parameter") {
                bind(reader, error, ExprId::UNKNOWN);
            }
            reader.read_field(node, "body");
        }),
        "return_statement" => {
            let value = reader.read_children(node);
            reader.returns(value);
        }
        "decorator" => {
            let value = reader.read_children(node);
            let named = if let Expr::Call(callee) = reader.facts[value] { callee } else { value };
            reader.mark(named, Role::Decorator);
        }
        "jsx_opening_element" | "jsx_self_closing_element" => element(reader, node),
        _ => _ = reader.read_children(node),
    }
}

/// Reads a JSX tag. A lower-case name is an HTML element; any other counts as a call of a component.
fn element<'a>(reader: &mut FactReader<'a>, tag: Node<'a>) {
    let name = tag.child_by_field_name("name");
    for part in parts(tag) {
        if Some(part) != name {
            reader.read(part);
        } else if part.kind() == "member_expression" || !reader.text(part).starts_with(char::is_lowercase) {
            let component = reader.read(part);
            reader.call(component);
        }
    }
}

fn assertion<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let mut sides = parts(node);
    let (value, asserted) = match (sides.next(), sides.next()) {
        (Some(asserted), Some(value)) if node.kind() == "type_assertion" => (value, asserted),
        (Some(value), Some(asserted)) => (value, asserted),
        _ => return reader.read_children(node),
    };
    let asserted = reader.read_with(types::read, asserted);
    let asserted = reader.instance(asserted);
    let value = declarations::expecting(reader, value, asserted);
    if asserted == ExprId::UNKNOWN { value } else { asserted }
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    if let Some(module) = modules::required(reader, node) {
        return module;
    }
    let Some(target) = node.named_child(0) else { return ExprId::UNKNOWN };
    let callee = reader.read(target);
    let type_argument = reader.read_field(node, "type_arguments");
    let (receiver, method) = match (reader.facts[callee], target.child_by_field_name("property")) {
        (Expr::Member(receiver, _), Some(name)) => (receiver, reader.text(name)),
        _ => (ExprId::UNKNOWN, ""),
    };
    let given = match method {
        "then" => receiver,
        _ if is_among(PASSES_ITEMS, method) => reader.add(Expr::Element(receiver)),
        _ => ExprId::UNKNOWN,
    };
    let mut first = None;
    for (at, argument) in node.child_by_field_name("arguments").into_iter().flat_map(parts).enumerate() {
        let described = is_function(argument).then(|| {
            let expected = reader.parameter(at, callee);
            reader.deeper(|reader| declarations::callback(reader, argument, None, given, expected))
        });
        first.get_or_insert(described.flatten().unwrap_or_else(|| reader.read(argument)));
    }
    if matches!(method, "call" | "apply") {
        return reader.call(receiver);
    }
    let result = reader.call(callee);
    match (reader.text(target), first) {
        ("Map" | "Set" | "WeakMap" | "Array", _) if type_argument != ExprId::UNKNOWN => {
            let item = reader.instance(type_argument);
            reader.add(Expr::Many(item))
        }
        ("Array.from" | "Object.values" | "Object.freeze" | "Promise.resolve" | "Set", Some(same)) => same,
        _ if node.kind() == "new_expression" => reader.add(Expr::Instance(callee)),
        _ if is_among(RETURNS_ITEM, method) => {
            let item = reader.add(Expr::Element(receiver));
            reader.add(Expr::Either(result, item))
        }
        _ if is_among(RETURNS_RECEIVER, method) => reader.add(Expr::Either(result, receiver)),
        _ => result,
    }
}
