//! Divides the source into modules by splitting folders, heaviest parts first, until there are enough to list.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::names;
use crate::error::Result;
use crate::index::{FileId, Index, IndexedFile};

const MAX_NAMES: usize = 40;
/// A module's names are taken from this many of its most important files.
const MAX_FILES_READ: usize = 24;
const MAX_SUMMARY_CHARS: usize = 90;
/// The files whose summary describes their whole folder.
const FRONT_FILES: &[&str] =
    &["__init__.py", "lib.rs", "mod.rs", "index.ts", "index.js", "doc.go", "main.rs"];

#[derive(Debug, Clone, Serialize)]
pub struct Module {
    /// A file; a folder, ending in `/`; or the files right in a folder, ending in `*`.
    pub path: String,
    pub files: usize,
    pub summary: Option<String>,
    /// The most prominent first.
    pub names: Vec<String>,
    /// How many names are not listed. Only the `MAX_FILES_READ` most important files are counted.
    pub other_names: usize,
}

/// Files with their weights.
struct Group<'g> {
    path: String,
    files: Vec<(&'g IndexedFile, f64)>,
    weight: f64,
}

impl<'g> Group<'g> {
    fn new(files: Vec<(&'g IndexedFile, f64)>, ending: &str) -> Self {
        let first = files[0].0.path.as_str();
        let is_shared = |folder: &&str| files.iter().all(|(file, _)| file.path.starts_with(folder));
        let folder =
            first.rmatch_indices('/').map(|(at, _)| &first[..=at]).find(is_shared).unwrap_or_default();
        let path = if files.len() == 1 { first.into() } else { format!("{folder}{ending}") };
        Self { path, weight: files.iter().map(|(_, weight)| weight).sum(), files }
    }

    /// The group with its parts and their mean weight, which decides how early the group is split.
    fn with_parts(self) -> (Self, Vec<Self>, f64) {
        let parts = if self.files.len() > 1 { self.parts() } else { Vec::new() };
        let gain = self.weight / parts.len().max(1) as f64;
        (self, parts, gain)
    }

    fn parts(&self) -> Vec<Self> {
        let folder = self.path.trim_end_matches('*');
        let mut folders: BTreeMap<Option<&str>, Vec<_>> = BTreeMap::new();
        for &(file, weight) in &self.files {
            let below = file.path[folder.len()..].split_once('/').map(|(below, _)| below);
            folders.entry(below).or_default().push((file, weight));
        }
        if folders.len() == 1 {
            return self.files.iter().map(|&file| Self::new(vec![file], "")).collect();
        }
        folders
            .into_iter()
            .map(|(below, files)| Self::new(files, if below.is_some() { "" } else { "*" }))
            .collect()
    }
}

/// At most `wanted` modules, the most important first.
pub fn main_modules(
    index: &Index,
    sources: &[&IndexedFile],
    weights: &HashMap<FileId, f64>,
    wanted: usize,
) -> Result<Vec<Module>> {
    let files = sources.iter().map(|&file| (file, weights.get(&file.id).copied().unwrap_or_default()));
    let mut open =
        Vec::from_iter((!sources.is_empty()).then(|| Group::new(files.collect(), "").with_parts()));
    let mut groups = Vec::new();
    while let Some((group, parts, _)) = open.pop() {
        let others = groups.len() + open.len();
        // The top folder is always split, since one line for everything would say nothing.
        if !parts.is_empty() && (others == 0 || others + parts.len() <= wanted) {
            open.extend(parts.into_iter().map(Group::with_parts));
            open.sort_by(|one, other| one.2.total_cmp(&other.2));
        } else {
            groups.push(group);
        }
    }
    groups.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    groups.into_iter().take(wanted).map(|group| describe(index, group)).collect()
}

fn describe(index: &Index, mut group: Group) -> Result<Module> {
    group.files.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut scored = Vec::new();
    for (file, weight) in group.files.iter().take(MAX_FILES_READ) {
        let stored = names::stored(index, file.id)?;
        let mut own: Vec<_> = names::parse(&stored).filter(|name| name.prominence > 0).collect();
        own.sort_by_key(|name| std::cmp::Reverse(name.prominence));
        // Each file's later names count for less, so that one large file does not supply all the module's names.
        let score = |rank: usize, prominence: u32| weight * f64::from(prominence) / (1.0 + rank as f64 / 2.0);
        scored.extend(
            own.iter().enumerate().map(|(rank, name)| (score(rank, name.prominence), name.name.to_owned())),
        );
    }
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut seen = HashSet::new();
    let mut names: Vec<String> =
        scored.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name.clone())).collect();
    let other_names = names.len().saturating_sub(MAX_NAMES);
    names.truncate(MAX_NAMES);

    let folder = group.path.trim_end_matches('*');
    let is_front = |file: &IndexedFile| {
        let rest = &file.path[folder.len()..];
        rest.is_empty() || FRONT_FILES.contains(&rest.strip_prefix("src/").unwrap_or(rest))
    };
    let front = group.files.iter().find(|(file, _)| is_front(file));
    let summary =
        front.map(|(file, _)| index.outline(file.id)).transpose()?.and_then(|outline| outline.summary);
    Ok(Module {
        files: group.files.len(),
        path: group.path,
        summary: summary.map(shortened),
        names,
        other_names,
    })
}

fn shortened(summary: String) -> String {
    match summary.char_indices().nth(MAX_SUMMARY_CHARS) {
        Some((end, _)) => {
            format!("{}…", summary[..end].rsplit_once(' ').map_or(&summary[..end], |(words, _)| words))
        }
        None => summary,
    }
}
