//! The filter for lines that no other filter recognised.
//!
//! It folds only what other lines can stand for, and never source code, JSON or tables. A log that is
//! still too long to be read then keeps its errors and its ends.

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
const LONGEST_LINE: usize = 2_000;
/// Less would cost about as much as its mark.
const MIN_FOLDED_BYTES: usize = 80;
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
enum Fate {
    Shown,
    /// Like a line that is shown.
    Folded,
    /// Left out of a long log for want of room.
    Cut,
}

pub fn fold<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    if lines.len() < SHORT_LINES || lines.iter().map(|line| line.len() + 1).sum::<usize>() < SHORT_BYTES {
        return lines.iter().for_each(|line| show(line, report));
    }
    let mut texts = Vec::with_capacity(lines.len());
    for (&line, superseded) in lines.iter().zip(progress::superseded(lines)) {
        if superseded { report.noise(line) } else { texts.push(line) }
    }
    let describe = |text: &&str| Line { kind: kind::kind(text), severity: severity(text.as_bytes()) };
    let lines: Vec<Line> = texts.iter().map(describe).collect();

    let mut fates = vec![Fate::Shown; texts.len()];
    match (is_document(&texts, &lines), report.may_omit) {
        (true, _) => {}
        (false, false) => fold_copies(&texts, &mut fates),
        (false, true) => {
            fold_like_lines(&texts, &lines, report.layout, &mut fates);
            cut_long_log(&texts, &lines, &mut fates);
        }
    }
    if report.may_omit {
        markup::fold_menus(&texts, &lines, &mut fates);
    }

    let mut start = 0;
    for run in fates.chunk_by(|a, b| (*a == Fate::Shown) == (*b == Fate::Shown)) {
        let range = start..start + run.len();
        start = range.end;
        let (gap, before) = (&texts[range.clone()], texts[..range.start].last());
        if run[0] == Fate::Shown {
            gap.iter().for_each(|text| show(text, report));
        } else if gap.iter().all(|text| Some(text) == before) {
            // The count says all that the copies did.
            report.show(format!("[… the line above, {} more times]", gap.len()));
        } else {
            // The working set's marks merge into this one. Their lines are in the total already.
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

fn fold_copies(texts: &[&str], fates: &mut [Fate]) {
    let mut start = 0;
    for run in texts.chunk_by(|a, b| a == b) {
        if run.len() >= MIN_COPIES && run.len() * run[0].len() >= MIN_FOLDED_BYTES {
            fates[start + 1..start + run.len()].fill(Fate::Folded);
        }
        start += run.len();
    }
}

fn fold_like_lines(texts: &[&str], lines: &[Line], layout: Layout, fates: &mut [Fate]) {
    let redundant = groups::redundant(texts, lines);
    let mut folded = redundant.clone();
    for at in 1..texts.len() {
        folded[at] |= redundant[at - 1] && cap::marked_gap(texts[at]).is_some();
    }
    for at in (0..texts.len()).filter(|&at| !redundant[at] && lines[at].severity == Severity::Error) {
        let is_detail = |text: &&&str| text.starts_with([' ', '\t']) && !texts[at].starts_with([' ', '\t']);
        let detail = texts[at + 1..].iter().take(MAX_DETAIL).take_while(is_detail).count();
        let follows_repeat = at >= 2 && texts[at - 1] == texts[at - 2];
        let before = usize::from(layout == Layout::Normal && !follows_repeat);
        folded[at.saturating_sub(before)..=at + detail].fill(false);
    }
    if let Some(last) = lines.iter().rposition(|line| line.kind != Kind::Blank) {
        folded[last] = false;
    }

    let mut start = 0;
    for run in folded.chunk_by(|a, b| a == b) {
        let range = start..start + run.len();
        start = range.end;
        if run[0] && is_worth_folding(&texts[range.clone()], &lines[range.clone()]) {
            fates[range].fill(Fate::Folded);
        }
    }
}

/// A few familiar lines of several sorts among rare ones are the fields of an entry, or an error's excerpt.
fn is_worth_folding(texts: &[&str], lines: &[Line]) -> bool {
    let opening = |text: &str| text.bytes().find(u8::is_ascii_alphabetic);
    let first = opening(texts[0]);
    let least = if lines.iter().all(|line| line.kind == Kind::Record) {
        2
    } else if texts.iter().all(|text| opening(text) == first) {
        6
    } else {
        12
    };
    texts.len() >= least && texts.iter().map(|text| text.len() + 1).sum::<usize>() >= MIN_FOLDED_BYTES
}

fn cut_long_log(texts: &[&str], lines: &[Line], fates: &mut [Fate]) {
    let has_error = lines.iter().any(|line| line.severity == Severity::Error);
    // Source can be mostly comments and prose. A compiler quotes source too, but under each complaint.
    let data = lines.iter().filter(|line| line.kind == Kind::Data).count();
    let complaints =
        lines.iter().filter(|line| line.kind != Kind::Data && line.severity != Severity::Plain).count();
    let indented = texts.iter().filter(|text| text.starts_with([' ', '\t'])).count();
    let is_source = data * 7 > lines.len() && indented * 3 > lines.len() && complaints * 5 < data;
    if is_source || texts.len() < LONG_LOG_LINES * if has_error { 1 } else { 3 } {
        return;
    }
    let shown: Vec<usize> = (0..texts.len()).filter(|&at| fates[at] == Fate::Shown).collect();
    let candidates: Vec<cap::Candidate> = shown
        .iter()
        .map(|&at| {
            let mark = if fates.get(at + 1) == Some(&Fate::Folded) { cap::MARK_BYTES } else { 0 };
            cap::Candidate { text: texts[at].as_bytes(), bytes: texts[at].len().min(LONGEST_LINE) + 1 + mark }
        })
        .collect();
    for (&at, chosen) in shown.iter().zip(cap::choose(&candidates, LONG_LOG_BYTES)) {
        if !chosen {
            fates[at] = Fate::Cut;
        }
    }
}

fn describe_gap(texts: &[&str], fates: &[Fate], lines: &[Line]) -> String {
    let count = texts.iter().map(|text| cap::marked_gap(text).map_or(1, |gap| gap as usize)).sum::<usize>();
    let was_sieved = count > texts.len();
    let like = if fates.contains(&Fate::Cut) || was_sieved { "" } else { "similar " };
    let mut text = format!("{count} {like}line{}", plural(count));
    for (severity, name) in [(Severity::Error, "errors"), (Severity::Warning, "warnings")] {
        let problems = lines.iter().filter(|line| line.severity == severity).count();
        if problems > 0 {
            text += &format!(", {problems}{} with {name}", if was_sieved { " or more" } else { "" });
        }
    }
    text
}

fn show<'a>(line: &'a str, report: &mut Report<'a>) {
    // Half a JSON document is of no use; the size cap still bounds it.
    if line.len() <= LONGEST_LINE || !report.may_omit || kind::is_json(line.trim_start()) {
        return report.show(line);
    }
    let room = if reads_as_problem(line) { LONGEST_LINE } else { LONGEST_LINE / 2 };
    report.show(String::from_utf8_lossy(&cap::cut_line(line.as_bytes(), room)).into_owned());
    report.omit(1);
}
