//! What the latest days really cost, for `rtk gain` to set its saving against.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rtk_accounts::gain::{Since, Spent};
use rtk_bill::Cause;

use crate::app::App;
use crate::bill;

/// `gain` has to stay quick, so it takes the longest period whose transcripts are no larger than this.
const MAX_BYTES: u64 = 200 << 20;
const PERIODS: [Since; 3] = [Since::Days(30), Since::Days(7), Since::Days(1)];

/// `None` without usage records that have a price.
pub fn lately(app: &App, project: Option<&str>, since: Option<Since>) -> Option<Spent> {
    let since = first_day(app, since)?;
    let bill = bill::report(app, Some(Since::Date(since)), &mut |_, _| {}).ok()?;
    let paid = match project {
        Some(root) => bill.by_project.iter().find(|row| row.name == root)?.usage,
        None => bill.total,
    };
    let results = bill.by_cause.iter().find(|share| share.name == Cause::Results.name())?;
    let priced = bill.by_client.iter().filter(|client| client.usage.usd.is_some());
    Some(Spent {
        since,
        usd: paid.usd?.dollars(),
        usd_per_result_token: results.usd.dollars() / bill.result_tokens.max(1) as f64,
        usd_per_request: paid.usd?.dollars() / paid.requests.max(1) as f64,
        clients: priced.map(|client| client.name.clone()).collect(),
    })
}

fn first_day(app: &App, wanted: Option<Since>) -> Option<Date> {
    let (zone, files) = (TimeZone::system(), transcripts(app));
    let today = zone.to_datetime(Timestamp::now()).date();
    let wanted = wanted.map(|since| since.first_day(today));
    let periods = PERIODS.map(|period| period.first_day(today));
    let shorter = periods.into_iter().filter(|&day| wanted.is_none_or(|wanted| day > wanted));
    wanted.into_iter().chain(shorter).find(|&day| {
        let start = zone.to_timestamp(day.into()).unwrap_or_default().as_second();
        let read = files.iter().filter(|(written, _)| *written >= start);
        read.map(|(_, bytes)| bytes).sum::<u64>() <= MAX_BYTES
    })
}

/// The second in which each was last written, and its size.
fn transcripts(app: &App) -> Vec<(i64, u64)> {
    let billed = rtk_transcripts::READERS.iter().filter(|reader| {
        rtk_transcripts::usage::READERS.iter().any(|usage| usage.agent().name == reader.agent.name)
    });
    let paths =
        billed.filter_map(|reader| Some(reader.files(&app.with_environment(reader.agent.transcripts)?).0));
    let files = paths.flatten().filter_map(|path| path.metadata().ok());
    files
        .filter_map(|file| Some((Timestamp::try_from(file.modified().ok()?).ok()?.as_second(), file.len())))
        .collect()
}
