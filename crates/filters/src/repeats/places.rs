//! Assigns each line of an output to its source, and finds the headers of files, hunks and commits.

use super::PendingOutput;
use super::excerpts::SourceLine;
use super::source::{Kind, Source};
use crate::filter::Content;
use crate::shapes::common_folder;
use crate::text::starts_with_any;

/// What git prints between a `diff` line and the first hunk.
#[rustfmt::skip]
const DIFF_HEADER_LINES: &[&str] = &[
    "index ", "new file mode ", "deleted file mode ", "old mode ", "new mode ", "similarity index ",
    "dissimilarity index ", "rename from ", "rename to ", "copy from ", "copy to ", "Binary files ", "--- ", "+++ ",
];

#[derive(Clone, Copy)]
pub(super) struct Place<'s> {
    pub source: Source,
    pub subject: Subject<'s>,
    /// It names a file, a hunk or a commit, and so is never folded.
    pub is_header: bool,
}

/// How a fold describes its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject<'s> {
    /// Lines of the file with this name.
    File(&'s str),
    Diff,
    Command,
    /// Lines that repeat earlier lines of the same output.
    Echo,
}

pub(super) fn places<'s>(output: &PendingOutput<'s>) -> Vec<Place<'s>> {
    let (origin, lines) = (output.origin, output.lines);
    let (source, subject) = match origin.kind {
        Kind::File { ref path, .. } => (Source::file(path), Subject::File(file_name(path))),
        Kind::MixedFiles(command) => {
            // A client may trim a result's ends.
            (
                command.part(lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty())),
                Subject::Command,
            )
        }
        Kind::HeadedFiles(command) | Kind::Command(command) => (command, Subject::Command),
    };
    let is_command = matches!(origin.kind, Kind::Command(_));
    let mut outer = Place { source, subject, is_header: false };
    let mut places: Vec<Place> = Vec::with_capacity(lines.len());
    // The place of the diff that the current line is in, if any.
    let mut diff: Option<Place> = None;
    let mut has_diff = false;
    for (index, &line) in lines.iter().enumerate() {
        let follows_header = places.last().is_some_and(|last| last.is_header) && diff.is_some();
        let file = line.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <=="));
        let diff_name = diff_name(&lines[index..], follows_header);
        let is_header = file.or(diff_name).is_some()
            || line.starts_with("@@")
            || line.starts_with(common_folder::NOTE_OPENING)
            || line == "--" && origin.is_search()
            || follows_header && starts_with_any(line, DIFF_HEADER_LINES);
        match (file, &origin.kind) {
            (Some(path), Kind::HeadedFiles(_)) => {
                (outer.source, outer.subject) = (origin.file(path), Subject::File(file_name(path)));
            }
            (Some(path), Kind::Command(command)) => outer.source = command.part([path]),
            _ => {}
        }
        if let Some(name) = diff_name {
            let own = Place { source: origin.diff(name), subject: Subject::Diff, ..outer };
            (diff, has_diff) = (Some(if is_command { own } else { outer }), true);
        }
        let is_of_hunk = line.is_empty() || line.starts_with([' ', '+', '-', '\\']);
        diff = diff.filter(|_| file.is_none() && (is_header || is_of_hunk));
        places.push(Place { is_header, ..diff.unwrap_or(outer) });
    }
    if has_diff && is_command && output.content == Content::Source {
        // The lines between diffs identify their commit, so they are kept as headers.
        places.iter_mut().for_each(|place| place.is_header |= place.subject != Subject::Diff);
    }
    if is_command || matches!(origin.kind, Kind::MixedFiles(_)) {
        for (run, path) in origin.numbering.files(lines) {
            let subject = Subject::File(file_name(path));
            places[run.clone()].fill(Place { source: origin.file(path), subject, is_header: false });
            // No fold may reach from one file into other text.
            for edge in [run.start, run.end] {
                places.get_mut(edge).into_iter().for_each(|place| place.is_header = true);
            }
        }
    }
    places
}

/// Gives the source in rtk's own answers to its files.
pub(super) fn place_excerpts<'s>(
    output: &PendingOutput,
    lines: &[Option<SourceLine<'s>>],
    places: &mut [Place<'s>],
) {
    let mut start = 0;
    for run in lines.chunk_by(|one, next| one.is_some() == next.is_some()) {
        let end = start + run.len();
        if let Some(SourceLine { path, .. }) = run[0] {
            let (source, subject) = (output.origin.file(path), Subject::File(file_name(path)));
            places[start..end].fill(Place { source, subject, is_header: false });
            // No fold may reach across a gap, or into other text.
            for edge in [start - 1, end] {
                places.get_mut(edge).into_iter().for_each(|place| place.is_header = true);
            }
        }
        start = end;
    }
}

/// The header that names the file, if a diff starts at the first of these lines.
fn diff_name<'l>(lines: &[&'l str], follows_header: bool) -> Option<&'l str> {
    match *lines {
        [line, ..] if line.starts_with("diff ") && !line.contains(" = ") => Some(line),
        [old, new, ..] if !follows_header && old.starts_with("--- ") && new.starts_with("+++ ") => {
            new.split('\t').next()
        }
        _ => None,
    }
}

/// The positions in `above` of the headings of `line`: the last title, and the last line that is indented less.
pub(super) fn headings_of(line: &str, above: &[&str]) -> [Option<usize>; 2] {
    if is_title(line) {
        return [None; 2];
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let parent = above.iter().rposition(|other| !other.trim().is_empty() && indent(other) < indent(line));
    [above.iter().rposition(|other| is_title(other)), parent]
}

/// `src/cart:`, `src/cart.ts`, `=== cart ===`, `errors in cart.py` and make's change of folder.
fn is_title(line: &str) -> bool {
    let is_one_word = !line.contains(char::is_whitespace);
    let is_path = is_one_word
        && (line.ends_with(':') || line.contains(['/', '.']))
        && line.contains(char::is_alphabetic)
        && !line.contains(['(', '=', '"', ',']);
    let is_ruled = starts_with_any(line, &["==", "__", "--", "##"])
        && line.contains(' ')
        && line.contains(char::is_alphanumeric);
    let heads_messages = starts_with_any(line, &["errors in ", "warnings in ", "notes in "]);
    is_path || is_ruled || heads_messages || line.contains(": Entering directory ")
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
