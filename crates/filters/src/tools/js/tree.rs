//! Trees of installed packages, with one space for each level in place of the drawing.

use super::lines::{Action, is_drawn_with, route};
use crate::filter::Input;
use crate::report::Report;
use crate::text::starts_with_any;

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    // Columns for each level.
    let step = match input.command.program.as_str() {
        "yarn" => 3,
        "bun" => 4,
        _ => 2,
    };
    route(input.lines, report, |line| {
        let package = line.trim_start_matches([' ', '│', '├', '└', '─', '┬', '|', '+', '`', '-']);
        let drawing = &line[..line.len() - package.len()];
        let branch =
            drawing.chars().position(|c| "├└+`".contains(c)).filter(|_| drawing.contains(['─', '-']));
        match branch {
            // Builds for other platforms.
            Some(_) if package.starts_with("UNMET OPTIONAL DEPENDENCY") => Action::Omit,
            Some(column) => Action::show(format!("{}{package}", " ".repeat(column / step))),
            None if is_drawn_with(line, "│") => Action::Noise,
            None if starts_with_any(line, &["Legend: production dependency", "yarn list v1."]) => {
                Action::Noise
            }
            None if drawing.contains('│') => Action::show(package),
            None => Action::Unknown,
        }
    });
}
