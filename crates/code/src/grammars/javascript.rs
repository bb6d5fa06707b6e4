//! JavaScript, TypeScript and TSX, whose grammars share their names for nodes.

use std::borrow::Cow;

use tree_sitter::Node;

use super::Grammar;
use crate::site::{Content, Definition, Site, children};
use crate::symbol::Kind;

pub(super) const JAVASCRIPT: Grammar = Grammar {
    wrappers: &["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
    attributes: &["decorator"],
    bulk: &["statement_block", "array", "object"],
    directives: &[
        "<reference",
        "<amd-",
        "@ts-",
        "@jsx",
        "@flow",
        "@vite-ignore",
        "@jest-environment",
        "@vitest-environment",
        "webpackChunkName",
        "webpackIgnore",
        "__PURE__",
        "@__PURE__",
    ],
    ..Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), define, imports)
};
pub(super) const TYPESCRIPT: Grammar = Grammar {
    parser: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    prepare: |text| hide_variance(text).map(|bytes| separate_signatures(text, bytes)),
    ..JAVASCRIPT
};
pub(super) const TSX: Grammar =
    Grammar { parser: || tree_sitter_typescript::LANGUAGE_TSX.into(), ..TYPESCRIPT };

const DEFINITIONS: &[(&str, Kind)] = &[
    ("function_declaration", Kind::Function),
    ("generator_function_declaration", Kind::Function),
    ("function_signature", Kind::Function),
    ("method_definition", Kind::Method),
    ("method_signature", Kind::Method),
    ("abstract_method_signature", Kind::Method),
    ("class_declaration", Kind::Class),
    ("abstract_class_declaration", Kind::Class),
    ("interface_declaration", Kind::Interface),
    ("enum_declaration", Kind::Enum),
    ("internal_module", Kind::Module),
];

/// Blanks the `in` and `out` of `Sink<in A, out B>`, which the grammar cannot parse.
fn hide_variance(text: &str) -> Option<Cow<'_, [u8]>> {
    let mut bytes = Cow::Borrowed(text.as_bytes());
    for (at, _) in text.match_indices(['<', ',']) {
        let parameter = text[at + 1..].trim_start();
        let name = ["in out ", "in ", "out "].iter().find_map(|variance| parameter.strip_prefix(variance));
        if let Some(name) = name.filter(|name| name.starts_with(char::is_uppercase)) {
            bytes.to_mut()[text.len() - parameter.len()..text.len() - name.len()].fill(b' ');
        }
    }
    Some(bytes)
}

/// Puts `;` before a line like `<T>(value: T): T`, which would else parse as the previous line's type arguments.
fn separate_signatures<'t>(text: &str, mut bytes: Cow<'t, [u8]>) -> Cow<'t, [u8]> {
    let (mut start, mut previous) = (0, "");
    for line in text.split_inclusive('\n') {
        let (indent, code) = (line.len() - line.trim_start_matches([' ', '\t']).len(), line.trim());
        let ends_type = previous.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '>' | ']'));
        if indent > 0
            && code.starts_with('<')
            && code.contains(">(")
            && ends_type
            && !previous.ends_with("=>")
        {
            bytes.to_mut()[start + indent - 1] = b';';
        }
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            previous = code;
        }
        start += line.len();
    }
    bytes
}

fn define(site: &Site) -> Option<Definition> {
    match site.kind {
        "variable_declarator" => variable(site),
        "field_definition" => callable(site, site.field("property")?, site.field("value")?),
        "public_field_definition" => callable(site, site.field("name")?, site.field("value")?),
        "pair" if !site.is_local() => {
            let key = site.field("key")?;
            Some(callable(site, key, site.field("value")?)?.named(site.unquoted(key)))
        }
        "assignment_expression" => {
            let (target, value) = (site.field("left")?, site.field("right")?);
            let name = site.text(target);
            if let Some(definition) = callable(site, target, value) {
                return Some(definition.named(&name.replace(".prototype.", ".")));
            }
            let is_export = name.starts_with("module.exports") || name.starts_with("exports.");
            (is_export && site.above(2) == "program").then(|| binding(site, Kind::Variable, target, value))
        }
        "export_statement" => {
            let keyword = children(site.node).find(|child| child.kind() == "default")?;
            let value = site.field("value")?;
            callable(site, keyword, value).or_else(|| Some(binding(site, Kind::Constant, keyword, value)))
        }
        "type_alias_declaration" => {
            let members = site.field("value").filter(|value| value.kind() == "object_type");
            Some(site.define(Kind::Type, site.field("name")?, members))
        }
        "module" => {
            let name = site.field("name")?;
            Some(site.define(Kind::Module, name, site.field("body")).named(site.unquoted(name)))
        }
        "method_signature" if site.above(1) == "object_type" && site.within != Some(Kind::Type) => None,
        "call_expression" => test_block(site),
        _ => site.listed(DEFINITIONS),
    }
}

