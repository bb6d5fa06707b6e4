//! `rtk trust` and `rtk untrust`.

use std::ffi::OsString;

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_run::Exit;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{output, plugins};

pub const TRUST: Command = Command { name: "trust", definition: TrustArgs::command, run: trust };
pub const UNTRUST: Command = Command { name: "untrust", definition: UntrustArgs::command, run: untrust };

/// Let this project's plugins.toml apply by itself, until it is edited, and notes that came with it be handed over
#[derive(Parser)]
#[command(name = "trust")]
struct TrustArgs {}

/// End the trust in this project
#[derive(Parser)]
#[command(name = "untrust")]
struct UntrustArgs {}

fn trust(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let TrustArgs {} = cli::parse(args);
    let app = App::with_flags(flags);
    let (trust, path) = (app.trust()?, plugins::project_path(&app).unwrap_or_default());
    let text = plugins::read(&path)?;
    let what = match text.clone() {
        Some(text) => {
            let file = plugins::parse(&path, text)?.file;
            let programs: Vec<_> =
                file.programs().map(|program| program.escape_debug().to_string()).collect();
            format!("plugins for {}", programs.join(", "))
        }
        None => "it has no plugins.toml".into(),
    };
    trust.grant(text).context("cannot store the trust")?;
    output::say(format_args!("trusted {}: {what}", app.project_name()))?;
    Ok(Exit::SUCCESS)
}

fn untrust(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let UntrustArgs {} = cli::parse(args);
    let app = App::with_flags(flags);
    let state = if app.trust()?.revoke()? { "is no longer trusted" } else { "was not trusted" };
    output::say(format_args!("{} {state}", app.project_name()))?;
    Ok(Exit::SUCCESS)
}
