//! The line with which `go test` ends each package, and one verdict for them all.

use crate::report::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Ok,
    Failed,
    /// It has tests, but none was run.
    NoMatch,
    NoTests,
}

pub(super) struct Package<'a> {
    pub ending: Ending,
    /// The package's name, with any `[build failed]`.
    name: &'a str,
    /// The time or `(cached)`, and any coverage or `[no tests to run]`.
    remarks: &'a str,
}

impl<'a> Package<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (word, rest) = line.split_once('\t')?;
        let (name, remarks) = rest.split_once('\t').unwrap_or((rest, ""));
        let ending = match word {
            "ok  " if remarks.ends_with("[no tests to run]") => Ending::NoMatch,
            "ok  " => Ending::Ok,
            "FAIL" => Ending::Failed,
            "?   " if remarks == "[no test files]" => Ending::NoTests,
            _ => return None,
        };
        Some(Self { ending, name, remarks })
    }
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    pub passed_tests: usize,
    pub failed_tests: usize,
    pub failed: usize,
    ok: usize,
    unshown: Vec<&'a str>,
    cached: usize,
    without_a_match: usize,
    without_files: usize,
}

impl<'a> Tally<'a> {
    /// `has_output` means that lines of this package were shown above, so its name must follow them.
    pub fn add(&mut self, package: &Package<'a>, has_output: bool, report: &mut Report<'a>) {
        let Package { ending, name, remarks } = *package;
        match ending {
            Ending::NoTests => self.without_files += 1,
            Ending::Failed => {
                self.failed += 1;
                report.show(format!("FAIL {name}"));
            }
            Ending::NoMatch => self.without_a_match += 1,
            Ending::Ok => {
                self.ok += 1;
                self.cached += usize::from(remarks.starts_with("(cached)"));
                match remarks.split_once('\t') {
                    Some((_, coverage)) => report.show(format!("ok {name} {coverage}")),
                    None if has_output || report.is_verbose => report.show(format!("ok {name}")),
                    None => self.unshown.push(name),
                }
            }
        }
    }

    pub fn render(&self, report: &mut Report<'a>) {
        let counts = [
            (self.failed, "failed"),
            (self.ok, "ok"),
            (self.cached, "of them cached"),
            (self.without_a_match, "with no tests to run"),
            (self.without_files, "with no test files"),
        ];
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        let mut parts = Vec::new();
        match (self.failed_tests, self.passed_tests) {
            // Without `-v` no passing test is named, so there is no count of them.
            (_, 0) => {}
            (0, passed) => parts.push(format!("tests: {passed} passed")),
            (failed, passed) => parts.push(format!("tests: {failed} failed, {passed} passed")),
        }
        // The line of a lone package is its own verdict.
        let packages = self.failed + self.ok + self.without_a_match + self.without_files;
        if packages > 1 || self.cached + self.without_a_match + self.without_files > 0 {
            parts.push(format!("packages: {}", counts.join(", ")));
        }
        if let ([name], 0) = (self.unshown.as_slice(), self.failed) {
            report.show(format!("ok {name}"));
        }
        if !parts.is_empty() {
            let verdict = if self.failed > 0 { "FAIL; " } else { "" };
            report.show_headline(format!("{verdict}{}", parts.join("; ")));
        }
    }
}
