//! Items: functions, types, traits, `impl` blocks and modules.

use tree_sitter::Node;

use super::{macros, parameters, paths, types};
use crate::facts::reader::{FactReader, parts};
use crate::facts::{BindingId, Expr, ExprId, Meaning, Reach, ScopeKind};
use crate::symbol::Kind;

/// The names of tuple fields. Only the first few are tracked.
const POSITIONS: [&str; 4] = ["0", "1", "2", "3"];

/// Reads a file, a block or the body of an item, and returns what its last part stands for.
pub(super) fn list<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let mut path = None;
    parts(node).fold(ExprId::UNKNOWN, |_, part| {
        match part.kind() {
            "attribute_item" => path = attribute(reader, part).or(path),
            "mod_item" => _ = reader.deeper(|reader| module(reader, part, path.take())),
            _ => return reader.read(part),
        }
        ExprId::UNKNOWN
    })
}

/// Reads the traits of a `derive` attribute, or returns the file named by a `path` attribute.
fn attribute<'a>(reader: &mut FactReader<'a>, item: Node<'a>) -> Option<&'a str> {
    let attribute = item.named_child(0)?;
    match reader.text(attribute.named_child(0)?) {
        "path" => return Some(reader.text(attribute.child_by_field_name("value")?).trim_matches('"')),
        "derive" => _ = reader.read_with(macros::tokens, attribute.child_by_field_name("arguments")?),
        _ => {}
    }
    None
}

fn define<'a>(reader: &mut FactReader<'a>, item: Node<'a>, kind: Kind, value: ExprId) -> Option<BindingId> {
    item.child_by_field_name("name").map(|name| reader.define(name, kind, value))
}

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    match node.kind() {
        "source_file" => {
            list(reader, node);
            paths::find_crates(reader);
            paths::note_imported_paths(reader);
        }
        "declaration_list" => _ = list(reader, node),
        "foreign_mod_item" => {
            macros::wrapper(reader, node);
            reader.read_field(node, "body");
        }
        "use_declaration" => paths::use_declaration(reader, node),
        "extern_crate_declaration" => {
            if let Some(name) = node.child_by_field_name("name") {
                let module = reader.import(reader.text(name), name);
                reader.alias(node.child_by_field_name("alias").unwrap_or(name), module);
            }
        }
        "function_item" | "function_signature_item" => function(reader, node),
        "struct_item" | "union_item" => with_members(reader, node, Kind::Struct),
        "enum_item" => with_members(reader, node, Kind::Enum),
        "trait_item" => with_members(reader, node, Kind::Trait),
        "enum_variant" => {
            reader.read_field(node, "value");
            let (of_enum, instance) = (Expr::ThisType(reader.scope), Expr::This(reader.scope));
            let (of_enum, instance) = (reader.add(of_enum), reader.add(instance));
            let owner = define(reader, node, Kind::Constant, instance);
            if let Some(owner) = owner.filter(|_| node.child_by_field_name("body").is_some()) {
                // A variant with fields is treated as a type that inherits from the enum.
                body(reader, node, ScopeKind::Type, Some(owner), vec![of_enum]);
                let fields = reader.facts[owner].body.unwrap_or(reader.scope);
                reader.binding(owner).value = reader.add(Expr::ThisType(fields));
            }
        }
        "field_declaration" => {
            let declared = types::declared(reader, node, "type");
            define(reader, node, Kind::Property, declared);
        }
        "impl_item" => reader.with_parameters(node, types::parameters, |reader| {
            let implemented = node.child_by_field_name("trait").map(|it| reader.read_with(types::read, it));
            let extended = types::field(reader, node, "type");
            body(reader, node, ScopeKind::Extension(extended), None, Vec::from_iter(implemented));
        }),
        "type_item" | "associated_type" => {
            let field = if node.kind() == "type_item" { "type" } else { "bounds" };
            let value =
                reader.with_parameters(node, types::parameters, |reader| types::field(reader, node, field));
            define(reader, node, Kind::Type, value);
        }
        "const_item" | "static_item" => {
            let declared = types::declared(reader, node, "type");
            define(reader, node, Kind::Constant, declared);
            reader.read_field(node, "value");
        }
        "macro_definition" => {
            let owner = define(reader, node, Kind::Macro, ExprId::UNKNOWN);
            reader.within(ScopeKind::Function, owner, |reader| {
                for expansion in parts(node).filter_map(|rule| rule.child_by_field_name("right")) {
                    reader.read_with(macros::tokens, expansion);
                }
            });
        }
        _ => _ = reader.read_children(node),
    }
}

fn module<'a>(reader: &mut FactReader<'a>, node: Node<'a>, file: Option<&str>) {
    let Some(name) = node.child_by_field_name("name") else { return };
    if node.child_by_field_name("body").is_some() {
        let owner = reader.define(name, Kind::Module, ExprId::UNKNOWN);
        return body(reader, node, ScopeKind::Module, Some(owner), Vec::new());
    }
    let mut path: Vec<_> = paths::inline_modules(reader).map(|it| reader.facts[it].clone()).collect();
    path.push("self".to_owned());
    path.reverse();
    let path = file
        .map_or_else(|| format!("{}::{}", path.join("::"), reader.text(name)), |file| format!("./{file}"));
    let value = reader.import(&path, name);
    reader.define(name, Kind::Module, value);
}

fn function<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let owner = define(reader, node, Kind::Function, ExprId::UNKNOWN);
    reader.within(ScopeKind::Function, owner, |reader| {
        types::parameters(reader, node);
        let returned = types::declared(reader, node, "return_type");
        if let Some(owner) = owner {
            reader.binding(owner).value = returned;
        }
        parameters(reader, node, ExprId::UNKNOWN);
        node.child_by_field_name("body").map(|body| list(reader, body));
    });
}

fn with_members<'a>(reader: &mut FactReader<'a>, node: Node<'a>, kind: Kind) {
    let owner = define(reader, node, kind, ExprId::UNKNOWN);
    reader.with_parameters(node, types::parameters, |reader| {
        let bounds = node.child_by_field_name("bounds").into_iter().flat_map(parts);
        let bases = bounds.map(|bound| reader.read_with(types::read, bound)).collect();
        body(reader, node, ScopeKind::Type, owner, bases);
    });
}

fn body<'a>(
    reader: &mut FactReader<'a>,
    item: Node<'a>,
    kind: ScopeKind,
    owner: Option<BindingId>,
    bases: Vec<ExprId>,
) {
    reader.within(kind, owner, |reader| {
        bases.into_iter().for_each(|base| reader.inherit(base));
        let Some(body) = item.child_by_field_name("body") else { return };
        if body.kind() != "ordered_field_declaration_list" {
            list(reader, body);
            return;
        }
        for (at, field) in body.children_by_field_name("type", &mut body.walk()).enumerate() {
            let of_type = reader.read_with(types::read, field);
            let value = reader.add(Expr::Instance(of_type));
            if let Some(name) = POSITIONS.get(at) {
                let position = reader.bind_as(name, field, Meaning::Local, value);
                reader.binding(position).reach = Reach::Outside;
            }
        }
    });
}
