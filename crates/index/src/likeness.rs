//! Finds what a mistyped name or a guessed path was meant to be.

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

/// The paths that share the longest ending, in whole names, with `typed`.
pub fn by_ending<'p>(typed: &str, paths: impl Iterator<Item = &'p str>) -> Vec<&'p str> {
    let shared = |path: &str| path.rsplit('/').zip(typed.rsplit('/')).take_while(|(a, b)| a == b).count();
    let ranked: Vec<_> = paths.map(|path| (shared(path), path)).filter(|&(shared, _)| shared > 0).collect();
    let longest = ranked.iter().map(|&(shared, _)| shared).max();
    ranked.into_iter().filter(|&(shared, _)| Some(shared) == longest).map(|(_, path)| path).collect()
}
