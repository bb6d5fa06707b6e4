//! The rule: what one ledger record is credited or charged, and to whom.

use std::collections::HashMap;

use rtk_store::{Event, Record};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Params, params, params_from_iter};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::command::Command;
use crate::measure::{self, Count};
use crate::summaries::{self, Summary};
use crate::sums::{Heading, Sums};
use crate::{Error, Figures, Kind, Sources};

/// The command that the maps handed to subagents are filed under.
pub const MAP_HOOK: &str = "project map hook";
/// The command and the filter that rtk's instructions are filed under.
pub const INSTRUCTIONS: &str = "instructions";
/// What one more request is taken to cost, in input tokens: a context of 50,000, read from the cache at a tenth.
pub const TURN_TOKENS: i64 = 5_000;
/// Views of a part that the agent chose. Without rtk it would have printed that part, not the file.
const EXCERPTS: [&str; 2] = ["symbol", "changes"];
const UNKNOWN: &str = "unknown";
/// Without a conversation to go by, a run is related to those of the last hour.
pub(crate) const NEAR_MS: i64 = 60 * 60 * 1000;
/// More than any text that an agent takes whole; it keeps a nonsensical record from swamping the sums.
const MAX_WHOLE_BYTES: u64 = 1 << 20;
/// A program that calls `rtk pipe --session` hands over a result that it was about to send, so only the highest limit
/// of any client is assumed for it.
const HARNESS_LIMIT_BYTES: usize = 50 << 10;
pub(crate) const DAY_MS: u64 = 24 * 60 * 60 * 1000;

/// An entry that a later record refers to.
struct Earlier {
    id: i64,
    time_ms: i64,
    view_tokens: i64,
    heading: Heading,
}

/// Enters records within one transaction.
pub(crate) struct Clerk<'c> {
    db: &'c Connection,
    sources: &'c Sources<'c>,
    pub sums: Sums,
    insert: String,
    /// By agent and project.
    instructions: HashMap<(String, String), Option<Count>>,
}

/// An entry that is not yet stored.
struct Posting<'p> {
    record: &'p Record,
    kind: Kind,
    heading: Heading,
    figures: Figures,
    identity: Option<i64>,
    /// The files that it is credited with, if it only sums them up.
    summarized: Vec<String>,
}

impl<'c> Clerk<'c> {
    pub fn new(db: &'c Connection, sources: &'c Sources<'c>, sums: Sums) -> Self {
        let insert = format!(
            "INSERT INTO entries ({}, time_ms, kind, project, agent, command, filter, session, line, status, \
             duration_ms, log, identity, is_shortened) VALUES ({}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            Figures::columns(str::to_owned),
            Figures::columns(|_| "?".into())
        );
        Self { db, sources, sums, insert, instructions: HashMap::new() }
    }

    pub fn enter(&mut self, record: &Record) -> Result<(), Error> {
        self.charge_instructions(record)?;
        let command = Command::of(&record.command);
        // A recall inside a wrapped line has its own record, as has a typed `rtk` that a hook sees afterwards.
        let is_echo = record.is_echo || command.recalls && command.is_rtks_own && record.log.is_none();
        let identity = xxh3_64_with_seed(record.project.as_bytes(), command.identity).cast_signed();
        let mut posting = Posting::new(record, &command.name, &record.filter);
        match record.event {
            Event::Recall => self.recall(&mut posting)?,
            Event::Refusal => (posting.kind, posting.figures.refusals) = (Kind::Refusal, 1),
            Event::Context => {
                let (_, text) = measure::raw_and_view(self.sources.logs, record, whole);
                let name = if record.filter == "map" { MAP_HOOK } else { &record.filter };
                posting = Posting::added(record, name, &record.filter, text);
            }
            Event::Passthrough => (posting.kind, posting.figures.passthroughs) = (Kind::Passthrough, 1),
            Event::Other => return Ok(()),
            _ if is_echo => return Ok(()),
            Event::Run | Event::Line | Event::Pipe | Event::Read | Event::Proxy => {
                self.run(&mut posting, &command, identity)?;
            }
        }
        self.post(posting)
    }

