//! What cargo itself prints: progress, the compiler's messages, changed dependencies and the final status.

use super::calls;
use super::messages::{self, Messages};
use super::status::{self, Status};
use crate::filter::{Input, Outcome};
use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics, Grouping, Quotes, Severity};

/// Up to this many warnings keep their quoted source.
const MAX_FULLY_QUOTED: usize = 2;
/// More locked versions than this are only counted, unless the command was run to change them.
const MAX_LOCKED: usize = 5;

/// Whether the view must say how the build ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Stated,
    /// Tests ran, so it succeeded.
    Implied,
}

pub(super) fn detect(lines: &[&str]) -> bool {
    lines.iter().enumerate().any(|(at, line)| {
        let points_at_rust = || line.trim_start().starts_with("--> ") && line.contains(".rs:");
        matches!(status::parse(line), Some(Status::Building | Status::Finished(_)))
            || line.starts_with("error: could not compile `")
            || points_at_rust() && at > 0 && Diagnostic::from_heading(lines[at - 1]).is_some()
    })
}

pub(super) fn read<'a>(input: &Input<'_, 'a>, ending: Ending, report: &mut Report<'a>) {
    let lines = input.lines;
    let locked = lines.iter().filter(|line| status::parse(line) == Some(Status::Locked)).count();
    let lists_versions =
        locked <= MAX_LOCKED || !report.may_omit || calls::changes_dependencies(input.command);
    let mut build = Build { ending, lists_versions, ..Build::new(report) };
    let mut at = 0;
    while at < lines.len() {
        at += build.read(lines, at);
    }
    build.flush();
    let waits = lines.last().filter(|line| status::parse(line) == Some(Status::Blocking));
    if let Some(line) = waits {
        build.report.show(line.trim_start());
    } else if input.outcome != Outcome::Running && ending == Ending::Stated {
        build.show_progress();
    }
}

struct Build<'r, 'a> {
    report: &'r mut Report<'a>,
    ending: Ending,
    lists_versions: bool,
    messages: Messages<'a>,
    /// Cargo's counts of warnings, which follow the messages.
    tallies: Vec<&'a str>,
    /// Progress lines, kept in case the output ends without a final status.
    crates: Vec<&'a str>,
    downloads: usize,
}

impl<'r, 'a> Build<'r, 'a> {
    fn new(report: &'r mut Report<'a>) -> Self {
        Self {
            report,
            ending: Ending::Stated,
            lists_versions: true,
            messages: Messages::default(),
            tallies: Vec::new(),
            crates: Vec::new(),
            downloads: 0,
        }
    }

