//! Paths as a tree: a line for each folder with the names in it, and its subfolders indented below.
//!
//! ```text
//! src/shop/: settings.py __pycache__/ [4 entries]
//!   billing/: invoice.py refund.py
//!   locale/{de,fr}/: messages.po formats.py
//! ```

use std::borrow::Cow;
use std::collections::HashMap;

use rtk_text::is_among;

use super::path_list::{Entry, MAX_ENTRIES, count_by_extension, noted, quoted};
use crate::report::{Layout, Report};

/// Rendering is recursive, so the part of a path below this depth is treated as one name.
pub const MAX_DEPTH: usize = 64;
/// How many names a listing keeps once it has more than [`MAX_ENTRIES`].
const NAMES_WHEN_COLLAPSED: usize = 450;
/// A folder that does not fit is shown in part only if there is room for this many of its names.
const MIN_PART: usize = 60;
/// A full listing with more lines than this becomes an overview, since it is read only for orientation.
const MAX_FULL_LINES: usize = 300;
const NAMES_IN_OVERVIEW: usize = 240;
/// Folders that an overview only counts, because they hold no source code.
const ANCILLARY: &str = "doc docs man examples licenses locale locales translations static assets images img \
    media fonts icons data testdata fixtures snapshots __snapshots__ vendor third_party dist";
/// Test folders inside a package are also only counted, since their names repeat the package's.
const TESTS: &str = "test tests __tests__";
/// Test suites are laid out alike, so an overview opens this many in a folder and counts the rest.
const EXAMPLE_SUITES: usize = 1;
/// Generated folders, each with the number of entries up to which it is still shown.
const GENERATED: &[(&str, usize)] = &[
    ("__pycache__", 1),
    (".git", 10),
    (".hg", 10),
    (".svn", 10),
    ("node_modules", 20),
    (".venv", 20),
    ("venv", 20),
    (".tox", 20),
    (".nox", 20),
    (".mypy_cache", 3),
    (".pytest_cache", 3),
    (".ruff_cache", 3),
    (".gradle", 10),
    (".next", 10),
    (".terraform", 10),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Folder(usize);

#[derive(Default)]
struct Node<'a> {
    name: &'a str,
    note: Cow<'a, str>,
    is_folder: bool,
    /// The tool printed this path itself, and not only paths through it.
    listed: bool,
    children: Vec<usize>,
    /// Siblings with identical contents, which share this node's lines.
    twins: Vec<&'a str>,
    /// Listed entries at any depth below.
    weight: usize,
    /// How many of the children are shown.
    shown: usize,
}

/// A node always comes after its parent.
pub struct PathTree<'a> {
    nodes: Vec<Node<'a>>,
    by_name: HashMap<(usize, &'a str), usize>,
    /// The number of names to show, if this is an overview.
    overview: Option<usize>,
}

impl Default for PathTree<'_> {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], by_name: HashMap::new(), overview: None }
    }
}

impl<'a> PathTree<'a> {
    pub const TOP: Folder = Folder(0);

    /// Adds an entry whose path is relative to `folder`, and returns a handle for adding entries below it.
    pub fn add(&mut self, folder: Folder, entry: Entry<'a>) -> Folder {
        let Folder(at) = self.folder(folder, entry.path);
        let node = &mut self.nodes[at];
        node.listed = true;
        node.is_folder |= entry.is_folder || entry.path.ends_with('/');
        if !entry.note.is_empty() {
            node.note = entry.note;
        }
        Folder(at)
    }

    fn folder(&mut self, Folder(mut at): Folder, path: &'a str) -> Folder {
        // An absolute path starts with an empty name.
        let names =
            path.splitn(MAX_DEPTH, '/').enumerate().filter(|(depth, name)| *depth == 0 || !name.is_empty());
        for (_, name) in names {
            let fresh = self.nodes.len();
            let child = *self.by_name.entry((at, name)).or_insert(fresh);
            if child == fresh {
                self.nodes.push(Node { name, ..Node::default() });
                self.nodes[at].children.push(child);
                self.nodes[at].is_folder = true;
            }
            at = child;
        }
        Folder(at)
    }

