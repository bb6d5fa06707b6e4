//! `git status`, long and short. Every path stays, however many there are; only the advice goes.

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::path_list::{FEW_ENTRIES, PathList};
use crate::text::starts_with_any;

const ADVICE: &str = "name a path, or use --untracked-files=no";

pub static STATUS: Filter = Filter::new("git-status", parse_long)
    .detected_by(|lines| lines.windows(2).any(|pair| SECTIONS.contains(&pair[0]) && is_advice(pair[1])))
    .narrowed_by(ADVICE);

pub static SHORT_STATUS: Filter = Filter::new("git-status-short", parse_short).narrowed_by(ADVICE);

const SECTIONS: &[&str] = &[
    "Changes to be committed:",
    "Changes not staged for commit:",
    "Unmerged paths:",
    "Untracked files:",
    "Ignored files:",
];

#[rustfmt::skip]
const STATES: &[&str] = &[
    "modified", "new file", "deleted", "renamed", "copied", "typechange", "both modified", "both added",
    "both deleted", "added by us", "added by them", "deleted by us", "deleted by them",
];

/// Lines that describe the state of the branch and the working tree.
#[rustfmt::skip]
const STATE_LINES: &[&str] = &[
    "On branch ", "HEAD detached ", "Not currently on any branch", "No commits yet", "Your branch ", "and have ",
    "You are currently ", "You have unmerged paths", "All conflicts fixed", "interactive rebase in progress",
    "rebase in progress", "Last command", "Next command", "No commands ", "nothing to commit",
    "nothing added to commit", "no changes added to commit",
];

fn parse_long<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let (mut after_own_line, mut in_section) = (false, false);
    for run in input.lines.chunk_by(|a, b| entry(a).zip(entry(b)).is_some_and(|(a, b)| a.0 == b.0)) {
        let line = run[0];
        in_section = SECTIONS.contains(&line) || in_section && starts_with_any(line, &["\t", "  ("]);
        let state = entry(line).map(|(state, _)| state).filter(|state| in_section || !state.is_empty());
        let is_noise = is_advice(line) || line.is_empty() && after_own_line;
        after_own_line = is_noise || in_section || state.is_some() || starts_with_any(line, STATE_LINES);
        match state {
            _ if is_noise => report.noise(line),
            _ if !after_own_line => report.pass_on(run),
            Some(state) if run.len() > FEW_ENTRIES && !run.iter().any(|line| line.contains(" -> ")) => {
                if !state.is_empty() {
                    report.show(format!("{state}, {} files:", run.len()));
                }
                PathList::of_paths(run.iter().filter_map(|line| Some(entry(line)?.1)).collect())
                    .render_whole(report);
            }
            _ => run.iter().for_each(|&line| report.show(line)),
        }
    }
}

fn parse_short<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    for &line in input.lines {
        if is_short_entry(line) { report.show(line) } else { report.unknown(line) }
    }
}

/// The state, which an untracked file lacks, and the path.
fn entry(line: &str) -> Option<(&str, &str)> {
    let entry = line.strip_prefix('\t')?;
    Some(match entry.split_once(": ") {
        Some((state, path)) if STATES.contains(&state) => (state, path.trim_start()),
        _ => ("", entry),
    })
}

/// Two columns of state, a space and a path.
fn is_short_entry(line: &str) -> bool {
    line.split_at_checked(3).is_some_and(|(state, path)| {
        let is_state = state.ends_with(' ')
            && state != "   "
            && state.bytes().all(|byte| b" MTADRCUm?!".contains(&byte));
        is_state && !path.is_empty() && !path.starts_with(' ')
    })
}

/// Advice on continuing a rebase or merge is not noise: it depends on the state, and is the next step.
fn is_advice(line: &str) -> bool {
    let advice = line.starts_with("  (use \"git ") || line.starts_with("  (commit or discard the untracked");
    advice && line.ends_with(')') && !line.contains("--continue") && !line.contains("to conclude")
}
