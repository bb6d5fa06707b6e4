//! `php -l`, on one file or in a loop over many.

use std::collections::HashSet;

use crate::filter::{Filter, Input};
use crate::report::Report;

pub static LINT: Filter =
    Filter::new("php-lint", parse).detected_by(|lines| lines.iter().any(|line| line.starts_with(CLEAN)));

const CLEAN: &str = "No syntax errors detected in ";
const MAX_NAMED: usize = 10;

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut clean, mut said) = (Vec::new(), HashSet::new());
    for &line in input.lines {
        // PHP may both log an error and display it.
        let error = line.strip_prefix("PHP ").unwrap_or(line).split_once(": ");
        match (line.strip_prefix(CLEAN), error.filter(|_| line.contains(" on line "))) {
            (Some(path), _) => clean.push(path),
            (_, Some((kind, message))) if said.insert((kind, message.trim())) => report.show(line),
            (_, Some(_)) => report.noise(line),
            _ if line.is_empty() => report.noise(line),
            _ => report.unknown(line),
        }
    }
    if clean.len() > MAX_NAMED && report.may_omit {
        report.omit(clean.len());
        report.show(format!("{CLEAN}{} files", clean.len()));
    } else if !clean.is_empty() {
        report.show(format!("{CLEAN}{}", clean.join(", ")));
    }
}
