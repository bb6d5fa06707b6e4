//! Looks up a name as it was typed. A near miss is corrected where one candidate is clear.

use std::collections::BTreeSet;

use rtk_code::Symbol;
use rtk_code::facts::Meaning;

use super::Query;
use super::layout::ends_in;
use super::project::{Bound, Namespaces, Project};
use super::symbols::{Definition, Wanted, describe, enclosing_symbols, matching};
use super::values::{Resolver, Target, Value};
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::index::{FileId, Index};
use crate::likeness;

const MAX_SUGGESTIONS: usize = 5;
/// Of a longer owner, only the head is shown with its field.
const MAX_OWNER_LINES: usize = 60;

/// What a name stands for.
#[derive(Debug)]
pub struct Named<T> {
    /// The symbols, likeliest first, each as the list of its definitions.
    pub symbols: Vec<Vec<T>>,
    /// One line for the reader, if the name as typed is not defined: what was used instead, or the nearest names.
    pub note: Option<String>,
}

/// A definition with its text's place.
#[derive(Debug)]
pub struct Located {
    pub definition: Definition,
    pub excerpt: Excerpt,
}

/// Looks up each query's name. `max` is not applied.
pub fn locate(index: &Index, queries: &[Query]) -> Result<Vec<Named<Located>>> {
    let project = Project::open(index)?;
    let located =
        |bound| Located { definition: describe(&project, bound), excerpt: excerpt_of(&project, bound) };
    let each = |query| {
        let Named { symbols, note } = resolve(&project, query);
        let outlined = if note.is_some() { outlined(&project, query)? } else { Vec::new() };
        if !outlined.is_empty() {
            return Ok(Named { symbols: outlined, note: None });
        }
        Ok(Named {
            symbols: symbols.into_iter().map(|it| it.into_iter().map(located).collect()).collect(),
            note,
        })
    };
    project.finish(queries.iter().map(each).collect::<Result<_>>()?)
}

/// The definitions in files that have an outline but no facts, as in languages without a grammar.
fn outlined(project: &Project, query: &Query) -> Result<Vec<Vec<Located>>> {
    let wanted = Wanted::parse(query.name);
    let mut holding = project.index.db.prepare_cached(
        "SELECT id, path FROM files CROSS JOIN outlines ON file = id
         WHERE id NOT IN (SELECT file FROM graph_files) AND instr(outline, ?) ORDER BY path",
    )?;
    let mut rows = holding.query([wanted.parts.last().copied().unwrap_or_default()])?;
    let mut found = Vec::new();
    while let Some(row) = rows.next()? {
        let (id, path): (_, String) = (FileId(row.get(0)?), row.get(1)?);
        if wanted.path.is_some_and(|place| !ends_in(&path, place)) || !(query.may_read)(&path) {
            continue;
        }
        for (name, symbol) in project.index.outline(id)?.find(&wanted.parts.join(".")) {
            let excerpt = Excerpt::of_lines(&path, symbol.start_line..=symbol.end_line);
            let (line, end_line, signature) =
                (symbol.line as u32, symbol.end_line as u32, symbol.signature.clone());
            let definition =
                Definition { name, kind: symbol.kind, path: path.clone(), line, end_line, signature };
            found.push(vec![Located { definition, excerpt }]);
        }
    }
    Ok(found)
}

/// The whole definition, with its doc comment and decorators.
pub(super) fn excerpt_of(project: &Project, bound: Bound) -> Excerpt {
    let (path, line) = (&project.files[bound.file].path, project.binding(bound).line);
    let enclosing = enclosing_symbols(project, bound.file, line);
    let is_it =
        |symbol: &&&Symbol| symbol.line == line as usize && symbol.name.ends_with(project.name(bound));
    let (whole, line) = (|symbol: &Symbol| vec![symbol.start_line..=symbol.end_line], line as usize);
    let lines = match (enclosing.iter().find(is_it), enclosing.last()) {
        (Some(own), _) => whole(own),
        // A field or a variant has no outline of its own, and means little without its owner.
        (None, Some(owner)) if owner.end_line - owner.start_line < MAX_OWNER_LINES => whole(owner),
        (None, Some(owner)) => {
            vec![owner.line..=owner.line, owner.line.max(line.saturating_sub(2))..=line + 1]
        }
        (None, None) => vec![line..=line],
    };
    let fetch = format!("{path}:{}", project.qualified(bound, Namespaces::LeftOut));
    Excerpt { path: path.clone(), lines, fetch }
}

