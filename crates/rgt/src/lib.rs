//! The `rgt` command line. No clap definition is built until one is needed, as its hook runs after every read.

/// A [`Command`] whose function takes the loaded `Host` and its parsed flags.
macro_rules! command {
    ($name:literal, $args:ty, $run:path) => {
        $crate::Command {
            name: $name,
            definition: <$args as clap::CommandFactory>::command,
            run: |words| $run(&rtk_cli::Host::load(), $crate::parse(words)),
        }
    };
}

mod account;
mod check;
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
mod rebind;
mod record;
mod refresh;
mod status;
mod update;
mod view;

use std::ffi::OsString;
use std::fmt::Display;

use rtk_cli::args::{USAGE, exit_of, parse_for};
use rtk_cli::{Host, completion, output};
use rtk_run::Exit;

struct Command {
    name: &'static str,
    definition: fn() -> clap::Command,
    /// Takes the words after the name.
    run: fn(&[OsString]) -> anyhow::Result<Exit>,
}

/// In the order of the help.
#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    record::COMMAND,
    find::COMMAND,
    derive::DERIVE,
    derive::VERIFY,

    check::COMMAND,
    status::COMMAND,
    refresh::COMMAND,
    rebind::COMMAND,
    query::COMMAND,
    graph::COMMAND,
    gc::COMMAND,
    command!("completions", completion::Args, completions),
    init::COMMAND,
    doctor::COMMAND,
    update::COMMAND,
    hook::COMMAND,
];

pub fn main(args: &[OsString]) -> Exit {
    rtk_run::ignore_file_size_signal();
    let Some(command) = COMMANDS.iter().find(|command| args.first().is_some_and(|name| name == command.name))
    else {
        // clap prints the help, the version or the complaint, and exits.
        definition().no_binary_name(true).get_matches_from(args);
        return USAGE;
    };
    exit_of((command.run)(&args[1..]), warn)
}

fn completions(_: &Host, args: completion::Args) -> anyhow::Result<Exit> {
    args.generate(definition(), |_, script| script)
}

fn parse<Args: clap::Parser>(args: &[OsString]) -> Args {
    parse_for("rgt", Args::command(), args)
}

fn warn(message: impl Display) {
    output::warn_as("rgt", message);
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
