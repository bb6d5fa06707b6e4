//! Matches paths against the patterns of `.gitignore`, in which agents write their rules on files.

use std::path::{Path, PathBuf};

/// How many folder entries one pattern may look at.
const MAX_ENTRIES: usize = 100_000;

/// Whether the pattern's segments match the path's. `**` is any number of them.
pub fn matches_path(pattern: &[String], path: &[String]) -> bool {
    let steps = pattern.iter().map(|segment| if segment == "**" { Step::Many } else { Step::One(segment) });
    matches(&steps.collect::<Vec<_>>(), path, |segment, name| matches_name(segment, name))
}

/// The existing paths that a shell would expand this absolute pattern to.
pub fn expand(pattern: &Path) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::new()];
    for segment in pattern {
        let Some(pattern) = segment.to_str().filter(|segment| segment.contains(['*', '?', '['])) else {
            paths.iter_mut().for_each(|path| path.push(segment));
            continue;
        };
        let entries =
            paths.iter().filter_map(|path| path.read_dir().ok()).flatten().flatten().take(MAX_ENTRIES);
        // A folder on the way may have such characters in its own name.
        let is_match = |name: &str| {
            name == pattern
                || matches_name(pattern, name) && name.starts_with('.') == pattern.starts_with('.')
        };
        paths = entries
            .filter(|entry| is_match(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
    }
    paths.retain(|path| path.symlink_metadata().is_ok());
    paths
}

/// Whether one file name matches a pattern with `*`, `?`, `[a-z]` and backslash escapes.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let pattern: Vec<char> = pattern.chars().collect();
    let (mut rest, mut steps) = (pattern.as_slice(), Vec::new());
    while !rest.is_empty() {
        let length = match rest {
            ['\\', _, ..] => 2,
            ['[', _, members @ ..] => members.iter().position(|&c| c == ']').map_or(1, |index| index + 3),
            _ => 1,
        };
        let (step, after) = rest.split_at(length);
        steps.push(if step == ['*'] { Step::Many } else { Step::One(step) });
        rest = after;
    }
    matches(&steps, &name.chars().collect::<Vec<_>>(), |step, &c| match step {
        ['?'] => true,
        ['\\', literal] | [literal] => *literal == c,
        ['[', '!' | '^', members @ .., ']'] => !is_member(members, c),
        _ => is_member(&step[1..step.len() - 1], c),
    })
}

fn is_member(members: &[char], c: char) -> bool {
    let is_in_range = |range: &[char]| range[1] == '-' && (range[0]..=range[2]).contains(&c);
    members.contains(&c) || members.windows(3).any(is_in_range)
}

enum Step<T> {
    One(T),
    /// Any number of items, none included.
    Many,
}

/// Only the latest `Many` is ever retried, which keeps the time polynomial.
fn matches<T, I>(steps: &[Step<T>], items: &[I], accepts: impl Fn(&T, &I) -> bool) -> bool {
    let (mut step, mut item, mut retry) = (0, 0, None);
    while item < items.len() {
        match (steps.get(step), retry) {
            (Some(Step::Many), _) => (step, retry) = (step + 1, Some((step + 1, item + 1))),
            (Some(Step::One(test)), _) if accepts(test, &items[item]) => (step, item) = (step + 1, item + 1),
            (_, Some((again, from))) => (step, item, retry) = (again, from, Some((again, from + 1))),
            (_, None) => return false,
        }
    }
    steps[step..].iter().all(|step| matches!(step, Step::Many))
}