    fn run(&mut self, posting: &mut Posting, command: &Command, identity: i64) -> Result<(), Error> {
        let record = posting.record;
        let is_refold = record.filter == Record::REFOLDED;
        let is_own_read = record.event == Event::Read && command.name != "Read";
        // The limit on commands does not hold for a client's own tools, nor for a fold of what it has already cut.
        let is_tool =
            record.event == Event::Pipe && record.log.is_none() && record.estimated_raw_tokens.is_some();
        let is_whole = is_refold || is_tool || record.event == Event::Read && !is_own_read;
        let sent = |bytes| if is_whole { whole(bytes) } else { self.bytes_sent(record, bytes) };
        let cut_bytes = number(record.raw_bytes - sent(record.raw_bytes));
        let (mut raw, view) = measure::raw_and_view(self.sources.logs, record, sent);
        let views = || record.filter.split('+').filter(|_| is_own_read);
        if views().any(|name| EXCERPTS.contains(&name)) {
            raw = view;
        }
        let is_summary = record.view_bytes < record.raw_bytes
            && views().any(|name| name != "verbatim" && !EXCERPTS.contains(&name));
        // Without rtk its own commands would print nothing, so the cap on their output is no saving.
        if command.is_rtks_own && record.event != Event::Read && record.repeated_lines == 0 {
            raw = view;
        }
        let figures = &mut posting.figures;
        if is_refold
            && record.event == Event::Pipe
            && let Some(run) = self.latest_run(record, identity, false)?
        {
            posting.kind = Kind::Refold;
            return self.shorten(&run, raw.tokens - view.tokens);
        }
        figures.runs = 1;
        if record.event == Event::Proxy
            && let Some(run) = self.latest_run(record, identity, true)?
        {
            (figures.reruns, figures.rerun_tokens) = (1, view.tokens);
            figures.turn_tokens = TURN_TOKENS;
            figures.estimated_tokens = view.estimated();
            (posting.kind, posting.heading.filter) = (Kind::Rerun, run.heading.filter);
            return Ok(());
        }
        (figures.raw_tokens, figures.view_tokens) = (raw.tokens, view.tokens);
        figures.estimated_tokens = raw.estimated() + view.estimated();
        figures.cut_bytes = cut_bytes;
        posting.identity = Some(identity);
        match summaries::find(self.db, record, &command.files)? {
            Some(summary) if is_summary || summary.credit > 0 => self.follow(posting, summary, is_summary)?,
            None if is_summary => posting.summarized.clone_from(&command.files),
            _ => {}
        }
        Ok(())
    }

    /// A summary was credited with the whole file, so without rtk this read of it would not have been needed.
    fn follow(&self, posting: &mut Posting, summary: Summary, is_summary: bool) -> Result<(), Error> {
        let figures = &mut posting.figures;
        let taken = if is_summary { figures.raw_tokens } else { figures.raw_tokens.min(summary.credit) };
        figures.raw_tokens -= taken;
        figures.rerun_tokens = figures.view_tokens.min(taken);
        figures.view_tokens -= figures.rerun_tokens;
        figures.reruns = 1;
        figures.turn_tokens = if summary.is_followed { 0 } else { TURN_TOKENS };
        summary.take_back(self.db, if is_summary { 0 } else { taken })?;
        (posting.kind, posting.heading.filter) = (Kind::Rerun, summary.filter);
        Ok(())
    }

    fn bytes_sent(&self, record: &Record, bytes: u64) -> u64 {
        let is_for_harness =
            record.event == Event::Pipe && record.agent.is_none() && record.session.is_some();
        let limit = record.output_limit_bytes.or(is_for_harness.then_some(HARNESS_LIMIT_BYTES));
        (self.sources.bytes_sent)(record.agent.as_deref(), limit, record.status, bytes)
    }

    /// Charged to the run whose view fell short.
    fn recall(&self, posting: &mut Posting) -> Result<(), Error> {
        let record = posting.record;
        let count = measure::recall(self.sources.logs, record, self.bytes_sent(record, record.view_bytes));
        let figures = &mut posting.figures;
        (figures.recalls, figures.recalled_tokens, figures.turn_tokens) = (1, count.tokens, TURN_TOKENS);
        (posting.kind, figures.estimated_tokens) = (Kind::Recall, count.estimated());
        match self.latest("log = ?1 AND kind != 'recall'", [log_number(record)])? {
            Some(run) => posting.heading = Heading { agent: posting.heading.agent.clone(), ..run.heading },
            None => posting.heading.filter = UNKNOWN.into(),
        }
        Ok(())
    }

    /// Once for each conversation. Where the agent names none, once a day in each project.
    fn charge_instructions(&mut self, record: &Record) -> Result<(), Error> {
        let Some(agent) = &record.agent else { return Ok(()) };
        let daily = || format!("{} {}", record.time_ms / DAY_MS, record.project);
        let conversation = format!("{agent}\n{}", record.session.clone().unwrap_or_else(daily));
        let mut insert = self.db.prepare_cached("INSERT OR IGNORE INTO conversations VALUES (?)")?;
        if insert.execute([xxh3_64_with_seed(conversation.as_bytes(), 0).cast_signed()])? == 0 {
            return Ok(());
        }
        let text = *self.instructions.entry((agent.clone(), record.project.clone())).or_insert_with(|| {
            (self.sources.instructions)(agent, &record.project).map(|text| Count::of_text(&text))
        });
        let Some(text) = text else { return Ok(()) };
        let record = Record {
            time_ms: record.time_ms,
            project: record.project.clone(),
            agent: record.agent.clone(),
            session: record.session.clone(),
            command: INSTRUCTIONS.into(),
            ..Record::default()
        };
        self.post(Posting::added(&record, INSTRUCTIONS, INSTRUCTIONS, text))
    }

