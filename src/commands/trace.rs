//! `rtk trace`.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_cli::output;
use rtk_index::graph::{self, TraceQuery};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::codebase::Codebase;

pub const COMMAND: Command = Command { name: "trace", definition: Trace::command, run };

/// Show what runs from a function, or the paths to another, with the source along the way
#[derive(Parser)]
#[command(name = "trace")]
struct Trace {
    /// Where to start, as in area, Shape.area or shapes.py:area
    #[arg(required = true, value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,
    /// Show the call paths that end here
    #[arg(long, value_name = "NAME", value_delimiter = ',', num_args = 1..)]
    to: Vec<String>,
    /// How many calls away to look; without it, as far as fits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: Option<u16>,
    /// Go the other way: show what leads here
    #[arg(long)]
    callers: bool,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Trace { names, to, depth, callers } = cli::parse(args);
    let app = App::with_flags(flags);
    let codebase = Codebase::at(&app, None)?;
    let query = TraceQuery { names: &names, to: &to, depth: depth.map(usize::from), callers };
    let trace = codebase
        .with_excerpt_options(|options| codebase.query(|index| graph::trace(index, &query, &options)))?;
    output::to_stdout(trace.text.as_bytes())?;
    Ok(if trace.is_found { Exit::SUCCESS } else { Exit::Code(1) })
}
