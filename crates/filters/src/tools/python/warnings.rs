//! What the `warnings` module prints: each message once, with a count of its repeats.

use std::collections::HashMap;

use super::traceback::owner;
use crate::filter::Filter;
use crate::report::Report;
use crate::shapes::stack::Owner;
use crate::text::is_number;

pub static WARNINGS: Filter = Filter::new("python-warnings", |input, report| collapse(input.lines, report))
    .detected_by(|lines| lines.iter().filter_map(|line| warning(line)).nth(1).is_some())
    .nested();

const UNKNOWN_MARK_ADVICE: &str = "  You can register custom marks to avoid this warning";
/// How many further places are listed for one warning.
const MAX_PLACES: usize = 5;
/// With more distinct messages than this, each keeps its place but not its line of source.
const MAX_QUOTED: usize = 2;

/// The place and the message of `path:12: DeprecationWarning: text`.
pub fn warning(line: &str) -> Option<(&str, &str)> {
    let (place, message) = line.split_once(": ")?;
    let category = message.split_once(':')?.0;
    let is_warning = category.ends_with("Warning") && category != "Warning" && !category.contains(' ');
    (is_warning && !line.starts_with(' ') && is_number(place.rsplit_once(':')?.1)).then_some((place, message))
}

pub fn is_deprecation(message: &str) -> bool {
    message.split_once(':').is_some_and(|(category, _)| category.ends_with("DeprecationWarning"))
}

pub fn collapse<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    // If nothing may be omitted, only exact copies of a warning are merged.
    let may_omit = report.may_omit;
    let key = |place: &'a str, message: &'a str| (if may_omit { "" } else { place }, message);
    let mut places: HashMap<(&str, &str), Vec<&str>> = HashMap::new();
    for (place, message) in lines.iter().filter_map(|line| warning(line)) {
        places.entry(key(place, message)).or_default().push(place);
    }
    let quotes_source = places.len() <= MAX_QUOTED;
    let mut lines = lines.iter().copied().peekable();
    while let Some(line) = lines.next() {
        let Some((place, message)) = warning(line) else {
            report.unknown(line);
            continue;
        };
        let is_quoted =
            |next: &&str| next.strip_prefix("  ").is_some_and(|code| !code.starts_with([' ', '|', '+']));
        let source = lines.next_if(|next| place.contains(".py:") && is_quoted(next));
        let Some(all) = places.remove(&key(place, message)) else {
            report.omit(if may_omit { 1 + usize::from(source.is_some()) } else { 0 });
            continue;
        };
        report.show(line.split_once(UNKNOWN_MARK_ADVICE).map_or(line, |(warning, _)| warning));
        match source {
            Some(code) if quotes_source && owner(place) == Owner::User && !code.contains("warn(") => {
                report.show(code)
            }
            Some(code) => report.omit_line(code),
            None => {}
        }
        if all.len() > 1 {
            report.show(repeats(&all));
        }
    }
}

fn repeats(places: &[&str]) -> String {
    let mut others: Vec<&str> = places.iter().copied().filter(|place| *place != places[0]).collect();
    others.sort_unstable();
    others.dedup();
    let also = match others.len() {
        0 => String::new(),
        1..=MAX_PLACES => format!(", also at {}", others.join(", ")),
        count => format!(", at {} places", count + 1),
    };
    format!("[{} times{also}]", places.len())
}
