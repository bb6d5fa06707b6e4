//! The commands that `find` runs, and the paths that it gives them.

use crate::expand::QUOTED_STAR;
use crate::launcher::base_name;

/// At most this many start points are substituted for `{}`.
const MAX_STARTS: usize = 8;
const MAX_START_BYTES: usize = 256;
/// Appended to a start point to mean every file below it.
pub(crate) const ALL_BELOW: &str = "/**/*";

/// The start points, and the expression after them.
pub(crate) fn split<'w, 'a>(args: &'w [&'a str]) -> (&'w [&'a str], &'w [&'a str]) {
    let args = &args[args.iter().take_while(|arg| matches!(**arg, "-H" | "-L" | "-P")).count()..];
    match args.split_at(args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!'])).count()) {
        ([], expression) => (&["."], expression),
        both => both,
    }
}

/// The commands of a `find` call's `-exec` actions; `-delete` counts as `rm`.
///
/// Where no test narrows the search, the start points with [`ALL_BELOW`] stand in place of `{}`.
pub(crate) fn executed(words: &[&str]) -> Vec<Vec<String>> {
    match words.split_first() {
        Some((name, args)) if base_name(name) == "find" => search(args).commands,
        _ => Vec::new(),
    }
}

/// What a `find` call prints, if no test narrows the search.
pub(crate) fn listed(args: &[String]) -> Option<String> {
    let search = search(&args.iter().map(String::as_str).collect::<Vec<_>>());
    (search.commands.is_empty() && !search.found.is_empty()).then(|| search.found.join("\n"))
}

#[derive(Default)]
struct Search {
    commands: Vec<Vec<String>>,
    /// The paths that the search finds. Emptied once a test narrows the search.
    found: Vec<String>,
}

fn search(args: &[&str]) -> Search {
    let (starts, expression) = split(args);
    let starts = starts.iter().filter(|start| start.len() <= MAX_START_BYTES).take(MAX_STARTS);
    let mut found: Vec<String> = starts.map(|start| format!("{start}{ALL_BELOW}")).collect();
    let (mut commands, mut finds_only_folders) = (Vec::<Vec<String>>::new(), false);
    let mut expression = expression.iter().copied().peekable();
    while let Some(word) = expression.next() {
        let command: Vec<&str> = match (word, expression.peek().copied()) {
            ("-exec" | "-execdir" | "-ok" | "-okdir", _) => {
                expression.by_ref().take_while(|word| !matches!(*word, ";" | "+")).collect()
            }
            // With `-type d`, `-delete` removes only empty folders, so no file is lost.
            ("-delete", _) if !found.is_empty() && !finds_only_folders => vec!["rm", "{}"],
            ("-help" | "--help" | "-version" | "--version", _) => return Search::default(),
            // These tests still match nearly every file, so they do not count as narrowing.
            ("-maxdepth" | "-mindepth", _)
            | ("-type", Some("f" | "d"))
            | ("-name" | "-iname", Some("*" | QUOTED_STAR)) => {
                finds_only_folders |= expression.next() == Some("d");
                continue;
            }
            ("-depth" | "-xdev" | "-mount" | "-print" | "-print0", _) => continue,
            _ => {
                found.clear();
                continue;
            }
        };
        let fill =
            |word: &str| if word == "{}" && !found.is_empty() { found.clone() } else { vec![word.into()] };
        commands.push(command.into_iter().flat_map(fill).collect());
    }
    commands.retain(|command| !command.is_empty());
    Search { commands, found }
}
