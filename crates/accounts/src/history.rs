//! Searches all recorded runs for the dashboard, a page at a time.

use rusqlite::types::Value as Sql;
use rusqlite::{OptionalExtension, params, params_from_iter};
use serde_json::{Value, json};

use crate::overview::{first_of_last_days, with_figures};
use crate::{Accounts, Entry, Error, Figures};

const PAGE_RUNS: usize = 50;
/// SQLite limits the depth of a condition. So many words have long since found their command.
const MAX_WORDS: usize = 100;
/// A hook folds a view this soon after its command has ended, or never.
const FOLD_DELAY_MS: i64 = 60_000;

/// The default is the newest of all runs.
#[derive(Debug, Clone, Default)]
pub struct Search<'s> {
    /// Each word must be in the command line, in either case. No character has a special meaning.
    pub text: &'s str,
    pub project: Option<&'s str>,
    pub failed: Option<bool>,
    /// The last so many local days, today included.
    pub days: Option<u16>,
    /// From 0. One past the end gives the last.
    pub page: usize,
    /// Leaves out later entries, so that new runs do not move the pages under a reader.
    pub last_id: Option<i64>,
}

pub fn history(accounts: &Accounts, search: &Search) -> Result<Value, Error> {
    let (condition, values) = condition(accounts, search);
    // One pass over the table, and a sort of the matches, is quicker than a walk of the index by time.
    let mut select =
        accounts.db.prepare(&format!("SELECT time_ms, id FROM entries NOT INDEXED WHERE {condition}"))?;
    let found = select.query_map(params_from_iter(values), |row| Ok((row.get(0)?, row.get(1)?)))?;
    let mut found: Vec<(i64, i64)> = found.collect::<Result<_, _>>()?;
    found.sort_unstable();
    let page = search.page.min(found.len().saturating_sub(1) / PAGE_RUNS);
    let mut runs = Vec::new();
    for &(_, id) in found.iter().rev().skip(page * PAGE_RUNS).take(PAGE_RUNS) {
        runs.extend(accounts.entry(id)?.map(|run| row(accounts, run)).transpose()?);
    }
    Ok(json!({
        "total": found.len(), "page": page, "page_size": PAGE_RUNS, "runs": runs,
        "last_id": found.iter().map(|&(_, id)| id).max(),
    }))
}

fn condition(accounts: &Accounts, search: &Search) -> (String, Vec<Sql>) {
    let start = first_of_last_days(accounts, search.days)
        .and_then(|date| accounts.zone.to_timestamp(date.into()).ok());
    let chosen = [
        start.map(|start| ("time_ms >= ?", start.as_millisecond().into())),
        search.last_id.map(|id| ("id <= ?", id.into())),
        search.project.map(|project| ("project = ?", project.to_owned().into())),
        search.failed.map(|failed| ("(status != 0) = ?", failed.into())),
    ];
    let words = (search.text.split_whitespace().take(MAX_WORDS))
        .map(|word| ("iif(line = '', command, line) GLOB ?", Sql::from(pattern_for(word))));
    let (mut terms, values): (Vec<&str>, Vec<Sql>) = chosen.into_iter().flatten().chain(words).unzip();
    terms.push("kind IN ('run', 'rerun')");
    (terms.join(" AND "), values)
}

/// A `GLOB` pattern for text that holds `word`. `LIKE` would know the two cases of ASCII letters only.
fn pattern_for(word: &str) -> String {
    let one = |character: char| {
        let cases: String = character.to_lowercase().chain(character.to_uppercase()).collect();
        match character {
            '*' | '?' | '[' => format!("[{character}]"),
            _ if cases.chars().all(|case| case == character) => character.into(),
            _ => format!("[{character}{cases}]"),
        }
    };
    format!("*{}*", word.chars().map(one).collect::<String>())
}

fn row(accounts: &Accounts, mut run: Entry) -> Result<Value, Error> {
    let time_ms = run.time.as_millisecond();
    let mut next = accounts.db.prepare_cached(
        "SELECT kind = 'refold', log FROM entries WHERE project = ?1 AND time_ms BETWEEN ?2 AND ?3 \
         AND id > ?4 AND line = ?5 ORDER BY time_ms, id LIMIT 1",
    )?;
    let values = params![run.project, time_ms, time_ms + run.duration_ms + FOLD_DELAY_MS, run.id, run.line];
    let next: Option<(bool, Option<i64>)> =
        next.query_row(values, |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
    let (is_folded, fold_log) = next.filter(|&(is_fold, _)| is_fold).unwrap_or_default();

    let mut recalls = accounts.db.prepare_cached(&format!(
        "SELECT {} FROM entries WHERE log IN (?1, ?2) AND time_ms >= ?3 AND kind = 'recall'",
        Figures::columns(str::to_owned)
    ))?;
    let log = run.log.map(|id| u64::from(id).cast_signed());
    for recall in recalls.query_map(params![log, fold_log, time_ms], Figures::from_row)? {
        run.figures += recall?;
    }
    let row = json!({
        "id": run.id, "time_ms": time_ms, "command": run.line, "project": run.project, "filter": run.filter,
        "status": run.status, "log": log.or(fold_log).map(|id| id.to_string()), "folded": is_folded,
        "fold_log": fold_log.map(|id| id.to_string()), "cut_bytes": run.figures.cut_bytes,
    });
    Ok(with_figures(row, run.figures))
}
