//! What the go command says while it fetches, compiles and vets.

use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics, Grouping, Quotes};

/// More messages than this name each file once.
const MAX_IN_ORDER: usize = 12;
const DOWNLOAD: &str = "go: downloading ";

pub(super) fn detect(lines: &[&str]) -> bool {
    (0..lines.len()).any(|at| is_header(&lines[at..]) || lines[at].starts_with(DOWNLOAD))
}

pub(super) fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) {
    let many = lines.iter().filter_map(|line| message(line)).nth(MAX_IN_ORDER).is_some();
    let mut found = Diagnostics::new(if many { Grouping::ByFile } else { Grouping::InOrder }, Quotes::All);
    let mut downloads = lines.iter().filter(|line| line.starts_with(DOWNLOAD)).count();
    let collapses_downloads = downloads > 2 && report.may_omit;
    for (at, &line) in lines.iter().enumerate() {
        if is_header(&lines[at..]) {
            report.noise(line);
        } else if collapses_downloads && line.starts_with(DOWNLOAD) {
            if downloads > 0 {
                report.omit_marked(downloads, format_args!("{downloads} modules downloading"));
            }
            downloads = 0;
        } else if let Some(diagnostic) = message(line) {
            found.push(diagnostic);
        } else if let (Some(text), Some(last)) = (line.strip_prefix('\t'), found.items.last_mut()) {
            last.note(text);
        } else {
            found.flush(report);
            report.unknown(line);
        }
    }
    found.flush(report);
}

/// Parses a compiler message. The column is required, to tell it from a line of the `log` package.
pub(super) fn message(line: &str) -> Option<Diagnostic<'_>> {
    let line = line.strip_prefix("vet: ").unwrap_or(line);
    if !line.contains(".go:") {
        return None;
    }
    Diagnostic::from_line(line).filter(|found| {
        found.location.is_some_and(|place| place.path.ends_with(".go") && place.column.is_some())
    })
}

/// `# package`, which the paths of the messages below it repeat. vet prints two such lines.
fn is_header(lines: &[&str]) -> bool {
    let headers = lines.iter().take(2).take_while(|line| line.starts_with("# ")).count();
    headers > 0 && lines.get(headers).is_some_and(|line| message(line).is_some())
}
