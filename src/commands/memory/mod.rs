//! `rtk memory`, with the notes in one file and the map in a file a subcommand.

mod delta;
mod devenv;
mod doctor;
mod gain;
mod notes;
mod refresh;
mod setup;
mod watch;

use std::path::PathBuf;

use clap::Parser;
use rtk_run::Exit;

use super::map;
use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::Codebase;

pub const COMMAND: Command = command!("memory", Args, run);

/// Keep notes that outlive a conversation, and map the project for agents and their subagents
#[derive(Parser)]
#[command(name = "memory")]
enum Args {
    #[command(flatten)]
    Notes(notes::Args),
    /// The same as rtk map
    Explore(map::Args),
    /// List the files and public names that changed since the last map, delta or refresh
    Delta(delta::Args),
    /// Rebuild the index from nothing, and print the map
    Refresh(map::Args),
    /// Print each change as it happens, until interrupted
    Watch(watch::Args),
    /// Count the tokens of the source and of its map
    Gain(gain::Args),
    /// Install the hook that hands the map to every subagent, build the index, and check both
    Setup(setup::Args),
    /// Check the subagent hook and the index
    #[command(after_help = "Exit status: 0 healthy; 1 warnings; 2 something is broken")]
    Doctor(Target),
    /// Open a tmux session with the watcher and a health loop
    Devenv(devenv::Args),
}

#[derive(clap::Args)]
struct Target {
    /// A project, or a part of one; default: all of the working folder's project
    path: Option<PathBuf>,
}

impl Target {
    fn open<'c>(&self, app: &'c App) -> anyhow::Result<Codebase<'c>> {
        Codebase::at(app, self.path.as_deref())
    }
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    match args {
        Args::Notes(args) => notes::run(app, args),
        Args::Explore(args) => map::run(app, args),
        Args::Delta(args) => delta::run(app, &args),
        Args::Refresh(args) => refresh::run(app, &args),
        Args::Watch(args) => watch::run(app, &args),
        Args::Gain(args) => gain::run(app, &args),
        Args::Setup(args) => setup::run(app, &args),
        Args::Doctor(target) => doctor::run(app, &target),
        Args::Devenv(args) => devenv::run(app, &args),
    }
}
