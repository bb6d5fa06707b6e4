//! Rust's facts. This file reads expressions and patterns.

mod items;
mod macros;
mod paths;
mod types;

use rtk_text::is_among;
use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::{Expr, ExprId, Reach, Role, ScopeKind};
use crate::site::children;

/// Standard methods that return their receiver, given that wrappers such as `Option<T>` count as `T`.
const RETURNS_RECEIVER: &str = "unwrap expect unwrap_or unwrap_or_else unwrap_or_default clone cloned copied to_owned \
    to_vec as_ref as_mut as_deref as_slice borrow borrow_mut lock ok ok_or ok_or_else or or_else map_err context \
    with_context iter iter_mut into_iter values values_mut into_values drain filter rev skip take skip_while \
    take_while chain peekable collect";
const RETURNS_ITEM: &str = "next next_back peek first last get get_mut pop remove find nth last_mut min_by_key \
    max_by_key";
/// Standard methods that pass each item, or the value of an `Option`, to a closure.
const PASSES_ITEMS: &str = "map filter filter_map flat_map for_each find find_map any all position retain and_then \
    is_some_and is_none_or is_ok_and map_or map_or_else take_while skip_while sort_by_key min_by_key max_by_key \
    partition inspect";

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    match node.kind() {
        "self" => reader.add(Expr::This(reader.scope)),
        "identifier" | "scoped_identifier" => paths::read(reader, node),
        "string_literal"
        | "raw_string_literal"
        | "char_literal"
        | "integer_literal"
        | "float_literal"
        | "boolean_literal"
        | "label"
        | "attribute_item"
        | "inner_attribute_item" => ExprId::FOREIGN,
        "field_expression" => {
            let value = reader.read_field(node, "value");
            node.child_by_field_name("field").map_or(value, |field| reader.member(value, field))
        }
        "call_expression" => call(reader, node),
        "generic_function" => {
            types::field(reader, node, "type_arguments");
            reader.read_field(node, "function")
        }
        "macro_invocation" => macros::invocation(reader, node),
        "reference_expression"
        | "unary_expression"
        | "try_expression"
        | "await_expression"
        | "parenthesized_expression"
        | "unsafe_block"
        | "else_clause"
        | "expression_statement" => reader.read_children(node),
        "type_cast_expression" => {
            reader.read_field(node, "value");
            types::declared(reader, node, "type")
        }
        "array_expression" => {
            let last = reader.read_children(node);
            reader.add(Expr::Many(last))
        }
        "index_expression" => {
            let values: Vec<_> = parts(node).map(|part| reader.read(part)).collect();
            let whole = values.first().copied().unwrap_or(ExprId::UNKNOWN);
            let is_slice = node.named_child(1).is_some_and(|index| index.kind() == "range_expression");
            if is_slice { whole } else { reader.add(Expr::Element(whole)) }
        }
        "struct_expression" => construction(reader, node),
        "closure_expression" => closure(reader, node, ExprId::UNKNOWN),
        "block" => reader.within(ScopeKind::Block, None, |reader| items::list(reader, node)),
        "if_expression" | "while_expression" => {
            let value = reader.within(ScopeKind::Block, None, |reader| {
                reader.read_field(node, "condition");
                reader.read_field(node, if node.kind() == "if_expression" { "consequence" } else { "body" })
            });
            reader.read_field(node, "alternative");
            value
        }
        "match_expression" => {
            let subject = reader.read_field(node, "value");
            let arms = node.child_by_field_name("body").into_iter().flat_map(parts);
            let values: Vec<_> = arms.map(|arm| match_arm(reader, arm, subject)).collect();
            values.first().copied().unwrap_or(ExprId::UNKNOWN)
        }
        _ => {
            statement(reader, node);
            ExprId::UNKNOWN
        }
    }
}

fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    match node.kind() {
        "let_declaration" | "let_condition" if bind_pairwise(reader, node).is_some() => {}
        "let_declaration" | "let_condition" => {
            let (declared, value) = (types::declared(reader, node, "type"), reader.read_field(node, "value"));
            reader.read_field(node, "alternative");
            bind_field(reader, node, if declared == ExprId::UNKNOWN { value } else { declared });
        }
        "for_expression" => {
            let items = reader.read_field(node, "value");
            let item = reader.add(Expr::Element(items));
            reader.within(ScopeKind::Block, None, |reader| {
                bind_field(reader, node, item);
                reader.read_field(node, "body");
            });
        }
        "assignment_expression" | "compound_assignment_expr" => {
            let written = reader.read_field(node, "left");
            reader.mark(written, Role::Write);
            reader.read_field(node, "right");
        }
        _ => items::read(reader, node),
    }
}

/// Reads `let (a, b) = (x, y)`, if that is what `node` is.
fn bind_pairwise<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Option<()> {
    let patterns = node.child_by_field_name("pattern").filter(|it| it.kind() == "tuple_pattern")?;
    let values = node.child_by_field_name("value").filter(|it| it.kind() == "tuple_expression")?;
    let patterns: Vec<_> = children(patterns).filter(|it| it.is_named() || it.kind() == "_").collect();
    (patterns.len() == parts(values).count()).then_some(())?;
    let values: Vec<_> = parts(values).map(|value| reader.read(value)).collect();
    types::field(reader, node, "type");
    reader.read_field(node, "alternative");
    patterns.into_iter().zip(values).for_each(|(pattern, value)| bind(reader, pattern, value));
    Some(())
}

fn match_arm<'a>(reader: &mut FactReader<'a>, arm: Node<'a>, subject: ExprId) -> ExprId {
    reader.within(ScopeKind::Block, None, |reader| {
        if let Some(head) = arm.child_by_field_name("pattern") {
            head.child(0).into_iter().for_each(|pattern| bind(reader, pattern, subject));
            reader.read_field(head, "condition");
        }
        reader.read_field(arm, "value")
    })
}

fn construction<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let of_type = types::field(reader, node, "name");
    let instance = reader.instance(of_type);
    for entry in node.child_by_field_name("body").into_iter().flat_map(parts) {
        let is_shorthand = entry.kind() == "shorthand_field_initializer";
        if let Some(field) =
            if is_shorthand { parts(entry).last() } else { entry.child_by_field_name("field") }
        {
            let written = reader.member(instance, field);
            reader.mark(written, Role::Write);
        }
        reader.read_children(entry);
    }
    instance
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let Some(target) = node.child_by_field_name("function") else { return ExprId::UNKNOWN };
    let callee = reader.read(target);
    let given = given_to_closure(reader, callee);
    let mut first = None;
    for argument in node.child_by_field_name("arguments").into_iter().flat_map(parts) {
        let is_closure = argument.kind() == "closure_expression";
        let value = is_closure.then(|| reader.deeper(|reader| closure(reader, argument, given))).flatten();
        first.get_or_insert(value.unwrap_or_else(|| reader.read(argument)));
    }
    let result = call_result(reader, callee);
    match (reader.text(target), first) {
        ("Some" | "Ok" | "Box::new" | "Rc::new" | "Arc::new" | "Arc::clone" | "Rc::clone", Some(same))
        | ("Mutex::new" | "RefCell::new", Some(same)) => same,
        _ => result,
    }
}

fn given_to_closure(reader: &mut FactReader, callee: ExprId) -> ExprId {
    match reader.facts[callee] {
        Expr::Member(receiver, used) if is_among(PASSES_ITEMS, &reader.facts[used.name]) => {
            let item = reader.add(Expr::Element(receiver));
            reader.add(Expr::Either(item, receiver))
        }
        _ => ExprId::UNKNOWN,
    }
}

