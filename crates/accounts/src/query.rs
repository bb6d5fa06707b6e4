//! The figures, as reports ask for them.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rtk_store::LogId;
use rusqlite::{Row, params};
use serde::Serialize;

use crate::sums::{ALL_PROJECTS, ALL_TIME, Heading, TOTAL, date_of, day_number};
use crate::{Accounts, By, Error, Figures};

/// The default is everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    /// A project's root, as the ledger has it.
    pub project: Option<String>,
    /// The first local day.
    pub since: Option<Date>,
    /// The last local day.
    pub until: Option<Date>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Group {
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Day {
    pub date: Date,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Run,
    /// A run without filtering, of a command whose view had been shortened.
    Rerun,
    Recall,
    /// Instructions, a map or a hand-over.
    Added,
    Refusal,
    Passthrough,
    /// A hook folded a run's view. The run has the figures; this entry only says whose log it is.
    Refold,
}

impl Kind {
    const ALL: [Self; 7] =
        [Self::Run, Self::Rerun, Self::Recall, Self::Added, Self::Refusal, Self::Passthrough, Self::Refold];

    pub fn name(self) -> &'static str {
        ["run", "rerun", "recall", "added", "refusal", "passthrough", "refold"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Entry {
    pub id: i64,
    pub time: Timestamp,
    pub kind: Kind,
    /// The redacted command line. Once that has expired, the same as `command`.
    pub line: String,
    /// What it is filed under; for a recall, those of the run that was recalled.
    pub command: String,
    pub filter: String,
    pub project: String,
    pub agent: String,
    pub status: i32,
    pub duration_ms: i64,
    /// It may have expired.
    pub log: Option<LogId>,
    #[serde(flatten)]
    pub figures: Figures,
}

impl Accounts {
    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    pub fn today(&self) -> Date {
        self.zone.to_datetime(Timestamp::now()).date()
    }

    /// Runs several queries on one state of the database, so that their figures agree while others import.
    pub fn at_once<T, E: From<Error>>(&self, queries: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let _snapshot = self.db.unchecked_transaction().map_err(Error::from)?;
        queries()
    }

    pub fn totals(&self, selection: &Selection) -> Result<Figures, Error> {
        Ok(self.groups(TOTAL, selection)?.into_iter().map(|group| group.figures).sum())
    }

    /// The greatest saving first, and so the losses last.
    pub fn by(&self, by: By, selection: &Selection) -> Result<Vec<Group>, Error> {
        let mut groups = self.groups(by.name(), selection)?;
        groups.sort_by_key(|group| (-group.figures.saved(), -group.figures.runs));
        Ok(groups)
    }

    /// The days with anything on record, oldest first.
    pub fn by_day(&self, selection: &Selection) -> Result<Vec<Day>, Error> {
        let mut select = self.db.prepare_cached(&format!(
            "SELECT {}, day FROM sums WHERE grouping = ? AND project = ? AND day BETWEEN ? AND ? ORDER BY day",
            Figures::columns(str::to_owned)
        ))?;
        let (first, last) = selection.days();
        let days = select.query_map(params![TOTAL, selection.project(), first, last], |row| {
            Ok(Day { date: date_of(row.get(Figures::NAMES.len())?), figures: Figures::from_row(row)? })
        })?;
        Ok(days.collect::<Result<_, _>>()?)
    }

    /// Runs, re-runs, recalls, additions and refusals, newest first.
    pub fn recent(&self, selection: &Selection, limit: usize) -> Result<Vec<Entry>, Error> {
        self.entries("kind NOT IN ('refold', 'passthrough')", selection, limit)
    }

    /// Newest first.
    pub fn refusals(&self, selection: &Selection, limit: usize) -> Result<Vec<Entry>, Error> {
        self.entries("kind = 'refusal'", selection, limit)
    }

    pub fn entry(&self, id: i64) -> Result<Option<Entry>, Error> {
        Ok(self.entries(&format!("id = {id}"), &Selection::default(), 1)?.pop())
    }

    fn groups(&self, grouping: &str, selection: &Selection) -> Result<Vec<Group>, Error> {
        let mut select = self.db.prepare_cached(&format!(
            "SELECT {}, name FROM sums WHERE grouping = ? AND project = ? AND day BETWEEN ? AND ? \
             GROUP BY name ORDER BY name",
            Figures::columns(|name| format!("sum({name})"))
        ))?;
        let is_all_time = selection.since.is_none() && selection.until.is_none();
        let (first, last) = if is_all_time { (ALL_TIME, ALL_TIME) } else { selection.days() };
        let groups = select.query_map(params![grouping, selection.project(), first, last], |row| {
            Ok(Group { name: row.get(Figures::NAMES.len())?, figures: Figures::from_row(row)? })
        })?;
        Ok(groups.collect::<Result<_, _>>()?)
    }

    fn entries(&self, condition: &str, selection: &Selection, limit: usize) -> Result<Vec<Entry>, Error> {
        let start = |date: Date| Some(self.zone.to_timestamp(date.into()).ok()?.as_millisecond());
        let from = selection.since.and_then(start).unwrap_or(0);
        let to = selection.until.and_then(|date| start(date.tomorrow().ok()?)).unwrap_or(i64::MAX);
        let project = if selection.project.is_some() { "project = ?1" } else { "?1 = ''" };
        let mut select = self.db.prepare(&format!(
            "SELECT {}, project, agent, command, filter, id, time_ms, kind, line, status, duration_ms, log \
             FROM entries WHERE {project} AND {condition} AND time_ms >= ?2 AND time_ms < ?3 \
             ORDER BY time_ms DESC, id DESC LIMIT ?4",
            Figures::columns(str::to_owned)
        ))?;
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        let entries = select.query_map(params![selection.project(), from, to, limit], entry_from)?;
        Ok(entries.collect::<Result<_, _>>()?)
    }
}

impl Selection {
    fn project(&self) -> &str {
        self.project.as_deref().unwrap_or(ALL_PROJECTS)
    }

    fn days(&self) -> (i64, i64) {
        (self.since.map_or(0, day_number).max(ALL_TIME + 1), self.until.map_or(i64::MAX, day_number))
    }
}

fn entry_from(row: &Row) -> rusqlite::Result<Entry> {
    let Heading { project, agent, command, filter } = Heading::from_row(row, Figures::NAMES.len())?;
    let (kind, line): (String, String) = (row.get("kind")?, row.get("line")?);
    Ok(Entry {
        id: row.get("id")?,
        time: Timestamp::from_millisecond(row.get("time_ms")?).unwrap_or_default(),
        kind: Kind::ALL.into_iter().find(|known| known.name() == kind).unwrap_or(Kind::Run),
        line: if line.is_empty() { command.clone() } else { line },
        command,
        filter,
        project,
        agent,
        status: row.get("status")?,
        duration_ms: row.get("duration_ms")?,
        log: row.get::<_, Option<i64>>("log")?.map(|id| id.cast_unsigned().into()),
        figures: Figures::from_row(row)?,
    })
}
