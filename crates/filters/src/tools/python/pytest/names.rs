//! Matches the title above each failure to the test's full id in the short summary.

use std::collections::{HashMap, HashSet};

use super::sections::{Section, Session};
use crate::shapes::test_report::Failure;

pub struct Names<'a> {
    /// Keyed by the title's address in memory, since two files may hold tests with the same name.
    ids: HashMap<*const u8, &'a str>,
    /// Summary lines that a failure's heading and detail replace.
    restated: HashSet<&'a str>,
    /// Every id that the short summary lists as failed.
    listed: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of(session: &Session<'_, 'a>) -> Self {
        let mut titles: HashMap<(&str, String), Vec<&str>> = HashMap::new();
        let mut entries: HashMap<(&str, String), Vec<(&str, &str)>> = HashMap::new();
        for section in &session.sections {
            match *section {
                Section::Failure { title, .. } => {
                    let (label, _, name) = parts(title);
                    titles.entry((label, name.to_owned())).or_default().push(title);
                }
                Section::ShortSummary { lines } => {
                    for (line, (label, id)) in lines.iter().filter_map(|&line| Some((line, entry(line)?))) {
                        entries.entry((label, title_of(id))).or_default().push((line, id));
                    }
                }
                _ => {}
            }
        }
        let listed = entries.values().flatten().map(|&(_, id)| id).collect();
        let mut names = Self { ids: HashMap::new(), restated: HashSet::new(), listed };
        for (key, titles) in titles {
            // If some titles or entries were cut off, they cannot be paired.
            let Some(entries) = entries.get(&key).filter(|entries| entries.len() == titles.len()) else {
                continue;
            };
            for (title, &(line, id)) in titles.iter().zip(entries) {
                names.ids.insert(title.as_ptr(), id);
                names.restated.insert(line);
            }
        }
        names
    }

    pub fn failure(&self, title: &'a str) -> Failure<'a> {
        let (_, label, name) = parts(title);
        Failure { label, ..Failure::new(self.ids.get(&title.as_ptr()).copied().unwrap_or(name)) }
    }

    pub fn restates(&self, summary_line: &str) -> bool {
        self.restated.contains(summary_line)
    }

    pub fn lists(&self, id: &str) -> bool {
        self.listed.contains(id)
    }
}

/// For a title: its word in the short summary, its label in the view, and the test's name.
fn parts(title: &str) -> (&'static str, &'static str, &str) {
    ["ERROR at setup of", "ERROR at teardown of", "ERROR collecting"]
        .into_iter()
        .find_map(|label| Some(("ERROR", label, title.strip_prefix(label)?.trim_start())))
        .unwrap_or(("FAILED", "FAILED", title.strip_prefix("[doctest] ").unwrap_or(title)))
}

/// The word and the id of `FAILED id - message`. A parameter may itself hold " - ".
fn entry(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.split_once(' ').filter(|(label, _)| matches!(*label, "FAILED" | "ERROR"))?;
    let end = match rest.find(" - ") {
        Some(dash) if rest[..dash].contains('[') => rest.find("] - ").map(|bracket| bracket + 1),
        dash => dash,
    };
    Some((label, &rest[..end.unwrap_or(rest.len())]))
}

/// `tests/a.py::Class::test[x::y]` has the title `Class.test[x::y]`.
fn title_of(id: &str) -> String {
    let name = id.split_once("::").map_or(id, |(_, name)| name);
    let (path, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    path.replace("::", ".") + parameters
}
