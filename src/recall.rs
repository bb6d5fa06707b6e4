//! Finds a raw log and chooses lines of it, for `rtk show-log` and the MCP server.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};

use anyhow::Context as _;
use regex::bytes::Regex;
use rtk_store::{Event, LogId, Record};

use crate::app::App;

const BATCH_BYTES: usize = 64 << 10;

/// Takes an id, or `last`.
pub fn open(app: &App, typed: &str) -> anyhow::Result<(LogId, impl BufRead + use<>)> {
    let id = if typed == "last" { last_log(app)? } else { typed.parse()? };
    Ok((id, BufReader::new(app.logs()?.open(id)?)))
}

/// A recall takes back some of what the view saved, so it goes in the ledger.
pub fn record(app: &App, id: LogId, arguments: &str, view_bytes: u64) {
    let command = format!("rtk show-log {arguments}");
    app.record(Event::Recall, &command, Record { log: Some(id), view_bytes, ..Record::default() });
}

pub fn none_chosen(id: LogId, lines: usize) -> String {
    format!("no line chosen, of the {lines} read from log {id}")
}

/// This conversation's latest, else this project's, else anyone's: several agents may share the store.
fn last_log(app: &App) -> anyhow::Result<LogId> {
    let (records, project) = (app.ledger()?.recent()?, app.project_name());
    let is_run = |record: &&Record| record.event != Event::Recall && record.filter != Record::REFOLDED;
    let runs = || records.iter().filter(is_run).filter(|record| record.log.is_some());
    runs()
        .find(|record| record.session.is_some() && record.session == app.session)
        .or_else(|| runs().find(|record| record.project == project))
        .or_else(|| runs().next())
        .and_then(|record| record.log)
        .context("there is no log yet: run a command through rtk first")
}

/// Which lines of a log to give, numbered from 1.
pub struct Selection {
    pub grep: Option<Regex>,
    pub from: usize,
    pub to: Option<usize>,
    pub tail: Option<usize>,
}

impl Selection {
    /// Gives the number of lines read.
    pub fn print(
        &self,
        mut log: impl BufRead,
        print: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> anyhow::Result<usize> {
        let (mut tail, mut batch, mut line) = (VecDeque::new(), Vec::new(), Vec::new());
        let mut number = 0;
        while self.to != Some(number) && log.read_until(b'\n', &mut line)? > 0 {
            number += 1;
            let mut line = std::mem::take(&mut line);
            if number < self.from {
                continue;
            }
            if let Some(pattern) = &self.grep {
                let text = String::from_utf8_lossy(&line);
                if !pattern.is_match(rtk_text::without_colour(text.trim_end_matches(['\n', '\r'])).as_bytes())
                {
                    continue;
                }
                line.splice(..0, format!("{number}:").into_bytes());
            }
            if let Some(most) = self.tail {
                tail.push_back(line);
                tail.drain(..tail.len().saturating_sub(most));
            } else {
                batch.append(&mut line);
                if batch.len() >= BATCH_BYTES {
                    print(&std::mem::take(&mut batch))?;
                }
            }
        }
        batch.extend(tail.into_iter().flatten());
        print(&batch)?;
        Ok(number)
    }
}

/// Agents paste text such as `error[E0308]` or `parse(`, and write grep's `a\|b`: all of these match.
pub fn pattern(typed: &str) -> Result<Regex, regex::Error> {
    let literal = regex::escape(typed);
    Regex::new(&format!("{literal}|(?:{})", typed.replace("\\|", "|"))).or_else(|_| Regex::new(&literal))
}
