//! Follows a symbol's certain uses transitively, to its callers and to the tests that reach it.

use std::collections::{HashSet, VecDeque};

use rtk_code::facts::Role;
use rtk_code::{Kind, Symbol};
use serde::Serialize;

use super::project::{Bound, Namespaces, Project};
use super::references::{Hit, Tie, hits};
use super::symbols::{Definition, about, describe, enclosing_symbols, is_in_tests};
use super::values::Resolver;
use super::{Answer, Query};
use crate::error::Result;
use crate::index::Index;

/// How many symbols' callers are looked up. Past that, the answer is "most of the project".
const MAX_FOLLOWED: usize = 1000;
/// Past the depth that was asked for, the search ends sooner once it has a test.
const MAX_FOLLOWED_AFTER_A_TEST: usize = 100;

#[derive(Debug, Serialize)]
pub struct Impact {
    pub definition: Definition,
    /// How many callers there are at each distance, from 1.
    pub callers_by_distance: Vec<usize>,
    /// Nearest first.
    pub callers: Vec<Caller>,
    pub total_tests: usize,
    /// At any distance.
    pub tests: Vec<Caller>,
    /// If there are none: the nearest tests that may reach the symbol, by a guess or through its type.
    pub possible_tests: Vec<Caller>,
    /// The search for tests stopped before it had followed every caller.
    pub may_have_more_tests: bool,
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
    about(&project, query, |family| {
        let mut sure = Reach::of(&resolver, query, family, depth, Following::Calls);
        let has_more = sure.is_cut || sure.callers.iter().any(|it| it.distance > depth);
        let mut possible_tests = Vec::new();
        if sure.tests.is_empty() {
            possible_tests = Reach::of(&resolver, query, family, 0, Following::Guesses).tests;
        }
        sure.callers.retain(|caller| caller.distance <= depth);
        let furthest = sure.callers.last().map_or(0, |caller| caller.distance);
        let at = |distance| sure.callers.iter().filter(|caller| caller.distance == distance).count();
        let (callers_by_distance, total_tests) = ((1..=furthest).map(at).collect(), sure.tests.len());
        for list in [&mut sure.callers, &mut sure.tests, &mut possible_tests] {
            list.sort_by(|a, b| (a.distance, &a.path, a.line).cmp(&(b.distance, &b.path, b.line)));
            list.truncate(query.max);
        }
        let Reach { callers, tests, guesses, is_cut: may_have_more_tests } = sure;
        let definition = describe(&project, family[0]);
        Impact {
            definition,
            callers_by_distance,
            callers,
            total_tests,
            tests,
            possible_tests,
            may_have_more_tests,
            guesses,
            has_more,
        }
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Following {
    Calls,
    /// Also uses by name alone, and the users of a type whose members may run without being named.
    Guesses,
}

/// What leads to some symbols, nearest first.
#[derive(Default)]
struct Reach {
    callers: Vec<Caller>,
    tests: Vec<Caller>,
    guesses: usize,
    /// Some callers were not followed.
    is_cut: bool,
}

impl Reach {
    /// Follows callers to `depth`, and further in search of tests.
    fn of(resolver: &Resolver, query: &Query, start: &[Bound], depth: usize, following: Following) -> Self {
        let (project, is_loose) = (resolver.project, following == Following::Guesses);
        let (mut reach, mut seen) = (Self::default(), HashSet::new());
        let mut queue: VecDeque<_> = start.iter().map(|&symbol| (symbol, 1)).collect();
        let mut queued: HashSet<_> = start.iter().copied().collect();
        for followed in 0.. {
            let Some((callee, distance)) = queue.pop_front() else { break };
            let goes_on = distance <= depth
                || reach.tests.is_empty()
                || !is_loose && followed < MAX_FOLLOWED_AFTER_A_TEST;
            if followed == MAX_FOLLOWED || !goes_on {
                reach.is_cut = true;
                break;
            }
            let mut found = hits(resolver, callee);
            found.retain(|hit| (query.may_read)(&project.files[hit.file].path));
            if distance <= depth {
                reach.guesses += found.iter().filter(|hit| hit.tie == Tie::Name).count();
            }
            found.retain(|hit| may_run(hit, following));
            let mut next = Vec::from_iter(resolver.owner(callee).filter(|_| is_loose && found.is_empty()));
            for hit in found {
                let holder = Holder::of(project, &hit);
                let is_start = holder.bound.is_some_and(|bound| start.contains(&bound));
                if is_start || !seen.insert((hit.file, holder.line)) {
                    continue;
                }
                let (path, uses) =
                    (project.files[hit.file].path.clone(), project.qualified(callee, Namespaces::LeftOut));
                let caller = Caller { name: holder.name, path, line: hit.used.line, distance, uses };
                if holder.is_in_tests { &mut reach.tests } else { &mut reach.callers }.push(caller);
                next.extend(holder.bound.filter(|_| !holder.is_test && (holder.runs || is_loose)));
            }
            queue.extend(next.into_iter().filter(|&it| queued.insert(it)).map(|it| (it, distance + 1)));
        }
        reach
    }
}

fn may_run(hit: &Hit, following: Following) -> bool {
    let is_followed = match hit.tie {
        Tie::Direct | Tie::Declared(_) | Tie::Overridden(_) => true,
        Tie::Name => following == Following::Guesses,
        Tie::Relative(_) => false,
    };
    is_followed && !matches!(hit.used.role, Role::Import | Role::Export | Role::Doc)
}

/// The definition that a use is in. Functions inside a function count as part of it.
struct Holder {
    name: Option<String>,
    line: usize,
    /// The binding whose callers to follow next.
    bound: Option<Bound>,
    /// False for a type, since not all of its users run this line.
    runs: bool,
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
        let is_in_tests = is_in_tests(&project.files[hit.file].path, &enclosing);
        let Some(symbol) = enclosing.last() else {
            return Self { name: None, line: 0, bound: None, runs: false, is_in_tests, is_test: false };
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
            bound: project.named(hit.file, None, own_name).find(is_it),
            runs,
            is_in_tests,
            is_test: is_in_tests && own_name.to_ascii_lowercase().starts_with("test"),
        }
    }
}
