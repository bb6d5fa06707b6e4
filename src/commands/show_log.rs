//! `rtk show-log`: raw output again, never filtered.

use std::ffi::OsString;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_cli::output;
use rtk_engine::recall::{Selection, none_chosen, pattern};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::execute;
use crate::recall::{open, record};

pub const COMMAND: Command = Command { name: "show-log", definition: Args::command, run };
pub const RECALL: Command = Command { name: "recall", definition: recall_definition, run };

/// Print a command's raw output again, instead of running it again
#[derive(Parser)]
#[command(name = "show-log")]
struct Args {
    /// The id that a view ends with, or `last`
    #[arg(default_value = "last")]
    id: String,
    /// Only the lines that match this regular expression or hold this text, with their numbers
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    grep: Option<String>,
    /// The first line to print
    #[arg(long, value_name = "N", default_value_t = 1, hide_default_value = true)]
    from: usize,
    /// The last line to print
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Only the last N of the lines chosen
    #[arg(long, value_name = "N")]
    tail: Option<usize>,
}

fn recall_definition() -> clap::Command {
    Args::command().name("recall").about("Another name for show-log")
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(words);
    if let Some(to) = args.to.filter(|&to| to < args.from) {
        anyhow::bail!("--to {to} lies before --from {}", args.from);
    }
    let app = App::with_flags(flags);
    let (id, log) = open(&app, &args.id)?;
    let grep = args.grep.as_deref().map(pattern).transpose().context("--grep")?;
    let selection = Selection { grep, from: args.from, to: args.to, tail: args.tail };

    let mut view_bytes = 0;
    let printed = selection.print(log, &mut |text| {
        view_bytes += text.len() as u64;
        output::to_stdout(text)
    });
    record(&app, id, &execute::line_of(words), view_bytes);
    let lines = printed?;
    if view_bytes == 0 {
        output::warn(none_chosen(id, lines));
    }
    Ok(Exit::SUCCESS)
}
