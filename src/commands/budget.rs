//! `rtk budget`: the tool output that agents were shown this day and month, against the user's limits.

use clap::{Parser, Subcommand};
use rtk_accounts::limit_text;
use rtk_cli::output;
use rtk_run::Exit;
use rtk_settings::Amount;
use serde_json::json;

use super::config;
use super::form::Form;
use crate::accounts;
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("budget", Args, run);

/// Show the tokens that agents were shown this day and month, and their list price against a limit
#[derive(Parser)]
#[command(name = "budget", args_conflicts_with_subcommands = true)]
struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    form: Form,
}

#[derive(Subcommand)]
enum Action {
    /// Set the limit for a month. It is reported, and never stops a command
    Set {
        /// US dollars at list price, such as 50 or 2.50. 0 removes the limit
        #[arg(value_parser = parse_limit, allow_negative_numbers = true)]
        limit: Amount,
        /// The limit for a day instead
        #[arg(long)]
        daily: bool,
        #[command(flatten)]
        form: Form,
    },
}

fn parse_limit(typed: &str) -> Result<Amount, String> {
    let number = typed.strip_prefix('$').unwrap_or(typed).parse::<f64>();
    number.map_err(|_| "expected dollars, such as 50 or 2.50")?.try_into()
}

fn run(app: &App, Args { action, form }: Args) -> anyhow::Result<Exit> {
    let report = match action {
        Some(Action::Set { limit, daily, form }) => set(app, limit.get(), daily, &form)?,
        None => {
            app.problems().for_each(output::warn);
            let budget = accounts::budget(app)?;
            if form.is_json() { format!("{:#}", json!(budget)) } else { budget.text(app.settings.tracking) }
        }
    };
    output::say(report)?;
    Ok(Exit::SUCCESS)
}

fn set(app: &App, limit: f64, daily: bool, form: &Form) -> anyhow::Result<String> {
    let (key, period) = if daily { ("budget.daily_usd", "daily") } else { ("budget.monthly_usd", "monthly") };
    config::set_globally(app, key, &limit.into())?;
    Ok(match Some(limit).filter(|&limit| limit > 0.0) {
        limit if form.is_json() => format!("{:#}", json!({ "period": period, "limit_usd": limit })),
        Some(limit) => {
            format!("The {period} limit is {} of tool output at list price ({key}).", limit_text(limit))
        }
        None => format!("There is no {period} limit now ({key})."),
    })
}
