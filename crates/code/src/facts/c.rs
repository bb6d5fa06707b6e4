//! The facts of C and C++. A declaration and its definition are both definitions, of one symbol.

use tree_sitter::Node;

use super::reader::{FactReader, parts};
use super::shape::{
    Generics, Shape, declare, declare_each, declared, namespace, private_alias, read_except, select,
};
use super::{BindingId, Expr, ExprId, Reach, Role, ScopeId, ScopeKind};
use crate::grammars::c_declarator;
use crate::site::{child_of_kind, is_capitals};
use crate::symbol::Kind;

const BASES: &[&str] = &["base_class_clause"];
const GENERICS: Generics = Generics {
    wrappers: "unique_ptr shared_ptr optional make_unique make_shared static_cast dynamic_cast \
               reinterpret_cast const_cast",
    collections: "vector deque list set unordered_set span map unordered_map",
};

pub(super) fn read<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> ExprId {
    let field = |name| node.child_by_field_name(name);
    let shape = match node.kind() {
        "identifier" | "namespace_identifier" => Shape::Name,
        "type_identifier" => Shape::TypeName,
        "this" => Shape::This,
        "string_literal" | "number_literal" | "primitive_type" | "sized_type_specifier" => Shape::Foreign,
        "parenthesized_expression" | "dependent_type" => Shape::Wrapper,
        "pointer_expression" => Shape::Just("argument"),
        "type_descriptor" => Shape::Just("type"),
        "field_expression" => Shape::Member("argument", "field"),
        "call_expression" => Shape::Call("function"),
        "new_expression" => Shape::Call("type"),
        "cast_expression" | "compound_literal_expression" => Shape::Cast("type"),
        "conditional_expression" => Shape::Either("consequence", "alternative"),
        "assignment_expression" => Shape::Assignment,
        "compound_statement" | "for_statement" | "if_statement" | "while_statement" | "catch_clause"
        | "lambda_expression" => Shape::Block,
        "for_range_loop" => Shape::Loop("declarator", "right"),
        "type_parameter_declaration"
        | "optional_type_parameter_declaration"
        | "variadic_type_parameter_declaration" => Shape::TypeParameter,
        // Indexing may apply to a pointer, which stands for its target, or to a collection, so both are kept.
        "subscript_expression" => {
            let whole = Shape::Just("argument").read(reader, node);
            let element = reader.add(Expr::Element(whole));
            return reader.add(Expr::Either(whole, element));
        }
        "field_identifier" => return reader.member(ExprId::UNKNOWN, node),
        "qualified_identifier" | "template_type" | "template_function" => {
            let (of, name) = qualified(reader, node);
            let (bare, list) = (name.child_by_field_name("name"), name.child_by_field_name("arguments"));
            let head = select(reader, of, bare.unwrap_or(name));
            return GENERICS.apply(reader, head, list);
        }
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            return record(reader, node, None);
        }
        "namespace_definition" => return namespace(reader, node),
        "field_initializer" => {
            let (own, name) = (reader.add(Expr::This(reader.scope)), child_of_kind(node, "field_identifier"));
            let written = name.map_or(ExprId::UNKNOWN, |name| reader.member(own, name));
            reader.mark(written, Role::Write);
            return read_except(reader, node, &[name]);
        }
        "alias_declaration" => {
            let value = reader.read_field(node, "type");
            field("name").map(|name| reader.define(name, Kind::Type, value));
            Shape::Ignored
        }
        _ => statement(reader, node),
    };
    shape.read(reader, node)
}

/// Reads the node if it is a declaration. Returns `Ignored` if so, or else the shape to read it as.
fn statement<'a>(reader: &mut FactReader<'a>, node: Node<'a>) -> Shape {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "preproc_include" => {
            let path = field("path").map_or("", |path| reader.text(path).trim_matches(['"', '<', '>']));
            reader.import(path, node);
        }
        "preproc_def" | "preproc_function_def" => define_macro(reader, node),
        "function_definition"
        | "declaration"
        | "field_declaration"
        | "type_definition"
        | "parameter_declaration"
        | "optional_parameter_declaration"
        | "variadic_parameter_declaration" => {
            declaration(reader, node);
        }
        "parameter_list" if !matches!(reader.scope_kind(), ScopeKind::Function | ScopeKind::Block) => {
            return Shape::Block;
        }
        // Template parameters are bound in the current scope, where the templated item is declared.
        "template_parameter_list" => {
            let first = reader.facts.bindings.len();
            reader.within(ScopeKind::Block, None, |reader| reader.read_children(node));
            for binding in &mut reader.facts.bindings[first..] {
                (binding.scope, binding.reach) = (reader.scope, Reach::Inside);
            }
        }
        "enumerator" => {
            reader.read_field(node, "value");
            field("name").map(|name| reader.define(name, Kind::Constant, ExprId::FOREIGN));
        }
        "using_declaration" => {
            let value = reader.read_children(node);
            let name = std::iter::successors(parts(node).last(), |it| it.child_by_field_name("name")).last();
            match name {
                Some(name) if child_of_kind(node, "namespace").is_none() => _ = reader.alias(name, value),
                _ => reader.glob(value),
            }
        }
        "namespace_alias_definition" => {
            let names = parts(node).last().map(super::shape::segments).unwrap_or_default();
            let value = super::shape::path(reader, None, names);
            field("name").into_iter().for_each(|name| private_alias(reader, name, value));
        }
        _ => return Shape::Plain,
    }
    Shape::Ignored
}

