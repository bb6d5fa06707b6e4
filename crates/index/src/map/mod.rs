//! The project map: an overview for a newcomer to the project, within a budget of tokens.

mod delta;
mod manifests;
mod modules;
pub(crate) mod names;
mod render;
pub(crate) mod role;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::error::Result;
use crate::index::{Index, IndexedFile};
use crate::scope::Scope;
pub(crate) use delta::FILE as BASELINE_FILE;
pub use delta::{Baseline, Change, FileDelta};
pub use manifests::{Task, has_manifest};
pub use modules::Module;
use role::Role;

pub const DEFAULT_BUDGET: usize = 1_500;
/// The typical cost of a module's line, including enough names to be useful.
const TOKENS_PER_MODULE: usize = 45;
const MAX_ENTRY_POINTS: usize = 8;
const MAX_TEST_FOLDERS: usize = 4;
const FILES_AT_ONCE: usize = 512;
const MIN_NAMES: usize = 3;

/// Paths are from the project's root.
#[derive(Debug, Clone, Serialize)]
pub struct Map {
    pub name: String,
    pub files: usize,
    pub lines: usize,
    /// Largest first.
    pub languages: Vec<Share>,
    pub tasks: Vec<Task>,
    pub entry_points: Vec<String>,
    pub other_entry_points: usize,
    pub tests: Vec<Share>,
    /// Sorted by path.
    pub modules: Vec<Module>,
    /// Source files that are in none of the modules.
    pub other_files: usize,
    /// Files that the caller may not read.
    pub denied: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Share {
    pub name: String,
    pub files: usize,
    pub lines: usize,
}

/// Builds the map. `count` gives a text's tokens. The map's text fits `budget` unless its first line alone exceeds it.
pub fn explore(index: &Index, scope: Scope, budget: usize, count: &dyn Fn(&str) -> usize) -> Result<Map> {
    let all = index.files()?;
    let weights = crate::weight::weights(index, &all)?;
    let (files, denied): (Vec<_>, Vec<_>) =
        all.iter().filter(|file| scope.spans(&file.path)).partition(|file| (scope.may_read)(&file.path));
    let with_role = |role| files.iter().copied().filter(move |file| Role::of(file) == role);
    // If the scope has no source files, it may be a folder of examples or tests, which are mapped instead.
    let sources = [Role::Source, Role::Aside, Role::Test, Role::Other].map(with_role).into_iter();
    let sources: Vec<_> = sources.map(Vec::from_iter).find(|files| !files.is_empty()).unwrap_or_default();

    let (tasks, mut entry_points) = manifests::read(index, scope, &all, &files);
    let programs = names::programs(index)?;
    let mut starts: Vec<_> = sources.iter().filter(|file| programs.contains(&file.id)).collect();
    starts.sort_by_key(|file| file.path.matches('/').count());
    for file in starts {
        if !entry_points.iter().any(|declared| declared.contains(&file.path)) {
            entry_points.push(file.path.clone());
        }
    }
    let other_entry_points = entry_points.len().saturating_sub(MAX_ENTRY_POINTS);
    entry_points.truncate(MAX_ENTRY_POINTS);
    let mut tests = shares(with_role(Role::Test), |file| Some(role::test_place(&file.path)));
    if tests.len() > MAX_TEST_FOLDERS {
        let others = tests.split_off(MAX_TEST_FOLDERS - 1);
        let (files, lines) =
            others.iter().fold((0, 0), |sum, other| (sum.0 + other.files, sum.1 + other.lines));
        tests.push(Share { name: "elsewhere".into(), files, lines });
    }

    let root = index.root.file_name().unwrap_or_default().to_string_lossy();
    let mut map = Map {
        name: if scope.path.is_empty() { root.into() } else { format!("{root}/{}", scope.path) },
        files: files.len(),
        lines: files.iter().map(|file| file.lines).sum(),
        languages: shares(files.iter().copied(), |file| role::language(file).map(String::from)),
        tasks,
        entry_points,
        other_entry_points,
        tests,
        modules: modules::main_modules(index, &sources, &weights, (budget / TOKENS_PER_MODULE).max(1))?,
        other_files: 0,
        denied: denied.len(),
    };
    map.other_files = sources.len() - map.modules.iter().map(|module| module.files).sum::<usize>();
    Ok(within(map, &|map| count(&map.to_string()) <= budget))
}

/// How many files of code the scope has, and their exact tokens.
pub fn source_tokens(index: &Index, scope: Scope) -> Result<(usize, usize)> {
    let mut files = index.files()?;
    files.retain(|file| role::language(file).is_some() && scope.allows(&file.path));
    let tokens = files.chunks(FILES_AT_ONCE).flat_map(|files| {
        let texts: Vec<_> = files.iter().filter_map(|file| index.text(&file.path)).collect();
        crate::pack::on_all_cores(&texts, |text| rtk_tokens::count(text))
    });
    Ok((files.len(), tokens.sum()))
}

fn shares<'f>(
    files: impl Iterator<Item = &'f IndexedFile>,
    name: impl Fn(&IndexedFile) -> Option<String>,
) -> Vec<Share> {
    let mut sums: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for (name, file) in files.filter_map(|file| Some((name(file)?, file))) {
        let sum = sums.entry(name).or_default();
        *sum = (sum.0 + 1, sum.1 + file.lines);
    }
    let mut shares: Vec<_> =
        sums.into_iter().map(|(name, (files, lines))| Share { name, files, lines }).collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.lines));
    shares
}

/// Cuts the map until it fits: names first, then modules, then the rest. Modules must be sorted by importance.
fn within(mut map: Map, fits: &dyn Fn(&Map) -> bool) -> Map {
    let cut = |map: &Map, modules: usize, names: usize| {
        let mut cut = map.clone();
        cut.other_files += cut.modules.drain(modules..).map(|module| module.files).sum::<usize>();
        for (rank, module) in cut.modules.iter_mut().enumerate() {
            // Each step gives one more name to one more module, so that the budget can be met closely.
            let own = names / modules + usize::from(rank < names % modules);
            module.other_names += module.names.len().saturating_sub(own);
            module.names.truncate(own);
        }
        cut.modules.sort_by(|one, other| one.path.cmp(&other.path));
        cut
    };
    while !fits(&cut(&map, map.modules.len().min(1), MIN_NAMES)) {
        if map.entry_points.pop().is_some() {
            map.other_entry_points += 1;
        } else if map.tests.pop().is_none() && map.tasks.pop().is_none() && map.languages.pop().is_none() {
            break;
        }
    }
    let modules =
        largest_passing(map.modules.len(), |modules| fits(&cut(&map, modules, modules * MIN_NAMES)));
    let longest = map.modules.iter().map(|module| module.names.len()).max().unwrap_or_default();
    cut(&map, modules, largest_passing(modules * longest, |names| fits(&cut(&map, modules, names))))
}

/// The largest number up to `ceiling` that passes, or 0.
fn largest_passing(ceiling: usize, passes: impl Fn(usize) -> bool) -> usize {
    if passes(ceiling) {
        return ceiling;
    }
    let (mut good, mut bad) = (0, ceiling);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if passes(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}
