//! Users' own rules for a tool: which lines to drop, and which to keep whatever happens.

mod file;

use regex::RegexSet;
use rtk_sh::Invocation;

pub use file::{Example, PluginError, PluginFile};

use crate::generic::{Severity, severity};
use crate::report::Report;

/// One `[[plugin]]` that matched a command, ready to apply.
#[derive(Debug, Clone)]
pub struct Plugin {
    drop: Matcher,
    keep: Matcher,
    only_keep: bool,
}

#[derive(Debug, Clone)]
struct Matcher {
    prefixes: Vec<String>,
    patterns: Option<RegexSet>,
}

impl Matcher {
    fn matches(&self, line: &str) -> bool {
        let starts = |prefix: &String| line.starts_with(prefix) || line.trim_start().starts_with(prefix);
        self.prefixes.iter().any(starts)
            || self.patterns.as_ref().is_some_and(|patterns| patterns.is_match(line))
    }
}

impl Plugin {
    /// Applies the rules. Error lines survive them unless the command is known to have `succeeded`.
    pub(crate) fn apply<'a>(&self, lines: &[&'a str], succeeded: bool, report: &mut Report<'a>) {
        for &line in lines {
            let dropped = self.drop.matches(line);
            if self.keep.matches(line) {
                report.show(line);
            } else if !dropped && !self.only_keep {
                report.unknown(line);
            } else if !succeeded && severity(line.as_bytes()) == Severity::Error {
                report.show(line);
            } else if dropped {
                report.noise(line);
            } else {
                report.omit_line(line);
            }
        }
    }
}

/// Whether `bin` names the command's program, and `words` stand among its arguments in this order.
fn is_call_of(command: &Invocation, bin: &str, words: &[String]) -> bool {
    let mut args = command.args.iter();
    bin.rsplit('/').next() == Some(&command.program) && words.iter().all(|word| args.any(|arg| arg == word))
}
