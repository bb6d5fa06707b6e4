//! `grep`, `rg` and `git grep`.

use rtk_sh::Invocation;

use super::counts::MATCH_COUNTS;
use super::find::executed;
use super::paths::{EVERY_PATH, LISTING};
use super::search::{Search, Searcher};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::matches::{Excerpt, File, Item, Line, Matches, Role};
use crate::shapes::path_list::PathList;
use crate::text::is_number;
use crate::tool::{Call, Prints};

const ADVICE: &str = "name a folder, tighten the pattern, or use -l";

static MATCHES: Filter =
    Filter::new("matches", matches).quoting_source().surviving_selection().narrowed_by(ADVICE);
/// Matches without a path could be any text, so no other tool's filter may see them.
static BARE_MATCHES: Filter = Filter::new("bare-matches", cut_long_lines)
    .quoting_source()
    .needing_own_output()
    .surviving_selection()
    .narrowed_by(ADVICE);
static LONG_LINES: Filter =
    Filter::new("long-lines", cut_long_lines).needing_own_output().surviving_selection();

static NAMED: &[&Filter] = &[&MATCHES, &LONG_LINES];
static BARE: &[&Filter] = &[&BARE_MATCHES];
static COUNTS: &[&Filter] = &[&MATCH_COUNTS];
static NAMES: &[&Filter] = &[&EVERY_PATH];

pub fn classify(command: &Invocation) -> Call {
    let search = Search::of(command);
    let has = |names| search.flags.has(names);
    let is_ripgrep = search.searcher == Searcher::Ripgrep;
    let (exact, names) = if is_ripgrep {
        (
            "0 null null-data h V version type-list field-match-separator",
            "l files-with-matches files-without-match",
        )
    } else {
        ("Z z null null-data V version", "l L files-with-matches files-without-match name-only")
    };
    let prints = if has(exact) {
        Prints::Machine
    } else if has("q quiet silent") {
        Prints::Nothing
    } else if is_ripgrep && has("files") {
        if has("sort sortr") { Prints::Formats(NAMES) } else { LISTING }
    } else if has(names) {
        Prints::Formats(NAMES)
    } else if has("c count count-matches") {
        Prints::Formats(COUNTS)
    } else {
        Prints::Formats(if search.names_files() { NAMED } else { BARE })
    };
    match search.searcher {
        // These run a program of the caller's choice.
        Searcher::Ripgrep if has("pre hostname-bin") => Call::mutating(prints),
        Searcher::Git if has("O open-files-in-pager") => Call::mutating(Prints::Files).interactive(),
        _ => Call::read_only(prints),
    }
}

fn cut_long_lines<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let excerpt = Search::of(&executed(input.command)).excerpt();
    for &line in input.lines {
        if excerpt.cuts(line) { excerpt.show(line, report) } else { report.unknown(line) }
    }
}

fn matches<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let command = executed(input.command);
    let search = Search::of(&command);
    let has_context = search.has_context();
    let is_context = |line: &str, path: &str| has_context && search.is_context(line, path);
    let owners = owners(input.lines, |line| search.path_of_match(line), is_context);
    let mut items = items(input.lines, &owners);
    let binary = |item: &Item<'a>| if let Item::Unknown(line) = item { binary_file(line) } else { None };
    let binaries: Vec<_> = items.iter().filter_map(binary).collect();
    let gathers_binaries = binaries.len() > 2;
    items.retain(|item| !gathers_binaries || binary(item).is_none());
    Matches { items, excerpt: search.excerpt() }.render(report);
    if gathers_binaries {
        report.show("binary file matches:");
        PathList::of_paths(binaries).by_folder().render_whole(report);
    }
}

/// Shows the matches of a search whose arguments are not known. Context lines are told only by their numbers.
pub fn show_matches<'a>(
    lines: &[&'a str],
    report: &mut Report<'a>,
    path_of_match: impl Fn(&'a str) -> Option<&'a str>,
    is_numbered: bool,
) {
    let is_context = |line: &str, path: &str| {
        let rest = line.strip_prefix(path).and_then(|rest| rest.strip_prefix('-')?.split_once('-'));
        is_numbered && rest.is_some_and(|(number, _)| is_number(number))
    };
    let items = items(lines, &owners(lines, path_of_match, is_context));
    Matches { items, excerpt: Excerpt::Never }.render(report);
}

fn items<'a>(lines: &[&'a str], owners: &[Option<(&'a str, Role)>]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for (at, &text) in lines.iter().enumerate() {
        let next_path = owners.get(at + 1).copied().flatten().map(|(path, _)| path);
        match (owners[at], items.last_mut()) {
            (Some((path, role)), Some(Item::File(file))) if file.path == path => {
                file.lines.push(Line { role, text })
            }
            (Some((path, role)), _) => {
                items.push(Item::File(File { path, lines: vec![Line { role, text }] }))
            }
            // Between two files `--` is dropped, since the second file's path separates them.
            (None, Some(Item::File(file))) if text == "--" && next_path.is_some() => {
                file.lines.extend((next_path == Some(file.path)).then_some(Line { role: Role::Gap, text }));
            }
            (None, _) => items.push(Item::Unknown(text)),
        }
    }
    items
}

/// The path in a "binary file matches" notice, in GNU grep's wording or that of BSD grep and git.
fn binary_file(line: &str) -> Option<&str> {
    let between = |before, after| line.strip_prefix(before)?.strip_suffix(after);
    between("grep: ", ": binary file matches").or_else(|| between("Binary file ", " matches"))
}

/// Each line's file. Dashes are common in paths, so a context line's path is learnt from a match near it.
fn owners<'a>(
    lines: &[&'a str],
    path_of_match: impl Fn(&'a str) -> Option<&'a str>,
    is_context: impl Fn(&str, &str) -> bool,
) -> Vec<Option<(&'a str, Role)>> {
    let context = |line: &str, neighbour: Option<(&'a str, Role)>| {
        neighbour.filter(|(path, _)| is_context(line, path)).map(|(path, _)| (path, Role::Context))
    };
    let mut owners = Vec::with_capacity(lines.len());
    for line in lines {
        let above = owners.last().copied().flatten();
        owners.push(context(line, above).or_else(|| path_of_match(line).map(|path| (path, Role::Match))));
    }
    for at in (1..lines.len()).rev() {
        owners[at - 1] = context(lines[at - 1], owners[at]).or(owners[at - 1]);
    }
    owners
}
