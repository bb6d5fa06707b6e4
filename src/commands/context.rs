//! `rtk context`

use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};
use rtk_cli::output::say;
use rtk_notes::state_view;
use rtk_notes::{ItemKind, Store};
use rtk_run::Exit;
use serde_json::{json, to_value};

use crate::app::App;
use crate::cli::{Command, command};
use crate::notes;

pub const COMMAND: Command = command!("context", Args, run);

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

/// Keep tasks and decisions for the next conversation
#[derive(Parser)]
#[command(name = "context")]
struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the tasks and decisions
    Show {
        /// Those in the archive instead
        #[arg(long)]
        archived: bool,
        /// At most this many of each kind; JSON has all
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
    /// Add a task or a decision, and print its id
    Add {
        kind: Kind,
        /// The words, or - for stdin
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Mark a task as finished, or a decision as no longer holding
    Done {
        #[arg(value_parser = state_view::parse_id)]
        id: i64,
    },
    /// Move everything to the archive. Notes stay
    Clear,
    /// Merge duplicates, and move finished and old items to the archive, which `rtk memory search` covers
    Compact {
        /// The age at which an item is old
        #[arg(long, value_name = "DAYS", default_value_t = 30)]
        older_than: u64,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Task,
    Decision,
}

fn run(app: &App, Args { action, json }: Args) -> anyhow::Result<Exit> {
    let (text, data) = notes::here(app, |store| act(store, action))?;
    say(if json { data.to_string() } else { text })?;
    Ok(Exit::SUCCESS)
}

/// The reply as text and as JSON.
fn act(store: &Store, action: Action) -> anyhow::Result<(String, serde_json::Value)> {
    Ok(match action {
        Action::Show { archived, limit } => {
            let state = if archived { store.archive()? } else { store.state()? };
            let mut text = state_view::state(&state, limit, "raise --limit");
            if !archived && state.archived > 0 {
                text += &format!("\n[{} archived: rtk context show --archived]", state.archived);
            }
            (text, to_value(state)?)
        }
        Action::Add { kind, text } => {
            let kind = match kind {
                Kind::Task => ItemKind::Task,
                Kind::Decision => ItemKind::Decision,
            };
            let text = if text == ["-"] { notes::text_from_stdin(kind.name())? } else { text.join(" ") };
            let added = store.add_item(kind, &text)?;
            (state_view::added(&added), to_value(added)?)
        }
        Action::Done { id } => {
            let item = store.finish_item(id)?;
            (state_view::finished(&item), to_value(item)?)
        }
        Action::Clear => {
            let count = store.clear_state()?;
            (format!("archived {count}; kept 0"), json!({ "archived": count }))
        }
        Action::Compact { older_than } => {
            let compacted =
                store.compact_state(Duration::from_secs(older_than.saturating_mul(SECONDS_A_DAY)))?;
            (state_view::compacted(&compacted), to_value(compacted)?)
        }
    })
}
