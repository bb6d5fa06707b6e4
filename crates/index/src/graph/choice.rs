//! Chooses what to show of names that have several definitions.

use std::cmp::Reverse;

use rtk_code::Kind;

use super::{Located, Named};
use crate::excerpt::{Excerpt, path_from};

/// All candidates are shown if together they have no more lines. That costs less than asking again.
const MAX_LINES_FOR_ALL: usize = 160;
const MAX_SHOWN: usize = 8;
const MAX_LISTED: usize = 12;

/// The excerpts that answer the names, most useful first, and a note for each name that was not plain.
/// `beside` is what the same answer shows already. `folder` is the working folder, from the root.
pub fn choose(
    mut names: Vec<(&str, Named<Located>)>,
    beside: &[Excerpt],
    folder: &str,
) -> (Vec<Excerpt>, Vec<String>) {
    names.iter_mut().for_each(|(_, named)| drop_stubs(&mut named.symbols));
    let sure =
        names.iter().filter(|(_, named)| named.symbols.len() == 1).map(|(_, it)| &it.symbols[0][0].excerpt);
    let in_play: Vec<String> = sure.chain(beside).map(|excerpt| excerpt.path.clone()).collect();
    let (mut likeliest, mut others, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (name, Named { mut symbols, note }) in names {
        notes.extend(note);
        // Each later assignment to a variable is listed as a definition too.
        symbols.iter_mut().filter(|parts| is_value(&parts[0])).for_each(|parts| parts.truncate(1));
        symbols.sort_by_key(|parts| {
            (rank(&parts[0]), !in_play.contains(&parts[0].excerpt.path), Reverse(size(parts)))
        });
        let peers = symbols.iter().take_while(|parts| rank(&parts[0]) == rank(&symbols[0][0])).count();
        let are_short = |count: &usize| {
            *count <= MAX_SHOWN
                && symbols[..*count].iter().map(|it| size(it)).sum::<usize>() <= MAX_LINES_FOR_ALL
        };
        let outside_tests =
            symbols.iter().filter(|parts| rank(&parts[0]).0 == rank(&symbols[0][0]).0).count();
        let shown = [outside_tests, peers].into_iter().find(are_short).unwrap_or(1);
        if symbols.len() > 1 {
            notes.push(listing(name, &symbols, shown, folder));
        }
        let mut shown = symbols.into_iter().take(shown).map(|parts| parts.into_iter().map(|it| it.excerpt));
        likeliest.extend(shown.next().into_iter().flatten());
        others.extend(shown.flatten());
    }
    ([likeliest, others].concat(), notes)
}

/// A declaration in a file of types adds little to the code that it describes.
fn drop_stubs(symbols: &mut Vec<Vec<Located>>) {
    let is_stub = |it: &Located| {
        [".pyi", ".d.ts", ".d.mts", ".d.cts"].iter().any(|end| it.definition.path.ends_with(end))
    };
    let is_code = |it: &&Located| !is_stub(it) && rank(it) == (false, false);
    let implemented: Vec<_> =
        symbols.iter().flatten().filter(is_code).map(|it| it.definition.name.clone()).collect();
    let is_type = |it: &Located| it.definition.kind == Kind::Interface;
    for parts in symbols.iter_mut() {
        parts.retain(|it| !is_stub(it) || is_type(it) || !implemented.contains(&it.definition.name));
    }
    symbols.retain(|parts| !parts.is_empty());
}

fn is_value(located: &Located) -> bool {
    matches!(located.definition.kind, Kind::Variable | Kind::Property | Kind::Constant)
}

/// Lower is likelier.
fn rank(located: &Located) -> (bool, bool) {
    let is_minor = is_value(located) || located.definition.kind == Kind::Module;
    (rtk_text::paths::is_test(&located.definition.path), is_minor)
}

fn size(parts: &[Located]) -> usize {
    parts.iter().flat_map(|part| &part.excerpt.lines).map(|lines| lines.end() + 1 - lines.start()).sum()
}

fn listing(name: &str, symbols: &[Vec<Located>], shown: usize, folder: &str) -> String {
    let (shown, rest) = symbols.split_at(shown);
    let at_line =
        |parts: &Vec<Located>| format!("{} ({})", parts[0].definition.name, parts[0].definition.line);
    let shown: Vec<_> = shown.iter().map(at_line).collect();
    let mut note = format!("{name} has {} definitions; shown: {}", symbols.len(), shown.join(", "));
    let fetches: Vec<_> =
        rest.iter().take(MAX_LISTED).map(|it| path_from(folder, &it[0].excerpt.fetch)).collect();
    if !fetches.is_empty() {
        note += &format!("; others: rtk read {}", rtk_sh::join(&fetches));
    }
    if rest.len() > MAX_LISTED {
        note += &format!(" (and {} more)", rest.len() - MAX_LISTED);
    }
    note
}
