//! Parses flags, and turns a command's result into an exit status.

use std::ffi::OsString;
use std::io;

use rtk_run::Exit;

/// The status for a wrong use of the program itself, as clap gives it.
pub const USAGE: Exit = Exit::Code(2);

/// Replace rtk, rtk-shell and rgt with the latest release, once its checksum and attestation are verified
#[derive(clap::Parser)]
#[command(name = "update")]
pub struct UpdateArgs {
    /// Only say whether there is a newer release
    #[arg(long)]
    pub check: bool,
    /// Do not ask. Needed without a terminal
    #[arg(short, long)]
    pub yes: bool,
    /// Install this release, even if it is older or a pre-release
    #[arg(long, value_name = "TAG")]
    pub version: Option<String>,
    /// Insecure: do not compare the download with checksums.txt
    #[arg(long)]
    pub skip_checksum: bool,
    /// Insecure: do not verify who built the download
    #[arg(long)]
    pub skip_attestation: bool,
}

/// A closed pipe ends quietly. Any other error is told, and exits 1.
pub fn exit_of(result: anyhow::Result<Exit>, warn: fn(String)) -> Exit {
    result.unwrap_or_else(|error| match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Exit::SUCCESS,
        _ => {
            warn(format!("{error:#}"));
            Exit::Code(1)
        }
    })
}

/// On `--help` or a mistake, clap prints and exits.
pub fn parse_for<Args: clap::Parser>(program: &str, definition: clap::Command, args: &[OsString]) -> Args {
    Args::from_arg_matches(&matches(program, definition, args)).unwrap_or_else(|error| error.exit())
}

pub fn matches(program: &str, definition: clap::Command, args: &[OsString]) -> clap::ArgMatches {
    let name = format!("{program} {}", definition.get_name());
    definition.bin_name(name).no_binary_name(true).get_matches_from(args)
}

/// The hidden command of `rtk` that does the work of `rgt update`, so that `rgt` needs no updater of its own.
pub const UPDATE_FOR_RGT: &str = "--update-for-rgt";
