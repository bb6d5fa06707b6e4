//! Laravel's artisan: lines with dotted leaders, notices and boxed tables.

use rtk_sh::Invocation;
use rtk_text::squeezed;

use super::{console, phpunit};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::text::starts_with_any;
use crate::tool::{Call, Prints};

static ARTISAN: Filter = Filter::new("artisan", parse);

const METHODS: &[&str] = &["GET|", "POST ", "POST|", "PUT ", "PUT|", "PATCH ", "DELETE ", "OPTIONS ", "ANY "];

pub fn classify(command: &Invocation) -> Option<Call> {
    let prints = Prints::Formats(const { &[&ARTISAN] });
    Some(match command.operands(&["--env"]).first().copied().unwrap_or("list") {
        "test" | "dusk" => return phpunit::classify(command),
        "tinker" if command.has_flag(&["--execute"]) => Call::mutating(Prints::Machine),
        "tinker" | "db" => Call::mutating(Prints::Anything).interactive(),
        "list" | "help" => Call::read_only(Prints::Machine),
        "route:list" | "migrate:status" | "about" | "event:list" | "schedule:list" | "config:show"
        | "model:show" | "db:show" | "db:table" | "queue:failed" => Call::read_only(prints),
        _ => Call::mutating(prints),
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut at = 0;
    while let Some(&line) = input.lines.get(at) {
        let text = line.trim();
        if line.starts_with("+-") && line.bytes().all(|byte| matches!(byte, b'+' | b'-')) {
            report.noise(line);
        } else if let Some(cells) = line.strip_prefix("| ").and_then(|row| row.strip_suffix(" |")) {
            report.show(cells.split(" | ").map(str::trim).collect::<Vec<_>>().join(" | "));
        } else if starts_with_any(text, METHODS) {
            report.show(squeezed(&without_leader(text).unwrap_or_else(|| text.into())));
        } else if let Some(joined) = without_leader(text).filter(|_| line.starts_with("  ")) {
            report.show(joined);
        } else if starts_with_any(text, &["INFO  ", "WARN  ", "ERROR  ", "Showing ["]) {
            report.show(text.replacen("  ", " ", 1));
        } else {
            at += console::read(&input.lines[at..], report);
            continue;
        }
        at += 1;
    }
}

/// `name ........ 12ms DONE`
fn without_leader(text: &str) -> Option<String> {
    let (name, rest) = text.split_once(" ...")?;
    let value = rest.trim_start_matches('.');
    (value.is_empty() || value.starts_with(' ')).then(|| format!("{name}{value}"))
}
