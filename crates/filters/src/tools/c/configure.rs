//! What CMake prints while it configures a project.

use crate::filter::Input;
use crate::report::Report;

const PROBES: &[&str] =
    &["Detecting ", "Check for working ", "Looking for ", "Performing Test ", "Check size of ", "Check if "];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.starts_with("-- Detecting C") || line.starts_with("-- Configuring done"))
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut absent = Vec::new();
    let flush = |absent: &mut Vec<&str>, report: &mut Report<'a>| {
        if !absent.is_empty() {
            report.show(format!("-- Probed, not found or failed: {}", std::mem::take(absent).join(", ")));
        }
    };
    let mut in_message = false;
    for (at, &line) in input.lines.iter().enumerate() {
        in_message = line.starts_with("CMake ") || in_message && (line.is_empty() || line.starts_with(' '));
        let status = line.strip_prefix("-- ").unwrap_or_default();
        let probe = PROBES.iter().find_map(|start| status.strip_prefix(start));
        let is_answered = input.lines.get(at + 1).is_some_and(|next| next.starts_with(line));
        let is_done = ["Configuring done", "Generating done"].iter().any(|start| status.starts_with(start));
        match probe.map(|probe| probe.rsplit_once(" - ")) {
            Some(None) if is_answered => report.noise(line),
            Some(Some((_, "done" | "skipped" | "works"))) => report.noise(line),
            Some(Some((_, "found" | "Success" | "yes"))) => report.omit_line(line),
            Some(Some((name, "not found" | "Failed" | "no"))) => absent.push(name),
            _ if is_done || in_message && line.is_empty() => report.noise(line),
            _ => {
                flush(&mut absent, report);
                report.unknown(line);
            }
        }
    }
    flush(&mut absent, report);
}
