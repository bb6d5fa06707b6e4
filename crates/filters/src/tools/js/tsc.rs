//! TypeScript's errors, plain and with `--pretty`.

use std::collections::HashSet;

use super::lines::{Action, LineRouter, is_drawn_with};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{
    Detail, Diagnostic, Diagnostics, Grouping, Location, Quotes, Severity, split_location,
};
use crate::text::is_number;

/// With more errors than this, the lines that `--pretty` quotes are left out.
const MAX_QUOTED: usize = 3;

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.contains("error TS") && heading(line).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let (mut router, mut found) = (LineRouter::default(), Vec::new());
    let (mut at, mut total, mut saw_all) = (0, 0, false);
    while let Some(&line) = lines.get(at) {
        at += 1;
        if let Some(mut diagnostic) = heading(line) {
            at += read_details(&lines[at..], &mut diagnostic, report);
            found.push(diagnostic);
            total += 1;
            router = LineRouter::default();
            continue;
        }
        if !line.is_empty() {
            render(std::mem::take(&mut found), report);
        }
        let action = match line.strip_prefix("Found ").and_then(|rest| rest.split_once(" error")) {
            Some((count, _)) if is_number(count) => {
                saw_all = count.parse() == Ok(std::mem::take(&mut total));
                Action::show(line)
            }
            _ if saw_all && is_in_table_of_files(line) => Action::Noise,
            _ => Action::Unknown,
        };
        router.put(line, action, report);
    }
    render(found, report);
}

fn heading(line: &str) -> Option<Diagnostic<'_>> {
    let (location, rest) = match line.split_once(" - error TS") {
        _ if line.starts_with("error TS") => (None, line),
        Some((place, _)) => {
            (Some(Location::parse(place)).filter(|place| place.line.is_some()), &line[place.len() + 3..])
        }
        None => split_location(line).map(|(location, rest)| (Some(location), rest))?,
    };
    if location.is_none() && rest.len() < line.len() {
        return None;
    }
    let (code, message) = rest.strip_prefix("error ")?.split_once(": ")?;
    is_number(code.strip_prefix("TS")?).then(|| Diagnostic {
        code: Some(code.into()),
        location,
        ..Diagnostic::new(Severity::Error, message)
    })
}

/// Reads the reasons, quoted lines and related places under a heading. Returns how many lines they take.
fn read_details<'a>(lines: &[&'a str], diagnostic: &mut Diagnostic<'a>, report: &mut Report<'a>) -> usize {
    let mut related = None;
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        let text = line.trim_start();
        let is_underlined = lines.get(at + 1).is_some_and(|next| is_drawn_with(next, "~"));
        let (number, source) = text.split_once(' ').unwrap_or((text, ""));
        let place = Location::parse(text.split(" - ").next().unwrap_or(text));
        if line.is_empty() || is_drawn_with(line, "~") || text == "..." {
            report.noise(line);
        } else if is_underlined && is_number(number) {
            match related {
                Some(_) if report.may_omit => report.omit(1),
                _ => diagnostic.details.push(Detail::Source { line: number.parse().ok(), text: source }),
            }
        } else if line.starts_with("  ") && place.column.is_some() && !place.path.contains(' ') {
            related = Some(text);
            if !lines.get(at + 1).is_some_and(|next| next.starts_with("    ")) || text.contains(" - ") {
                diagnostic.note(text);
            }
        } else if line.starts_with("  ") && !lines[..at].last().is_some_and(|before| before.is_empty()) {
            match related {
                Some(place) => diagnostic.note(format!("{place} {text}")),
                None => diagnostic.note(text),
            }
        } else {
            break;
        }
        at += 1;
    }
    at
}

fn is_in_table_of_files(line: &str) -> bool {
    line == "Errors  Files"
        || line.starts_with(' ')
            && line
                .trim_start()
                .split_once("  ")
                .is_some_and(|(count, place)| is_number(count) && Location::parse(place).line.is_some())
}

fn render<'a>(items: Vec<Diagnostic<'a>>, report: &mut Report<'a>) {
    let files: HashSet<_> = items.iter().map(|item| item.location.map(|place| place.path)).collect();
    let messages: HashSet<_> = items.iter().map(|item| &item.message).collect();
    // One cause that breaks many files reads best as one message with its places.
    let by_file = files.len() * 2 <= items.len() && (files.len() == 1 || messages.len() * 2 > items.len());
    let grouping = if by_file { Grouping::ByFile } else { Grouping::InOrder };
    let quotes = if items.len() > MAX_QUOTED { Quotes::None } else { Quotes::Errors };
    Diagnostics { grouping, quotes, items }.flush(report);
}
