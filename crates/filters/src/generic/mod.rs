//! The filter for lines that no other filter recognised.
//!
//! It collapses only look-alike lines, and never source code, JSON or tables. If a log is still too long
//! after that, only its errors and its ends are kept.

mod groups;
mod kind;
mod markup;
mod outliers;
mod progress;
mod severity;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use outliers::unlike;
pub(crate) use progress::is_redrawn_by;
pub(crate) use severity::{Severity, reads_as_problem, severity};

use crate::cap;
use crate::report::{Layout, Report};
use kind::Kind;
use rtk_text::plural;

/// Output with fewer lines or bytes than these passes as it is.
const SHORT_LINES: usize = 20;
const SHORT_BYTES: usize = 800;
const MAX_LINE_BYTES: usize = 2_000;
/// Collapsing fewer bytes would save no more than the mark costs.
const MIN_COLLAPSED_BYTES: usize = 80;
const MIN_COPIES: usize = 8;
/// How many indented lines belong to the error above them.
const MAX_DETAIL: usize = 12;
/// Agents receive about 10,000 characters of a failed command, and other filters' lines need room too.
const LONG_LOG_BYTES: usize = 7_000;
/// A log counts as long from this many lines if it holds an error, and from three times as many if not.
const LONG_LOG_LINES: usize = 500;

#[derive(Clone, Copy, Hash)]
struct Line {
    kind: Kind,
    severity: Severity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Shown,
    /// Omitted because a look-alike line is shown.
    Collapsed,
    /// Omitted because the log is too long.
    Cut,
}

pub fn collapse<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    if lines.len() < SHORT_LINES || lines.iter().map(|line| line.len() + 1).sum::<usize>() < SHORT_BYTES {
        return lines.iter().for_each(|line| show(line, report));
    }
    let mut texts = Vec::with_capacity(lines.len());
    for (&line, superseded) in lines.iter().zip(progress::superseded(lines)) {
        if superseded { report.noise(line) } else { texts.push(line) }
    }
    let describe = |text: &&str| Line { kind: kind::kind(text), severity: severity(text.as_bytes()) };
    let lines: Vec<Line> = texts.iter().map(describe).collect();

    let mut actions = vec![Action::Shown; texts.len()];
    match (is_document(&texts, &lines), report.may_omit) {
        (true, _) => {}
        (false, false) => collapse_copies(&texts, &mut actions),
        (false, true) => {
            collapse_similar(&texts, &lines, report.layout, &mut actions);
            cut_long_log(&texts, &lines, &mut actions);
        }
    }
    if report.may_omit {
        markup::collapse_menus(&texts, &lines, &mut actions);
    }

    let mut start = 0;
    for run in actions.chunk_by(|a, b| (*a == Action::Shown) == (*b == Action::Shown)) {
        let range = start..start + run.len();
        start = range.end;
        let (gap, before) = (&texts[range.clone()], texts[..range.start].last());
        if run[0] == Action::Shown {
            gap.iter().for_each(|text| show(text, report));
        } else if gap.iter().all(|text| Some(text) == before) {
            // The count says everything that the copies did, so they do not count as omitted.
            report.show(format!("[… the line above, {} more times]", gap.len()));
        } else {
            // The working set's gap marks merge into this mark. Their lines are already counted.
            let own = gap.iter().filter(|text| cap::marked_gap(text).is_none()).count();
            report.omit_marked(own, describe_gap(gap, run, &lines[range]));
        }
    }
}

/// Source, JSON or a table, whose lines mean something only together.
fn is_document(texts: &[&str], lines: &[Line]) -> bool {
    let is_stuck = texts.len() >= LONG_LOG_LINES && texts.chunk_by(|a, b| a == b).count() * 20 < texts.len();
    let count = |kind: Kind| lines.iter().filter(|line| line.kind == kind).count();
    !is_stuck && count(Kind::Data) * 2 > lines.len() - count(Kind::Blank)
}

fn collapse_copies(texts: &[&str], actions: &mut [Action]) {
    let mut start = 0;
    for run in texts.chunk_by(|a, b| a == b) {
        if run.len() >= MIN_COPIES && run.len() * run[0].len() >= MIN_COLLAPSED_BYTES {
            actions[start + 1..start + run.len()].fill(Action::Collapsed);
        }
        start += run.len();
    }
}

