//! A commit as `git log` prints it by default, with or without the graph beside it.

use std::collections::HashMap;

use super::is_hash;
use crate::report::{Layout, Report};

/// Unambiguous in practice even among the ten million objects of the largest projects.
const SHORT_HASH: usize = 9;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Default)]
pub(super) struct Commit<'a> {
    graph: &'a str,
    hash: &'a str,
    /// The refs that point at it, with the space before them.
    decoration: &'a str,
    parents: Option<&'a str>,
    author: &'a str,
    date: &'a str,
    message: Vec<&'a str>,
    /// Graph rows that fork or join, saved from the lines that the view merges into one.
    bends: Vec<&'a str>,
    /// The number of input lines that the commit takes.
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// The whole hash, and the date as git wrote it.
    Exact,
    /// A short hash, the day and the author's name.
    Brief,
}

/// The email address with which each author was last shown.
pub(super) type Authors<'a> = HashMap<&'a str, &'a str>;

pub(super) fn graph_width(line: &str) -> usize {
    if !line.starts_with(['*', '|', '/', '\\', ' ']) {
        return 0;
    }
    line.bytes().take_while(|byte| b"*|/\\_-. ".contains(byte)).count()
}

impl<'a> Commit<'a> {
    /// Parses the commit at the start of `lines`.
    pub fn read(lines: &[&'a str]) -> Option<Self> {
        let (graph, first) = lines.first()?.split_at(graph_width(lines.first()?));
        let named = first.strip_prefix("commit ")?;
        let (hash, decoration) = named.split_at(named.find(' ').unwrap_or(named.len()));
        if !is_hash(hash) || !(graph.is_empty() || graph.contains('*')) {
            return None;
        }
        let mut commit = Self { graph, hash, decoration, length: 1, ..Self::default() };
        for line in &lines[1..] {
            let Some((edges, text)) = line.split_at_checked(graph.len().min(line.len())) else { break };
            if graph_width(edges) != edges.len() || edges.contains('*') || !commit.take(text) {
                break;
            }
            commit.bends.extend(edges.contains(['/', '\\']).then_some(edges.trim_end()));
            commit.length += 1;
        }
        (!commit.date.is_empty() && !commit.author.is_empty()).then_some(commit)
    }

    fn take(&mut self, text: &'a str) -> bool {
        if !self.date.is_empty() {
            let line = text.strip_prefix("    ");
            self.message.extend(line.filter(|line| !line.trim().is_empty()));
            return line.is_some() || text.trim().is_empty();
        }
        match text.split_once(": ") {
            Some(("Merge", parents)) => self.parents = Some(parents),
            Some(("Author", author)) => self.author = author,
            Some(("Date", date)) => self.date = date.trim(),
            _ => return false,
        }
        true
    }

    pub fn render(self, detail: Detail, authors: &mut Authors<'a>, report: &mut Report<'a>) {
        let Self { graph, decoration, .. } = self;
        let (hash, date) = match detail {
            Detail::Exact => (self.hash, None),
            Detail::Brief => (self.hash.get(..SHORT_HASH).unwrap_or(self.hash), numeric_date(self.date)),
        };
        let date = date.as_deref().unwrap_or(self.date);
        let author = match self.author.split_once(" <") {
            Some((name, _)) if detail == Detail::Brief => name,
            Some((name, address)) if authors.insert(name, address) == Some(address) => name,
            _ => self.author,
        };
        let parents = self.parents.map(|parents| format!(" (merge of {parents})")).unwrap_or_default();
        let subject = self.message.first().unwrap_or(&"");
        report.show(format!("{graph}{hash}{decoration}{parents} {date} {author}: {subject}"));
        let (edges, body) = (graph.replace('*', "|"), self.message.get(1..).unwrap_or_default());
        let on_a_line = if report.layout == Layout::Dense { body.len().max(1) } else { 1 };
        body.chunks(on_a_line).for_each(|lines| report.show(format!("{edges} {}", lines.join(" "))));
        self.bends.into_iter().for_each(|bend| report.show(bend));
    }
}

/// Turns `Wed Nov 4 18:01:00 2026 +0100` into `2026-11-04`, in the author's time zone.
fn numeric_date(date: &str) -> Option<String> {
    let [_, month, day, _, year, _] = date.split(' ').collect::<Vec<_>>()[..] else { return None };
    let month = MONTHS.iter().position(|&name| name == month)? + 1;
    Some(format!("{year}-{month:02}-{day:0>2}"))
}
