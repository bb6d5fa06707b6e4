//! Expires old logs and caches: on request as `rtk gc`, and in the background once a run finds it due.

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

use anyhow::Context as _;
use clap::{CommandFactory, Parser};
use rtk_cli::output;
use rtk_run::Exit;
use rtk_store::{Expired, LogWriter, MarkerNumbers};

use crate::accounts;
use crate::app::{App, Flags};
use crate::cli::{self, Command};

pub const COMMAND: Command = Command { name: "gc", definition: Args::command, run };
/// A conversation that resumes after this long is shown everything afresh.
const CONVERSATION_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// Expire raw logs and cached parses by age and total size. This also happens by itself
#[derive(Parser)]
#[command(name = "gc")]
struct Args {}

/// Starts the expiry of old logs in the background, if that is due.
pub fn close_log(log: LogWriter) {
    // Claude Code's sandbox ends every process with the command, so there the expiry is left to a hook.
    if std::env::var_os(rtk_install::claude::SANDBOX_VARIABLE).is_some() {
        log.close_deferring_expiry();
    } else if log.close() {
        start();
    }
}

pub fn start_if_due(app: &App) {
    if app.logs().is_ok_and(|logs| logs.claim_expiry()) {
        start();
    }
}

/// If it cannot start, a later run finds expiry due again.
fn start() {
    let Ok(mut rtk) = std::env::current_exe() else { return };
    // Expiry needs SQLite and the tokenizer, which would double the size of `rtk-shell`.
    if rtk.file_stem().is_some_and(|name| name == "rtk-shell") {
        rtk.set_file_name(format!("rtk{}", std::env::consts::EXE_SUFFIX));
    }
    let _ = rtk_run::spawn_detached(std::process::Command::new(rtk).arg("gc"));
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let Args {} = cli::parse(args);
    let mut app = App::with_flags(flags);
    // What was stored before tracking was turned off expires all the same.
    app.settings.tracking |= app.places.data.as_ref().is_none_or(|folder| folder.exists());
    if !app.settings.tracking {
        output::say("nothing is stored")?;
        return Ok(Exit::SUCCESS);
    }
    // Tokens can be counted only while the logs are there. If that fails, the disk must still not fill.
    if let Err(error) = settle_accounts(&app) {
        output::warn(format_args!("{error:#}"));
    }
    app.contexts()?.expire(CONVERSATION_AGE, SystemTime::now()).context("cannot expire old conversations")?;
    MarkerNumbers::expire(app.tracking_folder()?, CONVERSATION_AGE, SystemTime::now())
        .context("cannot expire the markers' numbers")?;
    crate::codebase::locations(&app).expire();
    app.parses()?.expire(SystemTime::now()).context("cannot expire the cached parses")?;
    let Expired { removed, removed_bytes, kept, kept_bytes } =
        app.logs()?.expire(SystemTime::now()).context("cannot expire the raw logs")?;
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    output::say(format_args!(
        "removed {removed} logs ({:.1} MB); kept {kept} ({:.1} MB)",
        megabytes(removed_bytes),
        megabytes(kept_bytes)
    ))?;
    Ok(Exit::SUCCESS)
}

fn settle_accounts(app: &App) -> anyhow::Result<()> {
    Ok(accounts::open(app)?.expire(&app.ledger()?, SystemTime::now())?)
}
