//! `tree`, in box-drawing characters or ASCII.

use rtk_sh::Invocation;

use super::flags::{Flags, Grammar};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::path_list::{Entry, FEW_ENTRIES};
use crate::shapes::path_tree::{MAX_DEPTH, PathTree};
use crate::tool::{Call, Prints};

static TREE: Filter = Filter::new("tree", parse).narrowed_by("name a folder, or use -L 2");
static FORMATS: &[&Filter] = &[&TREE];

const GRAMMAR: Grammar = Grammar { short: "LPIoHT", long: "charset filelimit timefmt sort" };
const TRUNKS: &[&str] = &["│\u{a0}\u{a0} ", "│   ", "|   ", "    "];
const BRANCHES: &[&str] = &["├── ", "└── ", "|-- ", "`-- "];

pub fn classify(command: &Invocation) -> Call {
    let flags = Flags::parse(&command.args, &GRAMMAR);
    // Sorted output is left unchanged, since grouping by folder would lose its order.
    let prints = if flags.has("J X H i Q t c sort") { Prints::Machine } else { Prints::Formats(FORMATS) };
    if flags.has("o R") { Call::mutating(prints) } else { Call::read_only(prints) }
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut lines = input.lines;
    while let Some((&first, rest)) = lines.split_first() {
        let mut deepest = 0;
        let connected = |&(depth, _): &(usize, &str)| {
            let has_parent = depth <= deepest && depth < MAX_DEPTH;
            deepest = depth + 1;
            has_parent
        };
        let is_root = branch(first).is_none() && !first.is_empty() && !first.contains(": ");
        let branches: Vec<_> =
            rest.iter().map_while(|line| branch(line).filter(|_| is_root)).take_while(connected).collect();
        lines = &rest[branches.len()..];
        if branches.len() > FEW_ENTRIES {
            let mut tree = PathTree::default();
            // With `-L`, `-P` or `-d`, the user has already narrowed the listing.
            if !input.command.has_short('L') && !input.command.has_short('P') && !input.command.has_short('d')
            {
                tree.allow_overview(branches.len(), branches.len());
            }
            let mut folders = vec![tree.add(PathTree::TOP, entry(first))];
            for (depth, text) in branches {
                folders.truncate(depth + 1);
                let mut entry = entry(text);
                // `-f` gives the whole path.
                entry.path = entry
                    .path
                    .trim_end_matches('/')
                    .rfind('/')
                    .map_or(entry.path, |at| &entry.path[at + 1..]);
                folders.push(tree.add(folders[depth], entry));
            }
            tree.render(&input.command.args, report);
        } else if branches.is_empty() && branch(first).is_none() {
            report.unknown(first);
        } else {
            // A small tree, or one whose top was cut off.
            report.show(first);
            rest[..branches.len()].iter().for_each(|&line| report.show(line));
        }
    }
}

/// The depth, and what follows the drawing.
fn branch(mut line: &str) -> Option<(usize, &str)> {
    let mut depth = 0;
    while let Some(rest) = TRUNKS.iter().find_map(|trunk| line.strip_prefix(trunk)) {
        (line, depth) = (rest, depth + 1);
    }
    BRANCHES.iter().find_map(|branch| line.strip_prefix(branch)).map(|text| (depth, text))
}

/// `[-rw-r--r-- 4.0K]  name -> target  [error opening dir]`
fn entry(text: &str) -> Entry<'_> {
    let (details, text) =
        text.strip_prefix('[').and_then(|text| text.split_once("]  ")).unwrap_or(("", text));
    let end = [" -> ", "  ["].iter().filter_map(|mark| text.find(mark)).min().unwrap_or(text.len());
    let (name, remarks) = text.split_at(end);
    let note: Vec<_> =
        details.split_whitespace().chain([remarks.trim()]).filter(|part| !part.is_empty()).collect();
    Entry::new(name, note.join(" "))
}
