//! A path on each line, as `find`, `grep -l` and `git ls-files` print.

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::path_list::{Entry, FEW_ENTRIES, PathList};
use crate::shapes::path_tree::PathTree;
use crate::tool::Prints;

const ADVICE: &str = "name a folder or a pattern, or limit the depth";

pub static LISTING: Prints = Prints::Formats(&[&PATHS, &EVIDENT_PATHS]);

static PATHS: Filter = Filter::new("paths", |input, report| tree(input, is_path, report))
    .needing_own_output()
    .surviving_selection()
    .narrowed_by(ADVICE);

/// For output shared with other commands: takes only lines that can be nothing but a path.
static EVIDENT_PATHS: Filter =
    Filter::new("evident-paths", |input, report| tree(input, is_evident_path, report))
        .surviving_selection()
        .narrowed_by(ADVICE);

/// For output shared with other commands: joins a run of single words on one line, whoever printed it.
pub(super) static EVIDENT_NAMES: Filter = Filter::new("evident-names", evident_names).surviving_selection();

/// Omits no path. For the files that match a search, and for paths in an order that the user asked for.
pub static EVERY_PATH: Filter =
    Filter::new("every-path", every_path).needing_own_output().surviving_selection().narrowed_by(ADVICE);

/// A line with `: ` is taken for a message. A rare file name with `: ` just passes through unchanged.
pub(super) fn is_path(line: &str) -> bool {
    !line.is_empty() && line.trim() == line && !line.contains(": ") && !line.contains(char::is_control)
}

fn is_evident_path(line: &str) -> bool {
    line.contains('/') && is_evident_name(line)
}

pub(super) fn is_evident_name(line: &str) -> bool {
    (line == "." || line.contains(char::is_alphanumeric))
        && !line.contains(|c: char| c.is_whitespace() || c.is_control() || ":=\"".contains(c))
}

/// An error such as `find: 'x': Permission denied`, which may come in the middle of a listing.
pub(super) fn is_error_of(line: &str, program: &str) -> bool {
    line.split_once(": ").is_some_and(|(prefix, _)| prefix.rsplit('/').next() == Some(program))
}

fn tree<'a>(input: &Input<'_, 'a>, is_path: fn(&str) -> bool, report: &mut Report<'a>) {
    each_listing(input, is_path, report, |paths, report| {
        let mut tree = PathTree::default();
        for path in paths {
            tree.add(PathTree::TOP, Entry::new(path, ""));
        }
        tree.mark_matched_folders();
        tree.render(&input.command.args, report);
    });
}

fn every_path<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_listing(input, is_path, report, |paths, report| {
        PathList::of_paths(paths).render_whole(report);
    });
}

fn evident_names<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    each_listing(input, is_evident_name, report, |names, report| PathList::of_paths(names).render(report));
}

/// Hands each run of lines that `belongs` accepts to `restate`, unless it is short enough as it is.
pub(super) fn each_listing<'a>(
    input: &Input<'_, 'a>,
    belongs: impl Fn(&str) -> bool,
    report: &mut Report<'a>,
    restate: impl Fn(Vec<&'a str>, &mut Report<'a>),
) {
    let program = &input.command.program;
    let is_inside = |line: &str| belongs(line) || is_error_of(line, program);
    for run in input.lines.chunk_by(|a, b| is_inside(a) && is_inside(b)) {
        let (listing, others): (Vec<&str>, Vec<&str>) = run.iter().partition(|line| belongs(line));
        if listing.len() > FEW_ENTRIES {
            restate(listing, report);
            report.pass_on(&others);
        } else {
            report.pass_on(run);
        }
    }
}
