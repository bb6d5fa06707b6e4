//! `rtk trust` and `rtk untrust`.

use anyhow::Context as _;
use clap::Parser;
use rtk_cli::output;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};
use crate::plugins;

pub const TRUST: Command = command!("trust", TrustArgs, trust);
pub const UNTRUST: Command = command!("untrust", UntrustArgs, untrust);

/// Let this project's plugins.toml apply by itself, until it is edited, and notes that came with it be handed over
#[derive(Parser)]
#[command(name = "trust")]
struct TrustArgs {}

/// End the trust in this project
#[derive(Parser)]
#[command(name = "untrust")]
struct UntrustArgs {}

fn trust(app: &App, _: TrustArgs) -> anyhow::Result<Exit> {
    let (trust, path) = (app.trust()?, plugins::project_path(app).unwrap_or_default());
    let text = plugins::read(&path)?;
    let what = match text.clone() {
        Some(text) => {
            let file = plugins::parse(&path, text)?.file;
            let programs: Vec<_> =
                file.programs().map(|program| program.escape_debug().to_string()).collect();
            format!("plugins for {}", programs.join(", "))
        }
        None => "it has no plugins.toml".into(),
    };
    trust.grant(text).context("cannot store the trust")?;
    output::say(format_args!("trusted {}: {what}", app.project_name()))?;
    Ok(Exit::SUCCESS)
}

fn untrust(app: &App, _: UntrustArgs) -> anyhow::Result<Exit> {
    let state = if app.trust()?.revoke()? { "is no longer trusted" } else { "was not trusted" };
    output::say(format_args!("{} {state}", app.project_name()))?;
    Ok(Exit::SUCCESS)
}
