//! Go's facts.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{Shape, declare, declared, function, read_except, variables};
use super::{Expr, ExprId, Meaning, Reach, Role, ScopeKind};
use crate::symbol::Kind;

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let shape = match node.kind() {
        "identifier" | "package_identifier" => Shape::Name,
        "type_identifier" => Shape::TypeName,
        "package_clause" => Shape::Ignored,
        "interpreted_string_literal" | "raw_string_literal" | "int_literal" | "float_literal" => {
            Shape::Foreign
        }
        "parenthesized_expression"
        | "parenthesized_type"
        | "pointer_type"
        | "literal_element"
        | "type_elem"
        | "expression_list" => Shape::Wrapper,
        "unary_expression" if reader.text(node).starts_with("<-") => Shape::Element("operand"),
        "unary_expression" | "slice_expression" => Shape::Just("operand"),
        "generic_type" | "type_instantiation_expression" => Shape::Just("type"),
        "selector_expression" => Shape::Member("operand", "field"),
        "qualified_type" => Shape::Member("package", "name"),
        "type_assertion_expression" | "type_conversion_expression" => Shape::Cast("type"),
        "slice_type" | "array_type" | "implicit_length_array_type" => Shape::Many("element"),
        "map_type" | "channel_type" => Shape::Many("value"),
        "index_expression" => Shape::Element("operand"),
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case"
        | "function_type" => Shape::Block,
        "var_spec" | "parameter_declaration" => Shape::Variable,
        "call_expression" => return call(reader, node),
        "composite_literal" => {
            let of_type = reader.read_field(node, "type");
            return literal(reader, node.child_by_field_name("body").unwrap_or(node), of_type);
        }
        "struct_type" | "interface_type" => {
            reader.within(ScopeKind::Type, None, |reader| members(reader, node));
            Shape::Ignored
        }
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it is a declaration. Returns `Ignored` if so, or else the shape to read it as.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    match node.kind() {
        "import_spec" => import(reader, node),
        "const_spec" => variables(reader, node, None, Kind::Constant),
        "function_declaration" | "func_literal" | "method_elem" => callable(reader, node),
        "method_declaration" => {
            let receiver = node.child_by_field_name("receiver").and_then(|list| parts(list).next());
            let of_type = receiver.map_or(ExprId::UNKNOWN, |receiver| reader.read_field(receiver, "type"));
            reader.within(ScopeKind::Extension(of_type), None, |reader| callable(reader, node));
        }
        "type_spec" | "type_alias" => named_type(reader, node),
        "type_parameter_declaration" => {
            let names = parts(node).filter(|part| part.kind() == "identifier");
            names.for_each(|name| _ = reader.local(name, ExprId::UNKNOWN));
            reader.read_field(node, "type");
        }
        "variadic_parameter_declaration" => {
            let item = declared(reader, node).unwrap_or(ExprId::UNKNOWN);
            let items = reader.add(Expr::Many(item));
            node.child_by_field_name("name").map(|name| declare(reader, name, Kind::Variable, items));
        }
        "short_var_declaration" | "assignment_statement" | "receive_statement" | "range_clause" => {
            assignment(reader, node);
        }
        "type_switch_statement" => reader.within(ScopeKind::Block, None, |reader| type_switch(reader, node)),
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

fn import<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let path = node.child_by_field_name("path").map_or("", |path| reader.text(path).trim_matches(['"', '`']));
    let module = reader.import(path, node);
    match node.child_by_field_name("name").map_or_else(|| package_name(path), |name| reader.text(name)) {
        "." => reader.glob(module),
        "_" => {}
        name => {
            let alias = reader.bind_as(name, node, Meaning::Alias, module);
            reader.binding(alias).reach = Reach::Inside;
        }
    }
}

/// By convention, `example.org/go-yaml/v3` and `example.org/yaml.v3` are both `yaml`.
fn package_name(path: &str) -> &str {
    let is_version = |part: &str| part.strip_prefix('v').and_then(|n| n.parse::<u32>().ok()) > Some(1);
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let callee = reader.read_field(node, "function");
    let mut first = None;
    for argument in node.child_by_field_name("arguments").into_iter().flat_map(parts) {
        first.get_or_insert(reader.read(argument));
    }
    reader.read_field(node, "type_arguments");
    // `f[T](x)` parses as a call of an element.
    let callee = if let Expr::Element(generic) = reader.facts[callee] { generic } else { callee };
    let result = reader.call(callee);
    match (node.child_by_field_name("function").map(|name| reader.text(name)), first) {
        (Some("new" | "make"), Some(of_type)) => reader.instance(of_type),
        (Some("append"), Some(items)) => items,
        _ => result,
    }
}

/// Reads the braces of a composite literal `T{..}`. Nested literals may omit their type.
fn literal<'a>(reader: &mut FactReader<'a>, body: Node<'a>, of_type: ExprId) -> ExprId {
    let instance = reader.instance(of_type);
    let item = if let Expr::Many(item) = reader.facts[of_type] { Some(item) } else { None };
    for element in parts(body) {
        let key = element.child_by_field_name("key").and_then(|key| key.named_child(0));
        match key {
            Some(key) if key.kind() == "identifier" && item.is_none() => {
                let field = reader.member(instance, key);
                reader.mark(field, Role::Write);
            }
            _ => _ = reader.read_field(element, "key"),
        }
        let value = element.child_by_field_name("value").unwrap_or(element);
        match value.named_child(0).filter(|inner| inner.kind() == "literal_value") {
            Some(inner) => {
                _ = reader.deeper(|reader| literal(reader, inner, item.unwrap_or(ExprId::UNKNOWN)))
            }
            None => _ = reader.read(value),
        }
    }
    instance
}

