//! A list of paths that keeps its order. Neighbours in one folder share a line: `src/: a.py (12) b.py (40)`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::common_folder::CommonFolder;
use crate::report::Report;

/// A listing of up to this many entries is left as it is.
pub const FEW_ENTRIES: usize = 6;
/// A listing of up to this many entries is shown whole.
pub const MAX_ENTRIES: usize = 600;

#[derive(Debug, Default)]
pub struct Entry<'a> {
    pub path: &'a str,
    pub is_folder: bool,
    /// A size, a count or a link's target. It may be empty.
    pub note: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    pub fn new(path: &'a str, note: impl Into<Cow<'a, str>>) -> Self {
        Self { path, is_folder: false, note: note.into() }
    }
}

#[derive(Debug, Default)]
pub struct PathList<'a> {
    /// The folder that the entries are in, as the tool named it. It may be empty.
    pub heading: &'a str,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> PathList<'a> {
    pub fn of(entries: Vec<Entry<'a>>) -> Self {
        Self { heading: "", entries }
    }

    pub fn of_paths(paths: Vec<&'a str>) -> Self {
        Self::of(paths.into_iter().map(|path| Entry::new(path, "")).collect())
    }

    /// Sorts by folder, so that each folder is named once. For lists whose order does not matter.
    pub fn by_folder(mut self) -> Self {
        self.entries.sort_by_key(|entry| (folder_of(entry.path), entry.path));
        self
    }

    /// A huge list keeps both ends, since the user may have sorted it for either.
    pub fn render(mut self, report: &mut Report<'a>) {
        if self.entries.len() <= MAX_ENTRIES || !report.may_omit {
            return self.render_whole(report);
        }
        let kept = MAX_ENTRIES / 3;
        let last = self.entries.split_off(self.entries.len() - kept);
        let middle = self.entries.split_off(kept);
        self.render_whole(report);
        report.omit_marked(middle.len(), count_by_extension(middle.iter().map(|entry| entry.path)));
        Self::of(last).render_whole(report);
    }

    pub fn render_whole(mut self, report: &mut Report<'a>) {
        if self.heading.is_empty() {
            let lines = self.entries.chunk_by(|a, b| folder_of(a.path) == folder_of(b.path)).count();
            let folder = CommonFolder::of(self.entries.iter().map(|entry| entry.path), lines);
            folder.announce(self.entries.len(), "paths", report);
            self.entries.iter_mut().for_each(|entry| entry.path = folder.strip(entry.path));
        }
        let mut heading = (!self.heading.is_empty()).then(|| format!("{}:", quoted(self.heading)));
        for run in self.entries.chunk_by(|a, b| folder_of(a.path) == folder_of(b.path)) {
            let folder = if run.len() > 1 { folder_of(run[0].path) } else { "" };
            let label = (!folder.is_empty()).then(|| format!("{}:", quoted(folder)));
            let names =
                run.iter().map(|entry| noted(&entry.path[folder.len()..], entry.is_folder, &entry.note));
            report.show(heading.take().into_iter().chain(label).chain(names).collect::<Vec<_>>().join(" "));
        }
        heading.into_iter().for_each(|empty_folder| report.show(empty_folder));
    }
}

/// The path's folder with its final slash; empty for a bare name.
fn folder_of(path: &str) -> &str {
    path.trim_end_matches('/').rfind('/').map_or("", |slash| &path[..=slash])
}

/// `name`, `folder/` or `name (note)`.
pub(super) fn noted(name: &str, is_folder: bool, note: &str) -> String {
    let slash = if is_folder && !name.ends_with('/') { "/" } else { "" };
    match note {
        "" => format!("{}{slash}", quoted(name)),
        _ => format!("{}{slash} ({note})", quoted(name)),
    }
}

/// Quotes a name that would otherwise read as two, or as a note or a label.
pub(super) fn quoted(name: &str) -> Cow<'_, str> {
    if name.contains(char::is_whitespace) || name.starts_with(['(', '{']) || name.ends_with(':') {
        format!("'{}'", name.replace('\'', r"'\''")).into()
    } else {
        name.into()
    }
}

/// Counts names by extension: `412 more: 400 .png, 9 .json`.
pub(super) fn count_by_extension<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    let total = names.len();
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, extension) in names.filter_map(|name| name[folder_of(name).len()..].rsplit_once('.')) {
        *counts.entry(extension).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let kinds: Vec<_> =
        counts.iter().take(6).map(|(extension, count)| format!("{count} .{extension}")).collect();
    if kinds.is_empty() { format!("{total} more") } else { format!("{total} more: {}", kinds.join(", ")) }
}
