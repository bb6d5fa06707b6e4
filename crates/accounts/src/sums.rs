//! The sums that queries read: for each local day and for all time, for each project and for all.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, Row, params_from_iter};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Figures};

/// The day under which the sums for all time are stored.
pub(crate) const ALL_TIME: i64 = 0;
/// The project under which the sums for all projects are stored.
pub(crate) const ALL_PROJECTS: &str = "";
/// The grouping under which the totals are stored.
pub(crate) const TOTAL: &str = "total";
/// Bounds the memory of a rebuild.
const MAX_PENDING: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum By {
    /// A program, with its subcommand if it has those.
    Command,
    /// A record's filter names, joined by `+`.
    Filter,
    Project,
    /// `unknown` for a record that names no agent.
    Agent,
}

impl By {
    pub fn name(self) -> &'static str {
        ["command", "filter", "project", "agent"][self as usize]
    }
}

/// What an entry is filed under.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Heading {
    pub project: String,
    pub agent: String,
    pub command: String,
    pub filter: String,
}

impl Heading {
    pub fn from_row(row: &Row, first: usize) -> rusqlite::Result<Self> {
        let [project, agent, command, filter] = [0, 1, 2, 3].map(|column| row.get(first + column));
        Ok(Self { project: project?, agent: agent?, command: command?, filter: filter? })
    }
}

/// What has yet to be added to the stored sums.
pub(crate) struct Sums {
    zone: TimeZone,
    pending: HashMap<(i64, Heading), Figures>,
}

impl Sums {
    /// Sums the entries afresh if the stored days are another time zone's.
    pub fn in_zone(db: &Connection, zone: &TimeZone) -> Result<Self, Error> {
        let mut sums = Self { zone: zone.clone(), pending: HashMap::new() };
        if !are_in_zone(db, zone)? {
            db.execute("DELETE FROM sums", [])?;
            let columns = Figures::columns(str::to_owned);
            let mut select = db.prepare(&format!(
                "SELECT {columns}, time_ms, project, agent, command, filter FROM entries"
            ))?;
            let (mut rows, time) = (select.query([])?, Figures::NAMES.len());
            while let Some(row) = rows.next()? {
                sums.add(row.get(time)?, Heading::from_row(row, time + 1)?, Figures::from_row(row)?);
                if sums.pending.len() >= MAX_PENDING {
                    sums.store(db)?;
                }
            }
            db.execute("REPLACE INTO facts VALUES ('zone', ?)", [fingerprint(zone)])?;
        }
        Ok(sums)
    }

    pub fn add(&mut self, time_ms: i64, heading: Heading, figures: Figures) {
        let date = self.zone.to_datetime(Timestamp::from_millisecond(time_ms).unwrap_or_default()).date();
        *self.pending.entry((day_number(date), heading)).or_default() += figures;
    }

    pub fn store(&mut self, db: &Connection) -> Result<(), Error> {
        let mut rows = BTreeMap::<_, Figures>::new();
        for ((day, heading), figures) in self.pending.iter().filter(|(_, figures)| !figures.is_empty()) {
            let names = [
                (TOTAL, ""),
                (By::Command.name(), &heading.command),
                (By::Filter.name(), &heading.filter),
                (By::Project.name(), &heading.project),
                (By::Agent.name(), &heading.agent),
            ];
            for (by, name) in names {
                for project in [ALL_PROJECTS, &heading.project] {
                    for day in [ALL_TIME, *day] {
                        *rows.entry((by, project, day, name)).or_default() += *figures;
                    }
                }
            }
        }
        let mut upsert = db.prepare_cached(&format!(
            "INSERT INTO sums (grouping, project, day, name, {}) VALUES (?, ?, ?, ?, {}) \
             ON CONFLICT DO UPDATE SET {}",
            Figures::columns(str::to_owned),
            Figures::columns(|_| "?".into()),
            Figures::columns(|name| format!("{name} = {name} + excluded.{name}"))
        ))?;
        for ((by, project, day, name), figures) in rows {
            let key: [Value; _] =
                [by.to_owned().into(), project.to_owned().into(), day.into(), name.to_owned().into()];
            upsert.execute(params_from_iter(key.into_iter().chain(figures.values().map(Value::from))))?;
        }
        self.pending.clear();
        Ok(())
    }
}

pub(crate) fn are_in_zone(db: &Connection, zone: &TimeZone) -> Result<bool, Error> {
    let stored = db.query_row("SELECT value FROM facts WHERE name = 'zone'", [], |row| row.get(0));
    Ok(stored.optional()? == Some(fingerprint(zone)))
}

/// Identifies a zone by its offsets over the years, since a zone need not have a name, and one that has may change its rules.
fn fingerprint(zone: &TimeZone) -> i64 {
    const START: Timestamp = Timestamp::constant(1_700_000_000, 0);
    let weeks = (0..1_000).map(|week| START + SignedDuration::from_hours(week * 7 * 24));
    let offsets: Vec<u8> = weeks.flat_map(|time| zone.to_offset(time).seconds().to_le_bytes()).collect();
    xxh3_64(&offsets).cast_signed()
}

/// A date as the number YYYYMMDD.
pub(crate) fn day_number(date: Date) -> i64 {
    i64::from(date.year()) * 10_000 + i64::from(date.month()) * 100 + i64::from(date.day())
}

pub(crate) fn date_of(day: i64) -> Date {
    Date::new((day / 10_000) as i16, (day / 100 % 100) as i8, (day % 100) as i8).unwrap_or_default()
}
