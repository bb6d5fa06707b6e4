//! Variables, functions, classes and object literals.

use tree_sitter::Node;

use super::{links, modules, types};
use crate::facts::reader::{FactReader, parts};
use crate::facts::{BindingId, Expr, ExprId, Meaning, Reach, Role, ScopeId, ScopeKind};
use crate::grammars::javascript::is_function;
use crate::site::{child_of_kind, children};
use crate::symbol::Kind;

/// The function in `value`: the value itself, or the argument of a wrapper such as `memo(…)`.
fn function_in<'a>(reader: &mut FactReader<'a>, value: Node<'a>) -> Option<Node<'a>> {
    if value.kind() != "call_expression" {
        return is_function(value).then_some(value);
    }
    let callee = reader.text(value.child_by_field_name("function")?).rsplit('.').next()?;
    let first = value.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(callee, "memo" | "forwardRef" | "useCallback") && is_function(first)).then_some(first)
}

fn is_top_level(reader: &FactReader) -> bool {
    matches!(reader.scope_kind(), ScopeKind::File | ScopeKind::Module)
}

/// Defines `name` by a value: as a function or class if it is one, and otherwise as `kind`.
pub(super) fn define<'a>(
    reader: &mut FactReader<'a>,
    name: Node<'a>,
    kind: Kind,
    declared: ExprId,
    value: Option<Node<'a>>,
) -> BindingId {
    let inner = value.and_then(|value| function_in(reader, value));
    let is_class = value.is_some_and(|value| value.kind() == "class");
    let kind = inner.map_or(if is_class { Kind::Class } else { kind }, |_| Kind::Function);
    let owner = reader.define(name, kind, if inner.is_some() { ExprId::UNKNOWN } else { declared });
    let Some(value) = value else { return owner };
    let described = reader.deeper(|reader| match inner {
        Some(inner) => {
            if inner != value {
                let wrapper = reader.read_field(value, "function");
                reader.call(wrapper);
                reader.read_field(value, "type_arguments");
                let rest = inner.next_named_sibling();
                rest.into_iter().for_each(|argument| _ = reader.read(argument));
            }
            function(reader, inner, Some(owner));
        }
        None if is_class => _ = class(reader, value, Some(owner)),
        None => {
            let literal = Some(value)
                .filter(|value| value.kind() == "as_expression" && value.named_child_count() == 1)
                .and_then(|constant| constant.named_child(0))
                .unwrap_or(value);
            let held = match literal.kind() {
                "object" => object(reader, literal, Some(owner), declared),
                _ => reader.read(value),
            };
            reader.binding(owner).value = if declared == ExprId::UNKNOWN { held } else { declared };
        }
    });
    if described.is_none() {
        reader.read(value);
    }
    owner
}

/// Reads a value whose type is known, so that the keys of an object are uses of that type's members.
pub(super) fn expecting<'a>(reader: &mut FactReader<'a>, value: Node<'a>, expected: ExprId) -> ExprId {
    let literal = (value.kind() == "object").then(|| reader.deeper(|it| object(it, value, None, expected)));
    literal.flatten().unwrap_or_else(|| reader.read(value))
}

pub(super) fn variables<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let keyword = node.child(0).map_or("", |keyword| keyword.kind());
    let kind = if keyword == "const" { Kind::Constant } else { Kind::Variable };
    for declarator in parts(node) {
        let Some(name) = declarator.child_by_field_name("name") else { continue };
        let (declared, value) =
            (types::declared(reader, declarator, "type"), declarator.child_by_field_name("value"));
        let is_import = value.is_some_and(|value| modules::is_required(reader, value));
        let is_callable =
            value.is_some_and(|value| value.kind() == "class" || function_in(reader, value).is_some());
        if name.kind() == "identifier" && !is_import && (is_callable || is_top_level(reader)) {
            define(reader, name, kind, declared, value);
            continue;
        }
        let held = value.map_or(ExprId::UNKNOWN, |value| expecting(reader, value, declared));
        let is_whole = matches!(reader.facts[held], Expr::Module(_)) && name.kind() == "identifier";
        if is_whole && value.is_some_and(|value| reader.text(value).starts_with("require")) {
            modules::alias_whole(reader, name, held);
            continue;
        }
        let meaning = match is_top_level(reader) {
            _ if is_import => Meaning::Alias,
            true => Meaning::Definition(kind),
            false => Meaning::Local,
        };
        let (block, first) = (reader.scope, reader.facts.bindings.len());
        bind_as(reader, name, meaning, if declared == ExprId::UNKNOWN { held } else { declared });
        if keyword == "var" {
            let home =
                reader.facts.outward(block).find(|&scope| reader.facts[scope].kind != ScopeKind::Block);
            let hoisted = reader.facts.bindings[first..].iter_mut().filter(|binding| binding.scope == block);
            hoisted.for_each(|binding| binding.scope = home.unwrap_or(block));
        }
    }
}

