//! Recognises the view that a context was last shown for a command.

use std::collections::HashSet;

use super::history::{Entry, History, hash};
use super::source::{Kind, Origin};

/// The hashes of that view's lines.
pub struct LastRun(HashSet<u64>);

impl LastRun {
    pub fn find(history: History, origin: &Origin) -> Option<Self> {
        let Kind::Command(source) = origin.kind else { return None };
        let mut outputs = history.outputs().map(|output| output.lines.iter().map(Entry::read));
        let lines = outputs.find(|lines| lines.clone().any(|line| line.source == source))?;
        Some(Self(lines.map(|line| line.hash).collect()))
    }

    /// rtk's marks are passed over, since the history has the lines that they stand for.
    pub fn was_shown_as(&self, view: &str) -> bool {
        let mut lines =
            view.split('\n').filter(|line| !line.trim().is_empty() && !line.starts_with('[')).peekable();
        // A client may trim a result's ends.
        lines.peek().is_some()
            && lines.all(|line| self.0.contains(&hash(line)) || self.0.contains(&hash(line.trim())))
    }
}
