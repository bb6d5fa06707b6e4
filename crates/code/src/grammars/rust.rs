//! Rust.

use super::Grammar;
use crate::site::{Content, Definition, Site, children};
use crate::symbol::Kind;

pub(super) const RUST: Grammar = Grammar {
    attributes: &["attribute_item"],
    has_inner_docs: true,
    prepare: super::rust_macros::prepare,
    ..Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), define, imports)
};

const DEFINITIONS: &[(&str, Kind)] = &[
    ("function_item", Kind::Function),
    ("function_signature_item", Kind::Function),
    ("struct_item", Kind::Struct),
    ("union_item", Kind::Struct),
    ("enum_item", Kind::Enum),
    ("trait_item", Kind::Trait),
    ("type_item", Kind::Type),
    ("associated_type", Kind::Type),
    ("const_item", Kind::Constant),
    ("static_item", Kind::Constant),
    ("mod_item", Kind::Module),
];

fn define(site: &Site) -> Option<Definition> {
    match site.kind {
        "impl_item" => {
            let mut name = site.field("type")?;
            while let Some(inner) =
                name.child_by_field_name("type").or_else(|| name.child_by_field_name("name"))
            {
                name = inner;
            }
            Some(site.define(Kind::Impl, name, site.field("body")))
        }
        "macro_definition" => {
            let open = children(site.node).find(|child| matches!(child.kind(), "{" | "(" | "["))?;
            let close = children(site.node).filter(|child| matches!(child.kind(), "}" | ")" | "]")).last()?;
            let rules = Content::Body(open.end_byte()..close.start_byte());
            Some(site.define(Kind::Macro, site.field("name")?, Some(open)).holding(rules))
        }
        // A macro call at item level may define items, so it is listed in the outline.
        "macro_invocation" if matches!(site.above(1), "source_file" | "declaration_list") => {
            let name = site.field("macro")?;
            let call = site.define(Kind::Macro, name, children(site.node).last());
            Some(call.named(&format!("{}!", site.text(name))))
        }
        "struct_item" if site.field("body").is_some_and(|body| body.kind().starts_with("ordered")) => {
            Some(site.define(Kind::Struct, site.field("name")?, None))
        }
        _ => site.listed(DEFINITIONS),
    }
}

fn imports<'a>(site: &Site<'a>) -> Option<Vec<&'a str>> {
    let path = match site.kind {
        "extern_crate_declaration" => site.field("name")?,
        "use_declaration" => site.field("argument")?,
        _ => return None,
    };
    let paths = if path.kind() == "use_list" { children(path).collect() } else { vec![path] };
    let named = paths.into_iter().filter(|path| path.is_named() && !path.is_extra());
    let module = |path: tree_sitter::Node| match path.kind() {
        "scoped_use_list" | "use_as_clause" => site.text(path.child_by_field_name("path").unwrap_or(path)),
        _ => site.text(path).trim_end_matches("::*"),
    };
    Some(named.map(module).collect())
}