pub(crate) fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// A function or class that takes its name from what it is assigned to.
fn callable(site: &Site, name: Node, value: Node) -> Option<Definition> {
    let kind =
        if value.kind() == "class" { Kind::Class } else { is_function(value).then_some(Kind::Function)? };
    Some(site.define(kind, name, value.child_by_field_name("body")))
}

fn variable(site: &Site) -> Option<Definition> {
    let name = site.field("name")?;
    let is_outer = matches!(site.above(2), "program" | "export_statement" | "ambient_declaration")
        || matches!(site.above(3), "internal_module" | "module");
    let is_constant = site.ancestors.last()?.child(0)?.kind() == "const";
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    let Some(value) = site.field("value") else { return is_outer.then(|| site.value(kind, name, None)) };
    if name.kind() != "identifier" {
        return None;
    }
    callable(site, name, wrapped_function(site, value).unwrap_or(value))
        .or_else(|| is_outer.then(|| binding(site, kind, name, value)))
}

/// The function inside `memo(() => …)` and similar wrappers, which return an equivalent function.
fn wrapped_function<'a>(site: &Site, call: Node<'a>) -> Option<Node<'a>> {
    let callee = site.text(call.child_by_field_name("function")?).rsplit('.').next()?;
    let first = call.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(callee, "memo" | "forwardRef" | "useCallback") && is_function(first)).then_some(first)
}

/// A named value. An object with methods shows its members, as a class does.
fn binding(site: &Site, kind: Kind, name: Node, value: Node) -> Definition {
    let is_method = |member: Node| {
        member.kind() == "method_definition" || member.child_by_field_name("value").is_some_and(is_function)
    };
    if value.kind() == "object" && children(value).any(is_method) {
        return site.define(kind, name, Some(value));
    }
    site.value(kind, name, Some(value))
}

fn test_block(site: &Site) -> Option<Definition> {
    if site.above(1) != "expression_statement" {
        return None;
    }
    let mut words = site.text(site.field("function")?).split(['.', '(', '`']);
    let is_group = match (words.next()?, words.next()) {
        ("describe" | "context" | "suite" | "xdescribe" | "fdescribe", _) | ("test", Some("describe")) => {
            true
        }
        ("it" | "test" | "specify" | "xit" | "fit", _) => false,
        _ => return None,
    };
    let arguments = site.field("arguments")?;
    let title = arguments.named_child(0).filter(|title| !is_function(*title))?;
    let body = children(arguments).find(|argument| is_function(*argument))?.child_by_field_name("body");
    let block = site.define(Kind::Test, title, body).named(site.unquoted(title));
    Some(if is_group { block.holding(Content::Scope) } else { block })
}

fn required<'a>(site: &Site<'a>, call: Node) -> Option<&'a str> {
    let callee = call.child_by_field_name("function")?;
    let path = call.child_by_field_name("arguments")?.named_child(0)?;
    (matches!(site.text(callee), "require" | "import") && path.kind() == "string")
        .then(|| site.unquoted(path))
}

fn imports<'a>(site: &Site<'a>) -> Option<Vec<&'a str>> {
    match site.kind {
        "import_statement" | "import_require_clause" => {
            Some(Vec::from_iter(site.field("source").map(|path| site.unquoted(path))))
        }
        "export_statement" if site.field("declaration").is_none() && site.field("value").is_none() => {
            Some(Vec::from_iter(site.field("source").map(|path| site.unquoted(path))))
        }
        "variable_declarator" => Some(vec![required(site, site.field("value")?)?]),
        "call_expression" => Some(vec![required(site, site.node)?]),
        _ => None,
    }
}