    /// Marks the folders that matched a search, since most folders are only on the way to a match.
    pub fn mark_matched_folders(&mut self) {
        let folders = self.nodes.iter_mut().skip(1).filter(|node| !node.children.is_empty());
        let (matched, passed): (Vec<_>, Vec<_>) = folders.partition(|node| node.listed);
        if matched.len() <= passed.len() {
            matched.into_iter().for_each(|node| node.note = "matched".into());
        }
    }

    /// Lets a big listing become an overview; not for search results. This tree holds `lines` of the output's
    /// `all_lines`, and gets that share of the names.
    pub fn allow_overview(&mut self, lines: usize, all_lines: usize) {
        self.overview = (all_lines > MAX_FULL_LINES).then(|| NAMES_IN_OVERVIEW * lines / all_lines);
    }

    /// A generated folder is collapsed to a count unless one of the command's `arguments` names it.
    pub fn render(mut self, arguments: &[String], report: &mut Report<'a>) {
        self.weigh_and_merge_twins();
        if report.may_omit {
            self.open_by_depth(arguments);
        } else {
            self.nodes.iter_mut().for_each(|node| node.shown = node.children.len());
        }
        Writer { nodes: &self.nodes, report }.folder(0, String::new(), 0, 1);
    }

    fn weigh_and_merge_twins(&mut self) {
        // Folders with equal contents get the same number.
        let mut numbers = HashMap::new();
        let mut contents = vec![0; self.nodes.len()];
        for at in (0..self.nodes.len()).rev() {
            let mut children = std::mem::take(&mut self.nodes[at].children);
            let described = |&child: &usize| {
                let node = &self.nodes[child];
                (node.name, node.note.clone(), node.is_folder, contents[child])
            };
            let fresh = numbers.len();
            contents[at] =
                *numbers.entry(children.iter().map(described).collect::<Vec<_>>()).or_insert(fresh);
            self.nodes[at].weight = children
                .iter()
                .map(|&child| self.nodes[child].weight + usize::from(self.nodes[child].listed))
                .sum();

            let mut firsts = HashMap::new();
            children.retain(|&child| {
                let Node { name, note, children, .. } = &self.nodes[child];
                let name = *name;
                if children.is_empty() || name.is_empty() || name.contains([',', '{', '}', ' ']) {
                    return true;
                }
                let first = *firsts.entry((contents[child], note.clone())).or_insert(child);
                self.nodes[first].twins.extend((first != child).then_some(name));
                first == child
            });
            self.nodes[at].children = children;
        }
    }

    fn open_by_depth(&mut self, arguments: &[String]) {
        if let Some(names) = self.overview {
            self.open_within(names, arguments);
        } else if self.open_within(usize::MAX, arguments) > MAX_ENTRIES {
            self.nodes.iter_mut().for_each(|node| node.shown = 0);
            self.open_within(NAMES_WHEN_COLLAPSED, arguments);
        }
    }

    /// Opens shallow folders before deep ones, and small before large. Returns the number of names shown.
    fn open_within(&mut self, budget: usize, arguments: &[String]) -> usize {
        let (mut level, mut spent) = (vec![(0, 0, false)], 0);
        while !level.is_empty() {
            level.sort_by_key(|&(at, ..)| self.nodes[at].children.len());
            let mut next = Vec::new();
            for (at, depth, is_in_tests) in level {
                if self.is_unwanted(&self.nodes[at], depth, arguments) {
                    continue;
                }
                let mut children = std::mem::take(&mut self.nodes[at].children);
                let min_room = if depth == 0 { NAMES_IN_OVERVIEW } else { 0 };
                let room = budget.saturating_sub(spent).max(min_room);
                let shown = match children.len() {
                    // A single entry is no longer than its count.
                    all if all <= room || self.nodes[at].weight == 1 => all,
                    _ if room / 2 >= MIN_PART => {
                        children.sort_by_key(|&child| !self.nodes[child].is_folder);
                        room / 2
                    }
                    _ => 0,
                };
                spent += shown;
                // A folder with a single child does not count as a level.
                let below = depth + usize::from(children.len() > 1);
                let name = self.nodes[at].name;
                let is_in_tests = is_in_tests
                    || self.overview.is_some()
                        && depth > 0
                        && is_among(TESTS, name)
                        && !arguments.iter().any(|argument| argument.split('/').any(|part| part == name));
                let (folders, small): (Vec<_>, Vec<_>) =
                    children[..shown].iter().partition(|&&child| is_in_tests && self.nodes[child].weight > 1);
                let opened = folders.into_iter().take(EXAMPLE_SUITES).chain(small);
                next.extend(opened.map(|&child| (child, below, is_in_tests)));
                (self.nodes[at].children, self.nodes[at].shown) = (children, shown);
            }
            level = next;
        }
        spent
    }

