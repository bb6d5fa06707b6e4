//! The figures that `gain` gives, once for all formats. The fields' names are those of the JSON.

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rtk_store::LogId;
use serde::Serialize;

use super::{BillShare, Contents, Since, Tier};
use crate::{
    Accounts, By, Day, Entry, Error, Figures, Kind, MAP_HOOK, Prices, Selection, TOKENIZER, grouped,
};

const VERSION: u32 = 1;
const MONTH_DAYS: u16 = 30;
/// A guess: the plans' quotas are not published in tokens.
const PRO_WINDOW_TOKENS: i64 = 44_000;
const WINDOW_HOURS: i64 = 5;

#[derive(Serialize)]
pub struct Report<'r> {
    version: u32,
    tokenizer: &'static str,
    time_zone: Option<String>,
    pub project: Option<String>,
    pub since: Option<Date>,
    pub prices: &'r Prices,
    pub bill: Option<BillShare>,
    pub total: Row,
    pub commands: Vec<Row>,
    pub projects: Vec<Row>,
    pub filters: Vec<Row>,
    pub agents: Vec<Row>,
    /// The filters with recalls or re-runs, those with the most first.
    pub most_recalled: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub daily: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weekly: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monthly: Option<Vec<Row>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Vec<HistoryRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quota: Option<Quota>,
    /// Nothing at all is on record, in any project or on any day.
    #[serde(skip)]
    pub is_new: bool,
}

#[derive(Clone, Serialize)]
pub struct Row {
    pub name: String,
    pub saved_tokens: i64,
    pub saved_percent: Option<f64>,
    pub saved_usd: f64,
    #[serde(flatten)]
    pub figures: Figures,
}

/// One entry. Its row is named by its command line.
#[derive(Serialize)]
pub struct HistoryRow {
    /// Local, with its offset.
    pub time: String,
    pub kind: Kind,
    project: String,
    filter: String,
    status: i32,
    pub log: Option<LogId>,
    #[serde(flatten)]
    pub row: Row,
}

#[derive(Serialize)]
pub struct Quota {
    tier: Tier,
    pub assumed_tokens: i64,
    pub percent_of_quota: f64,
    pub assumption: String,
    pub last_30_days: Row,
}

impl<'r> Report<'r> {
    pub fn new(accounts: &Accounts, prices: &'r Prices, contents: &Contents) -> Result<Self, Error> {
        let today = accounts.today();
        let selection = Selection {
            project: contents.project.clone(),
            since: contents.since.map(|since| since.first_day(today)),
            until: None,
        };
        let month_start = Since::Days(MONTH_DAYS).first_day(today);
        let month = Selection { since: Some(month_start), until: Some(today), ..selection.clone() };
        let rows = |by| -> Result<Vec<Row>, Error> {
            let groups = accounts.by(by, &selection)?.into_iter();
            Ok(groups.map(|group| Row::new(group.name, group.figures, prices)).collect())
        };
        let periods = |is_wanted: bool, name: fn(Date) -> String| {
            is_wanted
                .then(|| accounts.by_day(&selection).map(|days| periods(&days, name, prices)))
                .transpose()
        };

        let (mut commands, filters) = (rows(By::Command)?, rows(By::Filter)?);
        if selection.project.is_some() && !commands.iter().any(|row| row.name == MAP_HOOK) {
            commands.push(Row::new(MAP_HOOK, Figures::default(), prices));
        }
        let mut most_recalled: Vec<_> =
            filters.iter().filter(|row| row.recalls_and_reruns() > 0).cloned().collect();
        most_recalled.sort_by_key(|row| -row.recalls_and_reruns());
        let graph = contents.graph.then(|| {
            let first = selection.since.map_or(month_start, |since| since.max(month_start));
            accounts.by_day(&month).map(|days| every_day(&days, first, today, prices))
        });
        let history = contents.history.map(|count| {
            let history_row = |entry| HistoryRow::new(entry, accounts.zone(), prices);
            accounts.recent(&selection, count).map(|entries| entries.into_iter().map(history_row).collect())
        });
        let quota = contents.quota.map(|tier| {
            accounts.totals(&month).map(|figures| Quota::new(tier, Row::new("last 30 days", figures, prices)))
        });
        let bill =
            contents.spent.as_ref().map(|spent| BillShare::new(accounts, contents.project.clone(), spent));
        Ok(Self {
            bill: bill.transpose()?.flatten(),
            version: VERSION,
            tokenizer: TOKENIZER,
            time_zone: accounts.zone().iana_name().map(String::from),
            prices,
            total: Row::new("total", accounts.totals(&selection)?, prices),
            commands,
            projects: rows(By::Project)?,
            filters,
            agents: rows(By::Agent)?,
            most_recalled,
            graph: graph.transpose()?,
            daily: periods(contents.daily, |date| date.to_string())?,
            weekly: periods(contents.weekly, |date| {
                date.saturating_sub(date.weekday().to_monday_zero_offset().days()).to_string()
            })?,
            monthly: periods(contents.monthly, |date| date.strftime("%Y-%m").to_string())?,
            history: history.transpose()?,
            quota: quota.transpose()?,
            is_new: accounts.totals(&Selection::default())?.is_empty(),
            since: selection.since,
            project: selection.project,
        })
    }
}

