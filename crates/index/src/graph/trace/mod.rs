//! Traces what runs from a function, or what leads to it, and gives the source along the way.
//!
//! Each step has a weight, and a function's score is the product of the weights on the way to it. The best functions
//! are taken first, so the budget decides the depth, and a plain chain of calls is followed far.

mod called;
mod callees;
mod callers;
mod calls;
mod text;
mod walk;

pub use called::called_elsewhere;
use calls::{Calls, Link, Step};
use walk::{Direction, Walk};

use super::Query;
use super::names::resolve;
use super::project::{Bound, Namespaces, Project};
use super::values::{Resolver, distinct};
use crate::error::Result;
use crate::excerpt;
use crate::index::Index;

/// Longer answers hold more source that is not needed than they save in further calls.
const MAX_BYTES: usize = 17_000;
/// The tree has one function for each so many bytes of the answer.
const BYTES_PER_NODE: usize = 220;
/// A function with a lower score is not worth its line.
const FLOOR: f32 = 0.06;
/// How many definitions of an ambiguous name are traced, and how many more are listed.
const MAX_STARTS: usize = 3;
const MAX_LISTED: usize = 8;
const MAX_PATHS: usize = 3;
/// How many functions the search for a path looks at, and how many more once it has found one.
const MAX_SEARCHED: usize = 1200;
const MAX_SEARCHED_FURTHER: usize = 100;
/// The score that the calls beside a path start from.
const BESIDE_PATH: f32 = 0.16;

pub struct TraceQuery<'q> {
    pub names: &'q [String],
    /// Where the paths should end. Empty for all that runs.
    pub to: &'q [String],
    pub depth: Option<usize>,
    /// Goes from each name to its callers.
    pub callers: bool,
}

pub struct Trace {
    pub text: String,
    /// Whether any name was found.
    pub is_found: bool,
}

pub fn trace(index: &Index, query: &TraceQuery, options: &excerpt::Options) -> Result<Trace> {
    let project = Project::open(index)?;
    let (resolver, mut notes) = (Resolver::new(&project), Vec::new());
    let mut find = |names: &[String]| -> Vec<Bound> {
        distinct(names.iter().flat_map(|name| definitions(&project, name, options, &mut notes)))
    };
    let (mut starts, mut ends) = (find(query.names), find(query.to));
    let calls = Calls::new(&resolver, options.may_read, &[&starts[..], &ends].concat());
    let (max_bytes, depth) = (options.max_bytes.min(MAX_BYTES), query.depth.unwrap_or(usize::MAX));
    let mut walk = Walk::new(&calls, depth);
    if starts.is_empty() || ends.is_empty() {
        let direction =
            if query.callers || starts.is_empty() { Direction::Callers } else { Direction::Callees };
        starts.iter().chain(&ends).for_each(|&start| _ = walk.start(start, direction, 1.0));
    } else {
        if query.callers {
            std::mem::swap(&mut starts, &mut ends);
        }
        connect(&calls, &mut walk, &starts, &ends, depth, &mut notes);
    }
    let floor = if query.depth.is_some() { 0.0 } else { FLOOR };
    while walk.nodes.len() < max_bytes / BYTES_PER_NODE && walk.grow(floor).is_some() {}

    let mut text: String = distinct(notes).iter().map(|note| format!("[{note}]\n")).collect();
    text += &text::tree(&calls, &walk, options.folder);
    let max_bytes = max_bytes.saturating_sub(text.len());
    let options = excerpt::Options { max_bytes, ..*options };
    text += &excerpt::render_definitions(index.root, &text::excerpts(&calls, &walk), &options);
    project.finish(Trace { text, is_found: !walk.nodes.is_empty() })
}

