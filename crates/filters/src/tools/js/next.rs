//! `next build`.

use rtk_text::squeezed;

use super::lines::{Action, is_caret_line, route};
use crate::filter::{Input, Outcome};
use crate::report::Report;
use crate::text::starts_with_any;

const STEPS: &[&str] = &[
    "Creating an optimized production build",
    "Running next.config",
    "Running TypeScript",
    "Finished TypeScript",
    "Linting and checking validity of types",
    "Checking validity of types",
    "Collecting page data",
    "Generating static pages",
    "Finalizing page optimization",
    "Collecting build traces",
];
const ADVICE: &[&str] = &[
    "Attention: Next.js now collects",
    "This information is used to shape Next.js",
    "You can learn more, including how to opt-out",
    "https://nextjs.org/telemetry",
    "https://nextjs.org/docs/messages/",
    "⚠ No build cache found.",
];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines
        .iter()
        .any(|line| starts_with_any(line.trim_start(), &["▲ Next.js ", "Route (app)", "Route (pages)"]))
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    // If a build prints no routes, its last step shows where it failed or is still running.
    let last_step = input.lines.iter().rfind(|line| is_step(line)).filter(|_| {
        input.outcome != Outcome::Success && !input.lines.iter().any(|line| line.starts_with("Route ("))
    });
    let mut in_routes = false;
    route(input.lines, report, |line| {
        let text = line.trim();
        in_routes |= line.starts_with("Route (");
        if last_step.is_some_and(|last| std::ptr::eq(*last, line)) {
            Action::show(text)
        } else if is_step(line)
            || text.starts_with("▲ Next.js ")
            || starts_with_any(text, ADVICE)
            || is_caret_line(line)
        {
            Action::Noise
        } else if let Some(text) = text.strip_prefix("✓ ").filter(|text| text.starts_with("Compiled")) {
            Action::show(text)
        } else if !in_routes {
            Action::Unknown
        } else if let Some((key, _)) =
            text.split_once(')').filter(|_| starts_with_any(text, &["○  (", "●  (", "ƒ  (", "λ  (", "◐  ("]))
        {
            Action::show(squeezed(&key.replace('(', "")))
        } else if text.starts_with(['┌', '├', '└', '│', '─'])
            || starts_with_any(text, &["Route (", "+ First Load", "ƒ "])
        {
            Action::show(squeezed(text.trim_start_matches(['┌', '├', '└', '│', '─', ' '])))
        } else {
            Action::Unknown
        }
    });
}

fn is_step(line: &str) -> bool {
    starts_with_any(line.trim_start_matches([' ', '✓']), STEPS)
        && !line.contains("rror")
        && !line.contains("ailed")
}
