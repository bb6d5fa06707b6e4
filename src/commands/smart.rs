//! `rtk smart FILE`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::digest;

pub const COMMAND: Command = Command { name: "smart", definition: Args::command, run };

/// Summarise a file in two lines, from its structure and its own documentation
#[derive(Parser)]
#[command(name = "smart")]
struct Args {
    /// The file, or `-` for stdin
    file: PathBuf,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let Args { file } = cli::parse(words);
    let app = App::with_flags(flags);
    let file = crate::near_paths::corrected(&app, &file)?;
    let reading = digest::reading(&app);
    let [what, about] = rtk_read::summary(&reading, &file).with_context(|| file.display().to_string())?;
    let text = format!("{}: {what}\n{about}\n", file.display());
    digest::finish(&app, &reading.view, (COMMAND.name, words), &text, Exit::SUCCESS)
}
