//! The test output of Surefire and Failsafe. Each failure is printed twice: in full, then in a list.

use std::collections::{HashMap, HashSet};

use super::build::Build;
use super::maven::{Level, split_level};
use crate::filter::{Input, Outcome};
use crate::shapes::test_report::Failure;
use crate::tools::traces::in_test::{add_detail, is_frame, is_seam};

#[derive(Default)]
pub struct Surefire<'a> {
    /// How many lines remained at the last total. The classes before it are counted in that total.
    last_total: Option<usize>,
    is_running: bool,
    /// For each method, how many failures were shown in full but have not yet appeared in the closing list.
    detailed: HashMap<&'a str, usize>,
    detail_lines: HashSet<&'a str>,
    /// `Some` inside the closing list. Holds the list's heading until an entry needs it shown.
    list: Option<Option<&'a str>>,
}

impl<'a> Surefire<'a> {
    pub fn new(input: &Input<'_, 'a>) -> Self {
        let last_total = input.lines.iter().rev().position(|line| is_total(split_level(line).1));
        Self { last_total, is_running: input.outcome == Outcome::Running, ..Self::default() }
    }

    /// Reads what `lines` start with, and returns how many lines it took.
    pub fn read(&mut self, lines: &[&'a str], build: &mut Build<'_, 'a>) -> usize {
        let line = lines[0];
        let (level, text) = split_level(line);
        if is_total(text) {
            self.list = None;
            build.conclude(text);
        } else if text.starts_with("Tests run: ") && text.contains(", Time elapsed: ") {
            build.enter(None);
            let is_counted = self.last_total.is_some_and(|left| left < lines.len());
            if !text.contains("<<<") && !text.contains(", Skipped: 0") {
                // Only the class is named, not its skipped tests.
                build.report.skipped_test(line);
            } else if is_counted || self.is_running && !text.contains("<<<") {
                build.report.detail(line);
            } else {
                build.report.unknown(line);
            }
        } else if let Some(failure) = failure_heading(text) {
            return 1 + self.read_failure(failure, &lines[1..], build);
        } else if level == Some(Level::Info) && text.strip_prefix("Running ").is_some_and(is_class) {
            build.enter(Some(line));
        } else if level == Some(Level::Error) && matches!(text.trim_end(), "Failures:" | "Errors:") {
            self.list = Some(Some(text.trim_end()));
            build.report.noise(line);
        } else if level == Some(Level::Error) && self.list.is_some() && text.starts_with("  ") {
            return 1 + self.read_listed(lines, text.trim(), build);
        } else {
            return 0;
        }
        1
    }

    fn read_failure(
        &mut self,
        heading: (&'static str, &'a str),
        rest: &[&'a str],
        build: &mut Build<'_, 'a>,
    ) -> usize {
        let mut in_stack = false;
        let belongs = |line: &&&str| {
            if split_level(line).0.is_some() || failure_heading(line).is_some() {
                return false;
            }
            if is_frame(line) || is_seam(line) {
                in_stack = true;
            } else if line.trim_start().starts_with("Caused by: ") || line.starts_with('\t') {
                in_stack = false;
            } else {
                return !in_stack;
            }
            true
        };
        let body = &rest[..rest.iter().take_while(belongs).count()];
        let (label, name) = heading;
        let mut failure = Failure { label, ..Failure::new(name) };
        add_detail(body, &mut failure, build.report.may_omit);
        build.failures.push(failure);
        if !body.is_empty() {
            *self.detailed.entry(method(name)).or_default() += 1;
            self.detail_lines.extend(body.iter().map(|line| line.trim()));
        }
        body.len()
    }

    /// An entry of the closing list. Returns how many further lines of its message it took.
    fn read_listed(&mut self, lines: &[&'a str], entry: &'a str, build: &mut Build<'_, 'a>) -> usize {
        let Some(count) = self.detailed.get_mut(method(entry)).filter(|count| **count > 0) else {
            if let Some(heading) = self.list.as_mut().and_then(Option::take) {
                build.conclude(heading);
            }
            build.conclude(entry);
            return 0;
        };
        *count -= 1;
        let repeats = |line: &&&str| line.trim().is_empty() || self.detail_lines.contains(line.trim());
        let taken = lines[1..].iter().take_while(repeats).count();
        lines[..=taken].iter().for_each(|line| build.report.noise(line));
        taken
    }
}

fn is_total(text: &str) -> bool {
    text.starts_with("Tests run: ") && text.contains(", Skipped: ") && !text.contains("Time elapsed")
}

fn is_class(name: &str) -> bool {
    !name.contains([' ', '/']) && name.contains(char::is_uppercase)
}

/// `sums(shop.CartTest)  Time elapsed: 0 s  <<< FAILURE!`, or `shop.CartTest.sums -- Time elapsed: …`.
fn failure_heading(text: &str) -> Option<(&'static str, &str)> {
    let label = match text.strip_suffix('!')?.rsplit_once("<<< ")?.1 {
        "FAILURE" => "FAILED",
        "ERROR" => "ERROR",
        _ => return None,
    };
    let (name, _) = text.rsplit_once(" Time elapsed: ")?;
    Some((label, name.trim_end().trim_end_matches(" --")))
}

/// The test's method, which is the only part of its name that the heading and the list spell alike.
fn method(name: &str) -> &str {
    let name = name.split([' ', '(', '[', '{', ':']).next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name)
}