impl Row {
    pub fn new(name: impl Into<String>, figures: Figures, prices: &Prices) -> Self {
        Self {
            name: name.into(),
            saved_tokens: figures.saved(),
            saved_percent: figures.saved_percent().map(|percent| rounded(percent, 2)),
            saved_usd: rounded(prices.dollars(figures.saved()), 8),
            figures,
        }
    }

    /// How often a view was not enough, so that the agent recalled its log or ran the command again.
    fn recalls_and_reruns(&self) -> i64 {
        self.figures.recalls + self.figures.reruns
    }
}

impl HistoryRow {
    fn new(entry: Entry, zone: &TimeZone, prices: &Prices) -> Self {
        let Entry { time, kind, line, project, filter, status, log, figures, .. } = entry;
        let time = format!("{:.0}", time.display_with_offset(zone.to_offset(time)));
        Self { time, kind, project, filter, status, log, row: Row::new(line, figures, prices) }
    }
}

impl Quota {
    fn new(tier: Tier, last_30_days: Row) -> Self {
        let (name, times) = [("Pro", 1), ("Max 5x", 5), ("Max 20x", 20)][tier as usize];
        let window_tokens = PRO_WINDOW_TOKENS * times;
        let assumed_tokens = window_tokens * (i64::from(MONTH_DAYS) * 24 / WINDOW_HOURS);
        let assumption = format!(
            "This assumes that {name} allows {} tokens in each {WINDOW_HOURS} hours, round the clock. \
             That is a guess: no quota is published in tokens.",
            grouped(window_tokens)
        );
        let percent_of_quota = rounded(100.0 * last_30_days.saved_tokens as f64 / assumed_tokens as f64, 4);
        Self { tier, assumed_tokens, percent_of_quota, assumption, last_30_days }
    }
}

fn periods(days: &[Day], name: fn(Date) -> String, prices: &Prices) -> Vec<Row> {
    days.chunk_by(|one, next| name(one.date) == name(next.date))
        .map(|days| Row::new(name(days[0].date), days.iter().map(|day| day.figures).sum(), prices))
        .collect()
}

/// Idle days too, so that a chart's axis is even.
fn every_day(days: &[Day], first: Date, last: Date, prices: &Prices) -> Vec<Row> {
    let figures = |date| days.iter().filter(|day| day.date == date).map(|day| day.figures).sum();
    let dates = first.series(1.day()).take_while(|&date| date <= last);
    dates.map(|date| Row::new(date.to_string(), figures(date), prices)).collect()
}

fn rounded(number: f64, places: i32) -> f64 {
    (number * 10_f64.powi(places)).round() / 10_f64.powi(places)
}
