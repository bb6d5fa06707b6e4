//! Which of a shell line's commands add line numbers, and to which lines of which files.

use std::ops::{Range, RangeInclusive};

use rtk_sh::{Invocation, Pipeline, printed_files};

use super::{Gutter, thin_line_numbers};
use crate::registry;
use crate::tokens::estimate_tokens;
use crate::tool::Prints;
use crate::view::{MIN_LAYOUT_SAVING, View, ViewInput};

/// After a stage that numbers, these leave each line's number before it.
const SELECTORS: &[&str] = &["sed", "head", "tail", "grep", "egrep", "rg", "awk", "tee", "cat"];
/// These print no line that starts like one of `nl`'s.
const LISTERS: &[&str] = &["ls", "pwd", "find", "wc", "tree", "fd"];

#[derive(Debug, Clone, Default)]
pub(crate) struct Numbering {
    /// The runs of numbered lines that the line asks for, in order.
    asked: Vec<Part>,
    /// Another command prints too, whose text may only look numbered.
    has_other_text: bool,
}

#[derive(Debug, Clone)]
struct Part {
    /// As typed. `None` unless the numbers are those of this one file, and the range is known.
    file: Option<String>,
    lines: RangeInclusive<usize>,
}

impl Numbering {
    pub fn of(pipelines: &[Pipeline]) -> Self {
        let mut numbering = Self::default();
        for Pipeline { stages, .. } in pipelines {
            let selects = |stage: &Invocation| SELECTORS.contains(&stage.program.as_str());
            match stages.iter().rposition(adds_numbers).filter(|&at| stages[at + 1..].iter().all(selects)) {
                Some(at) => numbering.asked.extend(parts(stages, at)),
                None => numbering.has_other_text |= stages.first().is_some_and(may_look_numbered),
            }
        }
        numbering
    }

    pub fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    /// Whether every run of numbered lines comes from a command that numbers.
    pub fn accounts_for(&self, output: &[u8]) -> bool {
        let count = || runs(String::from_utf8_lossy(output).lines()).len();
        !self.is_empty() && (!self.has_other_text || count() <= self.asked.len())
    }

    /// Where each file's lines stand in the output. Empty unless the runs are exactly those that were asked for.
    pub fn files(&self, lines: &[&str]) -> Vec<(Range<usize>, &str)> {
        let runs = runs(lines.iter().copied());
        let located = runs.iter().zip(&self.asked).map(|((run, first), part)| {
            let fits = first == part.lines.start() && part.lines.contains(&(first + run.len() - 1));
            Some((run.clone(), part.file.as_deref().filter(|_| fits)?))
        });
        located.collect::<Option<_>>().filter(|_| runs.len() == self.asked.len()).unwrap_or_default()
    }
}

/// Each run of lines whose numbers count up, with its first number.
fn runs<'l>(lines: impl Iterator<Item = &'l str>) -> Vec<(Range<usize>, usize)> {
    let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
    for (at, line) in lines.enumerate() {
        let Some((number, _)) = Gutter::Padded.split(line) else { continue };
        match runs.last_mut() {
            Some((run, first)) if run.end == at && *first + run.len() == number => run.end += 1,
            _ => runs.push((at..at + 1, number)),
        }
    }
    runs
}

fn adds_numbers(command: &Invocation) -> bool {
    let has_n = |long: &str| command.has_short('n') || command.has_flag(&[long]);
    match command.program.as_str() {
        "nl" => true,
        "cat" => has_n("--number") || command.has_short('b'),
        "rtk" => command.operands(&[]).first() == Some(&"read") && has_n("--line-numbers"),
        _ => false,
    }
}

fn may_look_numbered(command: &Invocation) -> bool {
    let program = command.program.as_str();
    let has_own_prefix =
        matches!(program, "grep" | "rg") && (command.has_short('n') || command.has_flag(&["--files"]));
    !has_own_prefix
        && !LISTERS.contains(&program)
        && !matches!(registry::classify(command).prints, Prints::Nothing | Prints::Arguments)
}

/// The runs that a pipeline prints, whose stage `at` adds the numbers.
fn parts(stages: &[Invocation], at: usize) -> Vec<Part> {
    let (command, files) = (&stages[at], printed_files(&stages[at]));
    let flags: Vec<_> = command.args.iter().map(String::as_str).filter(|arg| !files.contains(arg)).collect();
    let numbers_every_line =
        matches!((command.program.as_str(), &flags[..]), ("nl", ["-ba"] | ["-b", "a"]) | ("cat", ["-n"]));
    let ranges = match &stages[at + 1..] {
        [] => Some(vec![1..=usize::MAX]),
        [head] if head.program == "head" && printed_files(head).is_empty() => Some(vec![1..=usize::MAX]),
        [sed] if sed.program == "sed" => sed_ranges(&sed.args),
        _ => None,
    };
    let is_literal = |path: &str| path != "-" && !path.contains(['$', '`', '*', '?', '{', '[']);
    let file = match files[..] {
        [path] if numbers_every_line && is_literal(path) && !command.under_xargs && ranges.is_some() => {
            Some(path)
        }
        _ => None,
    };
    let ranges = ranges.unwrap_or_else(|| vec![1..=usize::MAX]);
    ranges.into_iter().map(|lines| Part { file: file.map(String::from), lines }).collect()
}

/// The lines that `sed -n '1,40p;90,$p'` prints.
fn sed_ranges(args: &[String]) -> Option<Vec<RangeInclusive<usize>>> {
    let [quiet, script] = args else { return None };
    let range = |command: &str| {
        let address = command.trim().strip_suffix('p')?;
        let (from, to) = address.split_once(',').unwrap_or((address, address));
        Some(from.parse().ok()?..=if to == "$" { usize::MAX } else { to.parse().ok()? })
    };
    let mut ranges: Vec<_> = script.split_terminator(';').map(range).collect::<Option<_>>()?;
    ranges.sort_by_key(|range| *range.start());
    (quiet == "-n").then_some(ranges)
}

/// Thins the numbers in a finished view, if the view then saves enough.
pub fn thin_view(input: &ViewInput, view: &mut View) {
    if !input.plan.thins_output() || !input.plan.numbering.accounts_for(input.output) {
        return;
    }
    let Ok(text) = std::str::from_utf8(&view.text) else { return };
    let thin = thin_line_numbers(text, Gutter::Padded);
    if thin != text && estimate_tokens(thin.as_bytes()) + MIN_LAYOUT_SAVING <= estimate_tokens(input.output) {
        (view.text, view.has_thin_numbers) = (thin.into_bytes(), true);
    }
}
