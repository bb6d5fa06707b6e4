//! Cuts pytest's output at its rulers.

use crate::text::{is_number, ruled};
use crate::tools::python::warnings::warning;

const START: &str = "test session starts";
const SHORT_SUMMARY: &str = "short test summary info";
const WARNINGS_RULER: &str = "==================== warnings summary ====================";

#[derive(Clone, Copy)]
pub enum Section<'i, 'a> {
    /// The header and the running tests.
    Progress {
        ruler: Option<&'a str>,
        lines: &'i [&'a str],
    },
    /// Lines under no test's title: `--tb=line`, or the end of a failure whose start was cut off.
    Failures {
        lines: &'i [&'a str],
    },
    Failure {
        title: &'a str,
        lines: &'i [&'a str],
    },
    Warnings {
        lines: &'i [&'a str],
    },
    Coverage {
        lines: &'i [&'a str],
    },
    ShortSummary {
        lines: &'i [&'a str],
    },
    Other {
        title: &'a str,
        lines: &'i [&'a str],
    },
}

pub struct Session<'i, 'a> {
    pub sections: Vec<Section<'i, 'a>>,
    /// `2 failed, 57 passed`
    pub summary: Option<&'a str>,
    /// The session's length in lines, including the summary.
    pub length: usize,
}

impl<'i, 'a> Session<'i, 'a> {
    /// The first session in these lines.
    pub fn read(lines: &'i [&'a str]) -> Self {
        let mut session = Self { sections: Vec::new(), summary: None, length: lines.len() };
        let (mut opener, mut start, mut end) = (None, 0, lines.len());
        // A test's captured output may hold a whole session of its own.
        let (mut captured, mut inner) = (false, false);
        let mut expects_titles = true;
        for (at, &line) in lines.iter().enumerate() {
            let heading = ruled(line, '=');
            if inner || (captured && heading == Some(START)) {
                inner = summary(line).is_none();
                continue;
            }
            if let Some(counts) = summary(line) {
                (session.summary, session.length, end) = (Some(counts), at + 1, at);
                break;
            }
            // If the heading of the warnings was cut off, their last line still identifies them.
            if line.starts_with("-- Docs: ")
                && !opener.is_some_and(|ruler: &str| ruler.contains("warnings summary"))
            {
                let is_warning = |line: &&str| line.strip_prefix("  ").and_then(warning).is_some();
                if let Some(first) = lines[start..at].iter().position(is_warning) {
                    session.sections.push(section(opener, &lines[start..start + first]));
                    (opener, start, captured) = (Some(WARNINGS_RULER), start + first, false);
                    expects_titles = false;
                }
            }
            captured |= ruled(line, '-').is_some_and(|title| title.starts_with("Captured "));
            let is_heading = heading.is_some_and(|title| !captured || is_known_heading(title));
            let is_title = expects_titles && ruled(line, '_').is_some();
            let is_old_coverage = line.starts_with('-') && opens_coverage(line);
            if is_heading || is_title || is_old_coverage {
                session.sections.push(section(opener, &lines[start..at]));
                (opener, start, captured) = (Some(line), at + 1, false);
                expects_titles = is_title || matches!(heading, Some("FAILURES" | "ERRORS"));
            }
        }
        session.sections.push(section(opener, &lines[start..end]));
        session
    }
}

fn section<'i, 'a>(opener: Option<&'a str>, lines: &'i [&'a str]) -> Section<'i, 'a> {
    let Some(ruler) = opener else {
        let is_cut_failure = lines.iter().any(|line| line.starts_with("E   "));
        return if is_cut_failure {
            Section::Failures { lines }
        } else {
            Section::Progress { ruler: None, lines }
        };
    };
    if let Some(title) = ruled(ruler, '_') {
        return Section::Failure { title, lines };
    }
    match ruled(ruler, '=') {
        Some(START) => Section::Progress { ruler: opener, lines },
        Some("FAILURES" | "ERRORS") => Section::Failures { lines },
        Some(SHORT_SUMMARY) => Section::ShortSummary { lines },
        Some("tests coverage") | None => Section::Coverage { lines },
        Some(title) if title.starts_with("warnings summary") => Section::Warnings { lines },
        Some(title) => Section::Other { title, lines },
    }
}

fn is_known_heading(title: &str) -> bool {
    matches!(
        title,
        "FAILURES" | "ERRORS" | "PASSES" | "XFAILURES" | "XPASSES" | "tests coverage" | SHORT_SUMMARY
    ) || title.starts_with("warnings summary")
        || title.starts_with("slowest ")
}

pub fn opens_coverage(line: &str) -> bool {
    ruled(line, '-').or_else(|| ruled(line, '_')).is_some_and(|title| title.starts_with("coverage: platform"))
}

/// A line that only pytest prints.
pub fn is_landmark(line: &str) -> bool {
    match ruled(line, '=') {
        Some(START | SHORT_SUMMARY | "FAILURES" | "warnings summary") => true,
        _ => summary(line).is_some(),
    }
}

/// The counts of `=== 1 failed, 5 passed in 0.40s ===`, which `-q` prints without the ruler.
fn summary(line: &str) -> Option<&str> {
    const WORDS: &[&str] = &[
        "passed",
        "failed",
        "skipped",
        "deselected",
        "xfailed",
        "xpassed",
        "warning",
        "warnings",
        "error",
        "errors",
    ];
    let text = ruled(line, '=').unwrap_or(line);
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == 'n') {
        return None;
    }
    let (counts, time) = text.rsplit_once(" in ")?;
    let unit = time.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_time = unit.len() < time.len() && (unit == "s" || unit == " seconds" || unit.starts_with("s ("));
    let words = || counts.split(", ").map(|part| part.split_once(' ').filter(|(count, _)| is_number(count)));
    let is_counts =
        words().all(|word| word.is_some()) && words().flatten().any(|(_, word)| WORDS.contains(&word));
    (is_time && (is_counts || counts == "no tests ran")).then_some(counts)
}
