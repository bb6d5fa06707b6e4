//! Renders diagnostics: duplicates once, equal messages once with all their places, warnings up to a limit.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use rtk_text::plural;

use super::{Detail, Diagnostic, Diagnostics, Grouping, Location, Quotes, Severity};
use crate::report::{Layout, Report};

/// How many distinct warnings are shown when there is no error, and when there is one.
const MAX_WARNINGS: usize = 60;
const MAX_WARNINGS_BESIDE_ERRORS: usize = 20;
const MAX_WARNING_PLACES: usize = 30;
/// Messages past this many lose their quoted lines.
const MAX_QUOTED: usize = 25;
/// A longer list of places gives each file's path only once.
const MAX_WHOLE_PLACES: usize = 8;

/// One message, and every place at which it was given.
struct Entry<'a> {
    first: Diagnostic<'a>,
    places: Vec<Location<'a>>,
    count: usize,
}

impl<'a> Diagnostics<'a> {
    pub fn render(self, report: &mut Report<'a>) {
        let entries = merge(self.items, self.grouping, report);
        let (mut entries, left_out) =
            if report.may_omit { limit_warnings(entries) } else { (entries, Vec::new()) };
        let mut quoted = [0, 0];
        for entry in &mut entries {
            let seen = &mut quoted[usize::from(entry.first.severity.is_minor())];
            *seen += 1;
            let quotes = match self.quotes {
                _ if *seen > MAX_QUOTED => Quotes::None,
                Quotes::All | Quotes::Errors if report.layout == Layout::Dense => Quotes::Edits,
                quotes => quotes,
            };
            entry.first.keep_quotes(quotes, report);
        }
        match self.grouping {
            Grouping::InOrder => entries.into_iter().for_each(|entry| in_order(entry, report)),
            Grouping::ByFile => {
                for group in group_by(entries, |entry| entry.places.first().map(|place| place.path)) {
                    by_file(group, report);
                }
            }
            Grouping::ByRule => {
                for group in group_by(entries, |entry| (entry.first.severity, entry.first.code.clone())) {
                    by_rule(group, report);
                }
            }
        }
        count_left_out(left_out, report);
    }
}

impl<'a> Diagnostic<'a> {
    /// Drops the quoted lines that `quotes` does not cover, and counts them.
    pub fn keep_quotes(&mut self, quotes: Quotes, report: &mut Report<'a>) {
        let quotes = if report.may_omit { quotes } else { Quotes::All };
        let keeps_source = quotes == Quotes::All || quotes == Quotes::Errors && !self.severity.is_minor();
        let before = self.details.len();
        let own_line = self.location.and_then(|place| place.line);
        let mut other_line = None;
        self.details.retain_mut(|detail| match detail {
            Detail::Source { line, .. } => {
                other_line = line.filter(|_| !keeps_source && *line != own_line);
                keeps_source
            }
            // Without its source line, a label must say which line it means.
            Detail::Label(label) => {
                if let Some(line) = other_line {
                    *label = format!("line {line}: {label}").into();
                }
                true
            }
            Detail::Edit { .. } => quotes != Quotes::None,
            Detail::Note(_) => true,
        });
        report.omit(before - self.details.len());
    }
}

fn group_by<T, K: Eq + Hash>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

fn merge<'a>(items: Vec<Diagnostic<'a>>, grouping: Grouping, report: &mut Report<'a>) -> Vec<Entry<'a>> {
    let alike = group_by(items, |item| {
        let tells_apart = |detail: &&Detail| !detail.quotes_file() || !report.may_omit;
        let said: Vec<_> = item.details.iter().filter(tells_apart).cloned().collect();
        let file = item.location.map(|place| if grouping == Grouping::ByFile { place.path } else { "" });
        (item.severity, item.code.clone(), item.message.clone(), said, file)
    });
    let entry = |group: Vec<Diagnostic<'a>>| {
        let mut group = group.into_iter();
        let first = group.next()?;
        let mut places = Vec::from_iter(first.location);
        let mut seen: HashSet<_> = first.location.into_iter().collect();
        for other in group {
            if let Some(place) = other.location.filter(|place| seen.insert(*place)) {
                places.push(place);
                let is_new = |detail: &&Detail| detail.quotes_file() && !first.details.contains(detail);
                report.omit(other.details.iter().filter(is_new).count());
            }
        }
        Some(Entry { first, count: places.len().max(1), places })
    };
    alike.into_iter().filter_map(entry).collect()
}

fn limit_warnings(entries: Vec<Entry>) -> (Vec<Entry>, Vec<Entry>) {
    let has_errors = entries.iter().any(|entry| entry.first.severity == Severity::Error);
    let limit = if has_errors { MAX_WARNINGS_BESIDE_ERRORS } else { MAX_WARNINGS };
    let mut warnings = 0;
    entries.into_iter().partition(|entry| {
        warnings += usize::from(entry.first.severity.is_minor());
        !entry.first.severity.is_minor() || warnings <= limit
    })
}