    /// The last run of the same command in this conversation, or lately if either has none.
    fn latest_run(&self, record: &Record, identity: i64, shortened: bool) -> Result<Option<Earlier>, Error> {
        let since = number(record.time_ms) - NEAR_MS;
        self.latest(
            "identity = ?1 AND time_ms >= ?3 - 24 * 60 * 60 * 1000 AND is_shortened >= ?4 \
             AND (session = ?2 OR (session IS NULL OR ?2 IS NULL) AND time_ms >= ?3)",
            params![identity, record.session, since, shortened],
        )
    }

    fn latest(&self, condition: &str, values: impl Params) -> Result<Option<Earlier>, Error> {
        let mut select = self.db.prepare_cached(&format!(
            "SELECT project, agent, command, filter, id, time_ms, view_tokens FROM entries \
             WHERE {condition} ORDER BY time_ms DESC, id DESC LIMIT 1"
        ))?;
        let earlier = select.query_row(values, |row| {
            let heading = Heading::from_row(row, 0)?;
            Ok(Earlier { id: row.get(4)?, time_ms: row.get(5)?, view_tokens: row.get(6)?, heading })
        });
        Ok(earlier.optional()?)
    }

    /// A hook has folded the view of a run that is already entered.
    fn shorten(&mut self, run: &Earlier, tokens: i64) -> Result<(), Error> {
        let tokens = tokens.min(run.view_tokens);
        self.db
            .prepare_cached(
                "UPDATE entries SET view_tokens = view_tokens - ?, is_shortened = 1 WHERE id = ?",
            )?
            .execute([tokens, run.id])?;
        self.sums.add(
            run.time_ms,
            run.heading.clone(),
            Figures { view_tokens: -tokens, ..Figures::default() },
        );
        Ok(())
    }

    fn post(&mut self, posting: Posting) -> Result<(), Error> {
        let Posting { record, kind, heading, figures, identity, summarized } = posting;
        let time_ms = number(record.time_ms);
        let is_shortened = record.event != Event::Proxy && record.view_bytes < record.raw_bytes;
        let rest: [Value; _] = [
            time_ms.into(),
            kind.name().to_owned().into(),
            heading.project.clone().into(),
            heading.agent.clone().into(),
            heading.command.clone().into(),
            heading.filter.clone().into(),
            record.session.clone().into(),
            record.command.clone().into(),
            record.status.into(),
            number(record.duration_ms).into(),
            log_number(record).into(),
            identity.into(),
            is_shortened.into(),
        ];
        let values = figures.values().map(Value::from).into_iter().chain(rest);
        self.db.prepare_cached(&self.insert)?.execute(params_from_iter(values))?;
        if !summarized.is_empty() {
            summaries::add(self.db, self.db.last_insert_rowid(), time_ms, &summarized, figures.raw_tokens)?;
        }
        self.sums.add(time_ms, heading, figures);
        Ok(())
    }
}

impl<'p> Posting<'p> {
    fn new(record: &'p Record, command: &str, filter: &str) -> Self {
        let known = |name: &str| if name.is_empty() { UNKNOWN.into() } else { name.to_owned() };
        let heading = Heading {
            project: known(&record.project),
            agent: known(record.agent.as_deref().unwrap_or_default()),
            command: known(command),
            filter: if filter.is_empty() { "none".into() } else { filter.into() },
        };
        let figures = Figures { redactions: number(record.redactions), ..Figures::default() };
        Self { record, kind: Kind::Run, heading, figures, identity: None, summarized: Vec::new() }
    }

    fn added(record: &'p Record, command: &str, filter: &str, text: Count) -> Self {
        let (added_tokens, estimated_tokens) = (text.tokens, text.estimated());
        let figures = Figures { additions: 1, added_tokens, estimated_tokens, ..Figures::default() };
        Self { kind: Kind::Added, figures, ..Self::new(record, command, filter) }
    }
}

fn whole(bytes: u64) -> u64 {
    bytes.min(MAX_WHOLE_BYTES)
}

/// Clamps a number so that it is a valid time, and so that sums of it cannot overflow.
pub(crate) fn number(value: u64) -> i64 {
    value.min(1 << 47).cast_signed()
}

fn log_number(record: &Record) -> Option<i64> {
    record.log.map(|id| u64::from(id).cast_signed())
}
