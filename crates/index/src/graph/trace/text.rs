//! A trace as a tree of names, and the source that goes with it.

use std::fmt::Write as _;

use rtk_code::{Kind, Symbol};
use rtk_text::paths::name_of;

use super::calls::{Calls, Link, Step};
use super::walk::{Direction, Node, Walk};
use crate::excerpt::{Excerpt, path_from};
use crate::graph::project::{Bound, Namespaces, Project};
use crate::graph::symbols::enclosing_symbols;
use crate::graph::values::distinct;

/// How many lost threads one line of the tree names.
const MAX_LOST: usize = 2;
/// A step with less weight is not counted among those left out.
const NOTABLE_WEIGHT: f32 = 0.5;
/// A constant or field is shown with the function that reads it, if it has no more lines than this.
const MAX_VALUE_LINES: usize = 4;
/// A function of this many lines needs twice the score of a short one to be shown before it.
const COSTLY_LINES: f32 = 120.0;
/// A function that ranks lower is named in the tree, without its source.
const MIN_RANK: f32 = 0.07;
/// How much of the scores below a function counts towards its rank.
const SHARE_OF_BELOW: f32 = 0.2;
/// How much higher a function ranks if it raises one of the project's errors.
const CHECK_FACTOR: f32 = 1.6;

/// `Type.name path:line`. In the same file as `beside`, the path has no folders.
pub fn label(project: &Project, bound: Bound, folder: &str, beside: Option<Bound>) -> String {
    let path = &project.files[bound.file].path;
    let is_near = beside.is_some_and(|it| it.file == bound.file);
    let path = if is_near { name_of(path).to_owned() } else { path_from(folder, path) };
    format!("{} {path}:{}", project.qualified(bound, Namespaces::LeftOut), project.binding(bound).line)
}

pub fn tree(calls: &Calls, walk: &Walk, folder: &str) -> String {
    let (mut text, nodes) = (String::new(), &walk.nodes);
    let below = |parent: Option<usize>| {
        let mut children: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].parent == parent).collect();
        if parent.is_none() {
            children.sort_by_key(|&at| nodes[at].direction == Direction::Callers);
        } else if parent.is_some_and(|parent| nodes[parent].direction == Direction::Callees) {
            children.sort_by_key(|&at| nodes[at].step.line);
        }
        children.into_iter().rev()
    };
    let (mut open, mut heading) = (below(None).collect::<Vec<_>>(), "");
    while let Some(at) = open.pop() {
        let node = &nodes[at];
        let wanted = match node.direction {
            Direction::Callers => "Callers, each under what it calls:\n",
            _ if nodes[0].is_on_path => "Calls, each under its caller and listed once; * is on a path:\n",
            _ => "Calls, each under its caller and listed once:\n",
        };
        if wanted != heading {
            heading = wanted;
            text += heading;
        }
        let name = label(calls.project, node.step.to, folder, node.parent.map(|it| nodes[it].step.to));
        let (indent, star) = (" ".repeat(node.depth), if node.is_on_path { "*" } else { "" });
        let remarks = remarks(walk, node);
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) };
        let _ = writeln!(text, "{indent}{star}{name}{remarks}");
        open.extend(below(Some(at)));
    }
    text
}

fn remarks(walk: &Walk, node: &Node) -> Vec<String> {
    let is_caller = node.direction == Direction::Callers;
    let link = match node.step.link {
        Link::Start | Link::Call => None,
        Link::Passed if is_caller => Some("passes it as a value"),
        Link::Passed => Some("passed as a value"),
        Link::Overload => Some("one of its overloads"),
        Link::Override => Some("override"),
        Link::Declared => Some("through its base"),
        Link::Stored => Some("through a stored function"),
        Link::SameTable => Some("not called here: in the same table"),
        Link::ByName => Some("guess by name"),
        Link::Hook => Some("guess: its library base may call it"),
        Link::Inside => Some("defined inside"),
    };
    let mut remarks =
        Vec::from_iter((is_caller && node.parent.is_some()).then(|| format!("at {}", node.step.line)));
    remarks.extend(link.map(String::from));
    let lost = &node.next.lost;
    if !lost.is_empty() {
        let more = if lost.len() > MAX_LOST { ", …" } else { "" };
        remarks.push(format!("lost: {}{more}", lost[..lost.len().min(MAX_LOST)].join(", ")));
    }
    let notable = node.next.steps.iter().filter(|it| it.weight > NOTABLE_WEIGHT);
    match notable.filter(|it| walk.place(it.to, node.direction).is_none()).count() {
        0 if is_caller && node.next.steps.is_empty() && lost.is_empty() => {
            remarks.push("no caller found".into())
        }
        0 => {}
        left_out => remarks.push(format!("+{left_out} more")),
    }
    remarks
}

