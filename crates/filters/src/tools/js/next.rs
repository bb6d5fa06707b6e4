//! `next build`.

use rtk_text::squeezed;

use super::lines::{Fate, is_caret_line, sort};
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
    // The last step of a build that has no routes to show is where it failed or still is.
    let last_step = input.lines.iter().rfind(|line| is_step(line)).filter(|_| {
        input.outcome != Outcome::Success && !input.lines.iter().any(|line| line.starts_with("Route ("))
    });
    let mut in_routes = false;
    sort(input.lines, report, |line| {
        let text = line.trim();
        in_routes |= line.starts_with("Route (");
        if last_step.is_some_and(|last| std::ptr::eq(*last, line)) {
            Fate::show(text)
        } else if is_step(line)
            || text.starts_with("▲ Next.js ")
            || starts_with_any(text, ADVICE)
            || is_caret_line(line)
        {
            Fate::Noise
        } else if let Some(text) = text.strip_prefix("✓ ").filter(|text| text.starts_with("Compiled")) {
            Fate::show(text)
        } else if !in_routes {
            Fate::Unknown
        } else if let Some((key, _)) =
            text.split_once(')').filter(|_| starts_with_any(text, &["○  (", "●  (", "ƒ  (", "λ  (", "◐  ("]))
        {
            Fate::show(squeezed(&key.replace('(', "")))
        } else if text.starts_with(['┌', '├', '└', '│', '─'])
            || starts_with_any(text, &["Route (", "+ First Load", "ƒ "])
        {
            Fate::show(squeezed(text.trim_start_matches(['┌', '├', '└', '│', '─', ' '])))
        } else {
            Fate::Unknown
        }
    });
}

fn is_step(line: &str) -> bool {
    starts_with_any(line.trim_start_matches([' ', '✓']), STEPS)
        && !line.contains("rror")
        && !line.contains("ailed")
}
