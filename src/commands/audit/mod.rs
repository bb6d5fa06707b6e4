//! `rtk audit`: savings, recalls, redactions and refusals, as a summary and a Markdown file.

mod file;

use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use clap::Parser;
use rtk_accounts::audit::Audit;
use rtk_accounts::{Prices, Selection};
use rtk_cli::output;
use rtk_run::Exit;

use super::form::Form;
use crate::accounts;
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("audit", Args, run);

/// Summarise savings, recalls, redactions and refusals, and write the full report as Markdown
#[derive(Parser)]
#[command(name = "audit")]
struct Args {
    /// Where to write the report; - prints it instead of the summary
    #[arg(short, long, value_name = "FILE", default_value = "rtk-audit.md")]
    output: PathBuf,
    /// Replace the file even if no audit wrote it
    #[arg(long)]
    force: bool,
    /// Only this project
    #[arg(short, long)]
    project: bool,
    #[command(flatten)]
    form: Form,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let is_for_stdout = args.output.as_os_str() == "-";
    app.problems().for_each(output::warn);
    ensure!(!args.project || app.project_root.is_some(), "the working folder no longer exists");
    let selection = Selection { project: args.project.then(|| app.project_name()), ..Selection::default() };
    let prices = Prices::new(&app.settings)?;
    let redactor = app.redactor();
    let audit = accounts::query(app, |accounts| {
        Audit::new(accounts, &selection, &prices, |text| redactor.redact_command(text))
    })?;
    if !app.settings.tracking {
        output::warn("tracking.enabled is false, so nothing new is counted");
    }

    if !is_for_stdout {
        file::write(&args.output, audit.markdown(), args.force).context("no report was written")?;
    }
    let written = (!is_for_stdout).then(|| args.output.display().to_string());
    match written {
        _ if args.form.is_json() => output::say(format_args!("{:#}", audit.json(written)))?,
        Some(file) => output::say(format_args!("{}\nWrote {file}", audit.summary()))?,
        None => output::to_stdout(audit.markdown().as_bytes())?,
    }
    Ok(Exit::SUCCESS)
}
