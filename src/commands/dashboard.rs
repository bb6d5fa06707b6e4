//! `rtk dashboard`: the bill, the accounts and the logs, served to a browser.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::sync::{Mutex, PoisonError};

use clap::{CommandFactory, Parser};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rtk_accounts::gain::Since;
use rtk_accounts::{Accounts, Prices};
use rtk_bill::Cause;
use rtk_cli::output;
use rtk_dashboard::{Output, Scanned, Scans, Search, Server, Source};
use rtk_run::{BROWSER_OPENER, Exit};
use rtk_store::RecallError;
use serde_json::json;

use crate::app::{App, Flags};
use crate::cli::{self, Command};
use crate::{accounts, bill};

pub const COMMAND: Command = Command { name: "dashboard", definition: Args::command, run };

/// Serve a live page of the bill, of the savings, and of each command's raw output beside its view, on 127.0.0.1
#[derive(Parser)]
#[command(name = "dashboard")]
struct Args {
    /// The port to listen on. Without it, any free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

fn run(flags: Flags, args: &[OsString]) -> anyhow::Result<Exit> {
    let args: Args = cli::parse(args);
    let server = Server::listen(args.port.unwrap_or(0))?;
    output::say(server.url())?;
    output::warn("the dashboard is at this address until you press Ctrl-C");
    if !args.no_open
        && let Err(error) = open_browser(&server)
    {
        output::warn(format_args!("cannot run {} ({error}): open the address yourself", BROWSER_OPENER[0]));
    }
    server.serve(&Stores { flags, told: Mutex::default(), bills: Scans::default() })
}

fn open_browser(server: &Server) -> io::Result<()> {
    let mut opener = std::process::Command::new(BROWSER_OPENER[0]);
    rtk_run::spawn_detached(opener.args(&BROWSER_OPENER[1..]).arg(server.one_time_url()?))
}

/// Opened for each request, so that nothing is held while the page is idle.
struct Stores {
    flags: Flags,
    /// The notices that have been printed. The page asks every few seconds, and once is enough.
    told: Mutex<HashSet<String>>,
    bills: Scans,
}

impl Stores {
    fn query<T>(&self, queries: impl FnOnce(&Accounts) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let accounts = accounts::open_quietly(&App::with_flags(self.flags))?;
        for notice in accounts.notices() {
            if self.told.lock().unwrap_or_else(PoisonError::into_inner).insert(notice.to_string()) {
                output::warn(notice);
            }
        }
        accounts.at_once(|| queries(&accounts))
    }
}

impl Source for Stores {
    fn overview(&self, days: Option<u16>) -> anyhow::Result<serde_json::Value> {
        self.query(|accounts| Ok(rtk_accounts::overview(accounts, days)?))
    }

    fn bill(&self, days: Option<u16>) -> Option<Scanned> {
        let flags = self.flags;
        self.bills.latest(days, move || {
            let mut report = bill::report(&App::with_flags(flags), days.map(Since::Days), &mut |_, _| {})?;
            // The page does not show them, and they can be many thousands.
            report.by_conversation.clear();
            let causes = Cause::ALL.map(|cause| [cause.name(), cause.label()]);
            let today = TimeZone::system().to_datetime(Timestamp::now()).date();
            Ok(json!({"today": today, "causes": causes, "report": report}))
        })
    }

    fn history(&self, search: &Search) -> anyhow::Result<serde_json::Value> {
        let &Search { ref text, ref project, failed, days, page, last_id } = search;
        let search = rtk_accounts::Search { text, project: project.as_deref(), failed, days, page, last_id };
        self.query(|accounts| Ok(rtk_accounts::history(accounts, &search)?))
    }

    fn output(&self, id: &str, fold: Option<&str>) -> anyhow::Result<Output> {
        let logs = App::with_flags(self.flags).logs()?;
        let (id, raw) = match id.parse().and_then(|id| Ok((id, logs.open(id)?))) {
            Err(RecallError::Expired(_)) => return Ok(Output::Expired),
            Err(RecallError::Unknown(_)) => return Ok(Output::Unknown),
            found => found?,
        };
        let if_stored = |file: io::Result<File>| match file {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => file.map(Some),
        };
        let folded = if_stored(match fold.map(str::parse) {
            Some(Ok(fold)) => logs.open_view(fold),
            Some(Err(_)) => return Ok(Output::Unknown),
            None => logs.open_folded_view(id),
        })?;
        let is_folded = folded.is_some();
        let view = if is_folded { folded } else { if_stored(logs.open_view(id))? };
        Ok(Output::Stored { raw, view, is_folded })
    }

    fn metrics(&self) -> anyhow::Result<String> {
        let prices = Prices::new(&App::with_flags(self.flags).settings)?;
        self.query(|accounts| Ok(rtk_accounts::prometheus_text(accounts, &prices)?))
    }
}
