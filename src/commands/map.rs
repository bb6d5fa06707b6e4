//! `rtk map [PATH]`, also called `rtk memory explore`.

use std::path::PathBuf;

use clap::Parser;
use rtk_cli::output;
use rtk_index::map::{Baseline, DEFAULT_BUDGET};
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::Codebase;
use crate::project_map;

pub const COMMAND: Command = command!("map", Args, run);

/// Map the project: languages, entry points, main modules and their public names, how to build and test
#[derive(Parser)]
#[command(name = "map")]
pub struct Args {
    /// A project, or a part of one; default: all of the working folder's project
    pub(super) path: Option<PathBuf>,
    /// About the most that the map may take
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    budget: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    print(&Codebase::near(app, args.path.as_deref())?, &args)
}

pub fn print(codebase: &Codebase, args: &Args) -> anyhow::Result<Exit> {
    let map = codebase.query_scope(|index, scope| {
        if let Err(error) = Baseline::catch_up(index, scope) {
            output::warn(format_args!("the next delta will not start from here: {error}"));
        }
        project_map::draw(index, scope, args.budget)
    })?;
    if args.json {
        output::say(serde_json::to_string(&map)?)?;
    } else {
        output::to_stdout(map.to_string().as_bytes())?;
    }
    Ok(Exit::SUCCESS)
}
