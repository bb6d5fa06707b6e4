//! `rtk model pull`

use clap::Parser;
use rtk_cli::output;
use rtk_embed::MINI_LM;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::ProgressBar;

pub const COMMAND: Command = command!("model", Args, run);

/// Get the model that search uses in a build with `--features embeddings`
#[derive(Parser)]
#[command(name = "model")]
enum Args {
    /// Download all-MiniLM-L6-v2 (91 MB) from Hugging Face or HF_ENDPOINT, and check its hashes
    Pull,
}

fn run(app: &App, Args::Pull: Args) -> anyhow::Result<Exit> {
    anyhow::ensure!(rtk_embed::IS_BUILT_IN, rtk_embed::Error::NotBuilt);
    let folder = app.pulled_model_folder()?;
    rtk_files::create_private_folder(&folder)?;
    let bar = ProgressBar::new("downloading");
    let kilobytes = |done: usize, total: usize| bar.show(done / 1000, total / 1000);
    let bytes = rtk_embed::pull(&MINI_LM, &app.model_endpoint(), &folder, &kilobytes)?;
    let place = app.short_path(&folder);
    match bytes {
        0 => output::say(format_args!("the model in {place} is intact"))?,
        _ => output::say(format_args!(
            "downloaded {:.0} MB to {place}; next, in each project: rtk index run",
            bytes as f64 / 1e6
        ))?,
    }
    if !app.settings.model_folder.is_empty() {
        output::warn("it will not be used while embeddings.model_folder names another");
    }
    Ok(Exit::SUCCESS)
}
