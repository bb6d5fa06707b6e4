//! Imports and exports, in the style of ES modules and of CommonJS.

use std::collections::HashSet;

use tree_sitter::Node;

use super::declarations::{class, define, function, named_function};
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Meaning, Reach, Role, ScopeId, ScopeKind};
use crate::grammars::javascript::is_function;
use crate::site::child_of_kind;
use crate::symbol::Kind;

/// Reads a file. Unexported names get `Reach::Inside`, so that `export *` does not pass them on.
pub(super) fn program<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    super::links::read(reader, node);
    let mut private = Vec::new();
    for statement in parts(node) {
        let first = reader.facts.bindings.len();
        reader.read(statement);
        if !matches!(statement.kind(), "export_statement" | "ambient_declaration" | "expression_statement") {
            private.extend(first..reader.facts.bindings.len());
        }
    }
    let uses = reader
        .facts
        .exprs
        .iter()
        .filter_map(|expr| if let Expr::Name(used) = expr { Some(used) } else { None });
    let exported: HashSet<_> = uses.filter(|used| used.role == Role::Export).map(|used| used.name).collect();
    for at in private {
        let binding = &mut reader.facts.bindings[at];
        if binding.scope == ScopeId::FILE && !exported.contains(&binding.name) {
            binding.reach = Reach::Inside;
        }
    }
}

fn module_named<'a>(reader: &mut FactReader<'a>, path: Node<'a>) -> ExprId {
    reader.import(reader.text(path).trim_matches(['"', '\'', '`']), path)
}

pub(super) fn import<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let required = child_of_kind(node, "import_require_clause");
    let Some(source) = required.unwrap_or(node).child_by_field_name("source") else { return };
    let module = module_named(reader, source);
    for clause in child_of_kind(node, "import_clause").into_iter().flat_map(parts).chain(required) {
        match clause.kind() {
            "identifier" => alias_default(reader, clause, module),
            "import_require_clause" => {
                parts(clause).take(1).for_each(|name| alias_whole(reader, name, module))
            }
            "named_imports" => {
                for specifier in parts(clause) {
                    let Some(name) = specifier.child_by_field_name("name") else { continue };
                    let member = reader.member(module, name);
                    reader.alias(specifier.child_by_field_name("alias").unwrap_or(name), member);
                }
            }
            _ => _ = parts(clause).next().map(|name| reader.alias(name, module)),
        }
    }
}

fn alias_default<'a>(reader: &mut FactReader<'a>, name: Node<'a>, module: ExprId) {
    let used = reader.use_of("default", name);
    let default = reader.add(Expr::Member(module, used));
    reader.alias(name, default);
}

/// Binds the result of `require`, which is either the module or its single exported value.
pub(super) fn alias_whole<'a>(reader: &mut FactReader<'a>, name: Node<'a>, module: ExprId) {
    alias_default(reader, name, module);
    reader.alias(name, module);
}

/// `import Short = Some.Name`.
pub(super) fn import_alias<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    if let (Some(name), Some(value)) = (node.named_child(0), node.named_child(1)) {
        let value = reader.read(value);
        reader.alias(name, value);
    }
}

fn export_as<'a>(reader: &mut FactReader<'a>, name: &'a str, at: Node, value: ExprId) {
    reader.mark(value, Role::Export);
    // A name that is exported unchanged needs no alias: lookups find its declaration.
    if !matches!(reader.facts[value], Expr::Name(used) if reader.facts[used.name] == name) {
        let export = reader.bind_as(name, at, Meaning::Alias, value);
        (reader.binding(export).scope, reader.binding(export).reach) = (export_scope(reader), Reach::Outside);
    }
}

fn export_scope(reader: &FactReader) -> ScopeId {
    if reader.scope_kind() == ScopeKind::Module { reader.scope } else { ScopeId::FILE }
}

pub(super) fn export<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let module = node.child_by_field_name("source").map(|source| module_named(reader, source));
    let default = child_of_kind(node, "default");
    if let Some(module) = module.filter(|_| child_of_kind(node, "*").is_some()) {
        return reader.glob(module);
    }
    for part in parts(node) {
        match (part.kind(), module, default) {
            ("export_clause", ..) => {
                for specifier in parts(part) {
                    let Some(name) = specifier.child_by_field_name("name") else { continue };
                    let value = match module {
                        Some(module) => reader.member(module, name),
                        None => reader.name(name),
                    };
                    let alias = specifier.child_by_field_name("alias").unwrap_or(name);
                    export_as(reader, reader.text(alias), alias, value);
                }
            }
            ("namespace_export", Some(module), _) => {
                parts(part).for_each(|name| export_as(reader, reader.text(name), name, module));
            }
            ("decorator", ..) => _ = reader.read(part),
            (_, _, Some(keyword)) if part.child_by_field_name("name").is_none() && !is_name(reader, part) => {
                define(reader, keyword, Kind::Constant, ExprId::UNKNOWN, Some(part));
            }
            (_, _, Some(keyword)) => {
                let value = exported_value(reader, part);
                export_as(reader, "default", keyword, value);
            }
            _ if child_of_kind(node, "=").is_some() => export_whole(reader, part),
            _ => _ = reader.read(part),
        }
    }
}