/// Reads the qualifier before the last `::`, and returns it with the final name.
fn qualified<'a>(reader: &mut FactReader<'a>, mut node: Node<'a>) -> (Option<ExprId>, Node<'a>) {
    let mut of = None;
    while node.kind() == "qualified_identifier"
        && let Some(name) = node.child_by_field_name("name").filter(Node::is_named)
    {
        of = Some(match node.child_by_field_name("scope") {
            Some(scope) => select(reader, of, scope),
            None => reader.import("", node),
        });
        node = name;
    }
    (of, node)
}

/// A struct, class or enumeration, which takes the name of its `typedef` if it has none.
fn record<'a>(reader: &mut FactReader<'a>, node: Node<'a>, alias: Option<Node<'a>>) -> ExprId {
    let name = node.child_by_field_name("name");
    let Some(body) = node.child_by_field_name("body") else { return reader.read_field(node, "name") };
    let outer = reader.scope;
    let kind = match node.kind() {
        "class_specifier" => Kind::Class,
        "enum_specifier" => Kind::Enum,
        _ => Kind::Struct,
    };
    let bases = parts(node).filter(|part| BASES.contains(&part.kind())).flat_map(parts);
    let bases: Vec<_> =
        bases.filter(|it| it.kind() != "access_specifier").map(|it| reader.read(it)).collect();
    let owner = name.or(alias).map(|name| {
        let name = enter_qualifier(reader, name);
        reader.define(name, kind, ExprId::UNKNOWN)
    });
    let is_scoped =
        kind != Kind::Enum || matches!(node.child(1).map(|it| it.kind()), Some("class" | "struct"));
    reader.open(ScopeKind::Type, owner);
    let own = reader.add(Expr::ThisType(reader.scope));
    bases.into_iter().for_each(|base| reader.inherit(base));
    if !is_scoped {
        reader.scope = outer;
    }
    reader.read(body);
    reader.scope = outer;
    own
}

/// For `A::b`, opens an extension scope of `A`. Returns the unqualified name.
fn enter_qualifier<'a>(reader: &mut FactReader<'a>, path: Node<'a>) -> Node<'a> {
    let (home, name) = qualified(reader, path);
    if let Some(home) = home {
        reader.open(ScopeKind::Extension(home), None);
    }
    reader.read_field(name, "arguments");
    name.child_by_field_name("name").unwrap_or(name)
}

fn declaration<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let mut cursor = node.walk();
    let mut declarators: Vec<_> = node.children_by_field_name("declarator", &mut cursor).collect();
    let specifier = node.child_by_field_name("type");
    let is_typedef = node.kind() == "type_definition";
    let first = declarators.first().copied().filter(|name| is_typedef && name.kind() == "type_identifier");
    let of_type = match specifier {
        // `typedef struct a { .. } a` is one symbol, and so is `typedef struct a a`.
        Some(shape)
            if shape.kind().ends_with("_specifier")
                && first.is_some_and(|first| match shape.child_by_field_name("name") {
                    Some(tag) => reader.text(tag) == reader.text(first),
                    None => shape.child_by_field_name("body").is_some(),
                }) =>
        {
            let of_type = record(reader, shape, first);
            declarators.remove(0);
            Some(of_type)
        }
        Some(_) if is_typedef => Some(reader.read_field(node, "type")),
        _ => declared(reader, node),
    };
    if declarators.is_empty()
        && let Some(Expr::Instance(inner)) = of_type.map(|value| reader.facts[value])
        && specifier.is_some_and(|shape| shape.child_by_field_name("name").is_none())
        && node.kind() == "field_declaration"
    {
        // The members of an anonymous union are members of the enclosing type.
        reader.inherit(inner);
    }
    for declarator in declarators {
        let outer = reader.scope;
        declare_one(reader, node, declarator, of_type);
        reader.scope = outer;
    }
}

