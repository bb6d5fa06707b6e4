//! Ruby's facts.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{Shape, declare_each, define_field, member_named, read_except};
use super::{Expr, ExprId, Meaning, Reach, Role, ScopeKind};
use crate::symbol::Kind;

/// Methods whose block takes each element.
const ITERATORS: &[&str] = &["each", "map", "flat_map", "select", "reject", "find", "each_with_index"];

/// Literals are not marked `Foreign`, since the project may reopen any class.
pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let field = |name| node.child_by_field_name(name);
    let shape = match node.kind() {
        "constant" | "global_variable" => Shape::Name,
        "identifier" if reader.is_local(reader.text(node)) => Shape::Name,
        "identifier" => {
            let method = reader.name(node);
            return reader.call(method);
        }
        "instance_variable" | "class_variable" => {
            let own = reader.add(Expr::This(reader.scope));
            return reader.member(own, node);
        }
        "self" => Shape::This,
        "parenthesized_statements"
        | "body_statement"
        | "superclass"
        | "argument_list"
        | "in"
        | "exceptions" => Shape::Wrapper,
        "scope_resolution" if field("scope").is_none() => {
            let global = reader.import("", node);
            return field("name").map_or(global, |name| reader.member(global, name));
        }
        "scope_resolution" => Shape::Member("scope", "name"),
        "conditional" => Shape::Either("consequence", "alternative"),
        "return" => Shape::Return,
        "lambda" | "block" | "do_block" => Shape::Block,
        "for" => Shape::Loop("pattern", "value"),
        "singleton_class" => Shape::Labelled("value"),
        "array" => {
            let last = reader.read_children(node);
            return reader.add(Expr::Many(last));
        }
        "call" => return call(reader, node),
        "assignment" | "operator_assignment" => {
            let value = reader.read_field(node, "right");
            field("left").into_iter().for_each(|target| assign(reader, target, value));
            return value;
        }
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it needs special handling. Returns `Ignored` if so, or else the shape to read it as.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "class" | "module" => class(reader, node),
        "method" | "singleton_method" => match field("object").filter(|object| object.kind() != "self") {
            Some(object) => {
                let owner = reader.read(object);
                reader.within(ScopeKind::Extension(owner), None, |reader| method(reader, node));
            }
            None => method(reader, node),
        },
        "method_parameters" | "block_parameters" | "lambda_parameters" => {
            parameters(reader, node, ExprId::UNKNOWN)
        }
        "exception_variable" => declare_each(reader, node, ExprId::UNKNOWN),
        "alias" => {
            if let Some((new, old)) = field("name").zip(field("alias")) {
                rename(reader, new, old);
            }
        }
        // `send(:name)`, `&:name` and `before_action :name` may each call a method.
        "simple_symbol" => _ = member_named(reader, ExprId::UNKNOWN, symbol(reader, node), node),
        "pair" if field("value").is_none() => _ = field("key").map(|key| reader.name(key)),
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

fn symbol<'a>(reader: &FactReader<'a>, node: Node) -> &'a str {
    reader.text(node).trim_matches([':', '"', '\''])
}

fn rename<'a>(reader: &mut FactReader<'a>, new: Node<'a>, old: Node<'a>) {
    let own = reader.add(Expr::This(reader.scope));
    let original = member_named(reader, own, symbol(reader, old), old);
    reader.bind_as(symbol(reader, new), new, Meaning::Alias, original);
}

fn class<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let Some(path) = node.child_by_field_name("name") else { return };
    let base = node.child_by_field_name("superclass").map(|base| reader.read(base));
    let outer = reader.scope;
    if let Some(scope) = path.child_by_field_name("scope") {
        let home = reader.read(scope);
        reader.open(ScopeKind::Extension(home), None);
    }
    let kind = if node.kind() == "class" { Kind::Class } else { Kind::Module };
    let owner = reader.define(path.child_by_field_name("name").unwrap_or(path), kind, ExprId::UNKNOWN);
    reader.open(ScopeKind::Type, Some(owner));
    reader.read_field(node, "body");
    // Included modules come before the superclass.
    base.into_iter().for_each(|base| reader.inherit(base));
    reader.scope = outer;
}

