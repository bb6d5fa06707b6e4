//! Finds definitions by name, and describes them.

use std::collections::HashMap;

use rtk_code::facts::BindingId;
use rtk_code::{Kind, Outline, Symbol};
use serde::Serialize;

use super::dialects::Sharing;
use super::layout::ends_in;
use super::project::{Bound, Namespaces, Project, Sort};
use super::store::{Key, Summary};
use super::values::Resolver;
use super::{Answer, Query};
use crate::error::Result;
use crate::index::Index;
use crate::source;

const MAX_LINE_CHARS: usize = 160;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Definition {
    /// Qualified by its enclosing types: `Shape.area`.
    pub name: String,
    pub kind: Kind,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub signature: String,
}

#[derive(Debug, Serialize)]
pub struct Definitions {
    pub total: usize,
    /// Definitions outside tests come first.
    pub definitions: Vec<Definition>,
}

pub fn find_symbols(index: &Index, query: &Query) -> Result<Definitions> {
    let project = Project::open(index)?;
    // Every overload is listed, but only the first assignment to a variable.
    let is_value =
        |bound: Bound| matches!(project.kind(bound), Some(Kind::Variable | Kind::Property | Kind::Constant));
    let each = |parts: Vec<Bound>| if is_value(parts[0]) { vec![parts[0]] } else { parts };
    let found: Vec<_> = matching(&project, query).into_iter().flat_map(each).collect();
    project.finish(listed(&project, &found, query))
}

/// Calls `answer` if the query names one symbol, or several of one family. Otherwise it is ambiguous or not found.
pub(super) fn about<T>(
    project: &Project,
    query: &Query,
    answer: impl FnOnce(&[Bound]) -> T,
) -> Result<Answer<T>> {
    let found = matching(project, query).into_iter().map(|parts| parts[0]).collect();
    let found = narrowed(project, found, query);
    project.finish(match &families(&Resolver::new(project), found.clone())[..] {
        [] => Answer::NotFound,
        [only] => Answer::Found(answer(only)),
        _ => Answer::Ambiguous(listed(project, &found, query)),
    })
}

/// Groups symbols by family. A group starts with the symbol that the others override.
pub(super) fn families(resolver: &Resolver, mut symbols: Vec<Bound>) -> Vec<Vec<Bound>> {
    let is_test = |symbol: Bound| rtk_text::paths::is_test(&resolver.project.files[symbol.file].path);
    let is_callable = |symbol| resolver.project.kind(symbol).map(Sort::of) != Some(Sort::Value);
    symbols.sort_by_cached_key(|&it| (is_test(it), !is_callable(it), resolver.declarations(it).len()));
    let mut families: Vec<Vec<Bound>> = Vec::new();
    for symbol in symbols {
        let declarations = resolver.declarations(symbol);
        let is_its = |family: &&mut Vec<Bound>| {
            let overrides = declarations.len() > 1;
            overrides
                && resolver.declarations(family[0]).iter().any(|&it| resolver.is_among(it, &declarations))
        };
        match families.iter_mut().find(is_its) {
            Some(family) => family.push(symbol),
            None => families.push(vec![symbol]),
        }
    }
    families
}

/// Drops the symbols that the query names only by the way.
pub(super) fn narrowed(project: &Project, mut found: Vec<Bound>, query: &Query) -> Vec<Bound> {
    // `Shape` is the class, and not also its constructor `Shape.Shape`.
    let names: Vec<_> = found.iter().map(|&bound| project.qualified(bound, Namespaces::Named)).collect();
    found.retain(|&bound| {
        let full = project.qualified(bound, Namespaces::Named);
        !full
            .rsplit_once('.')
            .is_some_and(|(outer, _)| project.is_member(bound) && names.iter().any(|name| name == outer))
    });
    // When a path is given, prefer a symbol whose full name is exactly the one asked for.
    let wanted = Wanted::parse(query.name);
    let is_named_in_full =
        |&bound: &Bound| segments(&project.qualified(bound, Namespaces::LeftOut)) == wanted.parts;
    if wanted.path.is_some() && found.iter().any(is_named_in_full) {
        found.retain(is_named_in_full);
    }
    found
}

fn listed(project: &Project, found: &[Bound], query: &Query) -> Definitions {
    let definitions = found.iter().take(query.max).map(|&bound| describe(project, bound)).collect();
    Definitions { total: found.len(), definitions }
}

/// A parsed `[PATH:][LINE:]NAME`.
pub(super) struct Wanted<'w> {
    pub path: Option<&'w str>,
    line: Option<u32>,
    pub parts: Vec<&'w str>,
}

impl<'w> Wanted<'w> {
    pub fn parse(text: &'w str) -> Self {
        let is_path = |(path, rest): &(&str, &str)| !rest.starts_with(':') || path.contains(['/', '.']);
        let (path, rest) =
            text.split_once(':').filter(is_path).map_or((None, text), |(path, rest)| (Some(path), rest));
        let numbered = rest.split_once(':').and_then(|(line, name)| Some((line.parse().ok()?, name)));
        let name = numbered.map_or(rest, |(_, name)| name).trim_end_matches("()");
        Self { path, line: numbered.map(|(line, _)| line), parts: segments(name) }
    }
}

pub(super) fn segments(name: &str) -> Vec<&str> {
    name.split(['.', ':', '#', '\\', '/']).filter(|part| !part.is_empty()).collect()
}

