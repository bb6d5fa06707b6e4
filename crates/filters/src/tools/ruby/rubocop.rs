//! RuboCop's offenses, each with a line of source and carets.

use rtk_sh::Invocation;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::diagnostics::{
    Detail, Diagnostic, Diagnostics, Grouping, Quotes, Severity, split_location,
};
use crate::text::{is_number, starts_with_any};
use crate::tool::{Call, Prints};

pub static RUBOCOP: Filter = Filter::new("rubocop", parse)
    .detected_by(|lines| lines.iter().any(|line| is_summary(line)))
    .narrowed_by("name a path, or use --only");

const NEW_COPS_NOTICE: &[&str] = &[
    "The following cops were added to RuboCop, but are not configured.",
    "Please also note that you can opt-in to new cops by default",
    "For more information: https://docs.rubocop.org/rubocop/versioning.html",
];

pub fn classify(command: &Invocation) -> Option<Call> {
    let format = command.flag_value(&["--format", "-f"]).unwrap_or("progress");
    let lists = command.has_flag(&["--show-cops", "--list-target-files", "-L", "--version", "-V", "-v"]);
    let prints = if command.has_flag(&["--stdin", "-s"]) {
        Prints::Files
    } else if lists || !["progress", "clang"].iter().any(|name| name.starts_with(format)) {
        Prints::Machine
    } else {
        Prints::Formats(const { &[&RUBOCOP] })
    };
    let writes = ['a', 'A', 'x', 'o'].iter().any(|&letter| command.has_short(letter))
        || command.args.iter().any(|arg| {
            starts_with_any(arg, &["--auto", "--safe-auto", "--fix", "--regen", "--init", "--out"])
        });
    Some(if writes { Call::mutating(prints) } else { Call::read_only(prints) })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut found = Diagnostics::new(Grouping::ByRule, Quotes::Errors);
    let (mut lines, mut previous) = (input.lines, "");
    while let [line, rest @ ..] = lines {
        lines = rest;
        if let Some(mut offense) = offense(line) {
            // The message may go on for a line before the source comes.
            let mut ahead = rest.iter().take(3).take_while(|line| self::offense(line).is_none());
            if let Some(carets) = ahead.position(|line| is_carets(line)).filter(|&at| at > 0) {
                rest[..carets - 1].iter().for_each(|&more| offense.note(more));
                if offense.severity == Severity::Error || !report.may_omit {
                    let line = offense.location.and_then(|place| place.line);
                    offense.details.push(Detail::Source { line, text: rest[carets - 1] });
                } else {
                    report.omit(1);
                }
                report.noise(rest[carets]);
                lines = &rest[carets + 1..];
            }
            found.push(offense);
        } else if is_noise(line, previous) {
            report.noise(line);
        } else {
            found.flush(report);
            if is_summary(line) { report.show(*line) } else { report.unknown(line) }
        }
        previous = line;
    }
    found.flush(report);
}

/// `lib/cart.rb:1:1: C: [Correctable] Style/Semicolon: Do not use semicolons.`
fn offense(line: &str) -> Option<Diagnostic<'_>> {
    let (location, rest) = split_location(line)?;
    let (letter, text) = rest.split_once(": ")?;
    let severity = match letter {
        "E" | "F" => Severity::Error,
        "W" => Severity::Warning,
        "C" | "R" | "I" => Severity::Unstated,
        _ => return None,
    };
    let named = text
        .split_once(": ")
        .filter(|(cop, _)| cop.rsplit(' ').next().is_some_and(|name| name.contains('/')));
    let (code, message) = named.map_or((None, text), |(cop, message)| (Some(cop.into()), message));
    Some(Diagnostic { code, location: Some(location), ..Diagnostic::new(severity, message) })
}

fn is_carets(line: &str) -> bool {
    line.trim().starts_with('^') && line.trim().bytes().all(|byte| byte == b'^')
}

fn is_summary(line: &str) -> bool {
    line.split_once(" file").is_some_and(|(count, rest)| is_number(count) && rest.contains(" inspected, "))
}

fn is_noise(line: &str, previous: &str) -> bool {
    let is_start =
        |line: &str| line.starts_with("Inspecting ") && line.trim_end_matches('s').ends_with(" file");
    let is_new_cop = |line: &str| line.contains(": # new in ");
    matches!(line, "" | "Offenses:")
        || is_start(line)
        || is_start(previous) && line.bytes().all(|byte| b".IRCWEF".contains(&byte))
        || starts_with_any(line, NEW_COPS_NOTICE)
        || is_new_cop(line)
        || is_new_cop(previous) && line == "  Enabled: true"
        || previous.starts_with(NEW_COPS_NOTICE[1]) && line == "  AllCops:"
        || previous == "  AllCops:" && line == "    NewCops: enable"
}
