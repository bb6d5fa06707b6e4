//! MSBuild's log, which prints each diagnostic for every target framework, and all of them again at its end.

use std::collections::{HashMap, HashSet};

use crate::filter::Input;
use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics, Location, Severity};

const PROGRESS: &[&str] = &[
    "Determining projects to restore...",
    "MSBuild version ",
    "Microsoft (R) Build Engine version ",
    "Copyright (C) Microsoft Corporation.",
    "Time Elapsed 0",
    "Build started ",
    "Restore complete (",
    "Workload updates are available. Run ",
];

/// Whether the built files are what the user asked for, or only a step before the tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outputs {
    Wanted,
    Incidental,
}

pub fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        *line == "  Determining projects to restore..."
            || line.ends_with("proj]") && diagnostic(line).is_some()
    })
}

pub fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    read(input.lines, Outputs::Wanted, report);
}

pub fn read<'a>(lines: &[&'a str], outputs: Outputs, report: &mut Report<'a>) {
    let mut found = Found::default();
    let mut verdict = Vec::new();
    let mut in_build = false;
    for (at, &line) in lines.iter().enumerate() {
        let text = line.trim();
        let was_in_build = std::mem::replace(&mut in_build, true);
        if let Some((diagnostic, scope)) = diagnostic(line) {
            found.add(line, diagnostic, scope, report);
        } else if matches!(text, "Build succeeded." | "Build FAILED.") || is_count(text) {
            verdict.push(text);
        } else if text.is_empty()
            && (was_in_build || lines.get(at + 1).is_some_and(|next| next.starts_with("Build ")))
        {
            report.noise(line);
        } else if is_progress(text) {
            report.noise(line);
            if text.starts_with("Time Elapsed") {
                // Whatever follows is another build.
                conclude(&mut found, &mut verdict, report);
                found = Found::default();
            }
        } else if is_restored(text) {
            // For a plain restore, this line is the only result.
            let next = lines[at + 1..].iter().find(|line| !line.trim().is_empty());
            if next.is_some() || outputs == Outputs::Incidental {
                report.noise(line)
            } else {
                report.show(text)
            }
        } else if is_output(line) {
            match outputs {
                Outputs::Wanted => report.unknown(line),
                Outputs::Incidental => report.noise(line),
            }
        } else {
            conclude(&mut found, &mut verdict, report);
            in_build = false;
            report.unknown(line);
        }
    }
    conclude(&mut found, &mut verdict, report);
}

fn conclude<'a>(found: &mut Found<'a>, verdict: &mut Vec<&'a str>, report: &mut Report<'a>) {
    found.flush(report);
    if !verdict.is_empty() {
        report.show(std::mem::take(verdict).join(" "));
    }
}

#[derive(Default)]
struct Found<'a> {
    /// The diagnostics not yet shown, each with the projects or frameworks that it was reported for.
    pending: Vec<(Diagnostic<'a>, Vec<&'a str>)>,
    positions: HashMap<Diagnostic<'a>, usize>,
    seen: HashSet<(Diagnostic<'a>, Option<&'a str>)>,
}

impl<'a> Found<'a> {
    fn add(
        &mut self,
        line: &'a str,
        diagnostic: Diagnostic<'a>,
        scope: Option<&'a str>,
        report: &mut Report<'a>,
    ) {
        if !self.seen.insert((diagnostic.clone(), scope)) {
            return report.noise(line);
        }
        let position = *self.positions.entry(diagnostic.clone()).or_insert(self.pending.len());
        if position == self.pending.len() {
            self.pending.push((diagnostic, Vec::new()));
        }
        self.pending[position].1.extend(scope);
    }

    fn flush(&mut self, report: &mut Report<'a>) {
        if self.pending.is_empty() {
            return;
        }
        self.positions = HashMap::new();
        self.pending.sort_by_key(|(diagnostic, _)| diagnostic.severity != Severity::Error);
        let mut diagnostics = Diagnostics::default();
        for (mut diagnostic, scopes) in self.pending.drain(..) {
            if !scopes.is_empty() {
                diagnostic.message = format!("{} [{}]", diagnostic.message, scopes.join(", ")).into();
            }
            diagnostics.push(diagnostic);
        }
        diagnostics.flush_under_folder(report);
    }
}

/// Parses `origin: error CODE: message [project]`. Also returns what the path does not tell: the target
/// framework, or the project if the file lies outside it.
fn diagnostic(line: &str) -> Option<(Diagnostic<'_>, Option<&str>)> {
    let text = line.trim();
    let text =
        text.split_once('>').filter(|(node, _)| node.parse::<u32>().is_ok()).map_or(text, |(_, text)| text);
    let (origin, rest) = text.split_once(": ")?;
    let (word, rest) = rest.split_once(' ')?;
    let severity = Severity::parse(word)?;
    let (code, message) = rest.split_once(": ").filter(|(code, _)| !code.contains(' '))?;
    let location = place(origin)?;

    let suffix = message.strip_suffix(']').and_then(|message| message.rsplit_once(" ["));
    let names_project = |(_, suffix): &(&str, &str)| {
        suffix
            .split("::")
            .next()
            .is_some_and(|path| ["proj", ".sln", ".slnx"].iter().any(|end| path.ends_with(end)))
    };
    let (message, project) = suffix.filter(names_project).unwrap_or((message, ""));
    let (folder, file) = project.rsplit_once(['/', '\\']).unwrap_or(("", project));
    let scope = match file.split_once("::TargetFramework=") {
        Some((_, framework)) if location.path.starts_with(folder) => Some(framework),
        _ => (!location.path.starts_with(folder)).then_some(file),
    };
    let code = (!code.is_empty()).then(|| code.into());
    let diagnostic = Diagnostic::new(severity, without_rule_link(message.trim()));
    Some((Diagnostic { code, location: Some(location), ..diagnostic }, scope))
}

/// `path(line,column)`, or a file or tool with a space after it.
fn place(origin: &str) -> Option<Location<'_>> {
    if let Some(path) = origin.strip_suffix(' ') {
        return Some(Location { path, line: None, column: None });
    }
    let (path, position) = origin.strip_suffix(')')?.rsplit_once('(')?;
    let mut numbers = position.split([',', '-']).map(|number| number.parse().ok());
    Some(Location { path, line: Some(numbers.next()??), column: numbers.next().flatten() })
}

/// Analysers end each message with the address of the rule, which its code names as well.
fn without_rule_link(message: &str) -> &str {
    let link = message.strip_suffix(')').and_then(|message| message.rsplit_once(" (https://"));
    link.filter(|(_, address)| address.contains("/rules/") || address.contains("-rules/"))
        .map_or(message, |(text, _)| text)
}

fn is_count(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(count, word)| {
        matches!(word, "Warning(s)" | "Error(s)") && count.parse::<u32>().is_ok()
    })
}

fn is_progress(text: &str) -> bool {
    PROGRESS.iter().any(|start| text.starts_with(start))
}

fn is_restored(text: &str) -> bool {
    text.starts_with("Restored ") && text.contains("proj (in ")
        || text.ends_with(" projects are up-to-date for restore.")
}

/// `  Shop -> /app/bin/Shop.dll`.
fn is_output(line: &str) -> bool {
    let output = line.strip_prefix("  ").and_then(|text| text.split_once(" -> "));
    output.is_some_and(|(project, path)| {
        !project.contains(' ') && (path.ends_with(".dll") || path.ends_with(".exe"))
    })
}
