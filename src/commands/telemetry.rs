//! `rtk telemetry export`: the accounts as metrics, on stdout and nowhere else.

use clap::{Parser, Subcommand};
use rtk_accounts::Prices;
use rtk_cli::output;
use rtk_run::Exit;
use serde_json::json;

use super::form::Form;
use crate::accounts;
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("telemetry", Args, run);

/// Print rtk's figures as metrics. Nothing is ever sent anywhere
#[derive(Parser)]
#[command(name = "telemetry")]
struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print Prometheus text, with no command lines or paths
    Export(Form),
}

fn run(app: &App, Args { action: Action::Export(form) }: Args) -> anyhow::Result<Exit> {
    app.problems().for_each(output::warn);
    let prices = Prices::new(&app.settings)?;
    if form.is_json() {
        let metrics = accounts::query(app, |accounts| rtk_accounts::metrics(accounts, &prices))?;
        output::say(format_args!("{:#}", json!({ "metrics": metrics })))?;
    } else {
        let text = accounts::query(app, |accounts| rtk_accounts::prometheus_text(accounts, &prices))?;
        output::to_stdout(text.as_bytes())?;
    }
    Ok(Exit::SUCCESS)
}
