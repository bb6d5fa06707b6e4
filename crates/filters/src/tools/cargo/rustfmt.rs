//! `rustfmt --check`: where it would change files. The changes are left out, since running it makes them.

use super::status;
use crate::filter::Input;
use crate::report::Report;

/// Unchanged lines in a row within one difference.
const MAX_CONTEXT: usize = 6;

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().any(|line| place(line).is_some())
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut lines = input.lines;
    if !report.may_omit {
        return report.pass_on(lines);
    }
    while let Some(first) = lines.first() {
        let Some((path, _)) = place(first) else {
            report.unknown(first);
            lines = &lines[1..];
            continue;
        };
        let mut numbers = Vec::new();
        while let Some((_, number)) =
            lines.first().and_then(|line| place(line)).filter(|(own, _)| *own == path)
        {
            numbers.push(number);
            let length = difference_length(&lines[1..]);
            report.omit(length);
            lines = &lines[1 + length..];
        }
        report.show(format!("Diff in {path}:{}", numbers.join(", ")));
    }
}

/// From `Diff in PATH:12:`, or the older `Diff in PATH at line 12:`.
fn place(line: &str) -> Option<(&str, &str)> {
    let text = line.strip_prefix("Diff in ")?.strip_suffix(':')?;
    let (path, number) = text.rsplit_once(" at line ").or_else(|| text.rsplit_once(':'))?;
    number.parse::<u32>().is_ok().then_some((path, number))
}

fn difference_length(lines: &[&str]) -> usize {
    let mut context = 0;
    let belongs = |line: &&&str| {
        context = if line.starts_with(['+', '-']) { 0 } else { context + 1 };
        let is_context = line.is_empty() || line.starts_with(' ') && status::parse(line).is_none();
        context == 0 || is_context && context <= MAX_CONTEXT
    };
    lines.iter().take_while(belongs).count()
}
