//! Searches and listings whose command line is not known: a client's own tools, and parts of mixed output.
//!
//! They are laid out as the shell's are, but nothing is omitted.

use rtk_text::is_among;

use crate::report::{Layout, Report};
use crate::shapes::common_folder::starts_like_a_line;
use crate::shapes::path_list::{FEW_ENTRIES, PathList};
use crate::text::{is_number, split_digits};
use crate::tools::files::grep::show_matches;

/// Tools that print names, and never a file's lines.
const LISTING_TOOLS: &str = "glob find ls list list_directory";

/// Says each file's path once in runs of `path:12:text` lines and their context lines. Other lines stay as they are.
pub fn regroup_matches(text: &str) -> String {
    restated(text, |lines, report| {
        show_matches(lines, report, |line| numbered_path(line).filter(|path| !path.contains(' ')), true);
    })
}

/// The view of a client's search or listing, from [`as_grep_lines`]. `place` is the path that the tool was given.
pub fn search_view(tool: &str, place: &str, text: &str) -> String {
    let lists = is_among(LISTING_TOOLS, &tool.to_ascii_lowercase());
    // The lines of one file come without a path, and may look like anything.
    let name = place.rsplit(['/', '\\']).next().unwrap_or_default();
    let may_be_bare = !lists && name.trim_start_matches('.').contains('.');
    restated(text, |lines, report| {
        if !lists && lines.iter().any(|line| numbered_path(line).is_some()) {
            show_matches(lines, report, numbered_path, true);
        } else if may_be_bare {
            report.pass_on(lines);
        } else {
            show_matches(lines, report, |line| unnumbered_path(line).filter(|_| !lists), false);
            report.reread(show_paths);
        }
    })
}

/// Rewrites matches that a client has put under headings as `path:12:text`. `None` if there are none.
///
/// OpenCode prints `path:` and `  Line 12: text`; Gemini prints `File: path` and `L12: text`.
pub fn as_grep_lines(text: &str) -> Option<String> {
    let mut lines = text.split('\n').peekable();
    let (mut rewritten, mut has_headings) = (Vec::new(), false);
    while let Some(line) = lines.next() {
        let heading = match line.strip_prefix("File: ") {
            Some(path) => Some((path, "L")),
            None => line.strip_suffix(':').map(|path| (path, "  Line ")),
        };
        let heading =
            heading.filter(|(_, word)| lines.peek().is_some_and(|next| gutter(next, word).is_some()));
        let Some((path, word)) = heading else {
            rewritten.push(line.to_owned());
            continue;
        };
        has_headings = true;
        let is_spacing = |line: &str| matches!(line, "" | "---");
        while let Some(line) = lines.next_if(|line| is_spacing(line) || gutter(line, word).is_some()) {
            rewritten.extend(
                gutter(line, word).map(|(number, mark, text)| format!("{path}{mark}{number}{mark}{text}")),
            );
        }
    }
    has_headings.then(|| rewritten.join("\n"))
}

/// The number, the mark and the text of `WORD12: text`, or of a context line's `WORD12- text`.
fn gutter<'a>(line: &'a str, word: &str) -> Option<(&'a str, char, &'a str)> {
    let (number, rest) = split_digits(line.strip_prefix(word)?);
    let mark = rest.chars().next().filter(|mark| matches!(mark, ':' | '-') && !number.is_empty())?;
    Some((number, mark, rest[1..].strip_prefix(' ').unwrap_or(&rest[1..])))
}

fn restated<'a>(text: &'a str, restate: impl FnOnce(&[&'a str], &mut Report<'a>)) -> String {
    let mut report = Report::new(Layout::Normal);
    report.may_omit = false;
    restate(&text.split_terminator('\n').collect::<Vec<_>>(), &mut report);
    let mut view = report.text();
    if !text.ends_with('\n') {
        view.pop();
    }
    view
}

fn show_paths<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let is_listed = |line: &str| is_path(line) && (line.contains(['/', '\\']) || !line.contains(' '));
    for run in lines.chunk_by(|a, b| is_listed(a) && is_listed(b)) {
        if run.len() > FEW_ENTRIES {
            PathList::of_paths(run.to_vec()).render_whole(report);
        } else {
            report.pass_on(run);
        }
    }
}

/// The path of `path:12:text`.
fn numbered_path(line: &str) -> Option<&str> {
    let (path, rest) = split_path(line)?;
    let is_file = path.contains(['.', '/', '\\']) || path.chars().all(char::is_alphabetic);
    (is_file && is_number(rest.split_once(':')?.0)).then_some(path)
}

/// The path of `path:text`.
fn unnumbered_path(line: &str) -> Option<&str> {
    let (path, rest) = split_path(line)?;
    (path.contains(['/', '\\']) && !path.contains(' ') && !rest.is_empty()).then_some(path)
}

fn split_path(line: &str) -> Option<(&str, &str)> {
    let drive = drive_len(line);
    let colon = drive + line[drive..].find(':')?;
    let path = &line[..colon];
    (is_path(path) && !starts_like_a_line(path)).then(|| (path, &line[colon + 1..]))
}

fn is_path(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && text.trim() == text
        && !text.starts_with(['(', '['])
        && !text[drive_len(text)..].contains(|c: char| c.is_control() || ":\"=;<>".contains(c))
}

/// The length of the `C:` that starts a path on Windows.
fn drive_len(path: &str) -> usize {
    if matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]) { 2 } else { 0 }
}
