//! Summarises the diff of a lock file or a generated file, whose lines are rarely worth reading.

use std::collections::{BTreeMap, BTreeSet};

use super::patch::Patch;
use crate::report::Report;
use crate::shapes::diff::{Hunk, code, is_change};

/// A change shorter than this is shown like any other.
const MIN_BYTES: usize = 800;
const MAX_PACKAGES: usize = 20;

#[rustfmt::skip]
const LOCK_FILES: &[&str] = &[
    "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "deno.lock",
    "Cargo.lock", "poetry.lock", "uv.lock", "pdm.lock", "pixi.lock", "Pipfile.lock", "composer.lock",
    "Gemfile.lock", "go.sum", "go.work.sum", "flake.lock", "mix.lock", "pubspec.lock", "Podfile.lock",
    "Package.resolved", "packages.lock.json", "gradle.lockfile", ".terraform.lock.hcl",
];
const GENERATED_ENDINGS: &[&str] = &[
    ".min.js",
    ".min.css",
    ".js.map",
    ".mjs.map",
    ".css.map",
    ".ts.map",
    ".pb.go",
    "_pb2.py",
    ".tsbuildinfo",
];

/// The kind of file, if its diff should be summarised. A file that the command names is shown in full.
pub(super) fn kind(patch: &Patch, args: &[String]) -> Option<&'static str> {
    let name = patch.path.rsplit('/').next()?;
    let kind = if LOCK_FILES.contains(&name) {
        "lock file"
    } else if GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        "generated file"
    } else {
        return None;
    };
    let bytes: usize = lines(&patch.hunks).filter(|line| is_change(line)).map(str::len).sum();
    let mut endings = args.iter().filter_map(|arg| arg.rsplit(['/', '*']).next());
    let named = endings.any(|ending| ending.contains('.') && name.ends_with(ending));
    let conflicted = patch.hunks.iter().any(|hunk| hunk.parents > 1)
        || lines(&patch.hunks).any(|line| line.starts_with("+<<<<<<<"));
    (bytes >= MIN_BYTES && !named && !conflicted).then_some(kind)
}

pub(super) fn sum_up<'a>(patch: Patch<'a>, kind: &str, report: &mut Report<'a>) {
    patch.title.into_iter().for_each(|line| report.show(line));
    let count = |mark: char| lines(&patch.hunks).filter(|line| line.starts_with(mark)).count();
    report.omit_marked(
        lines(&patch.hunks).count(),
        format_args!("{kind}, +{} -{} lines", count('+'), count('-')),
    );
    let mut changes = version_changes(&patch.hunks);
    if changes.len() > MAX_PACKAGES {
        let more = changes.len() - MAX_PACKAGES;
        changes.truncate(MAX_PACKAGES);
        changes.push(format!("and {more} more"));
    }
    if !changes.is_empty() {
        report.show(format!("versions include: {}", changes.join(", ")));
    }
}

fn lines<'h, 'a>(hunks: &'h [Hunk<'a>]) -> impl Iterator<Item = &'a str> + 'h {
    hunks.iter().flat_map(|hunk| hunk.lines.iter().copied())
}

fn version_changes(hunks: &[Hunk]) -> Vec<String> {
    let (old, new) = (versions(hunks, '+'), versions(hunks, '-'));
    let mut packages: BTreeMap<&str, [Vec<&str>; 2]> = BTreeMap::new();
    for (side, only_there) in [old.difference(&new), new.difference(&old)].into_iter().enumerate() {
        only_there.for_each(|&(name, version)| packages.entry(name).or_default()[side].push(version));
    }
    let describe = |(name, sides): (&str, [Vec<&str>; 2])| match sides.map(|versions| versions.join("/")) {
        [old, new] if old.is_empty() => format!("added {name} {new}"),
        [old, new] if new.is_empty() => format!("removed {name} {old}"),
        [old, new] => format!("{name} {old} -> {new}"),
    };
    packages.into_iter().map(describe).collect()
}

/// The packages of one side, in the formats that put a version on the line after its name.
fn versions<'a>(hunks: &[Hunk<'a>], other_side: char) -> BTreeSet<(&'a str, &'a str)> {
    let mut found = BTreeSet::new();
    for hunk in hunks {
        let side: Vec<_> = hunk
            .lines
            .iter()
            .filter(|line| !line.starts_with(other_side))
            .map(|line| code(line).trim())
            .collect();
        found
            .extend(side.windows(2).filter_map(|pair| Some((package(pair[0])?, field(pair[1], "version")?))));
    }
    found
}

fn package(line: &str) -> Option<&str> {
    let npm = || Some(line.strip_suffix("\": {")?.rsplit_once("node_modules/")?.1);
    let yarn = || {
        let range = line.strip_suffix(':')?.trim_start_matches('"');
        Some(&range[..=range.get(1..)?.find('@')?])
    };
    field(line, "name").or_else(npm).or_else(yarn)
}

/// The value of `key = "value"`, `"key": "value",` or `key "value"`.
fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let rest = line.trim_start_matches('"').strip_prefix(key)?;
    let value = rest.trim_matches(['"', ':', '=', ' ', ',']);
    (rest.starts_with(['"', ':', ' ']) && !value.contains(['{', '"', ' '])).then_some(value)
}