pub(super) fn bind<'a>(reader: &mut FactReader<'a>, pattern: Node<'a>, value: ExprId) {
    bind_as(reader, pattern, Meaning::Local, value);
}

fn bind_as<'a>(reader: &mut FactReader<'a>, pattern: Node<'a>, meaning: Meaning, value: ExprId) {
    let inner = |reader: &mut FactReader<'a>, part: Option<Node<'a>>, value| {
        part.and_then(|part| reader.deeper(|reader| bind_as(reader, part, meaning, value)));
    };
    match pattern.kind() {
        "identifier" if meaning == Meaning::Alias => _ = reader.alias(pattern, value),
        "identifier" => _ = reader.bind_as(reader.text(pattern), pattern, meaning, value),
        "shorthand_property_identifier_pattern" => {
            let member = reader.member(value, pattern);
            if meaning == Meaning::Alias {
                reader.mark(member, Role::Import);
            }
            reader.bind_as(reader.text(pattern), pattern, meaning, member);
        }
        "pair_pattern" => {
            let member = match pattern.child_by_field_name("key") {
                Some(key) if key.kind() == "property_identifier" => reader.member(value, key),
                _ => reader.read_field(pattern, "key"),
            };
            inner(reader, pattern.child_by_field_name("value"), member);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            reader.read_field(pattern, "right");
            inner(reader, pattern.child_by_field_name("left"), value);
        }
        "object_pattern" | "rest_pattern" => parts(pattern).for_each(|part| inner(reader, Some(part), value)),
        "array_pattern" => parts(pattern).for_each(|part| inner(reader, Some(part), ExprId::UNKNOWN)),
        _ => _ = reader.read(pattern),
    }
}

pub(super) fn assignment<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let (Some(left), Some(right)) = (node.child_by_field_name("left"), node.child_by_field_name("right"))
    else {
        return reader.read_children(node);
    };
    if modules::assign_export(reader, left, right) {
        return ExprId::UNKNOWN;
    }
    let (object, name) = (left.child_by_field_name("object"), left.child_by_field_name("property"));
    if let (Some(object), Some(name)) = (object, name)
        && is_function(right)
        && (is_top_level(reader) || reader.text(object).ends_with(".prototype"))
    {
        let extended = reader.read(object);
        reader.within(ScopeKind::Extension(extended), None, |reader| {
            define(reader, name, Kind::Property, ExprId::UNKNOWN, Some(right))
        });
        return ExprId::UNKNOWN;
    }
    let (written, value) = (reader.read(left), reader.read(right));
    reader.mark(written, Role::Write);
    // Only plain JavaScript declares a field by assigning to it.
    if let Some(name) = name.filter(|_| object.is_some_and(|object| object.kind() == "this"))
        && node.language().field_id_for_name("return_type").is_none()
        && !reader.text(right).ends_with(".bind(this)")
        && let Some(class) = enclosing_class(reader)
    {
        let field = reader.define(name, Kind::Property, value);
        (reader.binding(field).scope, reader.binding(field).reach) = (class, Reach::Outside);
    }
    value
}

fn enclosing_class(reader: &FactReader) -> Option<ScopeId> {
    reader.facts.outward(reader.scope).find(|&scope| reader.facts[scope].kind == ScopeKind::Type)
}

pub(super) fn named_function<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let owner =
        node.child_by_field_name("name").map(|name| reader.define(name, Kind::Function, ExprId::UNKNOWN));
    function(reader, node, owner);
}

