//! `rtk status`

use clap::Parser;
use rtk_agents::{AGENTS, Agent, Scope, Way};
use rtk_cli::installs::{Installs, Status, Summary};
use rtk_cli::output;
use rtk_run::Exit;

use crate::accounts;
use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("status", Args, run);

/// Say what is installed for which agent, the profile, and the size of the stores
#[derive(Parser)]
#[command(name = "status")]
struct Args {}

fn run(app: &App, _: Args) -> anyhow::Result<Exit> {
    let installs = app.installs()?;
    let mut rows = vec![("rtk", format!("{} at {}", env!("CARGO_PKG_VERSION"), installs.binary.display()))];
    rows.extend(installations(app, &installs));
    rows.extend(settings(app));
    rows.extend(stores(app));
    rows.extend(notes(app));
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    rows.iter().try_for_each(|(label, text)| output::say(format_args!("{label:width$}  {text}")))?;
    Ok(Exit::SUCCESS)
}

type Row = (&'static str, String);

fn installations(app: &App, installs: &Installs) -> Vec<Row> {
    let (mut rows, mut profiles, mut without) = (Vec::new(), Vec::new(), Vec::new());
    for agent in AGENTS {
        let mut places = Vec::new();
        for &scope in installs.scopes() {
            let place = if scope == Scope::Global { "all projects" } else { "this project" };
            match installs.status(agent, scope) {
                Ok(status) if status.summary == Summary::NotInstalled => {}
                Ok(status) => {
                    places.push(format!("{place}: {}", standing(agent, &status)));
                    let profile = status.choices.and_then(|choices| choices.profile);
                    profiles.extend(profile.map(|profile| (profile.name(), agent.name)));
                }
                Err(_) => places.push(format!("{place}: unreadable, see `rtk doctor`")),
            }
        }
        if !places.is_empty() {
            rows.push((agent.title, places.join("; ")));
        } else if app.with_environment(agent.is_present) {
            without.push(agent.name);
        }
    }
    let is_uniform = profiles.len() == rows.len() && profiles.windows(2).all(|pair| pair[0].0 == pair[1].0);
    if !without.is_empty() {
        rows.push(("Not set up", format!("{}; run `rtk init -g`", without.join(", "))));
    } else if rows.is_empty() {
        rows.push(("Agents", "none set up; run `rtk init -g`".into()));
    }
    match installs.aliases_status().map(|status| status.summary) {
        Ok(Summary::NotInstalled) => {}
        Ok(Summary::Installed) => rows.push(("Aliases", "installed".into())),
        _ => rows.push(("Aliases", "need repair, see `rtk doctor`".into())),
    }
    let each: Vec<_> = profiles.iter().map(|(profile, agent)| format!("{profile} ({agent})")).collect();
    let profile = match profiles.first() {
        None => "none".into(),
        Some(&(profile, _)) if is_uniform => profile.into(),
        Some(_) => each.join(", "),
    };
    rows.push(("Profile", profile));
    rows
}

fn standing(agent: &Agent, status: &Status) -> String {
    let choices = status.choices.unwrap_or_default();
    let way = match agent.way {
        _ if status.summary == Summary::NeedsRepair => return "needs repair, see `rtk doctor`".into(),
        Way::ShellPrefix if choices.hooks => "shell prefix",
        Way::ReplacesOutput if choices.hooks => "replaces output",
        Way::Rewrites if choices.hooks => "rewrites",
        _ => "rules file",
    };
    format!("installed ({way}{})", if choices.enforce { ", enforced" } else { "" })
}

fn settings(app: &App) -> [Row; 2] {
    let mut files: Vec<_> =
        app.read_settings().origins.iter().map(|origin| app.short_path(&origin.file)).collect();
    files.dedup();
    let mut sources = if files.is_empty() { "defaults".into() } else { files.join(", ") };
    if let count @ 1.. = app.problems().count() {
        sources += &format!("; {count} problem(s), see `rtk doctor`");
    }
    let switch = |is_on: bool, patterns: &[String]| {
        let own =
            if patterns.is_empty() { String::new() } else { format!(" (+{} of your own)", patterns.len()) };
        format!("{}{own}", if is_on { "on" } else { "OFF" })
    };
    let settings = &app.settings;
    let redaction =
        switch(settings.redaction, if settings.redaction { &settings.secret_patterns } else { &[] });
    let guardrails = switch(settings.guardrails, &settings.denied_commands);
    [("Settings", sources), ("Protection", format!("redaction {redaction}, guardrails {guardrails}"))]
}

fn stores(app: &App) -> Vec<Row> {
    let (Some(folder), Ok(database)) = (&app.places.data, accounts::file(app)) else {
        return Vec::new();
    };
    let sizes =
        rtk_store::stores(folder, &database).map(|store| format!("{} {}", store.label, size(store.bytes())));
    let remark = if app.settings.tracking { "" } else { "; tracking is off" };
    vec![("Data", app.short_path(folder) + remark), ("Stores", sizes.join(", "))]
}

fn notes(app: &App) -> Option<Row> {
    let store = crate::notes::open(app, ".".as_ref()).ok().filter(|store| store.place().exists())?;
    let file = app.short_path(&store.place().file());
    let mut text = match store.inspect(false) {
        Ok(Some((notes, thoughts))) => format!("{notes} note(s) and {thoughts} thought(s) in {file}"),
        Ok(None) => format!("{file} is gone, and is restored on next use"),
        Err(_) => format!("{file} is unreadable, see `rtk doctor`"),
    };
    let copy = store.place().copy().filter(|copy| copy.exists());
    text.extend(copy.map(|copy| format!("; copy: {}", app.short_path(&copy))));
    Some(("Notes", text))
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
