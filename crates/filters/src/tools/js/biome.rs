//! Biome's diagnostics: a ruled heading, then messages, quoted lines and suggested fixes.

use super::lines::{Action, LineRouter};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Detail, Diagnostic, Diagnostics, Grouping, Location, Quotes, Severity};
use crate::text::is_number;

pub(super) fn detect(lines: &[&str]) -> bool {
    (0..lines.len()).any(|at| heading(&lines[at..]).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let mut found = Diagnostics::new(Grouping::ByRule, Quotes::Errors);
    let (mut router, mut at, mut fixable, mut counted_errors) = (LineRouter::default(), 0, 0, false);
    while let Some(&line) = lines.get(at) {
        if let Some(mut item) = heading(&lines[at..]) {
            let rest = &lines[at + 3..];
            let body = &rest[..rest
                .iter()
                .take_while(|line| line.is_empty() || line.starts_with("  ") || line.contains('│'))
                .count()];
            read_body(body, &mut item, report);
            if counted_errors
                && item.message.starts_with("Some errors were emitted")
                && item.details.is_empty()
            {
                lines[at..at + 3].iter().for_each(|line| report.noise(line));
            } else {
                found.push(item);
            }
            fixable += usize::from(line.contains(" FIXABLE "));
            at += 3 + body.len();
            router = LineRouter::default();
            continue;
        }
        if !line.trim().is_empty() {
            flush(&mut found, &mut fixable, report);
        }
        counted_errors |= line.starts_with("Found ") && line.contains(" error");
        router.put(line, Action::Unknown, report);
        at += 1;
    }
    flush(&mut found, &mut fixable, report);
}

fn flush<'a>(found: &mut Diagnostics<'a>, fixable: &mut usize, report: &mut Report<'a>) {
    found.flush(report);
    if *fixable > 0 {
        report.show(format!("{} FIXABLE", std::mem::take(fixable)));
    }
}

/// `path:1:2 category FIXABLE ━━━`, a blank line, and the message.
fn heading<'a>(lines: &[&'a str]) -> Option<Diagnostic<'a>> {
    let [title, gap, first, ..] = lines else { return None };
    let title = title.strip_suffix('━')?.trim_end_matches(['━', ' ']);
    let title = title.strip_suffix("FIXABLE").unwrap_or(title).trim_end();
    let (severity, message) = marked(first).filter(|_| gap.trim().is_empty() && !title.is_empty())?;
    let (location, category) = match title.rsplit_once(' ') {
        Some((place, category)) => (Some(Location::parse(place.trim_end())), category),
        None => (None, title),
    };
    Some(Diagnostic { code: Some(category.into()), location, ..Diagnostic::new(severity, message) })
}

fn marked(line: &str) -> Option<(Severity, &str)> {
    match line.strip_prefix("  ")?.split_once(' ')? {
        ("×" | "✖", text) => Some((Severity::Error, text)),
        ("!" | "⚠", text) => Some((Severity::Warning, text)),
        ("i" | "ℹ", text) => Some((Severity::Note, text)),
        _ => None,
    }
}

/// A rule's explanations are left out, unless one points at another line.
fn read_body<'a>(body: &[&'a str], item: &mut Diagnostic<'a>, report: &mut Report<'a>) {
    if !report.may_omit {
        let filled = body.iter().filter(|line| !line.trim().is_empty());
        return filled.for_each(|line| item.note(*line));
    }
    let is_rule =
        item.code.as_deref().is_some_and(|code| code.starts_with("lint/") || code.starts_with("assist/"));
    let own_line = item.location.and_then(|place| place.line);
    let (mut explanation, mut quoted) = (None, None);
    for &line in body {
        if line.trim().is_empty() {
            report.noise(line);
        } else if let Some((severity, text)) = marked(line) {
            if is_rule && severity == Severity::Note {
                report.omit(usize::from(explanation.replace(text).is_some()));
            } else {
                item.note(text);
            }
        } else if let Some((gutter, text)) = line.split_once('│') {
            let number = gutter.trim().strip_prefix('>').map(str::trim).filter(|number| is_number(number));
            let number: Option<u32> = number.and_then(|number| number.parse().ok());
            if number.is_some() && !is_rule && std::mem::replace(&mut quoted, number) != number {
                item.details
                    .push(Detail::Source { line: number, text: text.strip_prefix(' ').unwrap_or(text) });
                continue;
            }
            if let Some(number) = number.filter(|_| number != own_line)
                && let Some(explanation) = explanation.take()
            {
                item.note(format!("line {number}: {explanation}"));
            }
            report.omit(1);
        } else {
            item.note(line.trim());
        }
    }
    report.omit(usize::from(explanation.is_some()));
    if item.message.starts_with("Formatter would have printed") {
        item.message = "not formatted".into();
    }
}