fn call_result(reader: &mut FactReader, callee: ExprId) -> ExprId {
    let result = reader.call(callee);
    let Expr::Member(receiver, used) = reader.facts[callee] else { return result };
    let known = match reader.facts[used.name].as_str() {
        "default" => reader.add(Expr::Instance(receiver)),
        "unwrap" | "expect" | "clone" => return receiver,
        method if is_among(RETURNS_RECEIVER, method) => receiver,
        method if is_among(RETURNS_ITEM, method) => reader.add(Expr::Element(receiver)),
        // The receiver may be an `Option<T>` read as `T`, so a method of `T` with this name may be the wrong one.
        method if is_among(PASSES_ITEMS, method) => ExprId::UNKNOWN,
        _ => return result,
    };
    reader.add(Expr::Either(result, known))
}

/// Reads a closure. Parameters without a declared type get the value `given`.
fn closure<'a>(reader: &mut FactReader<'a>, node: Node<'a>, given: ExprId) -> ExprId {
    reader.within(ScopeKind::Block, None, |reader| {
        parameters(reader, node, given);
        types::field(reader, node, "return_type");
        reader.read_field(node, "body");
    });
    ExprId::UNKNOWN
}

fn parameters<'a>(reader: &mut FactReader<'a>, function: Node<'a>, given: ExprId) {
    for parameter in function.child_by_field_name("parameters").into_iter().flat_map(parts) {
        match parameter.kind() {
            "parameter" => {
                let declared = types::declared(reader, parameter, "type");
                bind_field(reader, parameter, declared);
            }
            "self_parameter" | "attribute_item" => {}
            _ => bind(reader, parameter, given),
        }
    }
}

fn bind_field<'a>(reader: &mut FactReader<'a>, node: Node<'a>, value: ExprId) {
    if let Some(pattern) = node.child_by_field_name("pattern") {
        bind(reader, pattern, value);
    }
}

fn local<'a>(reader: &mut FactReader<'a>, name: Node<'a>, value: ExprId) {
    let binding = reader.local(name, value);
    reader.binding(binding).reach = Reach::Onward;
}

/// Binds the names of a pattern. One that starts with a capital is a constant or a variant.
fn bind<'a>(reader: &mut FactReader<'a>, pattern: Node<'a>, value: ExprId) {
    let all = |reader: &mut FactReader<'a>, skipped: usize, value: ExprId| {
        reader.deeper(|reader| parts(pattern).skip(skipped).for_each(|part| bind(reader, part, value)));
    };
    match pattern.kind() {
        "identifier" if !reader.text(pattern).starts_with(char::is_uppercase) => {
            local(reader, pattern, value)
        }
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "or_pattern" | "captured_pattern" => {
            all(reader, 0, value)
        }
        "tuple_pattern" => all(reader, 0, ExprId::UNKNOWN),
        "slice_pattern" => {
            let item = reader.add(Expr::Element(value));
            all(reader, 0, item);
        }
        "tuple_struct_pattern" => {
            let head = pattern.child_by_field_name("type");
            let is_wrapper = head.is_some_and(|head| matches!(reader.text(head), "Some" | "Ok"));
            let variant = reader.read_field(pattern, "type");
            let held = match pattern.named_child_count() {
                _ if is_wrapper => value,
                2 if head.is_some_and(|head| reader.text(head) != "Err") => {
                    let (instance, first) =
                        (reader.add(Expr::Instance(variant)), reader.use_of("0", pattern));
                    reader.add(Expr::Member(instance, first))
                }
                _ => ExprId::UNKNOWN,
            };
            all(reader, 1, held);
        }
        "struct_pattern" => {
            let instance = types::declared(reader, pattern, "type");
            for field in parts(pattern).filter(|part| part.kind() == "field_pattern") {
                let Some(name) = field.child_by_field_name("name") else { continue };
                let held = reader.member(instance, name);
                match field.child_by_field_name("pattern") {
                    Some(inner) => _ = reader.deeper(|reader| bind(reader, inner, held)),
                    None => local(reader, name, held),
                }
            }
        }
        _ => _ = reader.read(pattern),
    }
}
