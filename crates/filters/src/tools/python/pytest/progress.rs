//! pytest's header, and the dots or the line for each test.

use super::names::Names;
use super::sections::{Section, Session};
use crate::filter::Outcome;
use crate::report::Report;
use crate::text::{is_number, ruled, starts_with_any};

const HEADER: &[&str] = &[
    "cachedir: ",
    "rootdir: ",
    "configfile: ",
    "inifile: ",
    "testpaths: ",
    "plugins: ",
    "hypothesis profile ",
    "asyncio: mode=",
    "benchmark: ",
    "django: version",
    "django: settings",
    "metadata: {",
    "timeout method: ",
    "timeout func_only: ",
    "scheduling tests via ",
    "bringing up nodes...",
    "gw0 [",
    "gw0 I ",
];
/// A longer header is a plugin's inventory of the machine, and is omitted.
const MAX_HEADER_LINES: usize = 15;

pub fn read<'a>(
    lines: &[&'a str],
    session: &Session,
    names: &Names,
    outcome: Outcome,
    report: &mut Report<'a>,
) {
    let counted = session.summary.is_some();
    let reports_failures = session
        .sections
        .iter()
        .any(|section| matches!(section, Section::Failure { .. } | Section::ShortSummary { .. }));
    // Without a summary, the last test to run is where it crashed or hung.
    let last =
        lines.iter().rposition(|line| marks(line).is_some() || result(line).is_some()).filter(|_| !counted);
    let inventory = inventory(lines);
    for (at, &line) in lines.iter().enumerate() {
        let bare = without_progress(line);
        if line.is_empty() || is_header(line) || (counted && is_collected_count(line)) {
            report.noise(line);
        } else if Some(at) == last {
            report.show(
                line[..bare.len()].to_owned()
                    + &progress_of(line).map(|m| format!(" [{m}]")).unwrap_or_default(),
            );
        } else if let Some(marks) = marks(line) {
            if marks.contains(['F', 'E']) && !reports_failures {
                report.show(bare)
            } else {
                report.noise(line)
            }
        } else if let Some((id, word)) = result(line) {
            match word {
                "PASSED" if counted || outcome == Outcome::Running || report.is_verbose => {
                    // A parameter may itself hold `::`.
                    let group =
                        id.split('[').next().and_then(|path| path.rsplit_once("::")).unwrap_or_default().0;
                    report.passed_test(line, group, id[group.len()..].trim_start_matches("::"));
                }
                "PASSED" => report.omit_line(bare),
                "FAILED" | "ERROR" if names.lists(id) => {}
                "SKIPPED" | "XFAIL" => report.skipped_test(bare),
                _ => report.show(bare),
            }
        } else if is_announced_to_worker(line, &lines[at + 1..]) {
            report.noise(line);
        } else if inventory.contains(&at) && !is_notable(line) {
            report.omit_line(line);
        } else if let Some(title) = ruled(line, '!') {
            report.show(title);
        } else {
            report.unknown(line);
        }
    }
}

fn is_header(line: &str) -> bool {
    starts_with_any(line, HEADER)
        || (starts_with_any(line, &["platform ", "[gw"]) && line.contains(" Python "))
        || (line.starts_with("created: ") && line.contains(" worker"))
        || line.trim_end() == "collecting ..."
}

/// `collected 72 items`, or xdist's `2 workers [72 items]`.
fn is_collected_count(line: &str) -> bool {
    (starts_with_any(line, &["collected ", "collecting ... collected "]) && line.contains(" item"))
        || line.split_once(" worker").is_some_and(|(count, rest)| is_number(count) && rest.contains(" item"))
}

/// The header lines that plugins add between `platform` and `rootdir`, if there are many.
fn inventory(lines: &[&str]) -> std::ops::Range<usize> {
    let end = lines.iter().position(|line| line.starts_with("rootdir: ")).unwrap_or(0);
    if end > MAX_HEADER_LINES && lines[0].starts_with("platform ") { 1..end } else { 0..0 }
}

fn is_notable(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["seed", "error", "warn", "fail", "fatal"].iter().any(|word| line.contains(word))
}

/// The text inside a trailing `[ 61%]` or `[12/72]`.
fn progress_of(line: &str) -> Option<&str> {
    let inner = line.strip_suffix(']')?.rsplit_once(" [")?.1.trim_start();
    let is_share = inner.strip_suffix('%').is_some_and(is_number);
    (is_share || inner.split_once('/').is_some_and(|(done, all)| is_number(done) && is_number(all)))
        .then_some(inner)
}

fn without_progress(line: &str) -> &str {
    progress_of(line).and_then(|_| line.rsplit_once(" [")).map_or(line, |(text, _)| text).trim_end()
}

/// Whether the line is progress that only pytest could have printed.
pub fn is_progress_line(line: &str) -> bool {
    progress_of(line).is_some() && (marks(line).is_some() || result(line).is_some())
}

/// The marks of `tests/test_a.py ..F.s [ 9%]`.
fn marks(line: &str) -> Option<&str> {
    let text = without_progress(line);
    let has_progress = progress_of(line).is_some();
    let (file, marks) = text.rsplit_once(' ').unwrap_or(("", text));
    let is_sure = if file.is_empty() {
        has_progress || marks.contains("..")
    } else {
        !file.contains(' ') && (file.ends_with(".py") || (has_progress && file.contains('.')))
    };
    (is_sure && !marks.is_empty() && marks.chars().all(|mark| ".FEsxXRu,".contains(mark))).then_some(marks)
}

/// The id and the word of `id PASSED [ 9%]`, or of xdist's `[gw0] [ 9%] PASSED id`.
fn result(line: &str) -> Option<(&str, &str)> {
    const WORDS: &[&str] = &["PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "XPASS", "RERUN"];
    if line.starts_with("[gw") {
        let (word, id) = line.split_once("%] ")?.1.trim_end().split_once(' ')?;
        return WORDS.contains(&word).then_some((id, word));
    }
    let text = without_progress(line);
    let (id, word) = match text.rsplit_once(' ')? {
        (id, word) if WORDS.contains(&word) => (id, word),
        _ => ["SKIPPED", "XFAIL", "XPASS"].into_iter().find_map(|word| {
            text.split_once(word)
                .filter(|(_, reason)| reason.starts_with(" ("))
                .map(|(id, _)| (id.trim_end(), word))
        })?,
    };
    // Under `-s`, what a test printed stands between its id and the word.
    let id = id.split_once(" <- ").map_or(id, |(id, _)| id);
    is_id(id).then_some((id, word))
}

fn is_id(text: &str) -> bool {
    let name = text.split_once('[').filter(|_| text.ends_with(']')).map_or(text, |(name, _)| name);
    name.contains("::") && !name.contains(' ')
}

/// xdist names each test as it starts, and again with its result soon after.
fn is_announced_to_worker(line: &str, later: &[&str]) -> bool {
    const MAX_LOOKAHEAD: usize = 200;
    let id = line.trim_end();
    is_id(id)
        && later
            .iter()
            .take(MAX_LOOKAHEAD)
            .any(|line| line.starts_with("[gw") && line.trim_end().ends_with(id))
}
