//! `rtk proxy CMD…`

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_filters::Plan;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::execute;

pub const COMMAND: Command = Command { name: "proxy", definition: Args::command, run };

/// Run a command unfiltered. It is still counted, redacted and guarded
#[derive(Parser)]
#[command(name = "proxy")]
struct Args {
    /// The command and its arguments
    #[arg(value_name = "CMD", required = true, trailing_var_arg = true)]
    argv: Vec<OsString>,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let argv = cli::command_to_run(&COMMAND, args);
    Ok(execute::run_command(&App::with_flags(flags), argv, Plan::decline))
}
