//! Installs by npm, pnpm, yarn and bun.

use rtk_text::squeezed;

use super::lines::{Action, LineRouter, cells, is_box_edge, is_drawn_with};
use crate::filter::{Input, Outcome};
use crate::report::Report;
use crate::text::{is_number, starts_with_any};

/// With more deprecated packages than this, only their names are shown.
const MAX_DEPRECATION_NOTICES: usize = 2;

const BANNERS: &[&str] = &[
    "yarn install v1.",
    "yarn add v1.",
    "yarn remove v1.",
    "yarn upgrade v1.",
    "bun install v",
    "bun add v",
    "bun remove v",
    "bun update v",
];
const CHATTER: &[&str] = &[
    "run `npm fund` for details",
    "Run `npm audit` for details",
    "Lockfile is up to date, resolution step is skipped",
    "Packages are hard linked from the content-addressable store",
    "Packages are cloned from the content-addressable store",
    "Packages are copied from the content-addressable store",
    "Content-addressable store is at:",
    "Virtual store is at:",
    "Resolving dependencies",
    "Resolved, downloaded and extracted [",
    "info No lockfile found.",
    "Update available! ",
    "Changelog: https://",
    "To update, run: ",
];

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| {
        starts_with_any(line, BANNERS)
            || starts_with_any(line, &["npm warn deprecated ", "Progress: resolved ", "➤ YN0000: "])
            || is_funding(line)
    })
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let mut deprecated: Vec<_> = lines.iter().filter_map(|line| deprecated_package(line)).collect();
    let names_only = report.may_omit && deprecated.len() > MAX_DEPRECATION_NOTICES;
    let mut router = LineRouter::default();
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        let (action, used) = if names_only && deprecated_package(line).is_some() {
            if !deprecated.is_empty() {
                report.show(format!("deprecated: {}", std::mem::take(&mut deprecated).join(", ")));
            }
            (Action::Omit, 1)
        } else if let Some(notice) = unsupported_engine(&lines[at..]) {
            (Action::show(notice), 5)
        } else if is_drawn_with(line, "+-↓") && at > 0 && lines[at - 1].starts_with("Packages: ") {
            (Action::Noise, 1)
        } else if is_progress(line) {
            // If the install did not succeed, its last progress line shows where it stopped.
            let is_last = at + 1 == lines.len() && input.outcome != Outcome::Success;
            (if is_last { Action::show(line) } else { Action::Noise }, 1)
        } else {
            (judge(line), 1)
        };
        router.put(line, action, report);
        at += used;
    }
}

fn judge(line: &str) -> Action<'_> {
    let text = match cells(line).as_deref() {
        Some(&[boxed]) => boxed,
        _ => line.trim(),
    };
    if starts_with_any(text, BANNERS)
        || starts_with_any(text, CHATTER)
        || is_funding(text)
        || is_box_edge(line)
        || is_licence_warning(line)
        || line.starts_with("╭ Warning ─")
    {
        Action::Noise
    } else if let Some(text) = line.strip_prefix("npm warn ").or_else(|| line.strip_prefix("npm WARN ")) {
        let continues = starts_with_any(text, &[" ", "node_modules/"]);
        Action::show(if continues { text } else { line })
    } else if matches!(text, "npm warn" | "npm WARN") {
        Action::Noise
    } else if let Some(text) = line.strip_prefix("➤ ") {
        let text = text.replace(['│', '·'], "");
        Action::show(squeezed(text.strip_prefix("YN0000:").unwrap_or(&text)))
    } else if line.trim_start().starts_with('│') && cells(line).is_some_and(|cells| cells.len() == 1)
        || starts_with_any(line, &["added ", "removed ", "changed ", "up to date"])
            && line.contains(" package")
    {
        Action::show(text)
    } else {
        Action::Unknown
    }
}

pub(super) fn is_licence_warning(line: &str) -> bool {
    line.starts_with("warning ") && line.ends_with(": No license field")
}

fn is_funding(line: &str) -> bool {
    line.ends_with(" looking for funding") && line.split(' ').next().is_some_and(is_number)
}

fn is_progress(line: &str) -> bool {
    let yarn_step =
        line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).is_some_and(|(step, text)| {
            let steps = [
                "Validating",
                "Resolving",
                "Fetching",
                "Linking",
                "Building",
                "Rebuilding",
                "Removing",
                "Regenerating",
            ];
            step.split('/').all(is_number) && starts_with_any(text, &steps) && text.ends_with("...")
        });
    yarn_step || starts_with_any(line, &["Progress: resolved ", "➤ YN0000: ┌ ", "➤ YN0000: └ Completed"])
}

fn deprecated_package(line: &str) -> Option<&str> {
    let notice =
        line.strip_prefix("npm warn deprecated ").or_else(|| line.strip_prefix("npm WARN deprecated "));
    if let Some(notice) = notice {
        return Some(notice.split_once(": ")?.0);
    }
    // yarn gives the chain that led to the package: `warning a > b@1.0.0: notice`.
    let package = line.strip_prefix("warning ")?.split_once(": ")?.0.rsplit(" > ").next()?;
    let is_deprecation = !package.contains([' ', '"']) && package.contains('@');
    (is_deprecation && !line.contains("The engine") && !line.contains("No license")).then_some(package)
}

/// Restates as one line npm's five lines on a package that needs another version of node.
fn unsupported_engine(lines: &[&str]) -> Option<String> {
    let field = |at: usize, name: &str| {
        let value = lines.get(at)?.strip_prefix("npm warn EBADENGINE")?.trim_start().strip_prefix(name)?;
        Some(value.trim_matches([' ', ',', '{', '}']).replace('\'', ""))
    };
    field(0, "Unsupported engine {").and(field(4, "}"))?;
    let (package, required, current) = (field(1, "package:")?, field(2, "required:")?, field(3, "current:")?);
    Some(format!("EBADENGINE Unsupported engine: {package} requires {required}; current {current}"))
}
