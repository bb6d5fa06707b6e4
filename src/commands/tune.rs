//! `rtk tune`

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::Parser;
use rtk_accounts::Prices;
use rtk_agents::{AGENTS, Scope, claude};
use rtk_cli::installs::{Installs, report};
use rtk_cli::output::{self, say};
use rtk_install::claude::tuning;
use rtk_install::{Installation, Rivals};
use rtk_redact::Redactor;
use rtk_run::Exit;
use rtk_transcripts::READERS;
use rtk_tune::{History, Plan, Report};
use serde_json::{Value, json};

use super::form::Form;
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("tune", Args, run);
const ERASE_LINE: &str = "\r\x1b[K";
const FROM_NOW_ON: &str =
    "It holds from Claude Code's next start. A running or resumed conversation keeps its opening.";

/// Show what the opening of each request costs (system prompt, tools, listings), and shrink it
#[derive(Parser)]
#[command(name = "tune")]
struct Args {
    /// Make the changes that take no ability away
    #[arg(long, conflicts_with_all = ["undo", "format", "json"])]
    apply: bool,
    /// Take those changes back
    #[arg(long, conflicts_with_all = ["format", "json"])]
    undo: bool,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    form: Form,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let installs = app.installs()?;
    if args.undo {
        let has_changed = undo(app, &installs, false)?;
        say(if has_changed { FROM_NOW_ON } else { "Nothing is tuned; nothing was changed." })?;
        return Ok(Exit::SUCCESS);
    }
    let history = history(app)?;
    let plan = Plan::new(&history);
    // Reports get shared, so this is on whatever the setting.
    let redactor = Redactor::new(&app.settings.secret_patterns).0;
    let report = Report::new(&history, &plan, |name| {
        let path = Path::new(name);
        rtk_discover::printable(
            &redactor,
            &if path.is_absolute() { app.short_path(path) } else { name.into() },
        )
    });
    let installation = installation(app, &json!(plan))?;
    if args.apply {
        apply(app, &installs, &installation, &report, args.yes)?;
    } else {
        let is_applied = installs.installer.choices(&installation.owner)?.is_some();
        if args.form.is_json() {
            let mut report = json!(report);
            report["is_applied"] = is_applied.into();
            say(serde_json::to_string_pretty(&report)?)?;
            return Ok(Exit::SUCCESS);
        }
        output::to_stdout(report.to_string().as_bytes())?;
        say(match is_applied {
            true => {
                "Claude Code is tuned. `rtk tune --apply` brings that up to date, and --undo takes it back."
            }
            false => "`rtk tune --apply` makes them, and --undo takes them back.",
        })?;
    }
    let others =
        AGENTS.iter().filter(|agent| agent.id != claude::AGENT.id && app.has_agent(agent, Scope::Global));
    let others: Vec<_> = others.map(|agent| agent.title).collect();
    if !others.is_empty() {
        say(format_args!(
            "rtk tune has nothing for {}: it measures and changes only Claude Code.",
            others.join(", ")
        ))?;
    }
    Ok(Exit::SUCCESS)
}

fn history(app: &App) -> anyhow::Result<History> {
    let reader = READERS.iter().find(|reader| reader.agent.id == claude::AGENT.id);
    let place = app.with_environment(claude::AGENT.transcripts);
    let files = reader.zip(place).map(|(reader, place)| reader.files(&place).0).unwrap_or_default();
    let is_watched = io::stderr().is_terminal();
    let status_line = |text: &str| {
        if is_watched {
            let _ = output::to_stderr(format!("{ERASE_LINE}{text}").as_bytes());
        }
    };
    let history = History::read(files, &Prices::new(&app.settings)?, |done, all| {
        status_line(&format!("Reading transcripts: {done} of {all}"));
    });
    status_line("");
    Ok(history)
}

fn installation(app: &App, plan: &Value) -> Result<Installation, rtk_install::Error> {
    app.with_environment(|environment| tuning::installation(environment, plan))
}

fn apply(
    app: &App,
    installs: &Installs,
    installation: &Installation,
    report: &Report,
    has_consent: bool,
) -> anyhow::Result<()> {
    anyhow::ensure!(
        app.with_environment(tuning::is_possible),
        "Claude Code would not load rtk's mod: its managed settings forbid mods, or its folder's path has a list \
         separator in it; nothing was changed"
    );
    let draft = installs.installer.install(installation, Rivals::Keep)?;
    if draft.changes().is_empty() {
        return Ok(say("Claude Code: already tuned; nothing was changed.")?);
    }
    output::to_stdout(format!("Claude Code:\n{}", report.changes()).as_bytes())?;
    anyhow::ensure!(
        has_consent || output::user_agrees(&report::change_lines(draft.changes(), true))?,
        "nothing was changed; --yes makes the changes without asking"
    );
    report::changes(&draft.apply()?, false)?;
    Ok(say(format_args!("{FROM_NOW_ON} `rtk tune --undo` takes it back."))?)
}

/// Says whether there was anything to take back.
pub fn undo(app: &App, installs: &Installs, is_dry_run: bool) -> anyhow::Result<bool> {
    let draft = installs.installer.uninstall(&installation(app, &Value::Null)?)?;
    if draft.changes().is_empty() {
        return Ok(false);
    }
    let changes = if is_dry_run {
        draft.changes().to_vec()
    } else {
        app.with_environment(tuning::remove_generated);
        draft.apply()?
    };
    say(format_args!("Claude Code: the tuning {} taken back.", if is_dry_run { "would be" } else { "is" }))?;
    report::changes(&changes, is_dry_run)?;
    Ok(true)
}
