//! `rtk index run|status`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use rtk_cli::output;
use rtk_index::{Place, Status, Update};
use rtk_run::Exit;
use serde_json::json;

use crate::app::App;
use crate::cli::{Command, command};
use crate::codebase::Codebase;
use crate::embeddings;

pub const COMMAND: Command = command!("index", Args, run);

/// Build or inspect the code index. Queries keep it up to date by themselves
#[derive(Parser)]
#[command(name = "index")]
enum Args {
    /// Index what has changed, ahead of time. With a model, also make all vectors
    Run {
        #[command(flatten)]
        target: Target,
        /// Start from nothing
        #[arg(long)]
        rebuild: bool,
        /// Make vectors on one core at low priority, unless another process is making them
        #[arg(long)]
        background: bool,
    },
    /// Say what the index holds, without updating it
    Status(Target),
}

#[derive(clap::Args)]
struct Target {
    /// Anywhere in the project; default: the working folder
    path: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    match args {
        Args::Run { target, rebuild, background } => {
            let mut codebase = Codebase::at(app, target.path.as_deref())?;
            codebase.rebuild = rebuild;
            let (files, update, place) =
                codebase.query(|index| Ok((index.files()?.len(), index.update, index.place.clone())))?;
            anyhow::ensure!(
                place != Place::Temporary,
                "the index could not be stored, or another process is still writing it; queries work without it"
            );
            let Update { added, changed, removed } = update;
            let seconds = app.elapsed().unwrap_or_default().as_secs_f64();
            codebase.rebuild = false;
            let embedded = embeddings::fill(app, &codebase, background)?;
            if target.json {
                let mut report =
                    json!({ "files": files, "added": added, "changed": changed, "removed": removed });
                if let Some(chunks) = embedded {
                    report["embedded"] = chunks.into();
                }
                output::say(report)?;
            } else {
                output::say(format_args!(
                    "indexed {files} text files in {seconds:.1} s: {added} added, {changed} changed, {removed} removed"
                ))?;
                if let Some(chunks) = embedded {
                    let seconds = app.elapsed().unwrap_or_default().as_secs_f64() - seconds;
                    output::say(format_args!("embedded {chunks} chunks in {seconds:.1} s"))?;
                }
            }
        }
        Args::Status(target) => {
            let codebase = Codebase::at(app, target.path.as_deref())?;
            match codebase.with_options(|options| rtk_index::status(&codebase.root, options))? {
                status if target.json => {
                    output::say(json!({ "root": codebase.root.to_string_lossy(), "index": status }))?
                }
                Some(status) => output::say(describe(app, &status))?,
                None => output::say("no index yet: the first query builds it, or run rtk index run")?,
            }
        }
    }
    Ok(Exit::SUCCESS)
}

fn describe(app: &App, status: &Status) -> String {
    let list = |counts: &BTreeMap<String, u32>| {
        let mut counts: Vec<_> = counts.iter().collect();
        counts.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let counts: Vec<_> = counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
        if counts.is_empty() { "none".into() } else { counts.join(", ") }
    };
    let state = match status.pending {
        0 => "up to date".into(),
        pending => format!("{pending} files have changed; the next query takes them in"),
    };
    format!(
        "{} ({:.1} MB): {state}\n{} text files, {} lines\nparsed: {}\nskipped: {}",
        app.short_path(&status.path),
        status.database_bytes as f64 / 1e6,
        status.files,
        status.lines,
        list(&status.languages),
        list(&status.skipped)
    )
}
