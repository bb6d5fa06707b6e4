//! Says where the functions are that an answer's source calls, which saves its reader a turn to look them up.

use std::collections::{BTreeMap, HashSet};

use rtk_code::facts::{ExprId, Role};

use super::calls::Calls;
use crate::error::Result;
use crate::excerpt::{Options, path_from};
use crate::graph::family::bounds;
use crate::graph::project::{Bound, Namespaces, Project};
use crate::graph::values::{Resolver, distinct};
use crate::index::Index;

/// Helpers that are used all over have less.
const MIN_INTEREST: f32 = 0.55;
const OPENING: &str = "[called, not shown: ";

/// One line within `options.max_bytes`, or nothing. It names only calls that have exactly one target.
pub fn called_elsewhere(index: &Index, answer: &str, options: &Options) -> Result<String> {
    let lines: Vec<_> = answer.lines().collect();
    let source = rtk_filters::source_lines(&lines);
    let shown: HashSet<_> = source.iter().flatten().map(|line| (line.path, line.number as u32)).collect();
    let paths: HashSet<_> = shown.iter().map(|&(path, _)| path).collect();
    let project = Project::open(index)?;
    let resolver = Resolver::new(&project);
    let calls = Calls::new(&resolver, options.may_read, &[]);
    let path = |file: usize| path_from(options.folder, &project.files[file].path);
    let mut called = Vec::new();
    for (file, name) in (0..project.files.len()).map(|file| (file, path(file))) {
        if !paths.contains(name.as_str()) {
            continue;
        }
        for (id, expr) in (0..).map(ExprId).zip(&project.facts(file).exprs) {
            if expr.as_use().is_some_and(|it| it.role == Role::Call && shown.contains(&(&name, it.line))) {
                let targets = resolver.targets(file, id).to_vec();
                let functions = calls.with_bodies(bounds(&targets).filter(|&it| calls.runs(it)).collect());
                called.extend(functions.first().filter(|_| functions.len() == 1));
            }
        }
    }
    let mut called: Vec<Bound> = distinct(called);
    called.retain(|&it| {
        !shown.contains(&(&path(it.file), project.binding(it).line))
            && calls.may_read(it.file)
            && calls.is_source(it)
            && calls.interest(it) >= MIN_INTEREST
    });
    called.sort_by_cached_key(|&it| (calls.calls_nothing(it), calls.is_small(it)));

    let (mut by_file, mut size) = (BTreeMap::<_, Vec<_>>::new(), OPENING.len());
    for function in called {
        let (file, name) = (path(function.file), project.qualified(function, Namespaces::LeftOut));
        let line = project.binding(function).line;
        let cost =
            format!("{name} {line}, ").len() + if by_file.contains_key(&file) { 0 } else { file.len() + 2 };
        if size + cost <= options.max_bytes {
            size += cost;
            by_file.entry(file).or_default().push((line, name));
        }
    }
    let of_file = |(file, mut functions): (String, Vec<(u32, String)>)| {
        functions.sort();
        let each: Vec<_> = functions.iter().map(|(line, name)| format!("{name} {line}")).collect();
        format!("{}: {}", rtk_text::printable(&file), each.join(", "))
    };
    let files: Vec<_> = by_file.into_iter().map(of_file).collect();
    project.finish(if files.is_empty() { String::new() } else { format!("{OPENING}{}]\n", files.join("; ")) })
}
