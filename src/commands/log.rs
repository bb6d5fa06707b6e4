//! `rtk log FILE|-`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::cli::{self, Command};
use crate::context::{Context, Flags};
use crate::execute;
use crate::viewer::{self, Captured, UNNAMED};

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
    let log: Box<dyn BufRead> = match file.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(&file).with_context(name)?)),
    };
    let context = Context::with_flags(flags);
    let command = format!("rtk log {}", execute::line_of(words));
    let captured = Captured { command: &command, status: 0, conversation: None };
    let mut plan = viewer::plan_for(&context, UNNAMED);
    plan.is_requested = true;
    captured.view(&context, plan, log, &mut viewer::print).with_context(name)?;
    Ok(Exit::SUCCESS)
}