    /// Reads what starts at `at`, and returns its number of lines.
    fn read(&mut self, lines: &[&'a str], at: usize) -> usize {
        let (line, before) = (lines[at], at.checked_sub(1).map(|at| lines[at]));
        if let Some(status) = status::parse(line) {
            self.read_status(status, line, before);
        } else if let Some(length) = self.messages.read(&lines[at..], self.report) {
            return length;
        } else if let Some(tally) = tally(line) {
            self.tallies.push(tally);
        } else if is_advice(line) || line.is_empty() && before.is_some_and(ends_messages) {
            self.report.noise(line);
        } else if line.trim_start().starts_with("cargo:") && line.contains(":rerun-if-") {
            self.report.omit_line(line);
        } else if line.trim_start().starts_with("Features") && before.is_some_and(is_addition) {
            return self.read_features(&lines[at..]);
        } else {
            if let Some(failed) = line.strip_prefix("error: could not compile ") {
                let repeated = |tally: &str| {
                    let target = tally.split_once(" generated ").map_or(tally, |(target, _)| target);
                    failed.starts_with(target) && failed.ends_with(" emitted")
                };
                self.tallies.pop_if(|tally| repeated(tally));
            }
            if line.starts_with("error") {
                (self.crates, self.downloads) = (Vec::new(), 0);
            }
            self.flush();
            self.report.unknown(line);
        }
        1
    }

    fn read_status(&mut self, status: Status<'a>, line: &'a str, before: Option<&str>) {
        let follows_build = matches!(before.and_then(status::parse), Some(Status::Finished(_)));
        match status {
            Status::Building => {
                self.crates.push(line);
                self.report.noise(line);
            }
            Status::Downloaded => {
                self.downloads += 1;
                self.report.noise(line);
            }
            Status::Progress | Status::Blocking => self.report.noise(line),
            Status::Program if follows_build => self.report.noise(line),
            Status::Suite(_) if self.ending == Ending::Implied => self.report.noise(line),
            Status::Locked if !self.lists_versions => self.report.omit(1),
            Status::Finished(text) if self.ending == Ending::Implied && is_test_profile(text) => {
                self.flush();
                self.report.noise(line);
            }
            Status::Finished(_) => {
                self.flush();
                (self.crates, self.downloads) = (Vec::new(), 0);
                self.report.show(line.trim_start());
            }
            Status::Program | Status::Suite(_) => {
                self.flush();
                self.report.unknown(line);
            }
            Status::Locked | Status::Stated => {
                self.flush();
                if line.trim_start().starts_with("Downloaded") {
                    self.downloads = 0;
                }
                self.report.show(line.trim_start());
            }
        }
    }

    /// `cargo add` lists a feature on each line.
    fn read_features(&mut self, lines: &[&'a str]) -> usize {
        let feature = |line: &&'a str| {
            line.strip_prefix("             ")?.split_once(' ').filter(|(mark, _)| matches!(*mark, "+" | "-"))
        };
        let features: Vec<_> = lines[1..].iter().map_while(feature).collect();
        let mut text = lines[0].trim_start().to_owned();
        for (mark, word) in [("+", "on"), ("-", "off")] {
            let names: Vec<_> =
                features.iter().filter(|(own, _)| *own == mark).map(|(_, name)| *name).collect();
            if !names.is_empty() {
                text += &format!(" {word}: {}.", names.join(", "));
            }
        }
        self.report.show(text);
        1 + features.len()
    }

    fn flush(&mut self) {
        let mut items = std::mem::take(&mut self.messages.items);
        // Under `-D warnings` a lint is reported as an error, but is shortened like a warning.
        let is_lint = |item: &&mut Diagnostic| {
            item.severity != Severity::Error || item.code.as_ref().is_some_and(|code| !code.starts_with('E'))
        };
        let lints: Vec<_> = items.iter_mut().filter(is_lint).collect();
        if lints.len() > MAX_FULLY_QUOTED {
            lints.into_iter().for_each(|lint| lint.keep_quotes(Quotes::Edits, self.report));
        }
        Diagnostics { grouping: Grouping::InOrder, quotes: Quotes::All, items }.flush(self.report);
        self.tallies.drain(..).for_each(|tally| self.report.show(tally));
    }

    /// Shows how far the build got, for output with no final status: `cargo fetch`, or a killed build.
    fn show_progress(&mut self) {
        match self.crates.as_slice() {
            [] if self.downloads == 0 => {}
            [] => self.report.show(format!("Downloaded {} crates", self.downloads)),
            [only] => self.report.show(only.trim_start()),
            [before @ .., last] => {
                self.report.show(format!("{} (after {} other crates)", last.trim_start(), before.len()));
            }
        }
    }
}

/// `` `name` (lib) generated 4 warnings ``, without the advice to run `cargo fix`.
fn tally(line: &str) -> Option<&str> {
    let text = line.strip_prefix("warning: ")?;
    let is_tally = text.starts_with('`') && text.contains(") generated ") && text.contains(" warning");
    is_tally.then(|| text.split_once(" (run `").map_or(text, |(tally, _)| tally))
}

fn is_advice(line: &str) -> bool {
    line.starts_with("Some errors have detailed explanations: ")
        || line.starts_with("For more information about ") && line.contains("try `rustc --explain ")
        || line == "warning: build failed, waiting for other jobs to finish..."
}

fn ends_messages(line: &str) -> bool {
    line.starts_with("error: aborting due to") || is_advice(line) || messages::short_form(line).is_some()
}

fn is_test_profile(text: &str) -> bool {
    text.trim_start_matches('`').starts_with("test") || text.trim_start_matches('`').starts_with("bench")
}

fn is_addition(line: &str) -> bool {
    status::parse(line) == Some(Status::Stated) && line.ends_with("dependencies")
}