fn collapse_similar(texts: &[&str], lines: &[Line], layout: Layout, actions: &mut [Action]) {
    let redundant = groups::redundant(texts, lines);
    let mut collapsed = redundant.clone();
    for at in 1..texts.len() {
        collapsed[at] |= redundant[at - 1] && cap::marked_gap(texts[at]).is_some();
    }
    for at in (0..texts.len()).filter(|&at| !redundant[at] && lines[at].severity == Severity::Error) {
        let is_detail = |text: &&&str| text.starts_with([' ', '\t']) && !texts[at].starts_with([' ', '\t']);
        let detail = texts[at + 1..].iter().take(MAX_DETAIL).take_while(is_detail).count();
        let follows_repeat = at >= 2 && texts[at - 1] == texts[at - 2];
        let before = usize::from(layout == Layout::Normal && !follows_repeat);
        collapsed[at.saturating_sub(before)..=at + detail].fill(false);
    }
    if let Some(last) = lines.iter().rposition(|line| line.kind != Kind::Blank) {
        collapsed[last] = false;
    }

    let mut start = 0;
    for run in collapsed.chunk_by(|a, b| a == b) {
        let range = start..start + run.len();
        start = range.end;
        if run[0] && is_worth_collapsing(&texts[range.clone()], &lines[range.clone()]) {
            actions[range].fill(Action::Collapsed);
        }
    }
}

/// A run of mixed lines must be longer to collapse, since it may be an entry's fields or an error's excerpt.
fn is_worth_collapsing(texts: &[&str], lines: &[Line]) -> bool {
    let opening = |text: &str| text.bytes().find(u8::is_ascii_alphabetic);
    let first = opening(texts[0]);
    let min_lines = if lines.iter().all(|line| line.kind == Kind::Record) {
        2
    } else if texts.iter().all(|text| opening(text) == first) {
        6
    } else {
        12
    };
    texts.len() >= min_lines && texts.iter().map(|text| text.len() + 1).sum::<usize>() >= MIN_COLLAPSED_BYTES
}

fn cut_long_log(texts: &[&str], lines: &[Line], actions: &mut [Action]) {
    let has_error = lines.iter().any(|line| line.severity == Severity::Error);
    // Source is never cut. Compilers quote source too, so text with many errors is not taken for source.
    let data = lines.iter().filter(|line| line.kind == Kind::Data).count();
    let complaints =
        lines.iter().filter(|line| line.kind != Kind::Data && line.severity != Severity::Plain).count();
    let indented = texts.iter().filter(|text| text.starts_with([' ', '\t'])).count();
    let is_source = data * 7 > lines.len() && indented * 3 > lines.len() && complaints * 5 < data;
    if is_source || texts.len() < LONG_LOG_LINES * if has_error { 1 } else { 3 } {
        return;
    }
    let shown: Vec<usize> = (0..texts.len()).filter(|&at| actions[at] == Action::Shown).collect();
    let candidates: Vec<cap::Candidate> = shown
        .iter()
        .map(|&at| {
            let mark = if actions.get(at + 1) == Some(&Action::Collapsed) { cap::MARK_BYTES } else { 0 };
            cap::Candidate {
                text: texts[at].as_bytes(),
                bytes: texts[at].len().min(MAX_LINE_BYTES) + 1 + mark,
            }
        })
        .collect();
    for (&at, chosen) in shown.iter().zip(cap::choose(&candidates, LONG_LOG_BYTES)) {
        if !chosen {
            actions[at] = Action::Cut;
        }
    }
}

fn describe_gap(texts: &[&str], actions: &[Action], lines: &[Line]) -> String {
    let count = texts.iter().map(|text| cap::marked_gap(text).map_or(1, |gap| gap as usize)).sum::<usize>();
    let was_sampled = count > texts.len();
    let like = if actions.contains(&Action::Cut) || was_sampled { "" } else { "similar " };
    let mut text = format!("{count} {like}line{}", plural(count));
    for (severity, name) in [(Severity::Error, "errors"), (Severity::Warning, "warnings")] {
        let problems = lines.iter().filter(|line| line.severity == severity).count();
        if problems > 0 {
            text += &format!(", {problems}{} with {name}", if was_sampled { " or more" } else { "" });
        }
    }
    text
}

fn show<'a>(line: &'a str, report: &mut Report<'a>) {
    // A truncated JSON line is useless, so only the size cap shortens it.
    if line.len() <= MAX_LINE_BYTES || !report.may_omit || kind::is_json(line.trim_start()) {
        return report.show(line);
    }
    let room = if reads_as_problem(line) { MAX_LINE_BYTES } else { MAX_LINE_BYTES / 2 };
    report.show(String::from_utf8_lossy(&cap::cut_line(line.as_bytes(), room)).into_owned());
    report.omit(1);
}
