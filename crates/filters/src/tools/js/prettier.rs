//! Prettier's `--check` and `--write`.

use super::lines::{Action, LineRouter, is_caret_line};
use crate::filter::Input;
use crate::report::Report;
use crate::shapes::path_list::PathList;
use crate::text::is_number;

const START: &str = "Checking formatting...";

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| *line == START || line.ends_with("ms (unchanged)") && timed(line).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut router, mut files) = (LineRouter::default(), Files::default());
    for &line in input.lines {
        if let Some(path) = line.strip_prefix("[warn] ").filter(|path| !path.contains(' ')) {
            files.differing.push(path);
        } else if let Some(path) = timed(line) {
            if line.ends_with(')') { files.unchanged.push(line) } else { files.written.push(path) }
        } else {
            std::mem::take(&mut files).render(report);
            let action = match line.strip_prefix("[error] ") {
                _ if line == START => Action::Noise,
                Some(quoted) if is_caret_line(quoted) => Action::Noise,
                Some(quoted) if quoted.starts_with([' ', '>']) => Action::show(quoted),
                _ => Action::Unknown,
            };
            router.put(line, action, report);
        }
    }
    files.render(report);
}

/// The path in `src/a.ts 12ms` or `src/a.ts 3ms (unchanged)`.
fn timed(line: &str) -> Option<&str> {
    let (path, time) = line.strip_suffix(" (unchanged)").unwrap_or(line).split_once(' ')?;
    (is_number(time.strip_suffix("ms")?) && path.contains('.')).then_some(path)
}

#[derive(Default)]
struct Files<'a> {
    differing: Vec<&'a str>,
    written: Vec<&'a str>,
    unchanged: Vec<&'a str>,
}

impl<'a> Files<'a> {
    fn render(self, report: &mut Report<'a>) {
        for (heading, paths) in [("[warn]", self.differing), ("formatted:", self.written)] {
            if paths.len() > crate::shapes::path_list::FEW_ENTRIES {
                report.show(heading);
                PathList::of_paths(paths).render(report);
            } else if !paths.is_empty() {
                report.show(format!("{heading} {}", paths.join(" ")));
            }
        }
        report.omit_lines(&self.unchanged);
        if report.may_omit && !self.unchanged.is_empty() {
            report.show(format!("[… {} unchanged files]", self.unchanged.len()));
        }
    }
}