    fn is_unwanted(&self, node: &Node, depth: usize, arguments: &[String]) -> bool {
        let is_asked_for = |argument: &String| {
            argument.split(['/', '*']).any(|part| part == node.name)
                || (node.name == "__pycache__" && argument.ends_with("pyc"))
        };
        let is_the_whole_answer = node.weight + usize::from(node.listed) == self.nodes[0].weight;
        let is_generated = node.twins.is_empty()
            && GENERATED.iter().any(|&(name, shown_up_to)| name == node.name && node.weight > shown_up_to);
        let is_aside = || {
            is_among(ANCILLARY, node.name)
                || (depth > 1 && is_among(TESTS, node.name))
                || node.name == "__pycache__"
                || node.name.ends_with(".egg-info")
        };
        (is_generated || (self.overview.is_some() && depth > 0 && is_aside()))
            && !is_the_whole_answer
            && !arguments.iter().any(is_asked_for)
    }
}

struct Writer<'w, 'a> {
    nodes: &'w [Node<'a>],
    report: &'w mut Report<'a>,
}

impl Writer<'_, '_> {
    /// Writes a folder. `copies` is the number of identical folders that share these lines.
    fn folder(&mut self, at: usize, label: String, depth: usize, copies: usize) {
        let nodes = self.nodes;
        let node = &nodes[at];
        let (shown, hidden) = node.children.split_at(node.shown);
        let (open, closed): (Vec<_>, Vec<_>) =
            shown.iter().copied().partition(|&child| nodes[child].shown > 0);
        let has_one_child = node.children.len() == 1 && node.note.is_empty();
        if let (true, &[only]) = (has_one_child, &open[..]) {
            return self.subfolder(only, &label, depth, copies);
        }

        let mut words: Vec<_> = closed.iter().map(|&child| self.closed(&nodes[child], copies)).collect();
        if !hidden.is_empty() {
            let entries = |node: &Node| (node.weight + usize::from(node.listed)) * (1 + node.twins.len());
            self.report.omit(copies * hidden.iter().map(|&child| entries(&nodes[child])).sum::<usize>());
            words.push(format!("[… {}]", count_by_extension(hidden.iter().map(|&child| nodes[child].name))));
        }
        let indent = if self.report.layout == Layout::Dense { " " } else { "  " }.repeat(depth);
        let note = if node.note.is_empty() { String::new() } else { format!(" ({})", node.note) };
        // Paths relative to the working folder are complete without indentation.
        let is_top = label.is_empty() || label == "./";
        match words.join(" ") {
            names if names.is_empty() && is_top && note.is_empty() => {}
            names if names.is_empty() => self.report.show(format!("{indent}{label}{note}")),
            names if has_one_child || label.is_empty() => self.report.show(format!("{indent}{label}{names}")),
            names => self.report.show(format!("{indent}{label}{note}: {names}")),
        }
        for child in open {
            self.subfolder(child, "", depth + usize::from(!is_top), copies);
        }
    }

    fn subfolder(&mut self, at: usize, above: &str, depth: usize, copies: usize) {
        let node = &self.nodes[at];
        self.folder(at, format!("{above}{}/", name_with_twins(node)), depth, copies * (1 + node.twins.len()));
    }

    fn closed(&mut self, node: &Node, copies: usize) -> String {
        if node.children.is_empty() {
            return noted(node.name, node.is_folder, &node.note);
        }
        self.report.omit(node.weight * copies * (1 + node.twins.len()));
        let note = if node.note.is_empty() { String::new() } else { format!(" ({})", node.note) };
        let noun = if node.weight == 1 { "entry" } else { "entries" };
        format!("{}/{note} [{} {noun}]", name_with_twins(node), node.weight)
    }
}

fn name_with_twins<'a>(node: &Node<'a>) -> Cow<'a, str> {
    if node.twins.is_empty() {
        quoted(node.name)
    } else {
        format!("{{{},{}}}", node.name, node.twins.join(",")).into()
    }
}
