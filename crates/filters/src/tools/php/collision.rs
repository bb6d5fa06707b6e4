//! The layout of Pest and `artisan test`: a line for each test, then each failure with an excerpt of source.

use std::collections::VecDeque;

use rtk_text::squeezed;

use super::phpunit::{Run, failure, is_summary};
use crate::report::Report;
use crate::shapes::test_report::Failure;
use crate::text::is_number;

/// How many failed tests are searched for the full name of a truncated heading.
const MAX_SEARCHED: usize = 16;

#[derive(Default)]
pub struct Collision<'a> {
    class: Option<&'a str>,
    /// The full names of failed tests whose details have not come yet. The details' headings truncate them.
    unexplained: VecDeque<String>,
}

impl<'a> Collision<'a> {
    /// Reads the start of `lines` if it is of this layout, and returns the number of lines read.
    pub fn read(&mut self, lines: &[&'a str], run: &mut Run<'a>, report: &mut Report<'a>) -> Option<usize> {
        let line = lines[0];
        if let Some(heading) = heading(line) {
            let is_end = |line: &str| is_ruler(line) || is_summary(line) || self::heading(line).is_some();
            let length = 1 + lines[1..].iter().take_while(|line| !is_end(line)).count();
            run.failures.push(self.failure(heading, &lines[1..length], run.may_omit));
            return Some(length);
        }
        if let Some(class) = class(line) {
            self.class = Some(class);
            report.noise(line);
        } else if is_ruler(line) || run.is_counted && is_compact_progress(line) {
            report.noise(line);
        } else {
            let (mark, name) = line.strip_prefix("  ")?.split_once(' ')?;
            let name = without_duration(name);
            let named = |class: &str| format!("{class} > {name}");
            match mark {
                "✓" => run.passed(line, self.class, name, report),
                "⨯" => self.unexplained.push_back(self.class.map_or(name.into(), named)),
                "!" | "-" | "…" | "↓" => report.show(format!("{mark} {}", named(self.class?))),
                _ => return None,
            }
        }
        Some(1)
    }

    /// Names the failed tests whose details never came.
    pub fn finish(&mut self, run: &mut Run<'a>) {
        self.class = None;
        run.failures.extend(self.unexplained.drain(..).map(Failure::new));
    }

    fn failure(&mut self, heading: &'a str, body: &[&'a str], may_omit: bool) -> Failure<'a> {
        let (cut_name, exception) = heading.rsplit_once("  ").unwrap_or((heading, ""));
        let cut_name = cut_name.trim_end();
        let is_same = |name: &String| match cut_name.strip_suffix('…') {
            Some(start) => name.starts_with(start),
            None => name == cut_name,
        };
        let known = self.unexplained.iter().take(MAX_SEARCHED).position(is_same);
        let name = known.and_then(|at| self.unexplained.remove(at)).map_or(cut_name.into(), Into::into);

        let (mut kept, mut place, mut omitted) = (vec![exception], None, 0);
        for line in body {
            let text = line.trim();
            match text.split_once('▕') {
                Some((number, _)) if is_number(number) && may_omit => omitted += 1,
                Some(_) if !may_omit => kept.push(text),
                Some((number, _)) if number.starts_with('➜') => {
                    kept.push(text.trim_start_matches(['➜', ' ']))
                }
                _ if text.is_empty() || place.is_some() && numbered_frame(text) == place => {}
                _ => {
                    place = text.strip_prefix("at ").or(place);
                    kept.push(line.strip_prefix("  ").unwrap_or(line));
                }
            }
        }
        let mut failure = failure("FAILED", name, kept.into_iter(), may_omit);
        for line in &mut failure.detail {
            if let Some((number, source)) = line.split_once('▕').filter(|(number, _)| is_number(number)) {
                *line = format!("{number} |{source}").into();
            } else if numbered_frame(line).is_some() {
                *line = squeezed(line).into();
            }
        }
        failure.gist = failure.detail.get(usize::from(!exception.is_empty())).cloned();
        failure.omitted += omitted;
        failure
    }
}

fn heading(line: &str) -> Option<&str> {
    let first_version =
        || line.strip_prefix("  • ").filter(|name| name.contains('\\') && name.contains(" > "));
    line.strip_prefix("   FAILED  ").or_else(first_version).map(str::trim_end)
}

/// `   PASS  Tests\Unit\CartTest`
fn class(line: &str) -> Option<&str> {
    let (status, class) = line.strip_prefix("   ")?.trim_end().split_once("  ")?;
    let is_status = matches!(status, "PASS" | "FAIL" | "WARN" | "DEPR" | "TODO" | "NOTI" | "RISK");
    (is_status && class.contains('\\') && !class.contains(' ')).then_some(class)
}

fn is_ruler(line: &str) -> bool {
    line.starts_with("  ───") && line.trim().chars().all(|mark| mark == '─')
}

fn is_compact_progress(line: &str) -> bool {
    line.starts_with("  ")
        && line.contains(['.', '⨯'])
        && line.trim().chars().all(|mark| ".⨯s!it".contains(mark))
}

/// The place in `1   tests/CartTest.php:9`.
fn numbered_frame(text: &str) -> Option<&str> {
    let (number, place) = text.split_once("  ")?;
    (is_number(number) && place.contains(".php:")).then(|| place.trim())
}

fn without_duration(name: &str) -> &str {
    let is_duration = |word: &str| {
        let parts = word.strip_suffix('s').and_then(|seconds| seconds.split_once('.'));
        parts.is_some_and(|(whole, part)| is_number(whole) && is_number(part))
    };
    let name = name.trim_end();
    name.rsplit_once(' ').filter(|(_, last)| is_duration(last)).map_or(name, |(name, _)| name.trim_end())
}