/// The symbols that the query names, or else those that it clearly means.
pub(super) fn resolve(project: &Project, query: &Query) -> Named<Bound> {
    let find = |name: &str| Some(matching(project, &Query { name, ..*query })).filter(|it| !it.is_empty());
    if let Some(symbols) = find(query.name) {
        return Named { symbols, note: None };
    }
    let wanted = Wanted::parse(query.name);
    let (typed, name) = (query.name, wanted.parts.join("."));
    let instead = |symbols: Vec<Vec<Bound>>| {
        let note = format!("no definition of {typed}; showing {}", place(project, symbols[0][0]));
        Named { symbols, note: Some(note) }
    };
    let only = |name: &str| find(name).filter(|symbols| symbols.len() == 1);
    let in_tail = |path: &str| likeness::tails(path).find_map(|tail| only(&format!("{tail}:{name}")));
    if let Some(symbols) = wanted.path.and_then(|path| in_tail(path).or_else(|| only(&name))) {
        return instead(symbols);
    }
    let Some((&last, owners)) = wanted.parts.split_last() else {
        return Named { symbols: Vec::new(), note: Some(format!("`{typed}` is no name")) };
    };
    if let Some(symbols) = inherited(project, query, &owners.join("."), last) {
        let note = format!("{typed} is inherited from {}", place(project, symbols[0][0]));
        return Named { symbols, note: Some(note) };
    }
    let mut shorter = (1..wanted.parts.len()).map(|start| wanted.parts[start..].join("."));
    let elsewhere = find(&name).or_else(|| shorter.find_map(|name| find(&name))).unwrap_or_default();
    if elsewhere.len() == 1 {
        return instead(elsewhere);
    }
    let mut nearest: Vec<_> = elsewhere.iter().map(|parts| parts[0]).collect();
    let owner = owners.last().copied().unwrap_or_default();
    let owned =
        |bound: &Bound| project.qualified(*bound, Namespaces::LeftOut).rsplit('.').nth(1).map(String::from);
    if nearest.is_empty() {
        let names = defined_names(project, query);
        let near = likeness::nearest(last, names.iter().copied());
        let under_owner = |name: &str| find(&[owners, &[name]].concat().join("."));
        let mut slips =
            near.iter().filter(|name| likeness::is_slip(last, name)).filter_map(|it| under_owner(it));
        if let (Some(symbols), None) = (slips.next(), slips.next()) {
            return instead(symbols);
        }
        let best = |name: &&str| Some(under_owner(name).or_else(|| find(name))?[0][0]);
        nearest = near.iter().take(4 * MAX_SUGGESTIONS).filter_map(best).collect();
        nearest.sort_by_key(|bound| !owner.is_empty() && owned(bound).as_deref() != Some(owner));
    } else if let [&bound] = nearest
        .iter()
        .filter(|it| owned(it).is_some_and(|own| likeness::is_slip(owner, &own)))
        .collect::<Vec<_>>()[..]
    {
        return instead(elsewhere.into_iter().filter(|parts| parts[0] == bound).collect());
    }
    let listed: Vec<_> = nearest.iter().take(MAX_SUGGESTIONS).map(|&bound| place(project, bound)).collect();
    let hint = if listed.is_empty() { String::new() } else { format!("; nearest: {}", listed.join(", ")) };
    Named { symbols: Vec::new(), note: Some(format!("no definition of {typed} in this project{hint}")) }
}

fn place(project: &Project, bound: Bound) -> String {
    let (name, path) = (project.qualified(bound, Namespaces::LeftOut), &project.files[bound.file].path);
    format!("{name} ({path}:{})", project.binding(bound).line)
}

/// The member that a type of the name `owner` has from one of its bases.
fn inherited(project: &Project, query: &Query, owner: &str, member: &str) -> Option<Vec<Vec<Bound>>> {
    let resolver = Resolver::new(project);
    let of_type = |parts: &Vec<Bound>| {
        let is_shown = |bound: &Bound| {
            project.kind(*bound).is_some() && (query.may_read)(&project.files[bound.file].path)
        };
        let targets = resolver.member(&Value::Symbol(parts[0]), member);
        let bound = |target: &Target| if let Target::Bound(bound) = target { Some(*bound) } else { None };
        Some(vec![targets.iter().filter_map(bound).filter(is_shown).collect::<Vec<_>>()])
            .filter(|symbols| !symbols[0].is_empty())
    };
    matching(project, &Query { name: owner, kind: None, ..*query }).iter().find_map(of_type)
}

/// It loads every file's facts, so it is only for a name that was not found.
fn defined_names<'p>(project: &'p Project, query: &Query) -> BTreeSet<&'p str> {
    let readable = (0..project.files.len()).filter(|&file| (query.may_read)(&project.files[file].path));
    let names = |file: usize| {
        let facts = project.facts(file);
        let definitions = facts.bindings.iter().filter(|it| matches!(it.meaning, Meaning::Definition(_)));
        definitions.map(|binding| facts[binding.name].as_str())
    };
    readable.flat_map(names).collect()
}
