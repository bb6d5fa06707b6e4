//! Replays the output in agents' transcripts through the filters. It runs nothing and stores nothing.
//!
//! A few threads read transcripts and hand each call to a thread per core, so one huge file is shared out too.

mod replay;
mod scan;
mod tally;
mod text;

use std::path::PathBuf;

use serde::Serialize;

pub use replay::Rules;
pub use scan::{Progress, Selection, Source, scan};
use tally::{Count, Row, Skipped, Tally};

/// The JSON's version. New fields keep it.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    version: u32,
    tokenizer: &'static str,
    /// `None` for all.
    project: Option<String>,
    since_days: Option<u32>,
    sources: Vec<Place>,
    conversations: u64,
    conversations_with_rtk: u64,
    conversations_in_other_projects: u64,
    commands: Commands,
    /// The reads, searches and MCP results that were replayed.
    tool_results: u64,
    tokens: Tokens,
    missed: Vec<Row>,
    opted_out: Vec<Row>,
    unfiltered: Vec<Row>,
    subagents: u64,
    subagents_without_map: u64,
    skipped_records: Skipped,
    unreadable: Vec<String>,
}

#[derive(Serialize)]
pub struct Place {
    pub agent: &'static str,
    pub path: String,
    pub files: usize,
}

/// Each command is in one of the parts of the total.
#[derive(Serialize)]
struct Commands {
    total: u64,
    replayed: u64,
    through_rtk: u64,
    opted_out: u64,
    cut_by_agent: u64,
    unfinished: u64,
}

/// Of the commands and other results that were replayed.
#[derive(Serialize)]
struct Tokens {
    received: u64,
    views: u64,
    instructions: u64,
    saved: i64,
}

pub struct Findings {
    tally: Tally,
    pub unreadable: Vec<(PathBuf, std::io::Error)>,
}

impl Findings {
    /// `shown` makes a path or a message fit to print.
    pub fn report(
        self,
        selection: &Selection,
        sources: Vec<Place>,
        instructions: &str,
        shown: impl Fn(&str) -> String,
    ) -> Report {
        let Self { tally, unreadable } = self;
        let (replayed, mut all) = (tally.replayed.commands, tally.replayed);
        all.add(tally.tools);
        let Count { received_tokens: received, view_tokens: views, .. } = all;
        let lacking_rtk = tally.conversations - tally.conversations_with_rtk;
        let instructions = match lacking_rtk {
            0 => 0,
            _ => lacking_rtk * rtk_tokens::count(instructions) as u64,
        };
        let Tally { through_rtk, cut_by_agent, unfinished, .. } = tally;
        let opted_out = tally.opted_out.commands();
        let mut unreadable: Vec<_> =
            unreadable.iter().map(|(path, error)| shown(&format!("{}: {error}", path.display()))).collect();
        unreadable.sort();
        Report {
            version: VERSION,
            tokenizer: rtk_tokens::TOKENIZER,
            project: selection.project.as_ref().map(|root| shown(&root.to_string_lossy())),
            since_days: selection.days,
            sources,
            conversations: tally.conversations,
            conversations_with_rtk: tally.conversations_with_rtk,
            conversations_in_other_projects: tally.elsewhere,
            commands: Commands {
                total: replayed + through_rtk + opted_out + cut_by_agent + unfinished,
                replayed,
                through_rtk,
                opted_out,
                cut_by_agent,
                unfinished,
            },
            tool_results: tally.tools.commands,
            tokens: Tokens {
                received,
                views,
                instructions,
                saved: received.cast_signed() - (views + instructions).cast_signed(),
            },
            missed: tally.missed.rows(|row| row.saved_tokens),
            opted_out: tally.opted_out.rows(|row| row.count.received_tokens.cast_signed()),
            unfiltered: tally.unfiltered.rows(|row| row.count.view_tokens.cast_signed()),
            subagents: tally.subagents,
            subagents_without_map: tally.subagents_without_map,
            skipped_records: tally.skipped,
            unreadable,
        }
    }
}

/// Redacted, on one line, and free of what a terminal would act on.
pub fn printable(redactor: &rtk_redact::Redactor, text: &str) -> String {
    let is_gap = |c: char| rtk_text::is_hidden(c) || c.is_whitespace();
    let redacted = redactor.redact_command(text);
    redacted.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
