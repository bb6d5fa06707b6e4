//! Which file imports which. It needs only the files' summaries, so it is cheap enough for a whole project.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rtk_code::facts::Import;
use rtk_text::paths::folder_of;
use serde::Serialize;

use super::dialects::{Located, Sharing};
use super::project::Project;
use super::store::Key;
use crate::error::Result;
use crate::index::Index;

/// The share of a file's importance that it passes on to those it imports.
const DAMPING: f64 = 0.85;
const ROUNDS: usize = 20;

#[derive(Debug, Serialize)]
pub struct Dependencies {
    pub path: String,
    /// The project's files that it imports, or whose names it uses within a shared package.
    pub imports: Vec<String>,
    /// The modules that are not in the project, as they are written.
    pub external: Vec<String>,
    pub imported_by: Vec<String>,
}

/// The imports among all files whose language the graph supports.
pub struct ImportGraph {
    /// Sorted.
    pub paths: Vec<String>,
    /// For each of `paths`, the indexes in `paths` of the files that it imports.
    pub imports: Vec<Vec<usize>>,
}

impl ImportGraph {
    pub fn of(index: &Index) -> Result<Self> {
        let project = Project::open(index)?;
        let mut linker = Linker::new(&project);
        let imports = (0..project.files.len()).map(|file| {
            Ok(linker.links(file)?.files.into_iter().filter_map(|path| project.file_at(&path)).collect())
        });
        let imports = imports.collect::<Result<_>>()?;
        Ok(Self { paths: project.files.iter().map(|file| file.path.clone()).collect(), imports })
    }

    /// Each file's PageRank, scaled so that the mean is 1.
    pub fn importance(&self) -> BTreeMap<&str, f64> {
        let mut ranks = vec![1.0; self.paths.len()];
        for _ in 0..ROUNDS {
            let mut next = vec![1.0 - DAMPING; ranks.len()];
            for (rank, imports) in ranks.iter().zip(&self.imports) {
                imports.iter().for_each(|&file| next[file] += DAMPING * rank / imports.len() as f64);
            }
            ranks = next;
        }
        let mean = ranks.iter().sum::<f64>() / ranks.len() as f64;
        self.paths.iter().zip(ranks).map(|(path, rank)| (path.as_str(), rank / mean)).collect()
    }
}

/// `None` if the file is not in the index.
pub fn dependencies(index: &Index, path: &str) -> Result<Option<Dependencies>> {
    let project = Project::open(index)?;
    if index.file_at(path)?.is_none() {
        return Ok(None);
    }
    let (mut linker, own) = (Linker::new(&project), project.file_at(path));
    let links = own.map(|own| linker.links(own)).transpose()?.unwrap_or_default();
    let mut imported_by = Vec::new();
    for (file, summary) in project.files.iter().enumerate() {
        if linker.links(file)?.files.contains(path) {
            imported_by.push(summary.path.clone());
        }
    }
    let (imports, external) = (links.files.into_iter().collect(), links.external.into_iter().collect());
    Ok(Some(Dependencies { path: path.to_owned(), imports, external, imported_by }))
}

#[derive(Default)]
struct Links {
    files: BTreeSet<String>,
    external: BTreeSet<String>,
}

/// Files whose top-level names are visible together.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Package {
    Namespace(&'static str, String),
    Folder(&'static str, String),
}

struct Linker<'l> {
    project: &'l Project<'l>,
    members: HashMap<Package, Vec<usize>>,
    /// For each package that was asked about, the files that define each name.
    definers: HashMap<Package, HashMap<Key, Vec<usize>>>,
}

impl<'l> Linker<'l> {
    fn new(project: &'l Project<'l>) -> Self {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for file in 0..project.files.len() {
            packages_of(project, file)
                .into_iter()
                .for_each(|package| members.entry(package).or_default().push(file));
        }
        Self { project, members, definers: HashMap::new() }
    }

    fn links(&mut self, file: usize) -> Result<Links> {
        let (project, mut links) = (self.project, Links::default());
        let (own, layout) = (&project.files[file], &project.layout);
        for Import { module, names, .. } in own.imports()? {
            match (own.dialect.locate)(layout, &own.path, &module) {
                Located::Outside => _ = links.external.insert(module),
                Located::Files(paths) if paths.len() > 1 => {
                    let is_used = |path: &String| {
                        let defined = project.file_at(path).map(|other| &project.files[other].defined);
                        defined.is_some_and(|it| it.keys().any(|key| own.mentioned.has(key.at_top())))
                    };
                    let used: Vec<_> = paths.iter().filter(|path| is_used(path)).cloned().collect();
                    links.files.extend(if used.is_empty() { paths } else { used });
                }
                Located::Files(paths) => {
                    for path in paths {
                        let below: Vec<_> = names
                            .iter()
                            .filter_map(|name| (own.dialect.submodule)(layout, &path, name))
                            .collect();
                        let is_passed_through = !below.is_empty() && below.len() == names.len();
                        links.files.extend(below.into_iter().chain((!is_passed_through).then_some(path)));
                    }
                }
                Located::Namespace(name) => {
                    let package = Package::Namespace(own.dialect.family, name);
                    if !self.members.contains_key(&package) {
                        links.external.insert(module);
                    } else if names.is_empty() {
                        links.files.extend(self.defining(package, own.mentioned.keys()));
                    } else {
                        links.files.extend(self.defining(package, names.iter().map(|name| Key::of(name))));
                    }
                }
            }
        }
        // The global namespace is skipped: too many of its names collide, and its files are linked by includes anyway.
        let is_named = |package: &Package| !matches!(package, Package::Namespace(_, name) if name.is_empty());
        for package in packages_of(project, file).into_iter().filter(is_named) {
            links
                .files
                .extend(self.defining(package, own.mentioned.keys().filter(|&key| !own.defined.has(key))));
        }
        links.files.retain(|path| *path != own.path && layout.has(path));
        Ok(links)
    }

    fn defining(&mut self, package: Package, keys: impl Iterator<Item = Key>) -> Vec<String> {
        let (files, members) = (&self.project.files, self.members.get(&package));
        let definers = self.definers.entry(package).or_insert_with(|| {
            let mut definers: HashMap<_, Vec<_>> = HashMap::new();
            for &file in members.into_iter().flatten() {
                files[file].defined.keys().for_each(|key| definers.entry(key).or_default().push(file));
            }
            definers
        });
        keys.filter_map(|key| definers.get(&key.at_top()))
            .flatten()
            .map(|&file| files[file].path.clone())
            .collect()
    }
}

fn packages_of(project: &Project, file: usize) -> Vec<Package> {
    let own = &project.files[file];
    let family = own.dialect.family;
    match own.dialect.sharing {
        Sharing::Folder => vec![Package::Folder(family, folder_of(&own.path).to_owned())],
        Sharing::Project if own.namespaces.is_empty() => vec![Package::Namespace(family, String::new())],
        _ => own.namespaces.iter().map(|name| Package::Namespace(family, name.clone())).collect(),
    }
}
