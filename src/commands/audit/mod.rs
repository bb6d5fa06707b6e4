//! `rtk audit`: savings, recalls, redactions and refusals, as a summary and a Markdown file.

mod file;
mod markdown;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use clap::{CommandFactory, Parser};
use jiff::civil::Date;
use rtk_accounts::{Accounts, By, Entry, Figures, Group, Prices, Selection, TOKENIZER, grouped, money};
use rtk_run::Exit;
use serde_json::{Value, json};

use super::form::Form;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{accounts, output};

pub const COMMAND: Command = Command { name: "audit", definition: Args::command, run };
const MAX_REFUSALS: usize = 100;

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

struct Audit {
    today: Date,
    first_day: Option<Date>,
    project: Option<String>,
    prices: Prices,
    totals: Figures,
    commands: Vec<Group>,
    filters: Vec<Group>,
    projects: Vec<Group>,
    /// The latest.
    refusals: Vec<Entry>,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let is_for_stdout = args.output.as_os_str() == "-";
    let app = App::with_flags(flags);
    app.problems().for_each(output::warn);
    ensure!(!args.project || app.project_root.is_some(), "the working folder no longer exists");
    let selection = Selection { project: args.project.then(|| app.project_name()), ..Selection::default() };
    let prices = Prices::new(&app.settings)?;
    let audit = accounts::query(&app, |accounts| Audit::of(&app, accounts, &selection, &prices))?;
    if !app.settings.tracking {
        output::warn("tracking.enabled is false, so nothing new is counted");
    }

    if !is_for_stdout {
        file::write(&args.output, markdown::report(&audit), args.force).context("no report was written")?;
    }
    let written = (!is_for_stdout).then(|| args.output.display().to_string());
    match written {
        _ if args.form.is_json() => output::say(format_args!("{:#}", audit.json(written)))?,
        Some(file) => output::say(format_args!("{}\nWrote {file}", audit.summary()))?,
        None => output::to_stdout(markdown::report(&audit).as_bytes())?,
    }
    Ok(Exit::SUCCESS)
}

impl Audit {
    fn of(
        app: &App,
        accounts: &Accounts,
        selection: &Selection,
        prices: &Prices,
    ) -> Result<Self, rtk_accounts::Error> {
        // The report is made to be passed on, and a secret's pattern may be newer than the record.
        let redact = |text: &mut String| *text = app.redactor().redact_command(text);
        let by = |by| {
            let mut groups = accounts.by(by, selection)?;
            groups.iter_mut().for_each(|group| redact(&mut group.name));
            Ok::<_, rtk_accounts::Error>(groups)
        };
        let mut refusals = accounts.refusals(selection, MAX_REFUSALS)?;
        refusals.iter_mut().flat_map(|entry| [&mut entry.line, &mut entry.project]).for_each(redact);
        let mut project = selection.project.clone();
        project.iter_mut().for_each(redact);
        Ok(Self {
            today: accounts.today(),
            first_day: accounts.by_day(selection)?.first().map(|day| day.date),
            project,
            prices: prices.clone(),
            totals: accounts.totals(selection)?,
            commands: by(By::Command)?,
            filters: by(By::Filter)?,
            projects: by(By::Project)?,
            refusals,
        })
    }

    fn period(&self) -> String {
        match self.first_day {
            Some(first) if first < self.today => format!("{first} to {}", self.today),
            _ => self.today.to_string(),
        }
    }

    /// The net figure in a sentence's words, which say so if it is a loss.
    fn net(&self) -> String {
        let (all, mark) = (&self.totals, if self.totals.is_estimated() { "~" } else { "" });
        let share = all.saved_percent().map(|share| format!(" ({share:.1}% of raw)")).unwrap_or_default();
        let (tokens, price) = (grouped(all.saved()), money(self.prices.dollars(all.saved())));
        let loss = if all.saved() < 0 { "a loss: " } else { "" };
        format!("{loss}{mark}{tokens} tokens{share}, {mark}{price} at list price")
    }

    fn notes(&self) -> String {
        let mut notes = format!("Tokens are counted with {TOKENIZER}. ");
        if self.totals.is_estimated() {
            let estimated = grouped(self.totals.estimated_tokens);
            notes += &format!("~ marks what is partly estimated: {estimated} tokens had no text to count. ");
        }
        notes.trim_end().into()
    }

    fn summary(&self) -> String {
        let all = &self.totals;
        if all.is_empty() {
            return "Nothing is on record yet. `rtk init` sets an agent up; or try `rtk git status`.".into();
        }
        let charged = |count, tokens| format!("{} ({} tokens)", grouped(count), marked(tokens, all));
        let scope = if self.project.is_some() { "this project" } else { "all projects" };
        let rows = [
            ("Commands", grouped(all.runs)),
            ("Net saving", self.net()),
            ("Recalls", charged(all.recalls, all.recalled_tokens)),
            ("Re-runs", charged(all.reruns, all.rerun_tokens)),
            ("Redactions", grouped(all.redactions)),
            ("Refusals", grouped(all.refusals)),
        ];
        let rows: String = rows.iter().map(|(name, value)| format!("  {name:12}{value}\n")).collect();
        format!("Audit of {scope}, {}\n{rows}{}\n{}", self.period(), self.notes(), self.prices.basis())
    }

    fn json(&self, file: Option<String>) -> Value {
        let with_net = |mut row: Value, figures: &Figures| {
            row["saved_tokens"] = figures.saved().into();
            row["saved_usd"] = self.prices.dollars(figures.saved()).into();
            row
        };
        let rows = |groups: &[Group]| -> Value {
            groups.iter().map(|group| with_net(json!(group), &group.figures)).collect()
        };
        let refusal = |entry: &Entry| json!({"time": entry.time, "agent": entry.agent, "project": entry.project, "line": entry.line});
        json!({
            "file": file,
            "project": self.project,
            "since": self.first_day,
            "until": self.today,
            "tokenizer": TOKENIZER,
            "prices": self.prices,
            "totals": with_net(json!(self.totals), &self.totals),
            "commands": rows(&self.commands),
            "filters": rows(&self.filters),
            "projects": rows(&self.projects),
            "refusals": self.refusals.iter().map(refusal).collect::<Value>(),
        })
    }
}

/// One of the figures. The accounts do not say which of them holds the estimate, so any but a zero may.
fn marked(tokens: i64, figures: &Figures) -> String {
    format!("{}{}", if figures.is_estimated() && tokens != 0 { "~" } else { "" }, grouped(tokens))
}