/// The symbols that the query names, each as the list of its definitions.
pub(super) fn matching(project: &Project, query: &Query) -> Vec<Vec<Bound>> {
    let wanted = Wanted::parse(query.name);
    let Some(&name) = wanted.parts.last() else { return Vec::new() };
    let exact = wanted.path.and_then(|path| {
        [super::layout::join(query.folder, path)?, path.to_owned()]
            .iter()
            .find_map(|path| project.file_at(path))
    });
    let is_in_place = |file: usize, path: &str| match (exact, wanted.path.map(|it| it.trim_end_matches('/')))
    {
        (Some(exact), _) => file == exact,
        (None, Some(place)) => {
            ends_in(path, place) || path.strip_prefix(place).is_some_and(|rest| rest.starts_with('/'))
        }
        (None, None) => true,
    };
    let mut found = Vec::new();
    for (file, summary) in project.files.iter().enumerate() {
        if !summary.defined.has(Key::of(name))
            || !is_in_place(file, &summary.path)
            || !wanted.parts.iter().rev().skip(1).all(|part| may_qualify(summary, part))
            || !(query.may_read)(&summary.path)
        {
            continue;
        }
        let all = (0..project.facts(file).bindings.len() as u32).map(|id| Bound { file, id: BindingId(id) });
        found.extend(all.filter(|&bound| {
            project.name(bound).eq_ignore_ascii_case(name)
                && project.kind(bound).is_some_and(|kind| query.kind.is_none_or(|wanted| wanted == kind))
                && wanted.line.is_none_or(|line| line == project.binding(bound).line)
                && is_qualified_as(project, bound, &wanted.parts)
        }));
    }
    if found.iter().any(|&bound| project.name(bound) == name) {
        found.retain(|&bound| project.name(bound) == name);
    }
    // Definitions outside tests come first, and then those with a body before prototypes and assignments.
    found.sort_by_key(|&bound| {
        (rtk_text::paths::is_test(&project.files[bound.file].path), project.binding(bound).body.is_none())
    });
    let (mut places, mut symbols) = (HashMap::new(), Vec::<Vec<Bound>>::new());
    for bound in found {
        let place = *places.entry(project.identity(bound)).or_insert_with(|| {
            symbols.push(Vec::new());
            symbols.len() - 1
        });
        symbols[place].push(bound);
    }
    symbols
}

/// Rules a file out without loading its facts. Where names are shared, another file may supply the qualifier.
fn may_qualify(file: &Summary, qualifier: &str) -> bool {
    file.dialect.sharing == Sharing::Project
        || file.defined.has(Key::of(qualifier).qualifying())
        || file.path.contains(qualifier)
}

/// Whether the qualifier in `parts` matches the enclosing types, the namespace, or the module's folders and file.
fn is_qualified_as(project: &Project, bound: Bound, parts: &[&str]) -> bool {
    let qualified = project.qualified(bound, Namespaces::Named);
    let path = &project.files[bound.file].path;
    let module = segments(path.rsplit_once('.').map_or(path, |(stem, _)| stem));
    let (own, wanted) = (segments(&qualified), &parts[..parts.len() - 1]);
    let own = &own[..own.len().saturating_sub(1)];
    let folders = &module[..module.len().saturating_sub(1)];
    [&module, folders].iter().any(|module| [module, own].concat().ends_with(wanted))
}

pub(super) fn describe(project: &Project, bound: Bound) -> Definition {
    let (path, line) = (&project.files[bound.file].path, project.binding(bound).line);
    let is_it = |symbol: &&Symbol| symbol.line == line as usize && symbol.name.ends_with(project.name(bound));
    let outlined = enclosing_symbols(project, bound.file, line).into_iter().find(is_it);
    let own_line = || {
        let text = source::first_lines(project.index.root, path, line as usize, project.index.redactor);
        text.ok()?.lines().nth(line as usize - 1).map(excerpt)
    };
    Definition {
        name: project.qualified(bound, Namespaces::LeftOut),
        kind: project.kind(bound).unwrap_or(Kind::Variable),
        path: path.clone(),
        line,
        end_line: outlined.map_or(line, |symbol| symbol.end_line as u32),
        signature: outlined.map(|symbol| excerpt(&symbol.signature)).or_else(own_line).unwrap_or_default(),
    }
}

/// The outline's symbols that hold `line`, outermost first.
pub(super) fn enclosing_symbols<'s>(project: &'s Project, file: usize, line: u32) -> Vec<&'s Symbol> {
    holding(project.outline(file), line)
}

/// Whether a line in these symbols belongs to a test, or to a helper for tests.
pub(super) fn is_in_tests(path: &str, enclosing: &[&Symbol]) -> bool {
    let is_suite = |it: &Symbol| it.kind == Kind::Module && matches!(it.name.as_str(), "test" | "tests");
    rtk_text::paths::is_test(path) || enclosing.iter().any(|it| it.kind == Kind::Test || is_suite(it))
}

pub(super) fn holding<'s>(outline: &'s Outline, line: u32) -> Vec<&'s Symbol> {
    let holding = |symbols: &'s [Symbol]| {
        symbols.iter().find(|it| (it.start_line..=it.end_line).contains(&(line as usize)))
    };
    std::iter::successors(holding(&outline.symbols), |symbol| holding(&symbol.children)).collect()
}

pub(super) fn excerpt(line: &str) -> String {
    rtk_text::shortened(line.trim(), MAX_LINE_CHARS)
}