/// A function's value is its first result.
fn callable<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let field = |name| node.child_by_field_name(name);
    if field("receiver").is_none() && field("result").is_none_or(|it| it.kind() != "parameter_list") {
        function(reader, node, field("result"));
        return;
    }
    let owner = field("name").map(|name| reader.define(name, Kind::Function, ExprId::UNKNOWN));
    reader.within(ScopeKind::Function, owner, |reader| {
        let receiver = field("receiver").and_then(|list| parts(list).next()?.child_by_field_name("name"));
        if let Some(receiver) = receiver {
            let own = reader.add(Expr::This(reader.scope));
            declare(reader, receiver, Kind::Variable, own);
        }
        read_except(reader, node, &[field("name"), field("receiver"), field("result"), field("body")]);
        let mut returned = None;
        match field("result") {
            Some(list) if list.kind() == "parameter_list" => {
                for result in parts(list) {
                    let value = declared(reader, result).unwrap_or(ExprId::UNKNOWN);
                    returned.get_or_insert(value);
                    let names = parts(result).filter(|part| part.kind() == "identifier");
                    names.for_each(|name| _ = declare(reader, name, Kind::Variable, value));
                }
            }
            _ => {
                let of_type = reader.read_field(node, "result");
                returned = Some(reader.instance(of_type));
            }
        }
        owner.zip(returned).into_iter().for_each(|(owner, value)| reader.binding(owner).value = value);
        reader.read_field(node, "body");
    });
}

fn named_type<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let Some((name, shape)) = node.child_by_field_name("name").zip(node.child_by_field_name("type")) else {
        return;
    };
    let kind = match shape.kind() {
        "struct_type" => Kind::Struct,
        "interface_type" => Kind::Interface,
        _ => Kind::Type,
    };
    let owner = reader.define(name, kind, ExprId::UNKNOWN);
    if node.kind() == "type_alias" && kind == Kind::Type {
        reader.binding(owner).value = reader.read(shape);
        return;
    }
    // Unlike an alias, `type A B` has methods of its own.
    reader.within(ScopeKind::Type, Some(owner), |reader| {
        reader.read_field(node, "type_parameters");
        if kind == Kind::Type {
            let underlying = reader.read(shape);
            reader.facts.scopes[reader.scope.0 as usize].bases.push(underlying);
        } else {
            members(reader, shape);
        }
    });
}

fn members<'a>(reader: &mut FactReader<'a>, shape: Node<'a>) {
    let list = shape.named_child(0).filter(|it| it.kind() == "field_declaration_list").unwrap_or(shape);
    for member in parts(list) {
        match member.kind() {
            "field_declaration" if member.child_by_field_name("name").is_some() => {
                variables(reader, member, None, Kind::Variable);
            }
            "field_declaration" => {
                let embedded = reader.read_field(member, "type");
                reader.inherit(embedded);
                // An embedded type is also a field with the type's name.
                if let Some(used) = reader.facts[embedded].as_use() {
                    let value = reader.add(Expr::Instance(embedded));
                    let field = reader.bind_as("", member, Meaning::Definition(Kind::Property), value);
                    (reader.binding(field).name, reader.binding(field).reach) = (used.name, Reach::Outside);
                }
            }
            "type_elem" => {
                let embedded = reader.read(member);
                reader.inherit(embedded);
            }
            _ => _ = reader.read(member),
        }
    }
}

fn assignment<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let mut values: Vec<_> = match node.child_by_field_name("right") {
        Some(list) if list.kind() == "expression_list" => parts(list).map(|part| reader.read(part)).collect(),
        _ => vec![reader.read_field(node, "right")],
    };
    if let ("range_clause", [items]) = (node.kind(), &values[..]) {
        values = vec![ExprId::UNKNOWN, reader.add(Expr::Element(*items))];
    }
    let declares = crate::site::child_of_kind(node, ":=").is_some();
    for (at, target) in node.child_by_field_name("left").into_iter().flat_map(parts).enumerate() {
        if declares {
            declare(reader, target, Kind::Variable, values.get(at).copied().unwrap_or(ExprId::UNKNOWN));
        } else {
            let written = reader.read(target);
            reader.mark(written, Role::Write);
        }
    }
}

/// Reads a type switch. In a `case` that lists a single type, the variable has that type.
fn type_switch<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    reader.read_field(node, "initializer");
    let subject = reader.read_field(node, "value");
    let name = node.child_by_field_name("alias").and_then(|list| list.named_child(0));
    for case in parts(node).filter(|part| part.kind().ends_with("_case")) {
        reader.within(ScopeKind::Block, None, |reader| {
            let (body, types): (Vec<_>, Vec<_>) = parts(case).partition(|it| it.kind() == "statement_list");
            let types: Vec<_> = types.into_iter().map(|of_type| reader.read(of_type)).collect();
            let value = if let [only] = types[..] { reader.instance(only) } else { subject };
            name.map(|name| declare(reader, name, Kind::Variable, value));
            body.into_iter().for_each(|statements| _ = reader.read(statements));
        });
    }
}
