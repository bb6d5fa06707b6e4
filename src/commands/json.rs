//! `rtk json`: a file's structure without its values.

use std::ffi::OsString;
use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_data::json::{self, Keys, Options};
use rtk_engine::OwnView;
use rtk_read::Input;
use rtk_redact::Mode;
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::digest;

pub const COMMAND: Command = Command { name: "json", definition: Args::command, run };

/// Print the structure of JSON or JSON Lines, without the values
#[derive(Parser)]
#[command(name = "json")]
struct Args {
    /// The file, or `-` for stdin
    file: PathBuf,
    /// How many levels of objects show their keys
    #[arg(short, long, value_name = "N", default_value_t = 8)]
    depth: usize,
    /// List the keys of maps too, instead of counting them
    #[arg(long)]
    all_keys: bool,
}

fn run(flags: Flags, words: &[OsString]) -> anyhow::Result<Exit> {
    let mut args: Args = cli::parse(words);
    let app = App::with_flags(flags);
    args.file = crate::near_paths::corrected(&app, &args.file)?;
    let own = OwnView::new(app.redactor());
    let name = if args.file.as_os_str() == "-" { "stdin".into() } else { args.file.display().to_string() };
    let view = structure(&own, &args).context(name)?;
    digest::finish(&app, &own, (COMMAND.name, words), &view, Exit::SUCCESS)
}

fn structure(own: &OwnView, args: &Args) -> anyhow::Result<String> {
    let mut text = Input::open(&args.file)?.text;
    text.detect()??;
    own.sample_input(text.fill_buf()?);
    // What is left of this limit tells how much was read.
    let mut text = text.take(u64::MAX);
    let keys = if args.all_keys { Keys::All } else { Keys::CollapseMaps };
    let view = json::structure(
        &mut text,
        Options { depth: args.depth, keys, redact: &|key| own.redact(key, Mode::Output) },
    )?;
    own.count_input((u64::MAX - text.limit()) as usize, 0);
    Ok(view)
}
