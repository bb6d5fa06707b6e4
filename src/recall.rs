//! Opens a log and records its recall, for `rtk show-log` and the MCP server.

use std::io::{BufRead, BufReader};

use anyhow::Context as _;
use rtk_store::{Event, LogId, Record};

use crate::app::App;

/// Takes an id, or `last`.
pub fn open(app: &App, typed: &str) -> anyhow::Result<(LogId, impl BufRead + use<>)> {
    let id = match typed {
        "last" => rtk_engine::recall::last_log(&app.ledger()?, app.session.as_deref(), &app.project_name())?
            .context("there is no log yet: run a command through rtk first")?,
        number => number.parse()?,
    };
    Ok((id, BufReader::new(app.logs()?.open(id)?)))
}

/// A recall takes back some of what the view saved, so it goes in the ledger.
pub fn record(app: &App, id: LogId, arguments: &str, view_bytes: u64) {
    let command = format!("rtk show-log {arguments}");
    app.record(Event::Recall, &command, Record { log: Some(id), view_bytes, ..Record::default() });
}