fn method<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let owner = node.child_by_field_name("name").map(|name| match name.child_by_field_name("name") {
        Some(attribute) => reader.define(attribute, Kind::Property, ExprId::UNKNOWN),
        None => reader.define(name, Kind::Function, ExprId::UNKNOWN),
    });
    reader.within(ScopeKind::Function, owner, |reader| {
        reader.read_field(node, "parameters");
        let last = reader.read_field(node, "body");
        reader.returns(last);
    });
}

fn parameters<'a>(reader: &mut FactReader<'a>, list: Node<'a>, mut first: ExprId) {
    for parameter in parts(list) {
        reader.read_field(parameter, "value");
        let value = std::mem::replace(&mut first, ExprId::UNKNOWN);
        declare_each(reader, parameter.child_by_field_name("name").unwrap_or(parameter), value);
    }
}

fn assign<'a>(reader: &mut FactReader<'a>, target: Node<'a>, value: ExprId) {
    match target.kind() {
        "identifier" => {
            let local = reader.local(target, value);
            reader.binding(local).reach = Reach::Onward;
        }
        "constant" => _ = reader.define(target, Kind::Constant, value),
        "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" => {
            reader.deeper(|reader| parts(target).for_each(|part| assign(reader, part, ExprId::UNKNOWN)));
        }
        kind => {
            let read = reader.read(target);
            let written = if let Expr::Call(setter) = reader.facts[read] { setter } else { read };
            reader.mark(written, Role::Write);
            if matches!(kind, "instance_variable" | "class_variable") {
                define_field(reader, target, value);
            }
        }
    }
}

fn call<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let field = |name| node.child_by_field_name(name);
    let name = field("method").map_or("", |name| reader.text(name));
    if field("receiver").is_none() && declaration(reader, node, name) {
        return ExprId::UNKNOWN;
    }
    let receiver = field("receiver").map(|receiver| reader.read(receiver));
    let result = match (receiver, field("method")) {
        (Some(class), _) if name == "new" => {
            reader.mark(class, Role::Call);
            reader.add(Expr::Instance(class))
        }
        (Some(same), _) if matches!(name, "freeze" | "dup" | "clone") => same,
        (_, None) => ExprId::UNKNOWN,
        (of, Some(method)) => {
            let callee = match of {
                Some(of) => reader.member(of, method),
                None => reader.name(method),
            };
            reader.call(callee)
        }
    };
    reader.read_field(node, "arguments");
    if let Some(block) = field("block") {
        let items = receiver.filter(|_| ITERATORS.contains(&name)).unwrap_or(ExprId::UNKNOWN);
        let item = reader.add(Expr::Element(items));
        reader.within(ScopeKind::Block, None, |reader| {
            let list = block.child_by_field_name("parameters");
            list.into_iter().for_each(|list| parameters(reader, list, item));
            read_except(reader, block, &[list]);
        });
    }
    result
}

/// Reads a call that declares something, and says whether it was one.
fn declaration<'a>(reader: &mut FactReader<'a>, call: Node<'a>, name: &str) -> bool {
    let arguments: Vec<_> = call.child_by_field_name("arguments").into_iter().flat_map(parts).collect();
    let is_plain =
        |node: Node| matches!(node.kind(), "string" | "simple_symbol") && !reader.text(node).contains('#');
    match (name, &arguments[..]) {
        ("require" | "load", &[path]) | ("autoload", &[_, path]) if is_plain(path) => {
            reader.import(symbol(reader, path), path);
        }
        ("require_relative", &[path]) if is_plain(path) => {
            let relative = symbol(reader, path);
            reader.import(&format!("{}{relative}", if relative.starts_with('.') { "" } else { "./" }), path);
        }
        ("include" | "prepend" | "extend", modules) if reader.scope_kind() == ScopeKind::Type => {
            for &module in modules.iter().filter(|module| module.kind() != "self") {
                let module = reader.read(module);
                reader.inherit(module);
            }
        }
        ("attr_reader" | "attr_writer" | "attr_accessor", names)
            if names.iter().all(|&name| is_plain(name)) =>
        {
            for &name in names {
                let (own, mut used) = (reader.add(Expr::This(reader.scope)), reader.use_of("", name));
                used.name = reader.intern(format!("@{}", symbol(reader, name)));
                let value = reader.add(Expr::Member(own, used));
                reader.bind_as(symbol(reader, name), name, Meaning::Definition(Kind::Property), value);
            }
        }
        ("alias_method", &[new, old]) if is_plain(new) && is_plain(old) => rename(reader, new, old),
        _ => return false,
    }
    true
}
