//! PHPStan's tables of errors, one for each file.

use rtk_sh::Invocation;

use super::console;
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::diagnostics::{Detail, Diagnostic, Diagnostics, Grouping, Location, Quotes, Severity};
use crate::tool::{Call, Prints};

/// The table is never narrow enough to split a shorter word.
const MIN_CUT_WORD: usize = 40;

pub static PHPSTAN: Filter = Filter::new("phpstan", parse)
    .detected_by(|lines| lines.windows(2).any(|pair| console::is_ruler(pair[0]) && file(pair[1]).is_some()))
    .narrowed_by("name a path");

pub fn classify(command: &Invocation) -> Option<Call> {
    let is_table = command.flag_value(&["--error-format"]).is_none_or(|format| format == "table");
    let prints = if is_table { Prints::Formats(const { &[&PHPSTAN] }) } else { Prints::Machine };
    Some(if command.has_flag(&["--pro", "--watch"]) {
        Call::mutating(prints).interactive()
    } else if command.has_flag(&["--generate-baseline", "-b", "--fix"]) {
        Call::mutating(prints)
    } else {
        Call::read_only(prints)
    })
}

fn parse<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut found = Diagnostics::new(Grouping::ByFile, Quotes::None);
    let (mut at, mut table) = (0, None);
    while let Some(&line) = input.lines.get(at) {
        if let Some(heading) = file(line) {
            table = Some(heading);
            // The output ends before the first row, which would have named the file.
            if input.lines[at + 1..].iter().take(2).all(|line| console::is_ruler(line)) {
                found.flush(report);
                report.show(heading.0);
            }
        } else if line.trim().is_empty() {
            table = None;
            report.noise(line);
        } else if console::is_ruler(line) || line.starts_with("Note: Using configuration file ") {
            report.noise(line);
        } else if let Some(text) = table.and_then(|(_, column)| rest_of_word(&input.lines[..=at], column))
            && let Some(last) = found.items.last_mut()
        {
            match last.details.last_mut() {
                Some(Detail::Note(note)) => note.to_mut().push_str(text),
                _ => last.message.to_mut().push_str(text),
            }
        } else if table.and_then(|(path, column)| row(line, path, column, &mut found.items)).is_none() {
            found.flush(report);
            at += console::read(&input.lines[at..], report);
            continue;
        }
        at += 1;
    }
    found.flush(report);
}

/// The path in `  Line   src/Cart.php`, and the column at which messages start.
fn file(line: &str) -> Option<(&str, usize)> {
    let path = line.strip_prefix("  Line  ")?.trim_start();
    path.contains(".php").then(|| (path.trim_end(), line.len() - path.len()))
}

/// The last row's text, if it continues a word that was too long for the row before.
fn rest_of_word<'a>(rows: &[&'a str], column: usize) -> Option<&'a str> {
    let &[.., before, row] = rows else { return None };
    let (start, (number, text)) = (before.get(column..)?, row.split_at_checked(column)?);
    let word = start.trim_end();
    let is_cut = word.len() >= MIN_CUT_WORD && start.len() - word.len() <= 2 && !word.contains(' ');
    let goes_on = number.trim().is_empty() && !text.starts_with(['🪪', '💡']) && !console::is_ruler(before);
    (is_cut && goes_on).then(|| text.trim_end())
}

fn row<'a>(line: &'a str, path: &'a str, column: usize, items: &mut Vec<Diagnostic<'a>>) -> Option<()> {
    let (number, text) = line.split_at_checked(column)?;
    let (number, text) = (number.trim().trim_start_matches(':'), text.trim());
    let last = items.last_mut().filter(|last| last.location.is_some_and(|place| place.path == path));
    let Some(last) = last.filter(|_| number.is_empty()) else {
        let line = if number.is_empty() { None } else { Some(number.parse().ok()?) };
        let location = Some(Location { path, line, column: None });
        items.push(Diagnostic { location, ..Diagnostic::new(Severity::Unstated, text) });
        return Some(());
    };
    if let Some(identifier) = text.strip_prefix('🪪') {
        last.code = Some(identifier.trim().into());
    } else if let Some(tip) = text.strip_prefix('💡') {
        last.note(format!("tip: {}", tip.trim()));
    } else if last.code.is_none() && last.details.is_empty() && !last.message.ends_with('.') {
        last.message.to_mut().extend([" ", text]);
    } else if !text.is_empty() {
        last.note(text);
    }
    Some(())
}
