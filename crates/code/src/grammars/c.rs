//! C and C++.

use tree_sitter::Node;

use super::{Grammar, c_branches, c_macros};
use crate::site::{Definition, Site, child_of_kind, is_capitals};
use crate::symbol::Kind;

pub(super) const C: Grammar = Grammar {
    prepare: |text| {
        let mut bytes = text.as_bytes().to_vec();
        c_macros::blank_out(text, &mut bytes);
        c_branches::blank_out(text, &mut bytes);
        Some(bytes.into())
    },
    wrappers: &["template_declaration", "friend_declaration"],
    attributes: &["attribute_declaration"],
    bulk: &["initializer_list"],
    ..Grammar::new(|| tree_sitter_c::LANGUAGE.into(), define, imports)
};
pub(super) const CPP: Grammar = Grammar { parser: || tree_sitter_cpp::LANGUAGE.into(), ..C };

const TYPES: &[(&str, Kind)] = &[
    ("struct_specifier", Kind::Struct),
    ("union_specifier", Kind::Struct),
    ("class_specifier", Kind::Class),
    ("enum_specifier", Kind::Enum),
    ("namespace_definition", Kind::Module),
];

fn define(site: &Site) -> Option<Definition> {
    match site.kind {
        "function_definition" => function(site),
        "declaration" | "field_declaration" if !site.is_local() => function(site).or_else(|| variable(site)),
        "type_definition" => {
            let members = site.field("type")?.child_by_field_name("body");
            let (name, _) = declared(site.field("declarator")?);
            let shape = TYPES.iter().find(|(shape, _)| {
                members.is_some() && site.field("type").is_some_and(|node| node.kind() == *shape)
            });
            Some(site.define(shape.map_or(Kind::Type, |&(_, kind)| kind), name, members))
        }
        "alias_declaration" | "concept_definition" => {
            Some(site.define(Kind::Type, site.field("name")?, None))
        }
        "preproc_def" | "preproc_function_def" if !is_include_guard(site) => {
            Some(site.value(Kind::Macro, site.field("name")?, site.field("value")))
        }
        "enum_specifier" if site.field("name").is_none() && site.above(1) != "type_definition" => {
            Some(site.define(Kind::Enum, site.node.child(0)?, site.field("body")))
        }
        _ => {
            let definition = site.listed(TYPES).filter(|_| site.field("body").is_some())?;
            let alias =
                site.ancestors.last()?.child_by_field_name("declarator").map(|alias| site.text(alias));
            let repeats_alias = site.above(1) == "type_definition" && alias == Some(&definition.name);
            let name = without_arguments(&definition.name);
            (!repeats_alias).then(|| definition.named(&name))
        }
    }
}

fn is_include_guard(site: &Site) -> bool {
    site.field("value").is_none() && site.above(1) == "preproc_ifdef" && site.above(2) == "translation_unit"
}

/// The name inside a declarator, with its parameters if it declares a function rather than a function pointer.
pub(crate) fn declared(mut declarator: Node) -> (Node, Option<Node>) {
    let mut parameters = None;
    loop {
        match declarator.kind() {
            "function_declarator" => parameters = declarator.child_by_field_name("parameters"),
            "operator_cast" => return (declarator, declarator.child_by_field_name("declarator")),
            "parenthesized_declarator" | "attributed_declarator" => {}
            kind if kind.ends_with("_declarator") => parameters = None,
            _ => return (declarator, parameters),
        }
        match declarator.child_by_field_name("declarator").or_else(|| declarator.named_child(0)) {
            Some(inner) => declarator = inner,
            None => return (declarator, parameters),
        }
    }
}

fn function(site: &Site) -> Option<Definition> {
    let (name, parameters) = declared(site.field("declarator")?);
    let text = site.text(name);
    // A conversion operator's name node includes its parameters.
    let is_conversion = text.contains("operator ") && text.contains("()");
    let text = if is_conversion { text.split("()").next()? } else { parameters.map(|_| text)? };
    let body = site.field("body").or_else(|| child_of_kind(site.node, "try_statement"));
    let has_type = site.field("type").is_some();
    // An unknown macro makes a namespace or a loop look like a function.
    if site.field("type").is_some_and(|keyword| site.text(keyword) == "namespace")
        || (site.is_local() && site.within != Some(Kind::Test))
    {
        return None;
    }
    let kind = if text.contains("::") { Kind::Method } else { Kind::Function };
    let mut definition = site.define(kind, name, body).named(&without_arguments(text));
    if !has_type && text.contains("TEST") && is_capitals(text) && body.is_some() {
        let title = site.text(parameters?).trim_matches(['(', ')', '"']).replace(", ", ".");
        definition = Definition { kind: Kind::Test, ..definition.named(&title) };
    }
    if let Some(initializers) = child_of_kind(site.node, "field_initializer_list") {
        definition.head_end = initializers.start_byte();
    }
    Some(definition)
}

fn variable(site: &Site) -> Option<Definition> {
    if site.within.is_some_and(|kind| kind != Kind::Module) || site.node.has_error() {
        return None;
    }
    let declarator = site.field("declarator")?;
    let is_constant =
        child_of_kind(site.node, "type_qualifier").is_some_and(|word| site.text(word).starts_with("const"));
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    let mut definition = site.value(kind, declared(declarator).0, declarator.child_by_field_name("value"));
    if let Some(members) = site.field("type").and_then(|shape| shape.child_by_field_name("body")) {
        definition.head_end = members.start_byte();
    }
    Some(definition)
}

/// Removes template arguments: `Stack<T>::push` becomes `Stack::push`.
fn without_arguments(name: &str) -> String {
    let (scope, operator) = name.split_at(name.find("operator").unwrap_or(name.len()));
    let mut depth = 0_usize;
    let outside = scope.chars().filter(|&c| {
        let was_outside = depth == 0;
        depth = (depth + usize::from(c == '<')).saturating_sub(usize::from(c == '>'));
        was_outside && depth == 0 && !c.is_whitespace()
    });
    outside.chain(operator.chars()).collect()
}

fn imports<'a>(site: &Site<'a>) -> Option<Vec<&'a str>> {
    match site.kind {
        "preproc_include" => Some(vec![site.unquoted(site.field("path")?)]),
        "using_declaration" => Some(Vec::new()),
        _ => None,
    }
}
