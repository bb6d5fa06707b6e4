//! Finds what a mistyped name or a guessed path was meant to be.

use std::path::Path;
use std::time::{Duration, Instant};

use rtk_text::paths::{is_installed_folder, name_of};

/// Below this, two names have nothing to do with each other.
const MIN_LIKENESS: f64 = 0.5;
/// A slip is one edit, or two in a name of at least this length.
const MIN_LENGTH_FOR_TWO_EDITS: usize = 10;
/// In a shorter name, one edit makes another word.
const MIN_LENGTH_FOR_ONE_EDIT: usize = 4;

/// Without what naming conventions differ in: `getName` is `get_name`.
fn plain(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// Whether `typed` is `name` but for its convention or a slip of the hand.
pub fn is_slip(typed: &str, name: &str) -> bool {
    let (typed, name) = (plain(typed), plain(name));
    let edits =
        [MIN_LENGTH_FOR_ONE_EDIT, MIN_LENGTH_FOR_TWO_EDITS].iter().filter(|&&it| typed.len() >= it).count();
    strsim::osa_distance(&typed, &name) <= edits
}

/// The names that are like `typed`, the most alike first.
pub fn nearest<'n>(typed: &str, names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let typed = plain(typed);
    let likeness = |name: &str| {
        let name = plain(name);
        let (short, long) = if name.len() < typed.len() { (&name, &typed) } else { (&typed, &name) };
        let share = short.len() as f64 / long.len().max(1) as f64;
        if short.len() >= MIN_LENGTH_FOR_ONE_EDIT && long.contains(short) {
            return MIN_LIKENESS + share * (1.0 - MIN_LIKENESS);
        }
        if share < MIN_LIKENESS {
            0.0
        } else {
            1.0 - strsim::osa_distance(short, long) as f64 / long.len() as f64
        }
    };
    let mut ranked: Vec<_> =
        names.map(|name| (likeness(name), name)).filter(|it| it.0 > MIN_LIKENESS).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().map(|(_, name)| name).collect()
}

/// The path, and then the path without more and more of its first folders.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1)).filter(|tail| !tail.is_empty())
}

/// The project's files and folders that are not ignored, from the root. `None` if listing them takes too long.
pub fn paths(root: &Path, max_time: Duration) -> Option<Vec<String>> {
    let started = Instant::now();
    let is_own = |name: &str| !matches!(name, ".git" | ".rtk") && !is_installed_folder(name);
    let mut walker = ignore::WalkBuilder::new(root);
    walker.hidden(false).parents(false).require_git(false).add_custom_ignore_filename(".rtkignore");
    walker.filter_entry(move |entry| {
        let is_other_checkout =
            || entry.file_type().is_some_and(|it| it.is_dir()) && entry.path().join(".git").is_file();
        entry.file_name().to_str().is_some_and(is_own) && !is_other_checkout()
    });
    let entries = walker.build().flatten().filter(|entry| entry.depth() > 0 && !entry.path_is_symlink());
    let in_time = |entry: ignore::DirEntry| {
        (started.elapsed() < max_time)
            .then(|| entry.path().strip_prefix(root).ok().map(rtk_files::with_slashes))?
    };
    let mut paths: Vec<String> = entries.map(in_time).collect::<Option<_>>()?;
    paths.sort_unstable();
    Some(paths)
}

/// The paths that share the longest ending, in whole names, with `typed`. One that is all ending wins a tie.
pub fn by_ending<'p>(typed: &str, paths: &'p [String], may_read: &dyn Fn(&str) -> bool) -> Vec<&'p str> {
    let rank = |path: &'p String| {
        let pairs = path.rsplit('/').zip(typed.trim_end_matches('/').rsplit('/'));
        let shared = pairs.take_while(|(one, other)| one == other).count();
        // A bare name tells no more about a file at the root than about any other.
        let is_whole = shared == path.split('/').count() && typed.trim_end_matches('/').contains('/');
        (shared > 0 && may_read(path)).then_some(((shared, is_whole), path.as_str()))
    };
    let ranked: Vec<_> = paths.iter().filter_map(rank).collect();
    let best = ranked.iter().map(|&(rank, _)| rank).max();
    ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, path)| path).collect()
}

/// The paths whose last name is that of `typed` but for a slip or the extension, or that it became a folder of.
pub fn by_spelling<'p>(typed: &str, paths: &'p [String], may_read: &dyn Fn(&str) -> bool) -> Vec<&'p str> {
    let stem = |path: &str| Path::new(path).file_stem().map(|stem| stem.to_string_lossy().into_owned());
    let (name, typed_stem) = (name_of(typed), stem(typed));
    let is_near = |path: &&str| (is_slip(name, name_of(path)) || stem(path) == typed_stem) && may_read(path);
    let mut near: Vec<_> = paths.iter().map(String::as_str).filter(is_near).collect();
    near.sort_by_cached_key(|path| strsim::osa_distance(typed, path));
    near
}
