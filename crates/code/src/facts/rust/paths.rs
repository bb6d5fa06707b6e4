//! Paths and `use` trees.
//!
//! An import is `crate`, `self` or a run of `super`, with any modules below it; the name of a crate; or `./FILE`.

use std::collections::{BTreeSet, HashMap, HashSet};

use tree_sitter::Node;

use super::types;
use crate::facts::reader::{FactReader, parts};
use crate::facts::{Expr, ExprId, Import, ImportId, Meaning, NameId, Role, ScopeKind, Use};
use crate::site::child_of_kind;
use crate::symbol::Kind;

/// Real paths are shorter. The limit bounds the cost of a `use` tree, which repeats its prefix for every leaf.
const MAX_SEGMENTS: usize = 32;

/// The names of the `mod` blocks around the current scope, innermost first.
pub(super) fn inline_modules<'r>(reader: &'r FactReader) -> impl Iterator<Item = NameId> + 'r {
    let facts = &reader.facts;
    let modules = facts.outward(reader.scope).filter(|&scope| facts[scope].kind == ScopeKind::Module);
    modules.filter_map(|scope| Some(facts[facts[scope].owner?].name))
}

fn segments(path: Node) -> Vec<Node> {
    let is_scoped = |node: &Node| matches!(node.kind(), "scoped_identifier" | "scoped_type_identifier");
    let heads = std::iter::successors(Some(path), |node| {
        node.child_by_field_name("path").filter(|_| is_scoped(node))
    });
    let names =
        heads.filter_map(|node| if is_scoped(&node) { node.child_by_field_name("name") } else { Some(node) });
    let mut names: Vec<_> = names.take(MAX_SEGMENTS).collect();
    names.reverse();
    names
}

pub(super) fn read<'a>(reader: &mut FactReader<'a>, path: Node<'a>) -> ExprId {
    follow(reader, &segments(path))
}

/// What a path stands for. Each segment before the last names a module or a type, never a value.
pub(super) fn follow<'a>(reader: &mut FactReader<'a>, path: &[Node<'a>]) -> ExprId {
    let Some(&head) = path.first() else { return ExprId::UNKNOWN };
    let is_keyword = |node: &&Node| matches!(reader.text(**node), "crate" | "$crate" | "self" | "super");
    let keywords = path.iter().take_while(is_keyword).count();
    let start = match head.kind() {
        _ if keywords > 0 => anchor(reader, &path[..keywords]),
        "identifier" | "type_identifier" if reader.text(head) == "Self" => {
            reader.add(Expr::ThisType(reader.scope))
        }
        "identifier" | "type_identifier" => reader.name(head),
        _ => reader.read_with(types::read, head),
    };
    path[keywords.max(1)..].iter().fold(start, |of, &name| {
        reader.mark(of, Role::Type);
        reader.member(of, name)
    })
}

/// The module that a run of `crate`, `self` and `super` names.
fn anchor<'a>(reader: &mut FactReader<'a>, keywords: &[Node<'a>]) -> ExprId {
    let at = keywords[0];
    if reader.text(at).ends_with("crate") {
        return reader.import("crate", at);
    }
    let upward = keywords.iter().filter(|keyword| reader.text(**keyword) == "super").count();
    let inline: Vec<_> = inline_modules(reader).collect();
    match inline.get(upward) {
        Some(&name) => {
            let used = Use { name, role: Role::Type, ..reader.use_of("self", at) };
            reader.add(Expr::Name(used))
        }
        None if upward == inline.len() => reader.import("self", at),
        None => reader.import(&vec!["super"; upward - inline.len()].join("::"), at),
    }
}

pub(super) fn use_declaration<'a>(reader: &mut FactReader<'a>, node: Node<'a>) {
    let role = if child_of_kind(node, "visibility_modifier").is_some() { Role::Export } else { Role::Import };
    if let Some(tree) = node.child_by_field_name("argument") {
        use_tree(reader, tree, &[], role);
    }
}

