//! Narrower views that the user asks for explicitly. They omit more lines, and count them all.

use crate::generic::{Severity, severity};
use crate::report::{Block, Report};
use crate::shapes::test_report::says_no_tests;

/// How many lines after an error can be its detail.
const MAX_DETAIL: usize = 20;
/// Lines kept at the end of the output, where tools print their verdict.
const LAST_LINES: usize = 2;
pub(crate) const MAX_SUMMARY_BYTES: usize = 1_500;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Everything,
    /// `rtk err`: errors and warnings.
    Problems,
    /// `rtk test`: failures and the verdict.
    Failures,
    /// `rtk summary`: the ends and the errors, in a few lines.
    Summary,
}

/// Omits every line except problems and their indented detail. A failure that a filter has already formatted
/// is kept whole, since its lines may not look like errors.
pub(crate) fn narrow(report: &mut Report<'_>, focus: Focus, failed: bool) {
    let (min_severity, last_lines) = match focus {
        _ if !report.may_omit => return,
        Focus::Everything | Focus::Summary => return,
        Focus::Problems => (Severity::Warning, usize::from(failed) * LAST_LINES),
        Focus::Failures => (Severity::Error, LAST_LINES),
    };
    let is_problem = |line: &str| severity(line.as_bytes()) >= min_severity || says_no_tests(line);
    let (mut in_shown, mut in_unknown) = (false, false);
    for block in &report.blocks {
        match block {
            Block::Shown(line) => in_shown |= is_problem(line),
            Block::Unknown(run) => in_unknown |= run.iter().any(|line| is_problem(line)),
        }
    }
    if failed && !in_shown && !in_unknown {
        // The command failed but no line looks like an error, so any line may be the cause.
        return;
    }

    let blocks = std::mem::take(&mut report.blocks);
    let count = blocks.len();
    for (index, block) in blocks.into_iter().enumerate() {
        match block {
            Block::Shown(line) if in_shown || failed || index + last_lines >= count => report.show(line),
            Block::Shown(_) => report.omit(1),
            Block::Unknown(run) => {
                let end = if index + 1 == count { last_lines } else { 0 };
                let mut detail = 0;
                for (at, &line) in run.iter().enumerate() {
                    detail = match detail {
                        _ if is_problem(line) => MAX_DETAIL,
                        1.. if line.starts_with([' ', '\t']) => detail - 1,
                        _ => 0,
                    };
                    if detail > 0 || at + end >= run.len() { report.unknown(line) } else { report.omit(1) }
                }
            }
        }
    }
}
