//! `rtk sync-rules`

use anyhow::Context as _;
use clap::Parser;
use rtk_cli::output;
use rtk_install::mirror::Source;
use rtk_run::Exit;

use crate::app::App;
use crate::cli::{Command, command};

pub const COMMAND: Command = command!("sync-rules", Args, run);

/// Mirror .cursor/rules into subprojects, keeping their own rules
#[derive(Parser)]
#[command(name = "sync-rules")]
struct Args {
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn run(app: &App, args: Args) -> anyhow::Result<Exit> {
    let (root, current) = app
        .project_root
        .as_deref()
        .zip(app.working_folder())
        .context("the working folder no longer exists")?;
    let source = Source::find(root, current)?;
    let (mut changes, mut has_failed) = (0, false);
    for folder in &source.subprojects {
        match source.mirror_into(folder, args.dry_run, output::say, output::warn) {
            Ok(count) => changes += count,
            Err(error) => {
                output::warn(format_args!("{error:#}"));
                has_failed = true;
            }
        }
    }
    let verb = if args.dry_run { "would change" } else { "changed" };
    output::say(format_args!("{}: {changes} file(s) {verb}", source.summary()))?;
    Ok(Exit::Code(has_failed.into()))
}
