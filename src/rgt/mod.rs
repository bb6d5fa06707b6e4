//! The `rgt` command line. No clap definition is built until one is needed, as its hook runs after every read.

mod completions;
mod derive;
mod doctor;
mod find;
mod gc;
mod graph;
mod hook;
mod init;
mod installs;
mod project;
mod query;
mod record;
mod refresh;
mod status;
mod view;

use std::ffi::OsString;
use std::fmt::Display;

use rtk_run::Exit;

use crate::cli::{self, USAGE};
use crate::output;

pub struct Command {
    pub name: &'static str,
    pub definition: fn() -> clap::Command,
    /// Takes the words after the name.
    pub run: fn(&[OsString]) -> anyhow::Result<Exit>,
}

/// In the order of the help.
#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    record::COMMAND,
    find::COMMAND,
    derive::DERIVE,
    derive::VERIFY,

    status::COMMAND,
    refresh::COMMAND,
    query::COMMAND,
    graph::COMMAND,
    gc::COMMAND,
    completions::COMMAND,
    init::COMMAND,
    doctor::COMMAND,
    crate::update::RGT,
    hook::COMMAND,
];

pub fn main(args: &[OsString]) -> Exit {
    rtk_run::survive_size_limit();
    let Some(command) = COMMANDS.iter().find(|command| args.first().is_some_and(|name| name == command.name))
    else {
        // clap prints the help, the version or the complaint, and exits.
        definition().no_binary_name(true).get_matches_from(args);
        return USAGE;
    };
    cli::exit_of((command.run)(&args[1..]), warn)
}

pub fn parse<Args: clap::Parser>(args: &[OsString]) -> Args {
    cli::parse_for("rgt", Args::command(), args)
}

/// One line on stderr. If that is closed, there is nobody to tell.
pub fn warn(message: impl Display) {
    let _ = output::to_stderr(format!("rgt: {message}\n").as_bytes());
}

/// The whole tree, for the help and the reference.
pub fn definition() -> clap::Command {
    clap::Command::new("rgt")
        .bin_name("rgt")
        .version(env!("CARGO_PKG_VERSION"))
        .about(
            "Keeps where each number came from, whether the arithmetic holds, and whether it is still true",
        )
        .arg_required_else_help(true)
        .subcommands(COMMANDS.iter().map(|command| (command.definition)()))
}
