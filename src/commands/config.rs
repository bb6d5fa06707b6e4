//! `rtk config`: shows and edits the settings.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use clap::{Parser, Subcommand};
use rtk_cli::output;
use rtk_config::{SettingsFile, show, transfer, value};
use rtk_run::Exit;
use rtk_settings::{Key, Owner, Scope};
use serde_json::Value;

use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("config", Args, run);

/// Show and change settings, deny patterns and secret patterns
#[derive(Parser)]
#[command(name = "config", args_conflicts_with_subcommands = true)]
struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    form: Form,
}

#[derive(Subcommand)]
enum Action {
    /// Print each value and where it came from. This is the default
    Show(Form),
    /// Print the value in force
    Get { key: String },
    /// Set a value in the global settings
    Set {
        key: String,
        /// A word, a number, true or false, or a list such as '["a", "b"]'
        #[arg(allow_hyphen_values = true)]
        value: String,
        #[command(flatten)]
        place: Place,
    },
    /// Take a key out of the global settings
    Unset {
        key: String,
        #[command(flatten)]
        place: Place,
    },
    /// Patterns of commands to refuse (guardrails.deny)
    #[command(subcommand)]
    Deny(Patterns),
    /// Patterns of secrets to redact (redaction.patterns)
    #[command(subcommand)]
    Dlp(Patterns),
    /// Print the global settings as JSON
    Export,
    /// Replace the global settings with exported ones, keeping a backup
    Import {
        /// Default: stdin
        #[arg(long, value_name = "FILE")]
        path: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
enum Patterns {
    /// Add a pattern
    Add(Pattern),
    /// Remove a pattern
    Remove(Pattern),
    /// Print the patterns in force, one a line
    List,
}

#[derive(clap::Args)]
struct Pattern {
    #[arg(allow_hyphen_values = true)]
    regex: String,
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
struct Form {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Place {
    /// In this project's .rtk.toml instead
    #[arg(long)]
    project: bool,
}

impl Place {
    fn owner(&self) -> Owner {
        if self.project { Owner::Project } else { Owner::User }
    }
}

fn run(app: &App, Args { action, form }: Args) -> anyhow::Result<Exit> {
    match action.unwrap_or(Action::Show(form)) {
        Action::Show(Form { json: true }) => {
            output::say(format_args!(
                "{:#}",
                show::json(&app.read_settings(), &Vec::from_iter(app.problems()))
            ))?;
        }
        Action::Show(_) => {
            print_in_force(app, &show::text(&app.read_settings(), |path| app.short_path(path))?)?
        }
        Action::Get { key } => {
            let value = (value::key(&key)?.get)(&app.settings);
            print_in_force(app, &(value.as_str().map_or_else(|| value.to_string(), String::from) + "\n"))?;
        }
        Action::Set { key, value, place } => set(app, value::key(&key)?, &value, place.owner())?,
        Action::Unset { key, place } => unset(app, value::key(&key)?, place.owner())?,
        Action::Deny(action) => patterns(app, value::key(value::DENY)?, action)?,
        Action::Dlp(action) => patterns(app, value::key(value::DLP)?, action)?,
        Action::Export => output::say(format_args!("{:#}", transfer::export(app.places.config.as_deref())?))?,
        Action::Import { path } => import(app, path.as_deref())?,
    }
    Ok(Exit::SUCCESS)
}

fn print_in_force(app: &App, text: &str) -> anyhow::Result<()> {
    app.problems().for_each(output::warn);
    Ok(output::to_stdout(text.as_bytes())?)
}

fn set(app: &App, key: &Key, typed: &str, owner: Owner) -> anyhow::Result<()> {
    ensure!(
        owner == Owner::User || key.scope != Scope::GlobalOnly,
        "a project may not set {}; leave out --project",
        key.name
    );
    let value = value::parse(key, typed)?;
    let changed = edit(app, owner, |[_, toml]| toml.set(key.name, &value))?;
    report(&format!("{} = {value}", key.name), changed)?;
    let origins = app.read_settings().origins;
    let last = origins.iter().rfind(|origin| origin.key == key.name && key.scope != Scope::Additive);
    if let Some(origin) = last.filter(|origin| origin.value != value) {
        output::warn(format_args!("here, {} sets it to {}", app.short_path(&origin.file), origin.value));
    }
    if key.name.starts_with("prices.") {
        // Only a warning: the model's price may be set next.
        rtk_accounts::Prices::new(&app.read_settings().settings).err().into_iter().for_each(output::warn);
    }
    Ok(())
}

/// For a command that has a setting of its own, and says itself what it did.
pub fn set_globally(app: &App, name: &str, value: &Value) -> anyhow::Result<()> {
    value::check(value::key(name)?, value)?;
    edit(app, Owner::User, |[_, toml]| toml.set(name, value)).map(drop)
}

fn unset(app: &App, key: &Key, owner: Owner) -> anyhow::Result<()> {
    let changed = edit(app, owner, |files| {
        let holds = |file: &&mut SettingsFile| file.get(key.name).is_ok_and(|held| held.is_some());
        files[1].document()?;
        files.iter_mut().filter(holds).try_for_each(|file| file.remove(key.name))
    })?;
    report(&format!("{} is unset", key.name), changed)
}

fn patterns(app: &App, key: &Key, action: Patterns) -> anyhow::Result<()> {
    match action {
        Patterns::List => {
            let list = (key.get)(&app.settings);
            print_in_force(app, &value::items(&list).map(|item| format!("{item}\n")).collect::<String>())
        }
        Patterns::Add(Pattern { regex, place }) => add(app, key, &regex, place.owner()),
        Patterns::Remove(Pattern { regex, place }) => remove(app, key, &regex, place.owner()),
    }
}

fn add(app: &App, key: &Key, pattern: &str, owner: Owner) -> anyhow::Result<()> {
    value::check_item(key, pattern)?;
    let changed = edit(app, owner, |[_, toml]| {
        let mut list = match toml.get(key.name)? {
            None => Vec::new(),
            Some(Value::Array(list)) => list,
            Some(_) => bail!("{}: {} is not a list", toml.path.display(), key.name),
        };
        if !list.contains(&pattern.into()) {
            list.push(pattern.into());
        }
        toml.set(key.name, &list.into())
    })?;
    if key.name == value::DENY && [r"\|", "[|]", "&&"].iter().any(|operator| pattern.contains(operator)) {
        output::warn("each command of a line is matched by itself, so no pattern matches across | or &&");
    }
    report(&format!("{} has `{pattern}`", key.name), changed)
}

fn remove(app: &App, key: &Key, pattern: &str, owner: Owner) -> anyhow::Result<()> {
    let changed = edit(app, owner, |files| {
        files[1].document()?;
        for file in files {
            for name in key.names() {
                let Ok(Some(Value::Array(mut list))) = file.get(name) else { continue };
                list.retain(|item| item != pattern);
                file.set(name, &list.into())?;
            }
        }
        Ok(())
    })?;
    let origins = app.read_settings().origins;
    let holder = origins
        .iter()
        .find(|origin| origin.key == key.name && value::items(&origin.value).any(|item| item == pattern));
    let elsewhere = holder.map(|origin| {
        let flag = if origin.owner == Owner::Project { "with" } else { "without" };
        format!("`{pattern}` is in {}; remove it there {flag} --project", app.short_path(&origin.file))
    });
    if changed.is_empty() {
        bail!(elsewhere.unwrap_or_else(|| format!("{} has no pattern `{pattern}`", key.name)));
    }
    elsewhere.into_iter().for_each(output::warn);
    report(&format!("{} no longer has `{pattern}`", key.name), changed)
}

fn report(state: &str, changed: Vec<String>) -> anyhow::Result<()> {
    let place = if changed.is_empty() { "already".into() } else { format!("in {}", changed.join(" and ")) };
    Ok(output::say(format_args!("{state} {place}"))?)
}

fn import(app: &App, path: Option<&Path>) -> anyhow::Result<()> {
    let source = path.map_or("stdin".into(), |path| path.display().to_string());
    let read = || transfer::parse(&rtk_files::input::whole(path.unwrap_or(Path::new("-")))?, path);
    let found = read().with_context(|| format!("nothing imported from {source}"))?;
    if !found.unknown.is_empty() {
        output::warn(format_args!("passed over unknown keys: {}", found.unknown.join(", ")));
    }
    let (file, backups) = transfer::import(folder(app, Owner::User)?, &found, output::warn)?;
    output::say(format_args!("imported {} setting(s) into {}", found.values.len(), app.short_path(&file)))?;
    for backup in backups {
        output::say(format_args!("backup: {}", app.short_path(&backup)))?;
    }
    let origins = rtk_settings::load(app.places.config.as_deref(), None).origins;
    for origin in origins.iter().filter(|origin| origin.name != origin.key) {
        let (name, file) = (&origin.name, app.short_path(&origin.file));
        output::warn(format_args!("{name} in {file} is another program's: it was kept, and still applies"));
    }
    Ok(())
}

fn folder(app: &App, owner: Owner) -> anyhow::Result<&Path> {
    match owner {
        Owner::User => app.places.config.as_deref().context("there is no settings folder: set HOME"),
        Owner::Project => app.project_root.as_deref().context("the working folder no longer exists"),
    }
}

/// Gives the files that changed.
fn edit(
    app: &App,
    owner: Owner,
    change: impl Fn(&mut [SettingsFile; 2]) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<String>> {
    let changed = rtk_config::edit(folder(app, owner)?, owner, output::warn, change)?;
    Ok(changed.iter().map(|path| app.short_path(path)).collect())
}