fn declare_one<'a>(
    reader: &mut FactReader<'a>,
    node: Node<'a>,
    declarator: Node<'a>,
    of_type: Option<ExprId>,
) {
    let (path, parameters) = c_declarator(declarator);
    let is_local = matches!(reader.scope_kind(), ScopeKind::Function | ScopeKind::Block);
    if path.kind().starts_with("abstract_") || path.kind() == "parameter_list" {
        reader.read(declarator);
        return;
    }
    let name = enter_qualifier(reader, path);
    let value = of_type.unwrap_or(ExprId::UNKNOWN);
    let has = |kind, word| parts(node).any(|part| part.kind() == kind && reader.text(part).starts_with(word));
    let (is_static, is_constant) = (has("storage_class_specifier", "static"), has("type_qualifier", "const"));
    let is_member = matches!(reader.scope_kind(), ScopeKind::Type | ScopeKind::Extension(_));
    let binding = if node.kind() == "type_definition" {
        rest_of(reader, declarator, path);
        reader.define(name, Kind::Type, value)
    } else if let Some(parameters) = parameters.filter(|_| !is_local || node.kind() == "function_definition")
    {
        // `TEST(Suite, Name) { .. }`, or a loop that a macro makes.
        let is_macro = is_local || (of_type.is_none() && !is_member && is_capitals(reader.text(name)));
        let owner = (!is_macro).then(|| reader.define(name, Kind::Function, value));
        if is_macro {
            let used = reader.name(name);
            reader.call(used);
        }
        function(reader, node, parameters, owner);
        let Some(owner) = owner else { return };
        if is_member && node.child_by_field_name("type").is_none() {
            reader.binding(owner).reach = Reach::Outside;
        }
        owner
    } else {
        let initial = rest_of(reader, declarator, path);
        let assigned = [reader.read_field(node, "value"), reader.read_field(node, "default_value"), initial];
        let value = of_type.or(assigned.into_iter().find(|&it| it != ExprId::UNKNOWN)).unwrap_or(value);
        if declarator
            .named_child(0)
            .is_some_and(|it| reader.text(it).trim_start_matches('&').starts_with('['))
        {
            return declare_each(reader, declarator.named_child(0).unwrap_or(name), ExprId::UNKNOWN);
        }
        let kind = if is_constant && !is_member { Kind::Constant } else { Kind::Variable };
        declare(reader, name, if is_member { Kind::Property } else { kind }, value)
    };
    if is_static && !is_member && !is_local {
        reader.binding(binding).reach = Reach::Inside;
    }
}

/// Reads the array sizes, parameters and initial value around a declarator's name, and returns the value.
fn rest_of<'a>(reader: &mut FactReader<'a>, declarator: Node<'a>, name: Node<'a>) -> ExprId {
    let inner = |it: &Node<'a>| it.child_by_field_name("declarator").or_else(|| it.named_child(0));
    for layer in std::iter::successors(Some(declarator), inner).take_while(|layer| *layer != name) {
        reader.read_field(layer, "size");
        if let Some(list) = layer.child_by_field_name("parameters") {
            reader.within(ScopeKind::Block, None, |reader| reader.read(list));
        }
    }
    reader.read_field(declarator, "value")
}

fn function<'a>(reader: &mut FactReader<'a>, node: Node<'a>, parameters: Node<'a>, owner: Option<BindingId>) {
    reader.within(ScopeKind::Function, owner, |reader| {
        reader.read(parameters);
        if node.kind() == "function_definition" {
            read_except(
                reader,
                node,
                &[node.child_by_field_name("type"), node.child_by_field_name("declarator")],
            );
        }
    });
}

/// The grammar leaves a macro's body as text, so each word in it is a use.
fn define_macro<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let Some(name) = node.child_by_field_name("name") else { return };
    let (outer, owner) = (reader.scope, reader.define(name, Kind::Macro, ExprId::UNKNOWN));
    reader.binding(owner).scope = ScopeId::FILE;
    let Some(body) = node.child_by_field_name("value") else { return };
    reader.open(ScopeKind::Function, Some(owner));
    let parameters = node.child_by_field_name("parameters").into_iter().flat_map(parts);
    parameters.for_each(|name| _ = reader.local(name, ExprId::UNKNOWN));
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for (row, line) in reader.text(body).lines().enumerate() {
        // Splitting at quotes leaves the string literals in the odd pieces, which are skipped.
        for mut rest in line.split('"').step_by(2) {
            while let Some(start) = rest.find(is_word) {
                let (gap, tail) = rest.split_at(start);
                let (word, after) = tail.split_at(tail.find(|c| !is_word(c)).unwrap_or(tail.len()));
                rest = after;
                let is_pasted = gap.trim_end().ends_with("##") || after.trim_start().starts_with("##");
                if is_pasted || word.starts_with(|c: char| c.is_ascii_digit()) {
                    continue;
                }
                let mut used = reader.use_of(word, body);
                used.line += row as u32;
                used.role = if after.starts_with('(') { Role::Call } else { Role::Read };
                let is_member = [".", "->", "::"].iter().any(|mark| gap.ends_with(mark));
                reader.add(if is_member { Expr::Member(ExprId::UNKNOWN, used) } else { Expr::Name(used) });
            }
        }
    }
    reader.scope = outer;
}
