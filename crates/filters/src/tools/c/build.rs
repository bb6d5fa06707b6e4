//! What make, ninja and `cmake --build` print around the tools that they run.

use rtk_text::plural;

use crate::filter::Input;
use crate::report::Report;

const COMPILERS: &[&str] = &["gcc", "g++", "cc", "c++", "clang", "clang++", "gfortran", "nvcc"];
const STEPS: &[&str] =
    &["Building ", "Linking ", "Compiling ", "CC ", "CXX ", "AR ", "LINK ", "Automatic MOC"];
/// More targets than this are counted.
const MAX_TARGETS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line<'a> {
    Command,
    Progress,
    NinjaStep,
    Built(&'a str),
    Entering(&'a str),
    Leaving,
    /// A recipe failed, in a make this many levels down.
    Failed(usize),
    Other,
}

pub(super) fn detect(lines: &[&str]) -> bool {
    let is_step = |line| matches!(line, Line::Command | Line::Progress | Line::NinjaStep | Line::Built(_));
    lines.iter().filter(|line| is_step(classify(line))).nth(2).is_some()
}

pub(super) fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let kinds: Vec<Line> = input.lines.iter().map(|line| classify(line)).collect();
    let mut commands = kinds.iter().filter(|&&kind| kind == Line::Command).count();
    let last_step =
        kinds.iter().rposition(|kind| matches!(kind, Line::Progress | Line::NinjaStep | Line::Built(_)));
    let last_target = kinds.iter().rposition(|kind| matches!(kind, Line::Built(_)));
    let (mut failed_level, mut leaving) = (None, None);
    let (mut targets, mut directories, mut stated) = (Vec::new(), Vec::new(), None);
    for (at, (&line, &kind)) in input.lines.iter().zip(&kinds).enumerate() {
        match kind {
            Line::Command if !report.may_omit => report.unknown(line),
            Line::Command if commands > 0 => {
                report.omit_marked(commands, format_args!("{commands} build command{}", plural(commands)));
                commands = 0;
            }
            Line::Command => {}
            Line::NinjaStep if Some(at) == last_step => report.unknown(line),
            Line::Progress | Line::NinjaStep => report.noise(line),
            Line::Built(target) => {
                targets.push(target);
                if Some(at) == last_target {
                    show_targets(&targets, report);
                }
            }
            Line::Entering(directory) => directories.push((directory, line)),
            Line::Leaving => {
                leaving = Some(line);
                if directories.pop().is_some_and(|(directory, _)| stated != Some(directory)) {
                    report.noise(line);
                }
            }
            // Each enclosing make repeats the failure.
            Line::Failed(level) if failed_level.is_some_and(|below| below > level) => {
                failed_level = Some(level);
                report.noise(line);
            }
            Line::Failed(_) | Line::Other => {
                failed_level = if let Line::Failed(level) = kind { Some(level) } else { None };
                // Paths in the messages that follow are relative to this directory.
                let (directory, change) =
                    directories.last().map_or((None, leaving), |&(name, line)| (Some(name), Some(line)));
                if std::mem::replace(&mut stated, directory) != directory {
                    change.into_iter().for_each(|line| report.show(line));
                }
                report.unknown(line);
            }
        }
    }
}

fn show_targets(targets: &[&str], report: &mut Report) {
    let (earlier, named) =
        targets.split_at(if report.may_omit { targets.len().saturating_sub(MAX_TARGETS) } else { 0 });
    report.omit(earlier.len());
    let more = if earlier.is_empty() { String::new() } else { format!(" and {} before them", earlier.len()) };
    report.show(format!("Built target {}{more}", named.join(", ")));
}

fn classify(line: &str) -> Line<'_> {
    if let Some((position, text)) = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        let is_number = |text: &str| text.trim_start().parse::<usize>().is_ok();
        let is_step = STEPS.iter().any(|step| text.starts_with(step));
        return if position.strip_suffix('%').is_some_and(is_number) {
            text.strip_prefix("Built target ")
                .map_or(if is_step { Line::Progress } else { Line::Other }, Line::Built)
        } else if is_step && position.contains('/') && position.split('/').all(is_number) {
            Line::NinjaStep
        } else {
            Line::Other
        };
    }
    if let Some((level, text)) = said_by_make(line) {
        return match text {
            _ if text.starts_with("Entering directory ") => Line::Entering(text),
            _ if text.starts_with("Leaving directory ") => Line::Leaving,
            _ if text.starts_with("*** [") => Line::Failed(level),
            "*** Waiting for unfinished jobs...." => Line::Progress,
            _ if level > 0 && text.starts_with("Nothing to be done for ") => Line::Progress,
            _ => Line::Other,
        };
    }
    let scans =
        ["Scanning dependencies of target ", "Consolidate compiler generated dependencies of target "];
    if scans.iter().any(|start| line.starts_with(start)) {
        Line::Progress
    } else if is_command(line) {
        Line::Command
    } else {
        Line::Other
    }
}

/// `make[2]: text`.
fn said_by_make(line: &str) -> Option<(usize, &str)> {
    let (level, text) = line.strip_prefix("gmake").or_else(|| line.strip_prefix("make"))?.split_once(": ")?;
    let level =
        if level.is_empty() { 0 } else { level.strip_prefix('[')?.strip_suffix(']')?.parse().ok()? };
    Some((level, text))
}

fn is_command(line: &str) -> bool {
    // The silent rules of automake and kbuild.
    if let Some((word, target)) = line.strip_prefix("  ").and_then(|rest| rest.split_once("  ")) {
        return ["CC", "CXX", "CCLD", "CXXLD", "AR", "LD", "AS"].contains(&word)
            && !target.trim().contains(' ');
    }
    let line = ["libtool: compile:", "libtool: link:", ": &&", "ccache ", "sccache "]
        .iter()
        .fold(line, |line, start| line.strip_prefix(start).map_or(line, str::trim_start));
    let line =
        line.strip_prefix("cd ").and_then(|rest| rest.split_once(" && ")).map_or(line, |(_, rest)| rest);
    let Some((program, arguments)) = line.split_once(' ') else { return false };
    // Ignores a target before the name and a version after it: `arm-none-eabi-gcc-13`.
    let unversioned =
        program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').trim_end_matches('-');
    let has = |flags: &[&str]| arguments.split(' ').any(|word| flags.contains(&word));
    match unversioned.rsplit(['/', '-']).next().unwrap_or_default() {
        "ar" | "ranlib" => arguments.split(' ').any(|word| word.ends_with(".a")),
        "libtool" | "bash" | "sh" => has(&["--mode=compile", "--mode=link"]),
        name => COMPILERS.contains(&name) && has(&["-c", "-o"]),
    }
}
