//! `rgt rebind`.

use clap::Parser;
use rtk_cli::Host;
use rtk_run::Exit;

use super::{Command, project, refresh};

pub const COMMAND: Command = command!("rebind", Args, run);

/// Says which value takes a stale one's place, and refreshes
#[derive(Parser)]
#[command(name = "rebind")]
struct Args {
    /// The stale value's id
    old: String,
    /// The id of the value that states the same fact now
    new: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(host: &Host, args: Args) -> anyhow::Result<Exit> {
    let store = project::open_checked(host)?;
    store.rebind(&args.old, &args.new)?;
    refresh::refresh(host, store, args.json)
}
