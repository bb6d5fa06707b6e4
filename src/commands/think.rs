//! `rtk think`

use clap::Parser;
use rtk_cli::output;
use rtk_notes::view;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::notes;

pub const COMMAND: Command = command!("think", Args, run);

/// Store stdin as a thought that `rtk memory search` finds, without printing it back
#[derive(Parser)]
#[command(name = "think")]
struct Args {
    /// The thought, in place of stdin; at most 65,536 bytes
    text: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let text = match args.text.join(" ") {
        text if text.is_empty() || text == "-" => notes::text_from_stdin("thought")?,
        text => text,
    };
    let (id, redacted) = notes::here(app, |store| Ok(store.think(&text)?))?;
    if args.json {
        output::say(serde_json::json!({ "id": id, "redacted": redacted }))?;
    } else {
        output::say(format_args!("saved thought:{id}{}", view::redactions(redacted)))?;
    }
    Ok(Exit::SUCCESS)
}
