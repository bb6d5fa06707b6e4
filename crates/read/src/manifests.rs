//! Finds a project's manifests, and those of its workspace's members.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_code::Language;
use rtk_data::deps::{Format, Manifest};

const ECOSYSTEMS: &str = "Cargo, npm, Python, Go or Composer";
/// Enough for the line that names a script's interpreter.
const HEAD_BYTES: u64 = 256;

pub fn is_source(file: &Path) -> bool {
    let mut head = Vec::new();
    let _ = fs::File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    Language::detect(file, &String::from_utf8_lossy(&head)).is_some()
}

pub fn named_by(path: &Path) -> anyhow::Result<Vec<(PathBuf, Format)>> {
    if !fs::metadata(path)?.is_dir() {
        let manifest = with_format(path.to_owned());
        return Ok(vec![
            manifest
                .with_context(|| format!("not a {ECOSYSTEMS} manifest, nor a folder or a source file"))?,
        ]);
    }
    fs::read_dir(path)?;
    let found = manifests_in(path);
    anyhow::ensure!(!found.is_empty(), "no {ECOSYSTEMS} manifest in this folder");
    Ok(found)
}

pub fn with_format(file: PathBuf) -> Option<(PathBuf, Format)> {
    let format = Format::of(file.parent().map_or("", name_of), name_of(&file))?;
    Some((file, format))
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = names.map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    paths
}

fn manifests_in(folder: &Path) -> Vec<(PathBuf, Format)> {
    let files = [entries(folder), entries(&folder.join("requirements"))].concat();
    files.into_iter().filter(|file| file.is_file()).filter_map(with_format).collect()
}

pub fn members(file: &Path, manifest: &Manifest) -> Vec<(PathBuf, Format)> {
    let root = file.parent().unwrap_or(file);
    let expand =
        |patterns: &[String]| patterns.iter().flat_map(|pattern| folders(root, pattern)).collect::<Vec<_>>();
    let excluded = expand(&manifest.excluded);
    let name = match name_of(file) {
        "go.work" => "go.mod",
        "pnpm-workspace.yaml" => "package.json",
        same => same,
    };
    let folders = expand(&manifest.members).into_iter().filter(|folder| !excluded.contains(folder));
    folders.map(|folder| folder.join(name)).filter(|file| file.is_file()).filter_map(with_format).collect()
}

/// The folders that a pattern such as `crates/*` or `packages/**` names.
fn folders(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let segments = pattern.split('/').filter(|segment| !matches!(*segment, "" | "."));
    segments.fold(vec![root.to_owned()], |parents, segment| {
        let step = |parent: &PathBuf| match (segment, segment.split_once('*')) {
            ("**", _) => with_descendants(parent),
            (_, Some((start, end))) => {
                let fits = |child: &PathBuf| {
                    name_of(child).strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
                };
                subfolders(parent).filter(fits).collect()
            }
            _ => vec![parent.join(segment)],
        };
        parents.iter().flat_map(step).collect()
    })
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_own = |name: &str| !name.starts_with('.') && !rtk_text::paths::is_installed_folder(name);
    entries(folder).into_iter().filter(move |child| child.is_dir() && is_own(name_of(child)))
}

fn with_descendants(folder: &Path) -> Vec<PathBuf> {
    let below =
        subfolders(folder).filter(|child| !child.is_symlink()).flat_map(|child| with_descendants(&child));
    std::iter::once(folder.to_owned()).chain(below).collect()
}