/// Reads any function, method or signature.
pub(super) fn function<'a>(reader: &mut FactReader<'a>, node: Node<'a>, owner: Option<BindingId>) -> ExprId {
    callback(reader, node, owner, ExprId::UNKNOWN, ExprId::UNKNOWN)
}

/// Reads a function. An untyped first parameter gets `given`; other untyped ones get their types from `expected`.
pub(super) fn callback<'a>(
    reader: &mut FactReader<'a>,
    node: Node<'a>,
    owner: Option<BindingId>,
    mut given: ExprId,
    expected: ExprId,
) -> ExprId {
    let outer = reader.scope;
    reader.within(ScopeKind::Function, owner, |reader| {
        if let Some(name) = node.child_by_field_name("name").filter(|_| is_function(node))
            && owner.is_none_or(|owner| reader.facts[reader.facts[owner].name] != reader.text(name))
        {
            reader.local(name, ExprId::UNKNOWN);
        }
        types::parameters(reader, node);
        let listed = node.child_by_field_name("parameters").into_iter().flat_map(parts);
        let mut declared_types = Vec::new();
        for parameter in listed.chain(node.child_by_field_name("parameter")) {
            decorators(reader, parameter);
            let pattern = parameter.child_by_field_name("pattern").unwrap_or(parameter);
            let declared = types::declared(reader, parameter, "type");
            // TypeScript's `this` parameter only declares a type, and has no position among the arguments.
            if pattern.kind() == "this" {
                continue;
            }
            let given = std::mem::replace(&mut given, ExprId::UNKNOWN);
            let known = [declared, given, reader.read_field(parameter, "value")];
            let value = known.into_iter().find(|&value| value != ExprId::UNKNOWN);
            let value = value.unwrap_or_else(|| reader.parameter(declared_types.len(), expected));
            declared_types.push(declared);
            bind(reader, pattern, value);
            if children(parameter).any(|part| matches!(part.kind(), "accessibility_modifier" | "readonly")) {
                let field = reader.define(pattern, Kind::Property, value);
                reader.binding(field).scope = outer;
            }
        }
        reader.facts.scopes[reader.scope.0 as usize].parameters = declared_types;
        let is_constructor = matches!(node.kind(), "constructor_type" | "construct_signature");
        let returned = types::declared(reader, node, if is_constructor { "type" } else { "return_type" });
        if let Some(owner) = owner {
            reader.binding(owner).value = returned;
        }
        match node.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => _ = reader.read_children(body),
            Some(body) => {
                let value = reader.read(body);
                reader.returns(value);
            }
            None => {}
        }
        if node.kind() == "function_type" {
            reader.add(Expr::Signature(reader.scope))
        } else {
            ExprId::UNKNOWN
        }
    })
}

fn decorators<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    parts(node).filter(|part| part.kind() == "decorator").for_each(|decorator| _ = reader.read(decorator));
}

pub(super) fn class<'a>(reader: &mut FactReader<'a>, node: Node<'a>, owner: Option<BindingId>) -> ExprId {
    decorators(reader, node);
    let name = node.child_by_field_name("name");
    let owner = owner.or_else(|| name.map(|name| reader.define(name, Kind::Class, ExprId::UNKNOWN)));
    reader.with_parameters(node, types::parameters, |reader| {
        let mut bases = Vec::new();
        for clause in child_of_kind(node, "class_heritage").into_iter().flat_map(parts) {
            match clause.kind() {
                "extends_clause" => {
                    bases.push(reader.read_field(clause, "value"));
                    reader.read_field(clause, "type_arguments");
                }
                "implements_clause" => {
                    bases.extend(parts(clause).map(|base| reader.read_with(types::read, base)))
                }
                _ => bases.push(reader.read(clause)),
            }
        }
        reader.within(ScopeKind::Type, owner, |reader| {
            bases.into_iter().for_each(|base| reader.inherit(base));
            members(reader, node.child_by_field_name("body"));
            reader.add(Expr::ThisType(reader.scope))
        })
    })
}

