//! `rtk err`, `rtk test` and `rtk summary`: narrower views, with the command's own status.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_filters::Focus;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{execute, shorthand};

pub const ERR: Command = Command {
    name: "err",
    definition: || Args::command().name("err").about("Run a command, and show only its errors and warnings"),
    run: |flags, args| run(&ERR, Focus::Problems, flags, args),
};

pub const TEST: Command = Command {
    name: "test",
    definition: || {
        Args::command().name("test").about("Run tests, and show only the failures and the verdict")
    },
    run: |flags, args| run(&TEST, Focus::Failures, flags, args),
};

pub const SUMMARY: Command = Command {
    name: "summary",
    definition: || {
        Args::command().name("summary").about("Run a command, and show its ends and errors in a few lines")
    },
    run: |flags, args| run(&SUMMARY, Focus::Summary, flags, args),
};

#[derive(Parser)]
struct Args {
    /// The command and its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    argv: Vec<OsString>,
}

fn run(command: &Command, focus: Focus, flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let argv = cli::command_to_run(command, args);
    let argv = shorthand::expand(argv).unwrap_or_else(|| argv.to_vec());
    let app = App::with_flags(flags);
    let mut plan = app.plan(app.policy(), &execute::line_of(&argv));
    plan.focus = focus;
    plan.force_filtering();
    Ok(execute::run_for_view(&app, &argv, plan))
}
