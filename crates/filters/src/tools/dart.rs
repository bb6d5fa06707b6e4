//! `dart test` and `flutter test`, which print a status line whenever a test starts or ends.

use crate::filter::{Filter, Input, Outcome};
use crate::report::Report;
use crate::shapes::test_report::NO_TESTS;
use crate::text::is_number;
use crate::tool::{Call, Family, Prints, Tool};

static DART_TEST: Filter = Filter::new("dart-test", read).detected_by(detect);
static FORMATS: &[&Filter] = &[&DART_TEST];

const VERDICTS: &[&str] =
    &["All tests passed!", "Some tests failed.", "All tests skipped.", "All other tests passed!"];

pub static FAMILY: Family = Family {
    name: "Dart",
    tools: &[Tool {
        programs: &["dart", "flutter"],
        summary: "`test`: each test that failed, was skipped or printed something, with its output, and the verdict",
        classify: |command| {
            let reporter = command.flag_value(&["-r", "--reporter"]);
            let is_machine = reporter == Some("json") || command.has_flag(&["--machine"]);
            let prints = if is_machine { Prints::Machine } else { Prints::Formats(FORMATS) };
            let call = if command.has_flag(&["--update-goldens"]) { Call::mutating } else { Call::read_only };
            (command.operands(&[]).first() == Some(&"test")).then_some(call(prints))
        },
    }],
    formats: &[&DART_TEST],
};

/// The message of `00:04 +12 ~1 -2: message`.
fn message(line: &str) -> Option<&str> {
    let (status, message) = line.split_once(": ")?;
    let (time, counts) = status.split_once(" +")?;
    let is_status =
        time.split_once(':').is_some_and(|(minutes, seconds)| is_number(minutes) && is_number(seconds))
            && counts.split(' ').all(|count| is_number(count.trim_start_matches(['~', '-'])));
    is_status.then(|| message.trim_end())
}

fn detect(lines: &[&str]) -> bool {
    lines.iter().rev().take(5).any(|line| message(line).is_some_and(|message| VERDICTS.contains(&message)))
}

fn read<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let names_tests = report.is_verbose || input.command.flag_value(&["-r"]) == Some("expanded");
    for (at, &line) in input.lines.iter().enumerate() {
        let Some(text) = message(line) else {
            report.unknown(line);
            continue;
        };
        let next = input.lines.get(at + 1).map(|next| message(next));
        // A status line heads what its test prints. The last one holds the counts so far.
        let is_needed = match next {
            Some(Some(next)) => names_tests && next != text,
            Some(None) => true,
            None => input.outcome != Outcome::Running,
        };
        if text == "All tests skipped." {
            report.show_headline(format!("{} ({NO_TESTS})", line.trim_end()));
        } else if text.ends_with(" [E]") || VERDICTS.contains(&text) {
            report.show_headline(line.trim_end());
        } else if is_needed {
            report.show(line.trim_end());
        } else {
            report.noise(line);
        }
    }
}
