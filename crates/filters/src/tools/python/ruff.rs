//! ruff: findings under their files, without the quoted source and the previews of fixes.

use rtk_sh::Invocation;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::diagnostics::{
    Detail, Diagnostic, Diagnostics, Grouping, Quotes, Severity, is_block_body, read_block, split_location,
};
use crate::text::{is_ruler, starts_with_any};
use crate::tool::{Call, Prints};

pub static RUFF: Filter = Filter::new("ruff", parse)
    .detected_by(|lines| {
        lines.iter().any(|line| line.starts_with("[*] ") && line.contains(" fixable with "))
            || lines.windows(2).any(|pair| {
                pair[1].contains("--> ") && pair[1].contains(".py:") && heading(pair[0]).is_some()
            })
    })
    .narrowed_by("name a path, or use --select or --statistics");

pub fn classify(command: &Invocation) -> Option<Call> {
    let subcommand = command.operands(&["--config"]).first().copied();
    let is_for_people =
        command.flag_value(&["--output-format"]).is_none_or(|name| matches!(name, "full" | "concise"))
            && !command.has_flag(&["--statistics", "--show-settings", "--show-files"]);
    let prints = match subcommand {
        // These print source: a patch, or the file that was read from stdin.
        _ if command.has_flag(&["--diff", "--stdin-filename", "-"]) => Prints::Files,
        Some("check" | "format") if is_for_people => Prints::Formats(const { &[&RUFF] }),
        _ => Prints::Machine,
    };
    let writes = match subcommand {
        Some("format") => !command.has_flag(&["--check", "--diff"]),
        _ => command.has_flag(&["--fix", "--fix-only", "--add-noqa", "--output-file", "-o"]),
    };
    let call = if writes { Call::mutating(prints) } else { Call::read_only(prints) };
    Some(if command.has_flag(&["--watch", "-w"]) { call.interactive() } else { call })
}

/// `F401`, `PLR0913`, `C0114`
pub fn is_code(word: &str) -> bool {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    digits.len() < word.len() && digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// `F401 message`, or `rule-name: message`.
fn heading(line: &str) -> Option<Diagnostic<'_>> {
    let (word, message) = line.split_once(' ')?;
    let is_name = |name: &&str| {
        *name == "SyntaxError"
            || Severity::parse(name).is_none()
                && *name != "help"
                && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    let code = Some(word).filter(|word| is_code(word)).or_else(|| word.strip_suffix(':').filter(is_name))?;
    Some(Diagnostic { code: Some(code.into()), ..Diagnostic::new(Severity::Unstated, message) })
}

/// Parses a finding. Its place is in the block below, or before the code in the concise and older formats.
fn finding<'a>(line: &'a str, below: &[&str]) -> Option<Diagnostic<'a>> {
    if let Some(finding) = heading(line).filter(|_| below.first().is_some_and(|next| is_block_body(next))) {
        return Some(finding);
    }
    let (location, text) = split_location(line)?;
    Some(Diagnostic { location: Some(location), ..heading(text)? })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut findings = Diagnostics::new(Grouping::ByFile, Quotes::None);
    let mut rest = input.lines;
    while let Some((&line, below)) = rest.split_first() {
        rest = below;
        let Some(mut finding) = finding(line, rest) else {
            findings.flush(report);
            report.unknown(line);
            continue;
        };
        rest = &rest[read_block(rest, &mut finding, report)..];
        // A ruler separates the hunks of one fix.
        while let [ruler, hunk @ ..] = rest
            && is_ruler(ruler, '-')
        {
            report.noise(ruler);
            rest = &hunk[read_block(hunk, &mut finding, report)..];
        }

        // Older versions repeat the code under the carets.
        finding.details.retain(|detail| !matches!(detail, Detail::Label(label) if is_code(label)));
        // A finding's help only names its fix, and the summary counts the fixes that are unsafe.
        let before = finding.details.len();
        let is_on_fix =
            |note: &str| report.may_omit && starts_with_any(note, &["help: ", "note: This is an unsafe fix"]);
        finding.details.retain(|detail| !matches!(detail, Detail::Note(note) if is_on_fix(note)));
        report.omit(before - finding.details.len());
        if let Some(place) =
            finding.location.filter(|_| report.may_omit && finding.code.as_deref() == Some("unformatted"))
        {
            finding.keep_quotes(Quotes::None, report);
            report.show(format!("Would reformat: {}", place.path));
            continue;
        }
        findings.push(finding);
    }
    findings.flush(report);
}
