//! `rgt gc`.

use clap::Parser;
use rtk_cli::Host;
use rtk_provenance::Collected;
use rtk_run::Exit;
use serde_json::json;

use super::{Command, project, view};

pub const COMMAND: Command = command!("gc", Args, run);

/// Removes the stale values that nothing depends on. Run `rgt refresh` first
#[derive(Parser)]
#[command(name = "gc")]
struct Args {
    /// Also give the freed space back to the disk
    #[arg(long)]
    vacuum: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(host: &Host, args: Args) -> anyhow::Result<Exit> {
    let store = project::open_checked(host)?;
    let Collected { raw, derived } = store.collect()?;
    project::save_copy(host, &store);
    if args.vacuum {
        store.vacuum()?;
    }
    let (removed, kept) = (raw + derived, store.status()?.all.stale);
    drop(store);
    if args.json {
        view::print_json(&json!({"removed": removed, "raw": raw, "derived": derived, "stale_kept": kept}))?;
    } else {
        let kept = (kept > 0).then(|| format!("kept {kept} stale that others depended on"));
        view::print_lines(
            [format!("removed {removed} stale: {raw} raw, {derived} derived")].into_iter().chain(kept),
        )?;
    }
    Ok(Exit::SUCCESS)
}
