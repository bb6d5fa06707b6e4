//! GNU ld's undefined references: each symbol once, with the places that use it.

use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics, Location, Severity};

const UNDEFINED: &str = ": undefined reference to ";

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| reference(line).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut found = Diagnostics::default();
    let mut function = None;
    for (at, &line) in input.lines.iter().enumerate() {
        let heads_reference = || input.lines.get(at + 1).is_some_and(|next| reference(next).is_some());
        if let Some(mut diagnostic) = reference(line) {
            // Without debugging information, the function is the only hint of the location.
            if let Some(function) = function
                .filter(|_| !report.may_omit || diagnostic.location.is_some_and(|place| place.line.is_none()))
            {
                diagnostic.note(function);
            }
            found.push(diagnostic);
        } else if let Some(start) = line.find("in function `").filter(|_| heads_reference()) {
            function = Some(line[start..].trim_end_matches(':'));
            report.omit(usize::from(report.may_omit));
        } else if !found.items.is_empty() && is_exit(line) {
            report.noise(line);
        } else {
            function = None;
            found.flush(report);
            report.unknown(line);
        }
    }
    found.flush(report);
}

/// `[ld: ]main.c:9: undefined reference to …`, or `main.c:(.text+0x5): …`.
fn reference(line: &str) -> Option<Diagnostic<'_>> {
    let at = line.ends_with('\'').then(|| line.find(UNDEFINED))??;
    let place = line[..at].split_once("ld: ").map_or(&line[..at], |(_, place)| place);
    let location = Location::parse(place.split(":(").next()?);
    Some(Diagnostic { location: Some(location), ..Diagnostic::new(Severity::Error, &line[at + 2..]) })
}

fn is_exit(line: &str) -> bool {
    line == "collect2: error: ld returned 1 exit status"
        || line.ends_with(": error: linker command failed with exit code 1 (use -v to see invocation)")
}