fn use_tree<'a>(reader: &mut FactReader<'a>, tree: Node<'a>, start: &[Node<'a>], role: Role) {
    let own = match tree.kind() {
        "use_list" => None,
        "use_wildcard" => parts(tree).next(),
        "scoped_use_list" | "use_as_clause" => tree.child_by_field_name("path"),
        _ => Some(tree),
    };
    let own = own.map(segments).unwrap_or_default();
    let is_start_itself = !start.is_empty() && matches!(own[..], [only] if only.kind() == "self");
    let path: Vec<_> =
        start.iter().chain(own.iter().filter(|_| !is_start_itself)).copied().take(MAX_SEGMENTS).collect();
    match tree.kind() {
        "use_list" | "scoped_use_list" => {
            for branch in parts(tree.child_by_field_name("list").unwrap_or(tree)) {
                reader.deeper(|reader| use_tree(reader, branch, &path, role));
            }
        }
        // `use super::*` adds nothing, since lookups from a `mod` block already search the enclosing scopes.
        "use_wildcard"
            if reader.scope_kind() == ScopeKind::Module
                && matches!(path[..], [only] if only.kind() == "super") => {}
        "use_wildcard" => {
            let of = follow(reader, &path);
            reader.mark(of, Role::Type);
            reader.glob(of);
        }
        _ => {
            let value = follow(reader, &path);
            let name = tree.child_by_field_name("alias").or(path.last().copied());
            // `use name;` brings nothing new into scope.
            if let Some(name) = name.filter(|name| path != [*name]) {
                reader.alias(name, value);
            }
            reader.mark(value, role);
        }
    }
}

/// Turns each path's first segment into a crate, where nothing in the file gives it another meaning.
pub(super) fn find_crates(reader: &mut FactReader) {
    let facts = &mut reader.facts;
    let root_of = |value: ExprId| {
        let chain = std::iter::successors(Some(facts[value]), |expr| match expr {
            Expr::Member(of, _) => Some(facts[*of]),
            _ => None,
        });
        chain.last().and_then(Expr::as_use).map(|used| used.name)
    };
    let modules = facts.bindings.iter().filter(|binding| match binding.meaning {
        Meaning::Alias => root_of(binding.value) != Some(binding.name),
        meaning => meaning == Meaning::Definition(Kind::Module),
    });
    let modules: HashSet<_> = modules.map(|binding| binding.name).collect();
    let has_globs = facts.scopes.iter().any(|scope| !scope.globs.is_empty());
    let mut crates = HashMap::new();
    for at in 0..facts.exprs.len() {
        let Expr::Name(used) = facts.exprs[at] else { continue };
        let is_head = matches!(used.role, Role::Type | Role::Import | Role::Export);
        if !is_head || modules.contains(&used.name) || !facts[used.name].starts_with(char::is_lowercase) {
            continue;
        }
        let module = Expr::Module(*crates.entry(used.name).or_insert_with(|| {
            facts.imports.push(Import {
                module: facts[used.name].clone(),
                line: used.line,
                names: Vec::new(),
            });
            ImportId(facts.imports.len() as u32 - 1)
        }));
        // A wildcard import may supply a module of that name, so both meanings are kept.
        facts.exprs[at] = if has_globs || used.role != Role::Type {
            let next = facts.exprs.len() as u32;
            facts.exprs.extend([Expr::Name(used), module]);
            Expr::Either(ExprId(next), ExprId(next + 1))
        } else {
            module
        };
    }
}

/// Records the full paths used through each import, so that the index can tell which files they pass through.
pub(super) fn note_imported_paths(reader: &mut FactReader) {
    let facts = &mut reader.facts;
    let mut paths = HashMap::<ExprId, (ImportId, String)>::new();
    for (id, expr) in (0..).map(ExprId).zip(&facts.exprs) {
        let Expr::Member(of, used) = *expr else { continue };
        let start = if let Expr::Either(_, module) = facts[of] { module } else { of };
        let name = &facts[used.name];
        let path = match facts[start] {
            Expr::Module(import) => Some((import, name.clone())),
            Expr::Member(_, Use { role: Role::Type, .. }) => {
                paths.remove(&of).map(|(import, path)| (import, format!("{path}::{name}")))
            }
            _ => None,
        };
        paths.extend(path.map(|path| (id, path)));
    }
    facts.imports.iter_mut().for_each(|import| import.names.clear());
    for (import, path) in paths.into_values().collect::<BTreeSet<_>>() {
        facts.imports[import.0 as usize].names.push(path);
    }
}
