//! `rtk bill`

use std::io::{self, IsTerminal};

use clap::Parser;
use rtk_accounts::gain::Since;
use rtk_cli::output;
use rtk_run::Exit;

use super::form::Form;
use crate::app::App;
use crate::bill;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("bill", Args, run);
const ERASE_LINE: &str = "\r\x1b[K";
const BAR_CHARS: usize = 25;

/// Show where the money went, from your agents' own usage records. It stores and sends nothing
#[derive(Parser)]
#[command(name = "bill")]
struct Args {
    /// Only from this local day on: a date (2026-12-01), or a number of days (7, 7d) or weeks (2w), today included
    #[arg(long, value_name = "WHEN", value_parser = Since::parse)]
    since: Option<Since>,
    #[command(flatten)]
    form: Form,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    app.problems().for_each(output::warn);
    let is_watched = io::stderr().is_terminal();
    let mut drawn = None;
    let report = bill::report(app, args.since, &mut |done, total| {
        let percent = (100 * done / total.max(1)).min(100) as usize;
        if is_watched && drawn.replace(percent) != Some(percent) {
            let (bar, megabytes) = ("#".repeat(percent * BAR_CHARS / 100), total as f64 / 1e6);
            let line = format!(
                "{ERASE_LINE}Reading transcripts [{bar:<BAR_CHARS$}] {percent}% of {megabytes:.1} MB"
            );
            let _ = output::to_stderr(line.as_bytes());
        }
    })?;
    if drawn.is_some() {
        let _ = output::to_stderr(ERASE_LINE.as_bytes());
    }
    if args.form.is_json() {
        output::say(serde_json::to_string_pretty(&report)?)?;
    } else {
        output::to_stdout(report.to_string().as_bytes())?;
    }
    Ok(Exit::SUCCESS)
}
