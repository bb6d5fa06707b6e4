//! Mocha's spec reporter, and the summary and failures that its other reporters share.

use super::detail::call;
use super::marks::{PASSED, after_mark, counted_word, is_blank, numbered, suite_titles, without_duration};
use super::run::Run;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::indent;

pub static MOCHA: Filter = Filter::new("mocha", parse)
    .detected_by(|lines| lines.iter().any(|line| line.ends_with(')') && count(line) == Some("passing")))
    .narrowed_by("name a file, or use --grep or --bail");

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let lines = input.lines;
    let titles = suite_titles(lines, |line| after_mark(line, PASSED).or_else(|| numbered(line)).is_some());
    let (mut run, mut at) = (Run::new(report), 0);
    // After a summary without failures, numbered entries are another runner's.
    let last_count = lines.iter().rposition(|line| count(line).is_some());
    let end =
        last_count.filter(|&last| count(lines[last]) != Some("failing")).map_or(lines.len(), |last| last + 1);
    while let Some(&line) = lines[..end].get(at) {
        let follows_blank = at == 0 || is_blank(lines[at - 1]);
        // An earlier filter may have taken the blank lines.
        if let Some(title) = failure_title(&lines[at..]).filter(|_| follows_blank || run.has_summary()) {
            at += title.len();
            let body = body(&lines[at..]);
            at += body.len();
            run.fail(title.join(" > "), None, run.detail_of(body));
            continue;
        }
        if let Some(word) = count(line) {
            if word == "passing" {
                run.close();
            }
            run.count(without_duration(line.trim()));
        } else if indent(line) < 2 {
            run.other(line);
        } else if after_mark(line, PASSED).is_some() {
            run.counted(line);
        } else if let Some(name) = numbered(line) {
            run.name_failure(name, Vec::new());
        } else if titles[at] && (follows_blank || indent(line) > 2) {
            run.title(line);
        } else {
            run.other(line);
        }
        at += 1;
    }
    lines[at..].iter().for_each(|line| run.other(line));
    run.finish(input.outcome);
}

fn count(line: &str) -> Option<&str> {
    counted_word(line).filter(|word| indent(line) == 2 && matches!(*word, "passing" | "pending" | "failing"))
}

/// `  1) suite`, then each inner name further in, the last with a colon.
fn failure_title<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut names = vec![numbered(lines.first()?).filter(|_| indent(lines[0]) == 2)?];
    loop {
        let last = names.last_mut()?;
        if let Some(name) = last.strip_suffix(':') {
            *last = name;
            return Some(names);
        }
        names.push(lines.get(names.len()).filter(|line| indent(line) == 5 + 2 * names.len())?.trim());
    }
}

/// A message may have any indentation, so only the next failure or the end of the stack ends it.
fn body<'l, 'a>(lines: &'l [&'a str]) -> &'l [&'a str] {
    let ends_at = |at: usize| {
        let follows_stack = at >= 2 && is_blank(lines[at - 1]) && call(lines[at - 2]).is_some();
        follows_stack || failure_title(&lines[at..]).is_some() || count(lines[at]).is_some()
    };
    &lines[..(0..lines.len()).find(|&at| ends_at(at)).unwrap_or(lines.len())]
}
