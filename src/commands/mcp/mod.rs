//! `rtk mcp`

mod install;
mod start;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::app::Flags;
use crate::cli::{self, Command};

pub const COMMAND: Command = Command { name: "mcp", definition: Args::command, run };

/// Serve rtk to MCP clients
#[derive(Parser)]
#[command(name = "mcp")]
enum Args {
    /// Serve the tools on stdin and stdout
    Start(start::Args),
    Install(install::Args),
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    match cli::parse(args) {
        Args::Start(args) => start::run(args),
        Args::Install(args) => install::run(flags, args),
    }
}
