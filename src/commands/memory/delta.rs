//! `rtk memory delta`

use rtk_cli::output;
use rtk_index::Place;
use rtk_index::map::{Baseline, FileDelta};
use rtk_run::Exit;
use serde_json::json;

use super::Target;
use crate::app::App;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(app: &App, args: &Args) -> anyhow::Result<Exit> {
    let (changes, is_stored) = (args.target.open(app)?).query_scope(|index, scope| {
        Ok((Baseline::catch_up(index, scope)?, index.place != Place::Temporary))
    })?;
    anyhow::ensure!(
        changes.is_some() || is_stored,
        "there is no earlier map to compare with, and nowhere to keep one"
    );
    match changes.as_deref() {
        _ if args.json => output::say(json!({ "changes": changes }))?,
        None => output::say("no earlier map to compare with; the next delta starts from here")?,
        Some([]) => output::say("no changes")?,
        Some(changes) => print(changes)?,
    }
    Ok(Exit::SUCCESS)
}

pub fn print(changes: &[FileDelta]) -> std::io::Result<()> {
    output::to_stdout(changes.iter().map(|change| format!("{change}\n")).collect::<String>().as_bytes())
}
