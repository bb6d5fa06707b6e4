//! Go: the go command and golangci-lint.

mod build;
mod goroutines;
mod lint;
mod packages;
mod test;

use rtk_sh::Invocation;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::tool::{Call, Family, Prints, Tool};

pub static FAMILY: Family = Family {
    name: "Go",
    tools: &[
        Tool {
            programs: &["go"],
            summary: "Compiler and vet messages, each failed test with its output, panics and races with the \
                      project's frames, coverage, benchmarks, and one verdict for all packages. Downloads \
                      and passing tests are counted",
            classify: go,
        },
        Tool {
            programs: &["golangci-lint"],
            summary: "Issues by linter, each with its place and without its source line",
            classify: golangci_lint,
        },
    ],
    formats: &[&TEST, &LINT, &BUILD],
};

static TEST: Filter =
    Filter::new("go-test", read_tests).detected_by(test::detect).narrowed_by("name a package, or use -run");
static BUILD: Filter =
    Filter::new("go-build", |input, report| build::read(input.lines, report)).detected_by(build::detect);
static PANIC: Filter = Filter::new("go-panic", |input, report| goroutines::read(input.lines, report));
static LINT: Filter =
    Filter::new("golangci-lint", lint::parse).detected_by(lint::detect).narrowed_by("name a package");

static TEST_RUN: &[&Filter] = &[&TEST];
static BUILD_RUN: &[&Filter] = &[&BUILD];
static PROGRAM_RUN: &[&Filter] = &[&BUILD, &PANIC];
static LINT_RUN: &[&Filter] = &[&LINT];

fn read_tests<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut own = report.draft();
    test::read(input, &mut own);
    own.reread(goroutines::read);
    own.reread(build::read);
    report.append(own);
}

fn go(command: &Invocation) -> Option<Call> {
    let operands = command.operands(&["-C"]);
    // `-n` and `-x` ask for the commands, `-list` for the names.
    let exact = command.has_flag(&["-json", "-n", "-x", "-list", "-h"]);
    let prints = |filters| if exact { Prints::Machine } else { Prints::Formats(filters) };
    Some(match operands.as_slice() {
        ["test", ..] => Call::mutating(prints(TEST_RUN)),
        ["vet", ..] if !command.has_flag(&["-fix", "-vettool"]) => Call::read_only(prints(BUILD_RUN)),
        ["mod", "graph" | "why" | "edit", ..] => Call::mutating(Prints::Machine),
        ["build" | "install" | "get" | "mod" | "work" | "vet", ..] => Call::mutating(prints(BUILD_RUN)),
        ["run", ..] => Call::mutating(Prints::Formats(PROGRAM_RUN)),
        ["doc", ..] => Call::read_only(Prints::Files).left_alone(),
        ["version" | "help", ..] => Call::read_only(Prints::Machine).left_alone(),
        ["env" | "list", ..] | ["tool", "cover" | "nm" | "objdump", ..] => Call::mutating(Prints::Machine),
        ["tool", "pprof" | "trace", ..] => Call::mutating(Prints::Machine).interactive(),
        _ => Call::mutating(Prints::Anything),
    })
}

fn golangci_lint(command: &Invocation) -> Option<Call> {
    let formatted = |arg: &String| arg.starts_with("--out-format") || arg.starts_with("--output.");
    let runs = command.operands(&["-c", "--config"]).first() == Some(&"run");
    Some(if !runs || command.args.iter().any(formatted) {
        Call::mutating(Prints::Machine)
    } else if command.has_flag(&["--fix"]) {
        Call::mutating(Prints::Formats(LINT_RUN))
    } else {
        Call::read_only(Prints::Formats(LINT_RUN))
    })
}
