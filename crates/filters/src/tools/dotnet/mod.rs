//! .NET: the dotnet command, MSBuild and the test platform.

mod calls;
mod msbuild;
mod vstest;

use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::tool::{Family, Tool};

pub static FAMILY: Family = Family {
    name: ".NET",
    tools: &[
        Tool {
            programs: &["dotnet"],
            summary: "Each error and warning once, errors first, each failed test with its message, your own \
                      frames and its output, and the verdict. Restore progress and passing tests are dropped",
            classify: calls::dotnet,
        },
        Tool { programs: &["msbuild", "MSBuild"], summary: "As dotnet build", classify: calls::msbuild },
    ],
    formats: &[&TEST, &BUILD],
};

static BUILD: Filter =
    Filter::new("msbuild", msbuild::parse).detected_by(msbuild::detect).narrowed_by("name a project");
static TEST: Filter = Filter::new("dotnet-test", read_tests)
    .detected_by(vstest::detect)
    .narrowed_by("name tests with --filter");

/// Tests are read first, since what one prints may look like a build's output.
fn read_tests<'a>(input: &Input<'_, 'a>, report: &mut Report<'a>) {
    let mut run = report.draft();
    vstest::read(input.lines, &mut run);
    let outputs = if run.noise.is_empty() { msbuild::Outputs::Wanted } else { msbuild::Outputs::Incidental };
    run.reread(|lines, run| msbuild::read(lines, outputs, run));
    report.append(run);
}
