//! ESLint's default format, and the variant that Next.js prints.

use rtk_text::squeezed;

use super::lines::{Action, LineRouter, is_caret_line};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics, Grouping, Location, Quotes, Severity};

/// How far below its first line a message may name its rule.
const MAX_MESSAGE_LINES: usize = 40;
/// Paths are kept from these folders on, so that they read as they do from the project's root.
const SOURCE_FOLDERS: &[&str] = &["/src/", "/packages/", "/apps/", "/lib/", "/test/", "/tests/"];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.windows(2).any(starts_file)
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let (mut router, mut found) = (LineRouter::default(), Vec::new());
    let (mut at, mut path) = (0, None);
    while let Some(&line) = lines.get(at) {
        if starts_file(&lines[at..]) {
            path = Some(line);
            router = LineRouter::default();
        } else if let Some(mut item) = path.and_then(|path| finding(line, path)) {
            at += read_rest_of_message(&lines[at + 1..], &mut item, report);
            found.push(item);
        } else {
            if !line.trim().is_empty() {
                path = None;
                render(std::mem::take(&mut found), report);
            }
            router.put(line, judge(line), report);
        }
        at += 1;
    }
    render(found, report);
}

fn judge(line: &str) -> Action<'_> {
    if line.starts_with("Oops! Something went wrong!") || line.contains("Need to disable some ESLint rules?")
    {
        Action::Noise
    } else if let Some(totals) = line.strip_prefix("✖ ").filter(|rest| rest.contains(" problem")) {
        Action::show(totals)
    } else if let Some(counts) = line.strip_suffix(" potentially fixable with the `--fix` option.") {
        Action::show(format!("{} fixable with --fix", counts.trim_start()))
    } else if finding(line, "").is_some() {
        // A finding whose file heading was cut off.
        Action::show(squeezed(line))
    } else {
        Action::Unknown
    }
}

fn starts_file(lines: &[&str]) -> bool {
    let [path, first, ..] = lines else { return false };
    let is_path = path.starts_with('/') || path.starts_with("./") || path.get(1..3) == Some(":\\");
    is_path && finding(first, path).is_some()
}

/// `  3:7  error  message  rule`
fn finding<'a>(line: &'a str, path: &'a str) -> Option<Diagnostic<'a>> {
    let (position, rest) = line.trim_start().split_once("  ")?;
    let (row, column) = position.split_once(':')?;
    let location = Location { path, line: Some(row.parse().ok()?), column: Some(column.parse().ok()?) };
    let (severity, text) = match rest.trim_start().split_once(' ')? {
        ("error" | "Error:", text) => (Severity::Error, text),
        ("warning" | "Warning:", text) => (Severity::Warning, text),
        _ => return None,
    };
    let (message, rule) = split_rule(text.trim());
    Some(Diagnostic {
        code: rule.map(Into::into),
        location: Some(location),
        ..Diagnostic::new(severity, message)
    })
}

fn split_rule(text: &str) -> (&str, Option<&str>) {
    let is_rule = |rule: &str| {
        rule.starts_with(|c: char| c == '@' || c.is_ascii_lowercase())
            && rule.chars().all(|c| c.is_ascii_alphanumeric() || "@/-_".contains(c))
    };
    match text.rsplit_once("  ") {
        Some((message, rule)) if is_rule(rule) => (message.trim_end(), Some(rule)),
        _ => (text, None),
    }
}

/// A message of several lines names its rule on the last. Returns how many further lines it takes.
fn read_rest_of_message<'a>(lines: &[&'a str], item: &mut Diagnostic<'a>, report: &mut Report<'a>) -> usize {
    if item.code.is_some() {
        return 0;
    }
    let mut body = lines.iter().take(MAX_MESSAGE_LINES).take_while(|line| finding(line, "").is_none());
    let Some(last) = body.position(|line| split_rule(line).1.is_some()) else { return 0 };
    let (end, rule) = split_rule(lines[last]);
    item.code = rule.map(Into::into);
    for &text in lines[..last].iter().chain([&end]) {
        // A rule's advice is the same wherever it fires.
        if text.starts_with("- If ") {
            report.noise(text);
        } else if !text.trim().is_empty() && !is_caret_line(text) {
            item.note(text);
        }
    }
    last + 1
}

fn render<'a>(mut items: Vec<Diagnostic<'a>>, report: &mut Report<'a>) {
    let paths: Vec<_> = items.iter().filter_map(|item| Some(item.location?.path)).collect();
    let one_file = paths.windows(2).all(|pair| pair[0] == pair[1]);
    let root = if one_file { "" } else { shared_root(&paths) };
    if root.len() > "./".len() {
        report.show(format!("in {root}"));
        for place in items.iter_mut().filter_map(|item| item.location.as_mut()) {
            place.path = &place.path[root.len()..];
        }
    }
    let grouping = if one_file { Grouping::ByFile } else { Grouping::ByRule };
    Diagnostics { grouping, quotes: Quotes::None, items }.flush(report);
}

fn shared_root<'a>(paths: &[&'a str]) -> &'a str {
    let Some(&first) = paths.first() else { return "" };
    let shared = |path: &&str| first.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    let length = paths.iter().map(shared).min().unwrap_or(0);
    let slash = first.as_bytes()[..length].iter().rposition(|byte| b"/\\".contains(byte));
    let root = slash.map_or("", |slash| &first[..=slash]);
    SOURCE_FOLDERS.iter().filter_map(|folder| root.rfind(folder)).max().map_or(root, |slash| &root[..=slash])
}
