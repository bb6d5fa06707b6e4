//! Python's facts.

mod assignments;
mod declarations;
mod types;

use tree_sitter::Node;

use self::assignments::{assign, assign_field, assignment, export_all};
use self::declarations::{class, decorated, function, import, import_from};
use self::types::{annotation, last_name};
use super::reader::{FactReader, parts};
use super::{Expr, ExprId, Meaning, ScopeKind};
use crate::site::child_of_kind;
use crate::symbol::Kind;

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    match node.kind() {
        "identifier" => return reader.name(node),
        "attribute" => {
            let object = reader.read_field(node, "object");
            return node.child_by_field_name("attribute").map_or(object, |name| reader.member(object, name));
        }
        "call" => return call(reader, node),
        "string" if !reader.text(node).contains('{') => return ExprId::FOREIGN,
        "integer" | "float" | "true" | "false" => return ExprId::FOREIGN,
        "string" | "concatenated_string" | "dictionary" | "comparison_operator" | "not_operator" => {
            reader.read_children(node);
            return ExprId::FOREIGN;
        }
        "tuple" | "expression_list" => {
            let items: Vec<_> = parts(node).map(|part| reader.read(part)).collect();
            let is_plain = items.iter().all(|&item| item == ExprId::FOREIGN);
            return if is_plain { ExprId::FOREIGN } else { reader.tuple(&items) };
        }
        "list" | "set" => {
            let last = reader.read_children(node);
            return reader.add(Expr::Many(last));
        }
        "parenthesized_expression" | "await" => return reader.read_children(node),
        "keyword_argument" => return reader.read_field(node, "value"),
        "subscript" => {
            let values: Vec<_> = parts(node).map(|part| reader.read(part)).collect();
            let whole = values.first().copied().unwrap_or(ExprId::UNKNOWN);
            return if child_of_kind(node, "slice").is_some() {
                whole
            } else {
                reader.add(Expr::Element(whole))
            };
        }
        "boolean_operator" | "conditional_expression" => {
            let values: Vec<_> = parts(node).map(|part| reader.read(part)).collect();
            if let [first, .., last] = values[..] {
                return reader.add(Expr::Either(first, last));
            }
        }
        "assignment" => return assignment(reader, node),
        "named_expression" => {
            let value = reader.read_field(node, "value");
            assign_field(reader, node, "name", value);
            return value;
        }
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            let item = reader.within(ScopeKind::Block, None, |reader| {
                parts(node).skip(1).for_each(|clause| _ = reader.read(clause));
                reader.read_field(node, "body")
            });
            return reader.add(Expr::Many(item));
        }
        "type" => return annotation(reader, node),
        _ => statement(reader, node),
    }
    ExprId::UNKNOWN
}

fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    match node.kind() {
        "decorated_definition" => decorated(reader, node),
        "function_definition" | "lambda" => function(reader, node, &[]),
        "class_definition" => class(reader, node),
        "import_statement" => parts(node).for_each(|module| import(reader, module)),
        "import_from_statement" => import_from(reader, node),
        "future_import_statement" => {}
        "yield" => {
            let item = reader.read_children(node);
            let items =
                if child_of_kind(node, "from").is_some() { item } else { reader.add(Expr::Many(item)) };
            reader.returns(items);
        }
        "return_statement" => {
            let value = reader.read_children(node);
            reader.returns(value);
        }
        "for_statement" | "for_in_clause" => {
            let items = reader.read_field(node, "right");
            let item = reader.add(Expr::Element(items));
            assign_field(reader, node, "left", item);
            reader.read_field(node, "body");
            reader.read_field(node, "alternative");
        }
        "as_pattern" => {
            let mut sides = parts(node);
            let Some(source) = sides.next() else { return };
            let value = reader.read(source);
            // `except Error as error` binds an instance of a type, and `with open() as file` binds a value. A context
            // manager written as a generator binds what it yields.
            let yielded = reader.add(Expr::Element(value));
            let value =
                if source.kind() == "call" { Expr::Either(value, yielded) } else { Expr::Instance(value) };
            let value = reader.add(value);
            sides.for_each(|target| assign(reader, target, value));
        }
        "global_statement" | "nonlocal_statement" => {
            for name in parts(node) {
                let inner = reader.scope;
                reader.scope = reader.facts[inner].parent.unwrap_or(inner);
                let outer = reader.name(name);
                reader.scope = inner;
                reader.bind_as(reader.text(name), name, Meaning::Alias, outer);
            }
        }
        "type_alias_statement" => {
            let value = reader.read_field(node, "right");
            let left = std::iter::successors(node.child_by_field_name("left"), |left| left.named_child(0));
            if let Some(name) = left.last() {
                reader.define(name, Kind::Type, value);
            }
        }
        "augmented_assignment" => {
            export_all(reader, node);
            reader.read_children(node);
        }
        // These two kinds get here only from `case` patterns, where a bare name binds a variable.
        "keyword_pattern" => parts(node).skip(1).for_each(|pattern| _ = reader.read(pattern)),
        "dotted_name" if node.child_count() == 1 && !reader.is_followed_by(node, '(') => {
            reader.local(node, ExprId::UNKNOWN);
        }
        "dotted_name" => {
            let mut names = parts(node);
            let first = names.next().map_or(ExprId::UNKNOWN, |name| reader.name(name));
            names.fold(first, |of, name| reader.member(of, name));
        }
        _ => _ = reader.read_children(node),
    }
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let Some(function) = node.child_by_field_name("function") else { return ExprId::UNKNOWN };
    let callee = reader.read(function);
    let arguments: Vec<_> = match node.child_by_field_name("arguments") {
        Some(list) if list.kind() == "argument_list" => parts(list).map(|it| reader.read(it)).collect(),
        lone => lone.map(|generator| reader.read(generator)).into_iter().collect(),
    };
    let result = reader.call(callee);
    match (reader.text(function), arguments.first().copied()) {
        (name @ ("enumerate" | "zip"), Some(_)) => {
            let counter = (name == "enumerate").then_some(ExprId::FOREIGN);
            let items: Vec<_> = counter
                .into_iter()
                .chain(arguments.iter().map(|&it| reader.add(Expr::Element(it))))
                .collect();
            let row = reader.tuple(&items);
            reader.add(Expr::Many(row))
        }

        ("super", _) => reader.add(Expr::Super(reader.scope)),
        ("cast" | "typing.cast" | "t.cast", Some(target)) => reader.instance(target),
        (
            "list" | "sorted" | "reversed" | "tuple" | "set" | "iter" | "copy.copy" | "copy.deepcopy",
            Some(same),
        ) => same,
        ("next", Some(items)) => reader.add(Expr::Element(items)),
        ("isinstance", _) => narrow(reader, node).unwrap_or(result),
        ("str" | "int" | "dict" | "list" | "set" | "open" | "repr" | "bytes", _) => ExprId::FOREIGN,
        (method, _) if matches!(reader.facts[callee], Expr::Member(..)) => {
            of_collection(reader, method, callee, result)
        }
        _ => result,
    }
}

/// The result of a method call such as `get` or `values`, whose receiver may be a built-in collection.
fn of_collection(reader: &mut FactReader, method: &str, callee: ExprId, result: ExprId) -> ExprId {
    let Expr::Member(receiver, _) = reader.facts[callee] else { return result };
    let method = last_name(method);
    if !matches!(method, "get" | "pop" | "popleft" | "setdefault" | "values" | "items") {
        return result;
    }
    let item = reader.add(Expr::Element(receiver));
    let item = if method == "items" { reader.tuple(&[ExprId::UNKNOWN, item]) } else { item };
    let given = if matches!(method, "values" | "items") { reader.add(Expr::Many(item)) } else { item };
    reader.add(Expr::Either(result, given))
}

/// After `isinstance(x, T)`, the local `x` may be a `T`.
fn narrow<'a>(reader: &mut FactReader<'a>, call: Node<'a>) -> Option<ExprId> {
    let subject = call.child_by_field_name("arguments")?.named_child(0)?;
    let name = reader.intern(Some(subject).filter(|it| it.kind() == "identifier").map(|it| reader.text(it))?);
    let known = reader.latest(name).filter(|binding| binding.meaning == Meaning::Local)?.value;
    // The call itself is the last expression, and its last argument the one before.
    let tested = ExprId(u32::try_from(reader.facts.exprs.len()).ok()?.checked_sub(2)?);
    reader.facts[tested].as_use()?;
    let instance = reader.instance(tested);
    let value = reader.add(Expr::Either(instance, known));
    reader.local(subject, value);
    Some(ExprId::FOREIGN)
}
