//! The messages of gcc and clang.

use super::snippet;
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Detail, Diagnostic, Diagnostics, Location, Severity, split_location};

const EXTENSIONS: &[&str] = &[
    "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "C", "m", "mm", "cu", "cuh", "inc", "inl", "ipp",
    "tcc", "def",
];
/// How many notes are shown under one message: from the project's files, and from system headers.
const MAX_NOTES: usize = 12;
const MAX_SYSTEM_NOTES: usize = 2;

/// The lines that gcc and clang print before a message: includes, functions and instantiations.
#[derive(Default)]
struct Preamble<'a> {
    lines: Vec<&'a str>,
    includers: Vec<&'a str>,
    notes: Vec<&'a str>,
}

#[derive(Default)]
struct MessageParser<'a> {
    found: Diagnostics<'a>,
    preamble: Preamble<'a>,
    /// How many notes are shown under the last message so far.
    notes: usize,
    system_notes: usize,
}

/// Needs three messages: fewer save less than is lost by splitting the log for the generic filter.
pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().filter_map(|line| message(line)).nth(2).is_some()
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut parser = MessageParser::default();
    let mut rest = input.lines;
    while let [line, after @ ..] = rest {
        rest = after;
        if let Some(diagnostic) = message(line) {
            let (quoted, taken) = snippet::read(rest, report);
            rest = &rest[taken..];
            if report.may_omit {
                parser.add(line, diagnostic, quoted, report);
            } else {
                // Each message stays in order with its preamble lines.
                parser.found.push(Diagnostic { details: quoted, ..diagnostic });
                parser.flush(report);
            }
        } else if report.may_omit && parser.preamble.read(line) {
            // Since gcc 14, `required from here` has a snippet too.
            if line.ends_with("required from here") {
                let (quoted, taken) = snippet::read(rest, report);
                report.omit(quoted.len());
                rest = &rest[taken..];
            }
        } else if !parser.found.items.is_empty() && is_boilerplate(line) {
            report.noise(line);
        } else {
            parser.flush(report);
            report.unknown(line);
        }
    }
    parser.flush(report);
}

impl<'a> MessageParser<'a> {
    fn flush(&mut self, report: &mut Report<'a>) {
        self.found.flush(report);
        report.pass_on(&std::mem::take(&mut self.preamble).lines);
    }

    fn add(
        &mut self,
        line: &'a str,
        mut new: Diagnostic<'a>,
        mut quoted: Vec<Detail<'a>>,
        report: &mut Report<'a>,
    ) {
        let preamble = std::mem::take(&mut self.preamble);
        let place = new.location.unwrap_or_default();
        let in_system = is_system(place.path);
        if let Some(last) = self.found.items.last_mut().filter(|_| new.severity == Severity::Note) {
            report.omit(preamble.lines.len() + quoted.len());
            let (shown, max_notes) = if in_system {
                (&mut self.system_notes, MAX_SYSTEM_NOTES)
            } else {
                (&mut self.notes, MAX_NOTES)
            };
            // clang names the project's line last, after any number of notes.
            let is_project_origin = !in_system && line.ends_with("requested here");
            if new.message.starts_with("each undeclared identifier is reported only once") {
                report.noise(line);
            } else if *shown >= max_notes && !is_project_origin
                || in_system && new.message.starts_with("in instantiation")
            {
                report.omit(1);
            } else {
                *shown += 1;
                let (text, cut) =
                    new.message.split_once(" [with ").map_or((&*new.message, ""), |(text, _)| (text, " …"));
                report.omit(usize::from(!cut.is_empty()));
                // The name of a system header says as much as its long path.
                let name = place.path.rsplit('/').next().filter(|_| in_system);
                let place = Location { path: name.unwrap_or(place.path), ..place };
                let own_place =
                    if last.location == new.location { String::new() } else { format!("{place}: ") };
                last.note(format!("{own_place}note: {}{cut}", text.trim_start()));
            }
            return;
        }

        (self.notes, self.system_notes) = (0, 0);
        let is_error = new.severity == Severity::Error;
        let before = quoted.len();
        quoted.retain(|detail| match detail {
            Detail::Label(_) => is_error && !in_system,
            _ => !in_system,
        });
        report.omit(before - quoted.len());
        for detail in &mut quoted {
            if let Detail::Source { line: line @ None, .. } = detail {
                *line = place.line;
            }
        }
        new.details = quoted;
        let mut kept = preamble.notes.len();
        if (is_error || in_system) && !preamble.includers.is_empty() {
            new.note(format!("included from {}", preamble.includers.join(", ")));
            kept += preamble.includers.len();
        }
        preamble.notes.into_iter().for_each(|note| new.note(note));
        report.omit(preamble.lines.len() - kept);
        self.found.push(new.with_trailing_code());
    }
}

impl<'a> Preamble<'a> {
    /// Consumes the line if it is part of a preamble. Only places in the project are kept.
    fn read(&mut self, line: &'a str) -> bool {
        let continued = || line.strip_prefix("                 from ");
        if let Some(place) = line.strip_prefix("In file included from ").or_else(continued) {
            self.includers.extend(Some(place.trim_end_matches([',', ':'])).filter(|place| !is_system(place)));
        } else if let Some((_, place)) =
            line.strip_prefix("    inlined from ").and_then(|rest| rest.rsplit_once(" at "))
        {
            self.notes.extend((!is_system(place)).then(|| line.trim_start()));
        } else if let Some((place, text)) = line.split_once(": ")
            && is_source(Location::parse(place).path)
        {
            let starts = |starts: &[&str]| starts.iter().any(|start| text.trim_start().starts_with(start));
            if starts(&[
                "required ",
                "recursively required ",
                "In instantiation of ",
                "In substitution of ",
                "in ‘constexpr’",
            ]) {
                self.notes.extend((!is_system(place)).then_some(line));
            } else if !starts(&["In ", "At top level", "At global scope"]) || !text.ends_with(':') {
                return false;
            }
        } else if !(line.starts_with("In ") && line.contains(" function ") && line.ends_with("’,")) {
            return false;
        }
        self.lines.push(line);
        true
    }
}

fn message(line: &str) -> Option<Diagnostic<'_>> {
    let (location, rest) = split_location(line).filter(|(place, _)| is_source(place.path))?;
    Some(Diagnostic { location: Some(location), ..Diagnostic::from_heading(rest)? })
}

fn is_source(path: &str) -> bool {
    path.contains("/include/c++/") || path.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end))
}

fn is_system(path: &str) -> bool {
    ["/usr/include/", "/usr/lib/", "/usr/local/include/"].iter().any(|start| path.starts_with(start))
        || ["/include/c++/", ".sdk/usr/include/", "/lib/gcc/", "/lib/clang/"]
            .iter()
            .any(|part| path.contains(part))
}

fn is_boilerplate(line: &str) -> bool {
    let is_count = line.starts_with(|c: char| c.is_ascii_digit())
        && ["error", "errors", "warning", "warnings"]
            .iter()
            .any(|word| line.strip_suffix(" generated.").is_some_and(|rest| rest.ends_with(word)));
    is_count || line == "compilation terminated."
}
