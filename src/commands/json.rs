//! `rtk json`: a file's structure without its values.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_data::json::{self, Keys, Options};
use rtk_run::Exit;

use super::read::input::Input;
use crate::app::Flags;
use crate::cli::{self, Command};
use crate::digest::Digest;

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
    let args: Args = cli::parse(words);
    let digest = Digest::new(flags);
    let name = if args.file.as_os_str() == "-" { "stdin".into() } else { args.file.display().to_string() };
    let view = structure(&digest, &args).context(name)?;
    digest.finish(COMMAND.name, words, &view, Exit::SUCCESS)
}

fn structure(digest: &Digest, args: &Args) -> anyhow::Result<String> {
    let mut text = Input::open(&args.file)?.text;
    text.detect()??;
    // What is left of this limit tells how much was read.
    let mut text = text.take(u64::MAX);
    let keys = if args.all_keys { Keys::All } else { Keys::CollapseMaps };
    let view =
        json::structure(&mut text, Options { depth: args.depth, keys, redact: &|key| digest.redact(key) })?;
    digest.count_raw((u64::MAX - text.limit()) as usize);
    Ok(view)
}
