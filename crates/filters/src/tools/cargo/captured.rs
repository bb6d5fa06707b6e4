//! Turns a test's captured output into the detail of its failure.

use rtk_sh::Invocation;

use super::build::{self, Ending};
use super::panic::{self, Panic};
use crate::filter::{Input, Outcome};
use crate::generic;
use crate::report::Report;
use crate::shapes::test_report::Failure;

/// Of longer output before the panic, this many lines are kept at each end.
const LINES_AT_EACH_END: usize = 20;
/// The lines of an assertion's difference look alike, so only a long stretch is collapsed.
const MAX_UNCOLLAPSED: usize = 40;

pub(super) fn describe<'a>(failure: &mut Failure<'a>, lines: &[&'a str], report: &mut Report<'a>) {
    let mut own = report.draft();
    let first_panic = lines.iter().position(|line| Panic::parse(line).is_some());
    let (printed, rest) = lines.split_at(first_panic.unwrap_or(lines.len()));
    let (boilerplate, printed): (Vec<_>, Vec<_>) = printed.iter().partition(|line| is_boilerplate(line));
    boilerplate.into_iter().for_each(|line| own.noise(line));

    // A doctest that does not compile holds the compiler's messages.
    if build::detect(&printed) {
        let input = Input { lines: &printed, command: &Invocation::default(), outcome: Outcome::Unknown };
        build::read(&input, Ending::Stated, &mut own);
    } else {
        own.pass_on(&printed);
    }
    let mut detail = finish(&mut own);
    if report.may_omit && first_panic.is_some() && detail.len() > 3 * LINES_AT_EACH_END {
        let middle = LINES_AT_EACH_END..detail.len() - LINES_AT_EACH_END;
        own.omit(middle.len());
        detail.splice(middle.clone(), [format!("[… {} lines of output]", middle.len())]);
    }

    for (index, &line) in rest.iter().enumerate() {
        let is_own = |panic: &Panic| panic.thread == "main" || failure.name.ends_with(panic.thread);
        match Panic::parse(line) {
            Some(panic) if !is_own(&panic) => {
                own.show(format!("thread '{}' panicked at {}:", panic.thread, panic.place));
            }
            Some(panic) if index == 0 && detail.is_empty() => failure.location = Some(panic.place.into()),
            Some(panic) => own.show(format!("panicked at {}:", panic.place)),
            None => own.unknown(line),
        }
    }
    detail.extend(finish(&mut own));
    failure.detail = detail.into_iter().map(Into::into).collect();
    failure.omitted = own.omitted;
    report.noise.append(&mut own.noise);
}

/// Filters the report's lines, then removes and returns them.
fn finish(own: &mut Report) -> Vec<String> {
    own.reread(panic::read);
    own.reread(|lines, own| {
        if lines.len() > MAX_UNCOLLAPSED { generic::collapse(lines, own) } else { own.pass_on(lines) }
    });
    let text = own.text();
    own.blocks.clear();
    text.trim_matches('\n').lines().map(str::to_owned).collect()
}

/// What rustdoc puts around a doctest's panic.
fn is_boilerplate(line: &str) -> bool {
    matches!(line, "Test executable failed (exit status: 101)." | "stderr:" | "stdout:")
}
