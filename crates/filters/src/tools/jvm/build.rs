//! Shared by the build log parsers: holds diagnostics and failures back until their place in the view.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::report::Report;
use crate::shapes::diagnostics::{Diagnostic, Diagnostics};
use crate::shapes::test_report::{Failure, TestReport, Verdict};
use crate::text::starts_with_any;

/// The JVM's warnings about itself and about the build tool's own code.
const JVM_REMARKS: &[&str] = &[
    "WARNING: A terminally deprecated method in ",
    "WARNING: A restricted method in java.lang.System has been called",
    "WARNING: Please consider reporting this to the maintainers of ",
    "WARNING: System::setSecurityManager has been called by org.gradle.",
    "WARNING: System::setSecurityManager will be removed",
    "WARNING: sun.misc.Unsafe::objectFieldOffset will be removed",
    "WARNING: Use --enable-native-access=",
    "WARNING: Restricted methods will be blocked",
    "WARNING: Use --illegal-access=warn",
    "WARNING: All illegal access operations will be denied",
    "WARNING: If a serviceability tool is ",
    "WARNING: Dynamic loading of agents will be disallowed",
    "OpenJDK 64-Bit Server VM warning: Sharing is only supported for boot loader classes",
    "Note: Recompile with -Xlint:",
];

pub fn is_jvm_remark(text: &str) -> bool {
    starts_with_any(text, JVM_REMARKS)
}

pub struct Build<'r, 'a> {
    pub report: &'r mut Report<'a>,
    pub failures: Vec<Failure<'a>>,
    diagnostics: Diagnostics<'a>,
    diagnosed: HashSet<Diagnostic<'a>>,
    /// The heading of the running task or test class. It is shown only if something is printed under it.
    heading: Option<&'a str>,
}

impl<'r, 'a> Build<'r, 'a> {
    pub fn new(report: &'r mut Report<'a>) -> Self {
        let (diagnostics, diagnosed) = Default::default();
        Self { report, failures: Vec::new(), diagnostics, diagnosed, heading: None }
    }

    /// Adds a diagnostic only once, since both build tools repeat each one after their verdict.
    pub fn diagnose(&mut self, diagnostic: Diagnostic<'a>) {
        if self.diagnosed.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn enter(&mut self, heading: Option<&'a str>) {
        if let Some(unused) = std::mem::replace(&mut self.heading, heading) {
            self.report.noise(unused);
        }
    }

    pub fn unknown(&mut self, line: &'a str) {
        self.diagnostics.flush_under_folder(self.report);
        self.show_heading();
        self.report.unknown(line);
    }

    /// Shows a line that must follow all that has been held back.
    pub fn conclude(&mut self, line: impl Into<Cow<'a, str>>) {
        self.enter(None);
        self.flush();
        self.report.show(line);
    }

    /// Shows what is held back. A pending heading tells how far a killed or hanging build got.
    pub fn finish(mut self) {
        self.flush();
        self.show_heading();
    }

    fn show_heading(&mut self) {
        if let Some(heading) = self.heading.take() {
            self.report.show(heading);
        }
    }

    fn flush(&mut self) {
        self.diagnostics.flush_under_folder(self.report);
        TestReport { failures: std::mem::take(&mut self.failures), verdict: Verdict::Pending }
            .render(self.report);
    }
}
