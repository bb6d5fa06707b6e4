//! Reports of vulnerable packages.

use super::lines::{Action, cells, is_border, route};
use crate::filter::Input;
use crate::report::Report;
use crate::text::starts_with_any;

const HEADING: &str = "# npm audit report";
const ADVISORIES: &str = "https://github.com/advisories/";

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.contains(&HEADING)
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut package = "";
    route(input.lines, report, |line| {
        let text = line.trim();
        if line == HEADING || is_border(line) || starts_with_any(line, &["yarn audit v1.", "bun audit v"]) {
            Action::Noise
        } else if let Some(cells) = cells(line) {
            Action::show(cells.join(" ").trim().replace(ADVISORIES, ""))
        } else if line.contains(ADVISORIES) {
            Action::show(line.replace(ADVISORIES, ""))
        } else if let Some(place) = text.strip_prefix("node_modules/") {
            // The path is noise if it is just the package's usual one.
            if place == package { Action::Noise } else { Action::show(line) }
        } else if let Some((name, _range)) = text.split_once("  ").filter(|(name, _)| !name.contains(' ')) {
            package = name;
            Action::show(line)
        } else if starts_with_any(
            text,
            &["Severity: ", "fix available via ", "Will install ", "Depends on vulnerable"],
        ) {
            Action::show(line)
        } else {
            Action::Unknown
        }
    });
}
