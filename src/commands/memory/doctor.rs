//! `rtk memory doctor`. It changes nothing.

use rtk_cli::findings::{Finding, broken, ok, report, warning};
use rtk_doctor::subagents::{self, SETUP};
use rtk_run::Exit;

use super::Target;
use crate::app::App;

pub fn run(app: &App, target: &Target) -> anyhow::Result<Exit> {
    let hooks = app.installs().and_then(|installs| subagents::check(app, &installs));
    let mut findings = hooks.unwrap_or_else(|error| vec![broken(format_args!("{error:#}"), SETUP)]);
    findings.push(
        index(app, target)
            .unwrap_or_else(|error| broken(format_args!("{error:#}"), "rtk memory refresh, in a project")),
    );
    Ok(Exit::Code(report(app, &findings)? as i32))
}

fn index(app: &App, target: &Target) -> anyhow::Result<Finding> {
    let codebase = target.open(app)?;
    Ok(match codebase.with_options(|options| rtk_index::status(&codebase.root, options))? {
        None => warning("no usable index yet, so the first subagent gets no map", "rtk memory refresh"),
        Some(status) => ok(format_args!(
            "index: {} text file(s), {} changed since, which the next map takes in",
            status.files, status.pending
        )),
    })
}
