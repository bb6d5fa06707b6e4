//! PHPUnit's `--testdox`: a line for each test under its class, and a failure's text behind a gutter.

use std::collections::HashSet;

use super::phpunit::{Run, failure};
use crate::report::Report;

#[derive(Default)]
pub struct TestDox<'a> {
    class: Option<&'a str>,
    /// PHPUnit repeats the tests that did not pass.
    seen: HashSet<(Option<&'a str>, Vec<&'a str>)>,
}

impl<'a> TestDox<'a> {
    /// Reads what stands at `at` if it is of this layout, and returns the number of lines read.
    pub fn read(
        &mut self,
        lines: &[&'a str],
        at: usize,
        run: &mut Run<'a>,
        report: &mut Report<'a>,
    ) -> Option<usize> {
        let line = lines[at];
        let Some((label, name)) = result(line) else {
            result(lines.get(at + 1)?)?;
            if !lines[at.checked_sub(1)?].is_empty() || !line.starts_with(char::is_alphabetic) {
                return None;
            }
            self.class = Some(line);
            return Some(1);
        };
        if label == "PASSED" {
            run.passed(line, self.class, name, report);
            return Some(1);
        }
        let body = lines[at + 1..].iter().map_while(|line| behind_gutter(line));
        let length = 1 + body.clone().count();
        if self.seen.insert((self.class, lines[at..at + length].to_vec())) {
            let name = self.class.map_or(name.into(), |class| format!("{class}: {name}").into());
            run.failures.push(failure(label, name, body, run.may_omit));
        }
        Some(length)
    }
}

fn result(line: &str) -> Option<(&'static str, &str)> {
    let (mark, name) = line.strip_prefix(' ')?.split_once(' ')?;
    let label = match mark {
        "✔" => "PASSED",
        "✘" => "FAILED",
        "↩" => "SKIPPED",
        "∅" => "INCOMPLETE",
        "☢" => "RISKY",
        "⚠" => "WARNING",
        _ => return None,
    };
    Some((label, name))
}

fn behind_gutter(line: &str) -> Option<&str> {
    let text = line.strip_prefix("   ")?.strip_prefix(['│', '├', '┐', '┴', '┊', '╵'])?;
    Some(text.strip_prefix(' ').unwrap_or(text))
}
