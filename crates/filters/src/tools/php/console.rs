//! What Symfony's console draws for every tool built on it: bars, rulers, banners and boxed exceptions.

use crate::report::Report;
use crate::text::{is_number, starts_with_any};

/// A narrower box was fitted to its text, so none of its lines was wrapped.
const MIN_WRAPPING_WIDTH: usize = 79;

/// Reads the start of `lines`, passing on a line that is not the console's. Returns the number of lines read.
pub fn read<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let (line, text) = (lines[0], lines[0].trim());
    if line.starts_with("In ") && line.contains(".php line ") && line.ends_with(':') {
        report.show(line);
        return 1 + exception(&lines[1..], report);
    }
    if text.is_empty() || is_ruler(line) || is_bar(text) {
        report.noise(line);
    } else if starts_with_any(text, &["[OK] ", "[ERROR] ", "[WARNING] "]) {
        report.show(text);
    } else if line
        .split_once(' ')
        .is_some_and(|(_, usage)| usage.starts_with("[-") && usage.contains("] [--"))
    {
        report.omit_line(line);
    } else {
        report.unknown(line);
    }
    1
}

pub fn is_ruler(line: &str) -> bool {
    line.starts_with(" --") && line.len() > 8 && line.bytes().all(|byte| matches!(byte, b' ' | b'-'))
}

/// `12/40 [===>---]  30%`, or a bar with no known end.
fn is_bar(text: &str) -> bool {
    text.split_once(" [").is_some_and(|(count, bar)| {
        count.split('/').all(is_number)
            && bar.starts_with(['=', '>', '-', '▓', '░'])
            && !bar.contains(char::is_alphabetic)
    })
}

/// Rejoins the lines of an exception's box, which are wrapped in the middle of words.
fn exception<'a>(lines: &[&'a str], report: &mut Report<'a>) -> usize {
    let Some(edge) = lines.first().filter(|edge| edge.len() > 4 && edge.trim().is_empty()) else { return 0 };
    let rows = lines.iter().map_while(|line| {
        line.strip_prefix("  ")?.strip_suffix("  ").filter(|_| line.chars().count() == edge.len())
    });
    let mut message = String::new();
    for row in rows.clone() {
        message.push_str(row);
        if edge.len() < MIN_WRAPPING_WIDTH || row.ends_with("  ") {
            message.push('\n');
        }
    }
    message
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .for_each(|line| report.show(line.to_owned()));
    rows.count()
}