/// The definitions to trace for a name: those with code before those without, and tests only if there is nothing else.
fn definitions(
    project: &Project,
    name: &str,
    options: &excerpt::Options,
    notes: &mut Vec<String>,
) -> Vec<Bound> {
    let query =
        Query { name, kind: None, folder: options.folder, max: usize::MAX, may_read: options.may_read };
    let named = resolve(project, &query);
    notes.extend(named.note);
    let resolver = Resolver::new(project);
    let calls = Calls::new(&resolver, options.may_read, &[]);
    let mut symbols: Vec<_> = named.symbols.into_iter().map(|parts| calls.with_bodies(parts)).collect();
    let preferences: [&dyn Fn(Bound) -> bool; 2] =
        [&|it| calls.is_source(it), &|it| project.binding(it).body.is_some() || calls.runs(it)];
    for is_preferred in preferences {
        if symbols.iter().any(|parts| is_preferred(parts[0])) {
            symbols.retain(|parts| is_preferred(parts[0]));
        }
    }
    // Mocks and stubs share the real definition's name.
    let is_mock =
        |bound: Bound| rtk_text::paths::name_of(&project.files[bound.file].path).starts_with("mock");
    let is_stub =
        |parts: &Vec<Bound>| is_mock(parts[0]) || calls.runs(parts[0]) && calls.uses(parts[0]).is_empty();
    let real = symbols.iter().filter(|parts| !is_stub(parts)).count();
    symbols.sort_by_key(|parts| (is_stub(parts), calls.is_small(parts[0])));
    let traced = if real == 0 { symbols.len() } else { real };
    let others = symbols.split_off(traced.min(MAX_STARTS));
    if !others.is_empty() {
        let listed: Vec<_> = others
            .iter()
            .take(MAX_LISTED)
            .map(|parts| text::label(project, parts[0], options.folder, None))
            .collect();
        let rest = if others.len() > MAX_LISTED { ", …" } else { "" };
        let count = rtk_text::counted(others.len(), "more definition");
        notes.push(format!("{name} has {count}, not traced: {}{rest}", listed.join(", ")));
    }
    let is_code = |parts: &Vec<Bound>| calls.runs(parts[0]);
    symbols
        .iter()
        .flat_map(|parts| parts.iter().take(if is_code(parts) { MAX_STARTS } else { 1 }))
        .copied()
        .collect()
}

/// Starts the tree with the paths to each end. An end that no path reaches is traced on its own, both ways.
fn connect(
    calls: &Calls,
    walk: &mut Walk,
    starts: &[Bound],
    ends: &[Bound],
    depth: usize,
    notes: &mut Vec<String>,
) {
    let paths = paths(calls, starts, ends, depth);
    for path in &paths {
        let mut parent = None;
        for (place, &step) in path.iter().enumerate() {
            let is_it = |node: &walk::Node| node.parent == parent && node.step.to == step.to;
            let score = if place + 1 == path.len() { 2.0 * BESIDE_PATH } else { BESIDE_PATH };
            let known = walk.nodes.iter().position(is_it);
            let at = known.unwrap_or_else(|| walk.attach(parent, step, Direction::Callees, score));
            walk.nodes[at].is_on_path = true;
            parent = Some(at);
        }
    }
    let name = |bound: Bound| calls.project.qualified(bound, Namespaces::LeftOut);
    for &start in starts {
        if walk.place(start, Direction::Callees).is_none() {
            walk.start(start, Direction::Callees, if paths.is_empty() { 1.0 } else { 0.5 });
        }
    }
    for &end in
        ends.iter().filter(|&&end| !paths.iter().any(|path| is_end(calls, path[path.len() - 1].to, end)))
    {
        notes.push(format!(
            "found no call path to {}; a queue, an event or a callback may join them. Both ends are traced",
            name(end)
        ));
        walk.start(end, Direction::Callers, 1.0);
        walk.start(end, Direction::Callees, 0.8);
    }
}

/// A path to a type ends at any of its methods.
fn is_end(calls: &Calls, function: Bound, end: Bound) -> bool {
    calls.project.is_same(function, end) || !calls.runs(end) && calls.resolver.owner(function) == Some(end)
}

/// The likeliest paths to each end, each through another of its callers.
fn paths(calls: &Calls, starts: &[Bound], ends: &[Bound], depth: usize) -> Vec<Vec<Step>> {
    let (mut search, mut paths) = (Walk::new(calls, depth).of_calls_only(), Vec::<Vec<Step>>::new());
    starts.iter().for_each(|&start| _ = search.start(start, Direction::Callees, 1.0));
    let (mut counts, mut limit, mut at) = (vec![0; ends.len()], MAX_SEARCHED, 0);
    while at < limit && (at < search.nodes.len() || search.grow(0.0).is_some()) {
        let node = &search.nodes[at];
        for (&end, count) in ends.iter().zip(&mut counts) {
            let leads_there = |step: &&Step| is_end(calls, step.to, end);
            let last = node.next.steps.iter().find(leads_there);
            let is_reached = last.is_some() || node.next.values.contains(&end);
            let is_past_it = || search.path(at).iter().skip(1).any(|step| is_end(calls, step.to, end));
            if is_reached && *count < MAX_PATHS && node.depth < depth && !is_past_it() {
                let last = last.copied().unwrap_or(Step::new(end, Link::Call, u32::MAX, 1.0));
                paths.push([search.path(at), vec![last]].concat());
                *count += 1;
            }
        }
        at += 1;
        if !counts.contains(&0) {
            limit = limit.min(at + MAX_SEARCHED_FURTHER);
        }
    }
    paths
}
