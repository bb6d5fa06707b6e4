//! `rtk doctor`: checks that rtk works as installed, and says how to mend what does not. It changes nothing.

mod agents;
mod evidence;
mod notes;
mod probe;
mod surroundings;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
pub(super) use probe::Prober;
use rtk_cli::findings::{Health, report};

pub const COMMAND: Command = Command { name: "doctor", definition: Args::command, run };

/// Probe each installed hook, and see whether its agent calls it; check the stores, settings, plugins and PATH; and print the fix for each finding
#[derive(Parser)]
#[command(name = "doctor", after_help = "Exit status: 0 healthy, or warnings only; 1 something is broken")]
struct Args {}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Args {} = cli::parse(args);
    let app = &App::with_flags(flags);
    let installs = &app.installs()?;
    let mut findings = agents::check(app, installs)?;
    findings.extend(surroundings::path(installs));
    findings.extend(surroundings::settings(app));
    findings.extend(surroundings::plugins(app));
    findings.extend(surroundings::stores(app));
    findings.extend(notes::check(app));
    Ok(Exit::Code(i32::from(report(app, &findings)? == Health::Broken)))
}
