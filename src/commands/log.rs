//! `rtk log FILE|-`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_cli::output;
use rtk_engine::{ToolResult, UNNAMED};
use rtk_read::Input;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{execute, view};

pub const COMMAND: Command = Command { name: "log", definition: Args::command, run };

/// Print a log file with its repeats collapsed and its rare lines kept
#[derive(Parser)]
#[command(name = "log")]
struct Args {
    /// The file, or `-` for stdin
    #[arg(default_value = "-")]
    file: PathBuf,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let Args { file } = cli::parse(words);
    let app = App::with_flags(flags);
    let file = crate::near_paths::corrected(&app, &file)?;
    let name = || file.display().to_string();
    let mut log = Input::open(&file).with_context(name)?.text;
    // A log that looks binary, as one with a run of zeros after a crash does, is still worth filtering.
    let _ = log.detect().with_context(name)?;
    let command = format!("rtk log {}", execute::line_of(words));
    let mut plan = app.plan(app.policy(), UNNAMED);
    plan.is_requested = true;
    let result = ToolResult::new(&mut log, Some(0));
    view::of_captured(&app, &command, plan, result, &app.recipient(), &mut view::print).with_context(name)?;
    if let Some(encoding) = log.foreign_encoding() {
        output::warn(format_args!("{}: read as {}, shown as UTF-8", name(), encoding.name()));
    }
    Ok(Exit::SUCCESS)
}
