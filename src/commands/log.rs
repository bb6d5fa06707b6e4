//! `rtk log FILE|-`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use super::read::input::Input;
use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::viewer::{self, Captured, UNNAMED};
use crate::{execute, output};

pub const COMMAND: Command = Command { name: "log", definition: Args::command, run };

/// Print a log file with its repeats folded and its rare lines kept
#[derive(Parser)]
#[command(name = "log")]
struct Args {
    /// The file, or `-` for stdin
    #[arg(default_value = "-")]
    file: PathBuf,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let Args { file } = cli::parse(words);
    let name = || file.display().to_string();
    let mut log = Input::open(&file).with_context(name)?.text;
    // A log that looks binary, as one with a run of zeros after a crash does, is still worth folding.
    let _ = log.detect().with_context(name)?;
    let app = App::with_flags(flags);
    let command = format!("rtk log {}", execute::line_of(words));
    let captured = Captured { command: &command, status: 0, conversation: None };
    let mut plan = viewer::plan_for(&app, UNNAMED);
    plan.is_requested = true;
    captured.view(&app, plan, &mut log, &mut viewer::print).with_context(name)?;
    if let Some(encoding) = log.foreign_encoding() {
        output::warn(format_args!("{}: read as {}, shown as UTF-8", name(), encoding.name()));
    }
    Ok(Exit::SUCCESS)
}
