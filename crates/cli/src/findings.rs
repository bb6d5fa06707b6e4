//! What a doctor finds, and how it is printed.

use std::fmt::Display;

use crate::Host;
use crate::output;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Ok,
    Warning,
    Broken,
}

pub struct Finding {
    pub health: Health,
    what: String,
    fix: Option<String>,
}

pub fn ok(what: impl Display) -> Finding {
    Finding { health: Health::Ok, what: what.to_string(), fix: None }
}

pub fn warning(what: impl Display, fix: impl Display) -> Finding {
    Finding { health: Health::Warning, what: what.to_string(), fix: Some(fix.to_string()) }
}

pub fn broken(what: impl Display, fix: impl Display) -> Finding {
    Finding { health: Health::Broken, ..warning(what, fix) }
}

/// Prints them, and gives the worst.
pub fn report(host: &Host, findings: &[Finding]) -> anyhow::Result<Health> {
    for Finding { health, what, fix } in findings {
        let word = ["ok", "warning", "broken"][*health as usize];
        output::say(format_args!("{word:8} {}", host.redactor().redact_command(what)))?;
        fix.iter().try_for_each(|fix| output::say(format_args!("{:8} fix: {fix}", "")))?;
    }
    let count = |health| findings.iter().filter(|finding| finding.health == health).count();
    output::say(format_args!("{} broken, {} warning(s)", count(Health::Broken), count(Health::Warning)))?;
    Ok(findings.iter().map(|finding| finding.health).max().unwrap_or(Health::Ok))
}