/// Whether a value only names what is defined elsewhere.
fn is_name(reader: &FactReader, value: Node) -> bool {
    matches!(value.kind(), "identifier" | "member_expression") || is_required(reader, value)
}

/// Reads an exported value. A named function or class is also defined under its own name.
fn exported_value<'a>(reader: &mut FactReader<'a>, value: Node<'a>) -> ExprId {
    let Some(name) = value.child_by_field_name("name") else { return reader.read(value) };
    if is_function(value) {
        named_function(reader, value);
    } else {
        reader.read(value);
    }
    reader.name(name)
}

/// `module.exports = value`, or `export = value`.
fn export_whole<'a>(reader: &mut FactReader<'a>, value: Node<'a>) {
    if value.kind() != "object" {
        let is_class = value.kind() == "class";
        if (is_class || is_function(value)) && value.child_by_field_name("name").is_none() {
            let kind = if is_class { Kind::Class } else { Kind::Function };
            let owner = Some(reader.bind_as("default", value, Meaning::Definition(kind), ExprId::UNKNOWN));
            reader.deeper(|it| if is_class { class(it, value, owner) } else { function(it, value, owner) });
            return;
        }
        let whole = exported_value(reader, value);
        export_as(reader, "default", value, whole);
        if matches!(reader.facts[whole], Expr::Module(_)) {
            reader.glob(whole);
        }
        return;
    }
    for entry in parts(value) {
        match (entry.kind(), entry.child_by_field_name("key"), entry.child_by_field_name("value")) {
            ("shorthand_property_identifier", ..) => export_member(reader, entry, entry),
            ("pair", Some(key), Some(value)) => export_member(reader, key, value),
            ("method_definition", ..) => named_function(reader, entry),
            _ => {
                let spread = reader.read_children(entry);
                reader.glob(spread);
            }
        }
    }
}

fn export_member<'a>(reader: &mut FactReader<'a>, name: Node<'a>, value: Node<'a>) {
    if name == value || is_name(reader, value) {
        let value = reader.read(value);
        export_as(reader, reader.text(name), name, value);
    } else {
        let export = define(reader, name, Kind::Constant, ExprId::UNKNOWN, Some(value));
        reader.binding(export).scope = ScopeId::FILE;
    }
}

/// Reads an assignment if it is to `module.exports` or to one of its members, and says whether it was.
pub(super) fn assign_export<'a>(reader: &mut FactReader<'a>, target: Node<'a>, value: Node<'a>) -> bool {
    let object = target.child_by_field_name("object").map(|object| reader.text(object));
    match (object, target.child_by_field_name("property")) {
        _ if reader.text(target) == "module.exports" => {
            // In `module.exports = exports = value`, only the last matters.
            let chained = value.child_by_field_name("left").filter(|left| reader.text(*left) == "exports");
            export_whole(reader, chained.and(value.child_by_field_name("right")).unwrap_or(value));
        }
        (Some("exports" | "module.exports"), Some(name)) => export_member(reader, name, value),
        _ => return false,
    }
    true
}

/// The path in `require("path")` or `import("path")`.
fn required_path<'a>(reader: &FactReader, call: Node<'a>) -> Option<Node<'a>> {
    matches!(reader.text(call.child_by_field_name("function")?), "require" | "import").then_some(())?;
    call.child_by_field_name("arguments")?.named_child(0).filter(|path| path.kind() == "string")
}

pub(super) fn required<'a>(reader: &mut FactReader<'a>, call: Node<'a>) -> Option<ExprId> {
    required_path(reader, call).map(|path| module_named(reader, path))
}

/// Whether a value is a required module, or one of its members.
pub(super) fn is_required(reader: &FactReader, value: Node) -> bool {
    let is_wrapped = matches!(value.kind(), "member_expression" | "await_expression");
    let call = if is_wrapped { value.named_child(0) } else { Some(value) };
    call.is_some_and(|call| required_path(reader, call).is_some())
}

pub(super) fn namespace<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let name = node.child_by_field_name("name").filter(|name| name.kind() == "identifier");
    let owner = name.map(|name| reader.define(name, Kind::Module, ExprId::UNKNOWN));
    if let Some(body) = node.child_by_field_name("body") {
        reader.within(ScopeKind::Module, owner, |reader| reader.read_children(body));
    }
}