/// Reads the body of a class, an interface or an object type into the current scope.
pub(super) fn members<'a>(reader: &mut FactReader<'a>, body: Option<Node<'a>>) {
    let Some(body) = body else { return };
    links::read(reader, body);
    parts(body).for_each(|part| _ = reader.read_with(member, part));
}

fn member<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let name = node.child_by_field_name("name").or_else(|| node.child_by_field_name("property"));
    if let Some(computed) = name.filter(|name| name.kind() == "computed_property_name") {
        reader.read(computed);
    }
    match (node.kind(), name) {
        ("method_definition" | "method_signature" | "abstract_method_signature", Some(name)) => {
            decorators(reader, node);
            let is_accessor = children(node).any(|part| matches!(part.kind(), "get" | "set"));
            let kind = if is_accessor { Kind::Property } else { Kind::Method };
            let owner = reader.define(name, kind, ExprId::UNKNOWN);
            function(reader, node, Some(owner))
        }
        ("field_definition" | "public_field_definition" | "property_signature", Some(name)) => {
            decorators(reader, node);
            let declared = types::declared(reader, node, "type");
            define(reader, name, Kind::Property, declared, node.child_by_field_name("value"));
            ExprId::UNKNOWN
        }
        ("call_signature" | "construct_signature" | "index_signature", _) => types::read(reader, node),
        _ => reader.read(node),
    }
}

/// Reads an object literal. Its functions are defined as methods; its other keys are not symbols.
pub(super) fn object<'a>(
    reader: &mut FactReader<'a>,
    node: Node<'a>,
    owner: Option<BindingId>,
    expected: ExprId,
) -> ExprId {
    // Values are read outside the object's scope, because `this` in them is not the object.
    let (outer, mut methods, mut values) = (reader.scope, Vec::new(), Vec::new());
    for part in parts(node) {
        let key = match part.kind() {
            "shorthand_property_identifier" => Some(part),
            "pair" => part.child_by_field_name("key").filter(|key| key.kind() == "property_identifier"),
            "method_definition" => part.child_by_field_name("name"),
            _ => None,
        };
        let Some(key) = key else {
            reader.read(part);
            continue;
        };
        let mut wanted = ExprId::UNKNOWN;
        if expected != ExprId::UNKNOWN {
            wanted = reader.member(expected, key);
            reader.mark(wanted, Role::Write);
        }
        match part.child_by_field_name("value") {
            Some(value) if is_function(value) && owner.is_some() => methods.push((key, value)),
            Some(value) => values.push((key, Meaning::Local, expecting(reader, value, wanted))),
            None if key == part => values.push((key, Meaning::Alias, reader.name(key))),
            None => methods.push((key, part)),
        }
    }
    let owner = owner.unwrap_or_else(|| reader.nameless(node));
    reader.within(ScopeKind::Type, Some(owner), |reader| {
        if expected != ExprId::UNKNOWN {
            let implemented = reader.add(Expr::Instance(expected));
            reader.inherit(implemented);
        }
        for (key, meaning, value) in values {
            let entry = reader.bind_as(reader.text(key), key, meaning, value);
            reader.binding(entry).reach = Reach::Outside;
        }
        let inner = reader.scope;
        for (key, method) in methods {
            if method.kind() == "method_definition" {
                reader.read_with(member, method);
            } else {
                let defined = reader.define(key, Kind::Method, ExprId::UNKNOWN);
                reader.scope = if method.kind() == "arrow_function" { outer } else { inner };
                reader.deeper(|reader| function(reader, method, Some(defined)));
                reader.scope = inner;
            }
        }
        reader.add(Expr::This(inner))
    })
}

pub(super) fn enumeration<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let owner = node.child_by_field_name("name").map(|name| reader.define(name, Kind::Enum, ExprId::UNKNOWN));
    // An enum is read as a module, because its members can name each other unqualified.
    reader.within(ScopeKind::Module, owner, |reader| {
        for member in node.child_by_field_name("body").into_iter().flat_map(parts) {
            reader.read_field(member, "value");
            reader.define(
                member.child_by_field_name("name").unwrap_or(member),
                Kind::Constant,
                ExprId::FOREIGN,
            );
        }
    });
}