fn count_left_out<'a>(entries: Vec<Entry<'a>>, report: &mut Report<'a>) {
    let total: usize = entries.iter().map(|entry| entry.count).sum();
    if total == 0 {
        return;
    }
    let lines = entries.iter().map(|entry| entry.count * (1 + entry.first.details.len())).sum();
    let rules: Vec<String> = group_by(entries, |entry| entry.first.code.clone())
        .iter()
        .filter_map(|group| {
            let count: usize = group.iter().map(|entry| entry.count).sum();
            Some(format!("{count} {}", group[0].first.code.as_ref()?))
        })
        .collect();
    let rules = if rules.is_empty() { String::new() } else { format!(": {}", rules.join(", ")) };
    report.omit_marked(lines, format_args!("{total} more warning{}{rules}", plural(total)));
}

fn in_order<'a>(entry: Entry<'a>, report: &mut Report<'a>) {
    let Diagnostic { severity, code, message, .. } = &entry.first;
    let kind = match (severity.word(), code) {
        ("", Some(code)) => format!("{code} "),
        ("", None) => String::new(),
        (word, Some(code)) => format!("{word}[{code}]: "),
        (word, None) => format!("{word}: "),
    };
    let place = entry.places.first().map(|place| format!("{place}: ")).unwrap_or_default();
    report.show(format!("{place}{kind}{message}"));
    let others = (entry.places.len() > 1).then(|| list_places(&entry, 1, None, report));
    show_details(entry.first.details, report);
    if let Some(others) = others {
        report.show(format!(" also at {others}"));
    }
}

fn by_file<'a>(group: Vec<Entry<'a>>, report: &mut Report<'a>) {
    let has_several = group.len() > 1 || group[0].count > 1;
    let Some(path) = group[0].places.first().filter(|_| has_several).map(|place| place.path) else {
        return group.into_iter().for_each(|entry| in_order(entry, report));
    };
    let shared = Some(group[0].first.severity)
        .filter(|&severity| group.iter().all(|entry| entry.first.severity == severity));
    // No count is given: the file's other messages may be in a part of the output that is not here.
    match shared.map(Severity::word) {
        None | Some("") => report.show(path),
        Some(word) => report.show(format!("{word}s in {path}")),
    }
    for entry in group {
        let mut places = list_places(&entry, 0, Some(path), report);
        if !places.is_empty() && !places.contains(':') {
            places.push(':');
        }
        let Diagnostic { severity, code, message, details, .. } = entry.first;
        let word = if shared.is_some() { "" } else { severity.word() };
        report.show(join(&[&places, word, code.as_deref().unwrap_or(""), &message]));
        show_details(details, report);
    }
}

fn by_rule<'a>(group: Vec<Entry<'a>>, report: &mut Report<'a>) {
    let first = &group[0].first;
    let Some(code) = first.code.as_deref().filter(|_| group.len() > 1) else {
        return group.into_iter().for_each(|entry| in_order(entry, report));
    };
    report.show(join(&[first.severity.word(), code]));
    for entry in group {
        let places = list_places(&entry, 0, None, report);
        report.show(format!(" {}", join(&[&places, &entry.first.message])));
        show_details(entry.first.details, report);
    }
}

/// Lists the places after the first `skip`. Places in the file `under` are listed without their path.
fn list_places<'a>(entry: &Entry<'a>, skip: usize, under: Option<&str>, report: &mut Report<'a>) -> String {
    let places = entry.places.get(skip..).unwrap_or_default();
    let limit =
        if entry.first.severity.is_minor() && report.may_omit { MAX_WARNING_PLACES } else { usize::MAX };
    let shares_paths = places.len() > MAX_WHOLE_PLACES || report.layout == Layout::Dense;
    let mut named = under;
    let mut listed = Vec::new();
    for place in places.iter().take(limit) {
        listed.push(if named == Some(place.path) { place.position() } else { place.to_string() });
        if shares_paths {
            named = Some(place.path);
        }
    }
    if let Some(more) = places.len().checked_sub(limit).filter(|&more| more > 0) {
        report.omit(more);
        listed.push(format!("[… {more} more]"));
    }
    listed.join(", ")
}

fn show_details<'a>(details: Vec<Detail<'a>>, report: &mut Report<'a>) {
    let numbered = |line: Option<u32>, mark: char, text: &str| match line {
        Some(line) => format!("{line} {mark} {text}"),
        None => format!(" {mark} {text}"),
    };
    for detail in details {
        report.show(match detail {
            Detail::Source { line, text } => numbered(line, '|', text),
            Detail::Edit { line, mark, text } => numbered(line, mark, text),
            Detail::Label(text) | Detail::Note(text) => format!(" {text}"),
        });
    }
}

fn join(words: &[&str]) -> String {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
