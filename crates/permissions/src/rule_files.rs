//! What the readers of clients' rule files share. They run only for a line with a typed `rtk`, off the hot path.

use std::fs;
use std::path::{Path, PathBuf};

use rtk_sh::{Decision, Rules};

/// Whether some command of the line starts with these words, also behind launchers and a typed `rtk`.
pub fn runs(line: &str, prefix: &str) -> bool {
    let pattern = if prefix.trim().is_empty() { "Bash".into() } else { format!("Bash({prefix}:*)") };
    Rules::new(&[], &[], &[pattern]).decide(line) != Decision::Default
}

/// The strictest verdict wins: deny, then ask.
pub fn strictest(decisions: impl IntoIterator<Item = Decision>) -> Decision {
    let weight = |decision: &Decision| match decision {
        Decision::Deny(_) => 0,
        Decision::Ask(_) => 1,
        Decision::Allow | Decision::Default => 2,
    };
    decisions.into_iter().min_by_key(weight).unwrap_or(Decision::Default)
}

/// The path and text of each file with this extension in the folder, or of the file itself.
pub fn files(place: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let mut paths: Vec<PathBuf> = match fs::read_dir(place) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![place.into()],
    };
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    let read = |path: PathBuf| {
        rtk_files::read_bytes(&path).ok().map(|bytes| (path, String::from_utf8_lossy(&bytes).into_owned()))
    };
    paths.into_iter().filter_map(read).collect()
}

/// The values of an option that takes lists: `--name=a,b`, `--name a b`, or either one repeated.
pub fn option_values<'a>(arguments: &'a [String], name: &str) -> Vec<&'a str> {
    option_arguments(arguments, name).into_iter().flat_map(|list| split_list(list, &[','])).collect()
}

/// The words that follow an option, up to the next one.
pub fn option_arguments<'a>(arguments: &'a [String], name: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    let mut is_inside = false;
    for argument in arguments {
        if argument.starts_with('-') {
            let (option, value) = argument
                .split_once('=')
                .map_or((argument.as_str(), None), |(option, value)| (option, Some(value)));
            is_inside = option == name;
            words.extend(value.filter(|_| is_inside));
        } else if is_inside {
            words.push(argument);
        }
    }
    words
}

/// A separator in parentheses is part of its item.
pub fn split_list<'a>(list: &'a str, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    let items = list.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        separators.contains(&character) && depth <= 0
    });
    items.map(str::trim).filter(|item| !item.is_empty())
}
