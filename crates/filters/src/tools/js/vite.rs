//! `vite build`.

use rtk_text::squeezed;

use super::lines::{Action, LineRouter, is_drawn_with};
use crate::filter::Input;
use crate::report::Report;
use crate::text::starts_with_any;

/// Up to this many files keep their compressed and source map sizes.
const MAX_DETAILED: usize = 4;
/// Of more files than this, only the largest are shown.
const MAX_FILES: usize = 15;

const PROGRESS: &[&str] = &["transforming...", "rendering chunks...", "computing gzip size..."];
const ADVICE: &[&str] = &[
    "- Using dynamic import() to code-split",
    "- Use build.rollupOptions.output.",
    "- Use build.rolldownOptions.output.",
    "- Adjust chunk size limit for this warning",
];

struct Built<'a> {
    line: &'a str,
    path: &'a str,
    size: &'a str,
    kilobytes: f64,
}

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| is_banner(line) || *line == "computing gzip size...")
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut router, mut files) = (LineRouter::default(), Vec::new());
    for &line in input.lines {
        if let Some(file) = built(line) {
            files.push(file);
            continue;
        }
        render(std::mem::take(&mut files), report);
        // Without a terminal, a step may share its line with what follows it.
        let text = PROGRESS.iter().find_map(|step| line.strip_prefix(step)).unwrap_or(line);
        let action = match text.strip_prefix("✓ ") {
            _ if text.is_empty() || is_banner(line) || starts_with_any(line, ADVICE) => Action::Noise,
            _ if is_drawn_with(line, "│─┬╭╰╯") => Action::Noise,
            Some(done) if done.starts_with("built in ") || done.ends_with(" modules transformed.") => {
                Action::show(done)
            }
            _ if line.starts_with("(!) Some chunks") => Action::show(line.trim_end_matches(" Consider:")),
            _ => Action::Unknown,
        };
        router.put(line, action, report);
    }
    render(files, report);
}

fn is_banner(line: &str) -> bool {
    line.starts_with("vite v") && line.contains(" building ")
}

/// `dist/index.js  143.36 kB │ gzip: 46.08 kB`
fn built(line: &str) -> Option<Built<'_>> {
    let (path, size) = line.split(" │ ").next()?.split_once("  ")?;
    let size = size.trim();
    let kilobytes = size.strip_suffix(" kB")?.replace(',', "").parse().ok()?;
    (!path.is_empty()).then_some(Built { line, path, size, kilobytes })
}

fn render<'a>(mut files: Vec<Built<'a>>, report: &mut Report<'a>) {
    if files.len() <= MAX_DETAILED || !report.may_omit {
        return files.iter().for_each(|file| report.show(squeezed(&file.line.replace('│', ""))));
    }
    report.omit(files.len());
    if files.len() > MAX_FILES {
        files.sort_by(|a, b| b.kilobytes.total_cmp(&a.kilobytes));
    }
    let smaller = files.split_off(MAX_FILES.min(files.len()));
    files.iter().for_each(|file| report.show(format!("{} {}", file.path, file.size)));
    if !smaller.is_empty() {
        report.omit_marked(0, format_args!("{} smaller files", smaller.len()));
    }
}
