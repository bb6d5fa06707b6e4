//! Rust: cargo and its subcommands, rustc and rustfmt.

mod build;
mod calls;
mod captured;
mod libtest;
mod messages;
mod nextest;
mod panic;
mod rustfmt;
mod status;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::tool::{Family, Tool};

pub static FAMILY: Family = Family {
    name: "Rust",
    tools: &[
        Tool {
            programs: &["cargo", "cross"],
            summary: "Errors with their source and fixes, warnings in a line or two, each failed test with \
                      its panic, one verdict for all suites, changed dependencies, and the files that fmt \
                      would change. Progress and passing tests are dropped",
            classify: calls::cargo,
        },
        Tool {
            programs: &["cargo-nextest", "cargo-clippy", "cargo-fmt"],
            summary: "As the cargo subcommand of that name",
            classify: calls::plugin,
        },
        Tool {
            programs: &["rustc", "rustdoc", "clippy-driver"],
            summary: "Errors with their source and fixes, warnings in a line or two",
            classify: calls::compiler,
        },
        Tool {
            programs: &["rustfmt"],
            summary: "With --check, the files and lines that would change",
            classify: calls::rustfmt,
        },
    ],
    formats: &[&NEXTEST, &TEST, &BUILD, &FMT, &PANIC],
};

static BUILD: Filter =
    Filter::new("cargo-build", read_run).detected_by(build::detect).narrowed_by("name a package with -p");
static TEST: Filter =
    Filter::new("cargo-test", read_run).detected_by(libtest::detect).narrowed_by("name a test");
static NEXTEST: Filter =
    Filter::new("cargo-nextest", read_run).detected_by(nextest::detect).narrowed_by("name a test");
static FMT: Filter = Filter::new("rustfmt", rustfmt::parse).detected_by(rustfmt::detect);
static PANIC: Filter = Filter::new("rust-panic", |input, report| panic::read(input.lines, report))
    .detected_by(panic::detect)
    .nested();

/// Parses a build and any tests after it. All three filters share this, since `cargo build && cargo test`
/// prints both, and a test's output may look like a build's.
fn read_run<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut tests = report.draft();
    if nextest::detect(input.lines) {
        nextest::read(input.lines, input.outcome, &mut tests);
    } else {
        tests.pass_on(input.lines);
    }
    tests.reread(|lines, tests| libtest::read(lines, input.outcome, tests));
    let ran_tests = !tests.noise.is_empty();
    let ending = if ran_tests { build::Ending::Implied } else { build::Ending::Stated };
    tests.reread(|lines, tests| build::read(&Input { lines, ..*input }, ending, tests));
    report.append(tests);
}
