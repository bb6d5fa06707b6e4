//! Follows a symbol's certain uses transitively, to its callers and to the tests that reach it.

use std::collections::HashSet;

use rtk_code::facts::Role;
use rtk_code::{Kind, Symbol};
use serde::Serialize;

use super::project::{Bound, Project};
use super::references::{Hit, Tie, hits};
use super::symbols::{Definition, about, describe, enclosing_symbols};
use super::values::Resolver;
use super::{Answer, Query};
use crate::error::Result;
use crate::index::Index;

/// The search stops at a distance with more callers than this, since the answer is then "most of the project".
const MAX_FOLLOWED: usize = 300;

#[derive(Debug, Serialize)]
pub struct Impact {
    pub definition: Definition,
    /// How many callers there are at each distance, from 1.
    pub callers_by_distance: Vec<usize>,
    /// Nearest first.
    pub callers: Vec<Caller>,
    pub total_tests: usize,
    pub tests: Vec<Caller>,
    /// Uses of the symbol or its callers that match by name alone. They were not followed.
    pub guesses: usize,
    /// The search stopped at the depth limit or at `MAX_FOLLOWED`, so there may be further callers.
    pub has_more: bool,
}

#[derive(Debug, Serialize)]
pub struct Caller {
    /// `None` for a file's top level.
    pub name: Option<String>,
    pub path: String,
    /// The line of the caller's first use.
    pub line: u32,
    pub distance: usize,
    /// The symbol that it uses.
    pub uses: String,
}

pub fn impact(index: &Index, query: &Query, depth: usize) -> Result<Answer<Impact>> {
    let project = Project::open(index)?;
    let resolver = Resolver::new(&project);
    about(&project, query, |symbol| {
        let (mut callers, mut tests, mut callers_by_distance, mut guesses) = (vec![], vec![], vec![], 0);
        let (mut frontier, mut seen) = (vec![symbol], HashSet::new());
        while !frontier.is_empty() && frontier.len() <= MAX_FOLLOWED && callers_by_distance.len() < depth {
            let (distance, known) = (callers_by_distance.len() + 1, callers.len());
            for callee in std::mem::take(&mut frontier) {
                for hit in hits(&resolver, callee) {
                    let path = &project.files[hit.file].path;
                    guesses += usize::from(hit.tie == Tie::Name);
                    if !may_run(&hit) || !(query.may_read)(path) {
                        continue;
                    }
                    let holder = Holder::of(&project, &hit);
                    if holder.bound == Some(symbol) || !seen.insert((hit.file, holder.line)) {
                        continue;
                    }
                    let uses = project.qualified(callee, super::project::Namespaces::LeftOut);
                    let caller =
                        Caller { name: holder.name, path: path.clone(), line: hit.used.line, distance, uses };
                    if holder.is_in_tests { &mut tests } else { &mut callers }.push(caller);
                    frontier.extend(holder.bound.filter(|_| !holder.is_test));
                }
            }
            callers_by_distance.push(callers.len() - known);
        }
        while callers_by_distance.pop_if(|count| *count == 0).is_some() {}
        let total_tests = tests.len();
        for list in [&mut callers, &mut tests] {
            list.sort_by(|a, b| (a.distance, &a.path, a.line).cmp(&(b.distance, &b.path, b.line)));
            list.truncate(query.max);
        }
        let (definition, has_more) = (describe(&project, symbol), !frontier.is_empty());
        Impact { definition, callers_by_distance, callers, total_tests, tests, guesses, has_more }
    })
}

fn may_run(hit: &Hit) -> bool {
    matches!(hit.tie, Tie::Direct | Tie::Declared(_) | Tie::Overridden(_))
        && !matches!(hit.used.role, Role::Import | Role::Export | Role::Doc)
}

/// The definition that a use is in. Functions inside a function count as part of it.
struct Holder {
    name: Option<String>,
    line: usize,
    /// The binding whose callers to follow next. `None` for a type, since not all of its users run this line.
    bound: Option<Bound>,
    is_in_tests: bool,
    /// The definition is a test, not a helper for tests.
    is_test: bool,
}

impl Holder {
    fn of(project: &Project, hit: &Hit) -> Self {
        let mut enclosing = enclosing_symbols(project, hit.file, hit.used.line);
        let is_function =
            |symbol: &&Symbol| matches!(symbol.kind, Kind::Function | Kind::Method | Kind::Property);
        let last = enclosing
            .iter()
            .rposition(|it| it.kind == Kind::Test)
            .or_else(|| enclosing.iter().position(is_function));
        enclosing.truncate(last.map_or(enclosing.len(), |last| last + 1));
        let is_in_tests = rtk_text::paths::is_test(&project.files[hit.file].path)
            || enclosing
                .iter()
                .any(|it| it.kind == Kind::Test || it.kind == Kind::Module && it.name == "tests");
        let Some(symbol) = enclosing.last() else {
            return Self { name: None, line: 0, bound: None, is_in_tests, is_test: false };
        };
        let own_name = symbol.name.rsplit(['.', ':']).next().unwrap_or_default();
        let runs =
            is_function(symbol) || matches!(symbol.kind, Kind::Constant | Kind::Variable | Kind::Macro);
        let is_it = |&bound: &Bound| {
            project.kind(bound).is_some() && project.binding(bound).line as usize == symbol.line
        };
        Self {
            name: Some(enclosing.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(".")),
            line: symbol.line,
            bound: project.named(hit.file, None, own_name).find(is_it).filter(|_| runs),
            is_in_tests,
            is_test: is_in_tests && own_name.to_ascii_lowercase().starts_with("test"),
        }
    }
}
