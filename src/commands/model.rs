//! `rtk model pull`

use clap::Parser;
use rtk_cli::output;
use rtk_embed::RELEASES;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::ProgressBar;

pub const COMMAND: Command = command!("model", Args, run);

/// Get the model that lets search find code and notes by meaning
#[derive(Parser)]
#[command(name = "model")]
enum Args {
    /// Download all-MiniLM-L6-v2 (91 MB) from Hugging Face or HF_ENDPOINT, and check its hashes
    Pull,
}

fn run(app: &App, Args::Pull: Args) -> anyhow::Result<Exit> {
    pull(app).map(|()| Exit::SUCCESS)
}

/// Asks a person at a terminal whether to download the model, unless there is one or none is wanted.
pub fn offer(app: &App) -> anyhow::Result<()> {
    const OFFER: &str = "Optional: search can also find code by meaning, with a model that runs on this machine.\n  \
        download all-MiniLM-L6-v2 (91 MB), as `rtk model pull` does\n";
    let is_wanted = app.settings.embeddings && app.settings.model_folder.is_empty();
    if is_wanted && !matches!(app.model(), Ok(Some(_))) && output::user_agrees(OFFER)? {
        pull(app)?;
    }
    Ok(())
}

fn pull(app: &App) -> anyhow::Result<()> {
    let (folder, endpoint) = (app.pulled_model_folder()?, app.model_endpoint());
    rtk_files::create_private_folder(&folder)?;
    let agent = rtk_update::http_agent(&endpoint, crate::update::certificates()?.as_deref());
    let bar = ProgressBar::new("downloading");
    let kilobytes = |done: usize, total: usize| bar.show(done / 1000, total / 1000);
    let mut bytes = 0;
    for release in RELEASES {
        bytes += rtk_embed::pull(&agent, release, &endpoint, &folder, &kilobytes)?;
    }
    // This records that the files are right, which spares the first query the check.
    rtk_embed::pulled(RELEASES, &folder)?;
    let place = app.short_path(&folder);
    match bytes {
        0 => output::say(format_args!("the model in {place} is intact"))?,
        _ => output::say(format_args!(
            "downloaded {:.0} MB to {place}; a project's first search starts making its vectors, or run: rtk index run",
            bytes as f64 / 1e6
        ))?,
    }
    if !app.settings.model_folder.is_empty() {
        output::warn("it will not be used while embeddings.model_folder names another");
    } else if !app.settings.embeddings {
        output::warn("it will not be used while embeddings.enabled is false");
    }
    Ok(())
}
