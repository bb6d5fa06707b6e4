//! `rgt completions`

use std::ffi::OsString;

use clap::CommandFactory;
use rtk_run::Exit;

use super::Command;
use rtk_cli::completion::Args;

pub const COMMAND: Command = Command { name: "completions", definition: Args::command, run };

fn run(args: &[OsString]) -> anyhow::Result<Exit> {
    super::parse::<Args>(args).generate(super::definition(), |_, script| script)
}
