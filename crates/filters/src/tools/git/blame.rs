//! `git blame`: each commit is described once, above the numbered lines that it wrote.

use std::collections::HashSet;

use rtk_text::squeezed;

use super::is_hash;
use crate::filter::{Filter, Input};
use crate::report::Report;

pub static BLAME: Filter =
    Filter::new("git-blame", parse).quoting_source().surviving_selection().narrowed_by("use -L START,END");

struct Row<'a> {
    hash: &'a str,
    /// The author and date, after the file's old name if it had one.
    origin: &'a str,
    number: &'a str,
    code: &'a str,
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut described, mut current) = (HashSet::new(), None);
    for &line in input.lines {
        let Some(Row { hash, origin, number, code }) = row(line) else {
            current = None;
            report.unknown(line);
            continue;
        };
        if current.replace((hash, origin)) != Some((hash, origin)) {
            let close = if origin.contains('(') { ")" } else { "" };
            if described.insert((hash, origin)) && !origin.is_empty() {
                report.show(format!("{hash} {}{close}", squeezed(origin)));
            } else {
                report.show(hash);
            }
        }
        report.show(format!("{number}:{code}"));
    }
}

fn row(line: &str) -> Option<Row<'_>> {
    let (hash, rest) = line.split_once(' ')?;
    if !is_hash(hash.trim_start_matches(['^', '?', '*'])) {
        return None;
    }
    // An author's name may hold brackets too, so look for the `)` that follows the line number.
    rest.match_indices(')').find_map(|(close, _)| {
        let origin = rest[..close].trim_end_matches(|c: char| c.is_ascii_digit());
        let (number, code) = (&rest[origin.len()..close], rest[close + 1..].strip_prefix(' ')?);
        let stands_alone = !number.is_empty() && (origin.is_empty() || origin.ends_with(' '));
        stands_alone.then(|| Row { hash, origin: origin.trim(), number, code })
    })
}