/// The source of the tree's functions and of the values that they read, most useful first.
pub fn excerpts(calls: &Calls, walk: &Walk) -> Vec<Excerpt> {
    let project = calls.project;
    let mut ranked = Vec::new();
    // A function that leads to much else explains more than its own score says, and so does one with a check.
    let mut below = vec![0.0; walk.nodes.len()];
    for (at, node) in walk.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            below[parent] += node.score + below[at];
        }
    }
    for (node, below) in walk.nodes.iter().zip(below) {
        let is_listed =
            |step: &&Step| step.link != Link::SameTable && walk.place(step.to, node.direction).is_some();
        let joins: f32 = node.next.steps.iter().filter(is_listed).map(|step| step.weight * node.score).sum();
        let score = (node.score + (below + joins) * SHARE_OF_BELOW)
            * if node.next.raises { CHECK_FACTOR } else { 1.0 };
        let function = node.step.to;
        let (line, symbol) = (project.binding(function).line as usize, outlined(project, function));
        let lines = match symbol {
            // A type's methods are nodes of their own.
            Some(symbol)
                if !calls.runs(function) && node.next.steps.iter().any(|it| it.link == Link::Inside) =>
            {
                symbol.start_line
                    ..=symbol
                        .children
                        .iter()
                        .find(|it| it.kind == Kind::Method)
                        .map_or(symbol.end_line, |it| it.start_line - 1)
                        .max(line)
            }
            Some(symbol) => symbol.start_line..=symbol.end_line,
            None => enclosing_symbols(project, function.file, line as u32)
                .last()
                .filter(|_| calls.runs(function))
                .map_or(line..=line, |outer| {
                    let last = calls.uses(function).iter().map(|(_, used)| used.line as usize + 1).max();
                    line..=last.unwrap_or(line).min(outer.end_line).max(line)
                }),
        };
        let is_asked_for = node.is_on_path || node.parent.is_none();
        let rank =
            if is_asked_for { f32::MAX } else { score / (1.0 + lines.clone().count() as f32 / COSTLY_LINES) };
        let path = &project.files[function.file].path;
        let mut excerpt = Excerpt::of_lines(path, lines);
        if symbol.is_some() && calls.defining(project.name(function), function.file) == [function.file] {
            excerpt.fetch = project.qualified(function, Namespaces::LeftOut);
        }
        if rank < MIN_RANK {
            continue;
        }
        ranked.push((rank, excerpt));
        for &value in node.next.values.iter().filter(|it| calls.may_read(it.file)) {
            let is_value = |it: &&Symbol| matches!(it.kind, Kind::Constant | Kind::Variable | Kind::Property);
            let Some(symbol) = outlined(project, value).filter(is_value) else { continue };
            if symbol.end_line - symbol.line < MAX_VALUE_LINES && symbol.signature.contains('=') {
                let path = &project.files[value.file].path;
                let excerpt = Excerpt {
                    fetch: String::new(),
                    ..Excerpt::of_lines(path, symbol.line..=symbol.end_line)
                };
                ranked.push((node.score * 0.6, excerpt));
            }
        }
    }
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    distinct(ranked.into_iter().map(|(_, excerpt)| excerpt))
}

fn outlined<'o>(project: &'o Project, bound: Bound) -> Option<&'o Symbol> {
    let line = project.binding(bound).line;
    let is_it = |symbol: &&Symbol| symbol.line == line as usize && symbol.name.ends_with(project.name(bound));
    enclosing_symbols(project, bound.file, line).into_iter().find(is_it)
}
