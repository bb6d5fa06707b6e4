//! V8's report of a full heap: the error and the heap's last size, without the engine's own stack.

use super::marks::is_blank;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::is_number;

pub static OUT_OF_MEMORY: Filter = Filter::new("v8-out-of-memory", parse).detected_by(|lines| {
    lines.iter().any(|line| line.starts_with("FATAL ERROR: ") && line.ends_with(" out of memory"))
});

const TITLES: &[&str] =
    &["<--- Last few GCs --->", "<--- JS stacktrace --->", "----- Native stack trace -----"];

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    for (at, &line) in input.lines.iter().enumerate() {
        if let Some(sizes) = collection(line) {
            let is_last = input.lines.get(at + 1).is_none_or(|next| collection(next).is_none());
            if is_last { report.show(format!("last GC at {sizes} MB")) } else { report.omit_line(line) }
        } else if is_native_frame(line) {
            report.omit_line(line);
        } else if is_blank(line) || TITLES.contains(&line) {
            report.noise(line);
        } else {
            report.unknown(line);
        }
    }
}

/// The time and sizes of `[247:0x608]  452 ms: Mark-Compact 62.0 (132.8) -> 61.8 (164.8) MB, …`.
fn collection(line: &str) -> Option<&str> {
    let (process, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (sizes, _) = rest.split_once(" MB, ")?;
    (process.contains(":0x") && sizes.contains(" ms: ")).then(|| sizes.trim())
}

/// ` 2: 0xee8300 v8::Utils::ReportOOMFailure(…) [node]`
fn is_native_frame(line: &str) -> bool {
    line.trim_start().split_once(": 0x").is_some_and(|(number, _)| is_number(number))
}
