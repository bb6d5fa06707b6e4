//! Small parsers that the runners share: ticks, durations, counts and indented blocks.

use crate::text::{indent, is_number};

pub const PASSED: &[&str] = &["✔", "✓", "√"];
pub const SCRIPT_EXTENSIONS: &[&str] = &["js", "jsx", "ts", "tsx", "mjs", "cjs", "mts", "cts"];

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// What follows one of these marks and a space.
pub fn after_mark<'a>(line: &'a str, marks: &[&str]) -> Option<&'a str> {
    let (mark, rest) = line.trim().split_once(' ')?;
    marks.contains(&mark).then(|| rest.trim_start())
}

/// The name in `name 3ms`, `name (3 ms)`, `name (1.2s)` or `name [0.30ms]`.
pub fn without_duration(text: &str) -> &str {
    let split = match text.as_bytes().last() {
        Some(b')') => text[..text.len() - 1].rsplit_once(" ("),
        Some(b']') => text[..text.len() - 1].rsplit_once(" ["),
        _ => text.rsplit_once(' ').filter(|(_, time)| time.ends_with("ms")),
    };
    let is_duration = |time: &str| {
        let unit = time.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        unit.len() < time.len() && matches!(unit.trim_start(), "ms" | "s" | "m" | "h")
    };
    split.filter(|(_, time)| is_duration(time)).map_or(text, |(name, _)| name)
}

/// A time under 100 ms is noise. A longer one may be what a verbose run is for.
pub fn without_short_duration(text: &str) -> &str {
    let name = without_duration(text);
    let milliseconds = text[name.len()..].trim_matches([' ', '(', ')', '[', ']']).strip_suffix("ms");
    if milliseconds.and_then(|time| time.trim().parse::<f64>().ok()).is_some_and(|time| time < 100.0) {
        name
    } else {
        text
    }
}

/// The word of `3 passed (1.2s)`.
pub fn counted_word(line: &str) -> Option<&str> {
    let (count, word) = without_duration(line.trim()).split_once(' ')?;
    is_number(count).then_some(word)
}

/// The title of `12) title`.
pub fn numbered(line: &str) -> Option<&str> {
    line.trim().split_once(") ").filter(|(number, _)| is_number(number)).map(|(_, title)| title)
}

/// Takes the leading lines that `belongs` accepts.
pub fn take<'l, 'a>(lines: &mut &'l [&'a str], mut belongs: impl FnMut(&str) -> bool) -> &'l [&'a str] {
    let (taken, rest) = lines.split_at(lines.iter().take_while(|line| belongs(line)).count());
    *lines = rest;
    taken
}

/// Takes the leading lines that are blank or indented further than this.
pub fn take_deeper<'l, 'a>(lines: &mut &'l [&'a str], depth: usize) -> &'l [&'a str] {
    take(lines, |line| is_blank(line) || indent(line) > depth)
}

/// For each line of a tree of tests, whether it names a suite: a test or a suite is indented just below it.
pub fn suite_titles(lines: &[&str], is_test: impl Fn(&str) -> bool) -> Vec<bool> {
    let mut titles = vec![false; lines.len()];
    for at in (1..lines.len()).rev() {
        let (line, next) = (lines[at - 1], lines[at]);
        titles[at - 1] = indent(line) >= 2
            && indent(next) == indent(line) + 2
            && !is_test(line)
            && (titles[at] || is_test(next));
    }
    titles
}
