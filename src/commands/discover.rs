//! `rtk discover`

use std::cmp::Reverse;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Context as _;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, value_parser};
use jiff::{SignedDuration, Timestamp};
use rtk_agents::Agent;
use rtk_cli::output;
use rtk_discover::{Place, Progress, Rules, Selection, Source};
use rtk_redact::Redactor;
use rtk_run::Exit;
use rtk_settings::MutatingPolicy;
use rtk_transcripts::{READERS, TranscriptReader};

use super::form::Form;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::plugins;

pub const COMMAND: Command = Command { name: "discover", definition: Args::command, run };
const ERASE_LINE: &str = "\r\x1b[K";

/// Show what rtk would have saved in your agents' past conversations. It runs, stores and sends nothing
#[derive(Parser)]
#[command(name = "discover")]
struct Args {
    /// All projects, instead of this one
    #[arg(short, long)]
    all: bool,
    /// Only the last DAYS days
    #[arg(long, value_name = "DAYS", value_parser = value_parser!(u32).range(1..))]
    since: Option<u32>,
    /// Only this agent's transcripts. May be repeated
    #[arg(long = "agent", value_name = "NAME", value_parser = agent_parser())]
    agents: Vec<&'static Agent>,
    #[command(flatten)]
    form: Form,
}

fn agent_parser() -> impl TypedValueParser<Value = &'static Agent> {
    let names =
        READERS.iter().map(|reader| PossibleValue::new(reader.agent.name).aliases(reader.agent.aliases));
    PossibleValuesParser::new(names).try_map(|name| rtk_agents::find(&name).ok_or("no such agent"))
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let mut app = App::with_flags(flags);
    app.problems().for_each(output::warn);
    let selection = selection(&args, &app)?;
    let rules = rules(&mut app);
    let shown = |text: &str| rtk_discover::printable(&rules.redactor, text);

    let (mut places, mut sources, mut unlisted) = (Vec::new(), Vec::new(), Vec::new());
    for &reader in READERS {
        let TranscriptReader { agent, .. } = reader;
        let is_chosen = args.agents.is_empty() || args.agents.iter().any(|chosen| chosen.name == agent.name);
        let Some(place) = app.with_environment(agent.transcripts).filter(|_| is_chosen) else { continue };
        let (files, problems) = reader.files(&place);
        places.push(Place { agent: agent.name, path: shown(&app.short_path(&place)), files: files.len() });
        sources.extend(files.into_iter().filter_map(|path| source(reader, path, &selection)));
        unlisted.extend(problems);
    }
    sources.sort_by_key(|source| Reverse(source.bytes));

    let is_watched = io::stderr().is_terminal();
    let status_line = |text: &str| {
        if is_watched {
            let _ = output::to_stderr(format!("{ERASE_LINE}{text}").as_bytes());
        }
    };
    let mut findings =
        rtk_discover::scan(&sources, &selection, &rules, |Progress { read_bytes, total_bytes }| {
            let percent = 100 * read_bytes / total_bytes.max(1);
            status_line(&format!("Reading transcripts: {percent}% of {:.1} MB", total_bytes as f64 / 1e6));
        });
    status_line("");
    findings.unreadable.extend(unlisted);

    let report = findings.report(&selection, places, rtk_install::guidance::ESSENTIALS, shown);
    if args.form.is_json() {
        output::say(serde_json::to_string_pretty(&report)?)?;
    } else {
        output::to_stdout(report.to_string().as_bytes())?;
    }
    Ok(Exit::SUCCESS)
}

fn rules(app: &mut App) -> Rules {
    let options = READERS.iter().map(|reader| {
        let agent = reader.agent;
        app.agent = Some(agent.name.into());
        let mut options = app.view_options();
        if agent.way == rtk_agents::Way::ReplacesOutput {
            options.max_bytes = options.max_bytes.min(agent.hooks.abilities.view_limit_bytes());
        }
        (agent.name, options)
    });
    let (options, files) = (options.collect(), plugins::automatic(app));
    Rules {
        options,
        // Transcripts hold what was never redacted, and reports get shared: this is on whatever the setting.
        redactor: Redactor::new(&app.settings.secret_patterns).0,
        excluded_commands: app.settings.excluded_commands.clone(),
        leaves_mutating: app.settings.mutating == MutatingPolicy::Leave,
        plugins: Box::new(move |commands| plugins::matching(&files, commands)),
    }
}

fn selection(args: &Args, app: &App) -> anyhow::Result<Selection> {
    let root = || app.project_root.clone().context("the working folder is gone; try --all");
    let start =
        |days: u32| Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(days))).ok();
    Ok(Selection {
        project: (!args.all).then(root).transpose()?,
        days: args.since,
        since: args.since.and_then(start),
    })
}

/// `None` for a file that was last written before the period. A database's journal may be newer than it.
fn source(reader: &'static TranscriptReader, path: PathBuf, selection: &Selection) -> Option<Source> {
    let file = path.metadata().ok()?;
    let written = file.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    let is_database = path.extension().is_some_and(|extension| extension == "db");
    (is_database || selection.covers(written)).then_some(Source { reader, path, bytes: file.len() })
}
