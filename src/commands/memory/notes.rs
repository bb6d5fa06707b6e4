//! The subcommands for notes, each a call of the store and its reply.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use rtk_cli::output;
use rtk_notes::Store;
use rtk_notes::view;
use rtk_run::Exit;
use serde::Serialize;
use serde_json::json;

use crate::app::App;
use crate::notes;

#[derive(clap::Subcommand)]
pub enum Args {
    /// Store a note, or overwrite it. Secrets are redacted
    Set {
        /// At most 200 bytes
        key: String,
        /// At most 65,536 bytes; - reads stdin
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// Show the note as possibly stale once this file or folder changes; default: those it had
        #[arg(long, value_name = "PATH", num_args = 1..)]
        about: Vec<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
    /// Print a note, or a thought that a search named
    #[command(after_help = "Exit status: 1, with the nearest keys, if there is no such note")]
    Get(Key),
    /// List the notes by key, with the start of each
    List {
        /// Only the keys that start with this
        prefix: Option<String>,
        /// Print at most so many; default: 100, or all with --json
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        #[command(flatten)]
        format: Format,
    },
    /// Search notes, thoughts and archived tasks and decisions, best first
    Search {
        /// Any text; no character has a special meaning
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[arg(hide = true)]
        rest: Vec<String>,
        /// Print at most so many
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
        #[command(flatten)]
        format: Format,
    },
    /// Delete a note. Its value stays in the history
    Delete(Key),
    /// Print every value that a note has had, the latest first
    History(Key),
    /// Print all notes, thoughts, tasks, decisions and earlier values as text that diffs well
    Export {
        /// Leave out overwritten and deleted values, as for an export that you share
        #[arg(long)]
        no_history: bool,
        #[command(flatten)]
        format: Format,
    },
    /// Add what an export holds; overwritten values stay in the history
    Import {
        /// Default: stdin
        file: Option<PathBuf>,
        #[command(flatten)]
        format: Format,
    },
}

#[derive(clap::Args)]
pub struct Key {
    key: String,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const LISTED: usize = 100;
const MORE: &str = "narrow it, or raise --limit";

pub fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    notes::here(app, |store| match args {
        Args::Set { key, value, about, format } => {
            let value = if value == "-" { notes::text_from_stdin("value")? } else { value };
            let about = about.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
            format.print(&store.set(&key, &value, &about)?, view::saved)
        }
        Args::Get(asked) => match store.get(&asked.key)? {
            Some(note) => asked.format.print(&note, view::note),
            None => asked.missing(store),
        },
        Args::List { prefix, limit, format } => {
            let limit = limit.unwrap_or(if format.json { usize::MAX } else { LISTED });
            format.print(&store.list(&prefix.unwrap_or_default(), limit)?, |it| view::listing(it, MORE))
        }
        Args::Search { query, rest, limit, format } => {
            let query = [vec![query], rest].concat().join(" ");
            format.print(&notes::search(app, store, &query, limit)?, |it| view::found(it, MORE))
        }
        Args::Delete(asked) if store.delete(&asked.key)? => asked
            .format
            .print(&json!({ "key": asked.key, "deleted": true }), |_| format!("deleted {}", asked.key)),
        Args::Delete(asked) => asked.missing(store),
        Args::History(asked) => match &*store.history(&asked.key)? {
            [] => asked.missing(store),
            versions => asked
                .format
                .print(&json!({ "key": asked.key, "versions": versions }), |_| view::history(versions)),
        },
        Args::Export { no_history, format } => {
            let mut export = store.export()?;
            if no_history {
                export.history.clear();
            }
            format.print(&export, |it| it.to_string().trim_end().into())
        }
        Args::Import { file, format } => {
            let file = file.as_deref().unwrap_or(Path::new("-"));
            let name = || if file == "-" { "stdin".into() } else { file.display().to_string() };
            let text =
                rtk_edit::text_of(&rtk_files::input::whole(file).with_context(name)?).with_context(name)?;
            format.print(&store.import(&text)?, view::imported)
        }
    })
}

impl Format {
    fn print<T: Serialize>(&self, data: &T, as_text: impl FnOnce(&T) -> String) -> anyhow::Result<Exit> {
        output::say(if self.json { serde_json::to_string(data)? } else { as_text(data) })?;
        Ok(Exit::SUCCESS)
    }
}

impl Key {
    fn missing(&self, store: &Store) -> anyhow::Result<Exit> {
        let nearest = store.nearest_keys(&self.key)?;
        if self.format.json {
            output::say(json!({ "key": self.key, "missing": true, "nearest": nearest }))?;
        } else {
            output::warn(view::missing(&self.key, &nearest));
        }
        Ok(Exit::Code(1))
    }
}
