//! Finds the modules that a name or path stands for, and their items.

use std::collections::HashSet;

use rtk_code::Kind;
use rtk_code::facts::{BindingId, ScopeId, ScopeKind};
use rtk_text::paths::{folder_of, is_test, name_of};

use crate::graph::dialects::Sharing;
use crate::graph::layout::{ends_in, join};
use crate::graph::project::{Bound, Project};
use crate::graph::store::namespace_of;
use crate::graph::values::{Resolver, distinct};
use crate::graph::{Definition, Query};

/// A file, and the scope in it that holds a module's items.
pub type Body = (usize, ScopeId);

/// The modules among `symbols` that are written inside a file, and the files and namespaces of the query's name.
pub fn named(resolver: &Resolver, query: &Query, symbols: &[Bound]) -> Vec<Body> {
    let project = resolver.project;
    if query.kind.is_some_and(|kind| kind != Kind::Module) {
        return Vec::new();
    }
    let inline = symbols.iter().filter(|it| project.kind(**it) == Some(Kind::Module));
    let mut bodies: Vec<_> = inline.filter_map(|&it| Some((it.file, project.binding(it).body?))).collect();
    let (as_path, from_here) =
        (query.name.replace("::", "/").replace('.', "/"), join(query.folder, query.name));
    for (file, summary) in project.files.iter().enumerate() {
        let path = summary.path.as_str();
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let is_folder = summary.dialect.sharing == Sharing::Folder
            || matches!(name_of(stem), "__init__" | "mod" | "index");
        if ends_in(path, query.name)
            || from_here.as_deref() == Some(path)
            || ends_in(if is_folder { folder_of(path) } else { stem }, as_path.trim_start_matches("crate/"))
        {
            bodies.push((file, ScopeId::FILE));
        } else if summary.namespaces.iter().any(|full| ends_in(&full.replace('.', "/"), &as_path)) {
            let facts = project.facts(file);
            let is_it = |&scope: &ScopeId| {
                matches!(facts[scope].kind, ScopeKind::Namespace(_))
                    && ends_in(&namespace_of(facts, scope).replace('.', "/"), &as_path)
            };
            bodies
                .extend((0..facts.scopes.len() as u32).map(ScopeId).filter(is_it).map(|scope| (file, scope)));
        }
    }
    bodies.retain(|&(file, _)| (query.may_read)(&project.files[file].path));
    if bodies.iter().any(|&(file, _)| !is_test(&project.files[file].path)) {
        bodies.retain(|&(file, _)| !is_test(&project.files[file].path));
    }
    distinct(bodies)
}

/// What a module defines, with its types' methods.
pub fn items(project: &Project, (file, body): Body) -> Vec<Bound> {
    let (facts, mut seen) = (project.facts(file), HashSet::new());
    let is_item = |&bound: &Bound| {
        let scope = project.binding(bound).scope;
        let mut inside = facts.outward(scope).take_while(|&scope| scope != body);
        project.kind(bound).is_some_and(|kind| kind == Kind::Method || !project.is_member(bound))
            && facts.outward(scope).any(|scope| scope == body)
            && inside.all(|scope| !matches!(facts[scope].kind, ScopeKind::Function | ScopeKind::Module))
    };
    let all = (0..facts.bindings.len() as u32).map(|id| Bound { file, id: BindingId(id) });
    all.filter(is_item).filter(|&item| seen.insert(project.identity(item))).collect()
}

pub fn describe(project: &Project, name: &str, (file, body): Body) -> Definition {
    let facts = project.facts(file);
    let line = facts[body].owner.map_or(1, |owner| facts[owner].line);
    let (name, path) = (name.to_owned(), project.files[file].path.clone());
    Definition { name, kind: Kind::Module, path, line, end_line: line, signature: String::new() }
}
