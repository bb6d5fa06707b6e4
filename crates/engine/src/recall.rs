//! Finds a log, and chooses lines of it.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use regex::bytes::Regex;
use rtk_store::{Event, Ledger, LogId, Record};

const BATCH_BYTES: usize = 64 << 10;

/// The latest log of this conversation, else of this project, else of anyone: several agents may share the store.
pub fn last_log(ledger: &Ledger, conversation: Option<&str>, project: &str) -> io::Result<Option<LogId>> {
    let records = ledger.recent()?;
    let is_run = |record: &&Record| record.event != Event::Recall && record.filter != Record::REFOLDED;
    let runs = || records.iter().filter(is_run).filter(|record| record.log.is_some());
    let run = runs()
        .find(|record| conversation.is_some() && record.session.as_deref() == conversation)
        .or_else(|| runs().find(|record| record.project == project))
        .or_else(|| runs().next());
    Ok(run.and_then(|record| record.log))
}

pub fn none_chosen(id: LogId, lines: usize) -> String {
    format!("no line chosen, of the {lines} read from log {id}")
}

/// Which lines of a log to give, numbered from 1.
pub struct Selection {
    pub grep: Option<Regex>,
    pub from: usize,
    pub to: Option<usize>,
    pub tail: Option<usize>,
}

impl Selection {
    /// Returns the number of lines read.
    pub fn print(
        &self,
        mut log: impl BufRead,
        print: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<usize> {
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
            if let Some(count) = self.tail {
                tail.push_back(line);
                tail.drain(..tail.len().saturating_sub(count));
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
