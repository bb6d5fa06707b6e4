//! Dates in a line: `2024-01-31`, `31/01/2024`, `31 Jan 2024`, `January 31st, 2024`.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;
use rtk_data::table::date::{self, month_named};

use super::line::{Line, is_space};
use super::{Reading, Step, signs};
use crate::Value;

const NO_SUCH_DAY: &str = "no such day is in the calendar";
const SHORT_YEAR: &str = "a year of two digits leaves the century and the order open; write YYYY-MM-DD";
const NO_YEAR: &str = "a date without a year; write YYYY-MM-DD";
const NO_DAY: &str = "a month without a day; write YYYY-MM-DD, or put a colon before an amount";

pub(super) fn read(line: &Line, token: Range<usize>) -> Option<Step> {
    if token.len() > 40 {
        return None;
    }
    let text = line.text(token.clone());
    joined(line, &token, &text)
        .or_else(|| written(line, &token, &text))
        .or_else(|| east_asian(line, &token, &text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_year(text: &str) -> bool {
    text.len() == 4 && text.parse().is_ok_and(|year: u16| (1500..2300).contains(&year))
}

fn reading(text: &str) -> Reading {
    let day =
        |seconds: f64| Date::constant(1970, 1, 1).checked_add(((seconds / 86_400.0) as i64).days()).ok();
    match date::read(text).map(|date| (date.month_first.and_then(day), date.day_first.and_then(day))) {
        None => Reading::Skipped(NO_SUCH_DAY),
        Some((None, None)) => Reading::Skipped(SHORT_YEAR),
        Some((Some(one), Some(other))) if one == other => Reading::Sure(Value::Date(one)),
        Some((month_first, day_first)) => Reading::NumericDate { month_first, day_first },
    }
}

/// A date that is one token, perhaps with a time, which is left out of the value.
fn joined(line: &Line, token: &Range<usize>, text: &str) -> Option<Step> {
    let has_time = text.get(10..11) == Some("T") && line.is_digit(token.start + 11);
    let day = if has_time { &text[..10] } else { text };
    let mark = day.chars().find(|sign| "-/.".contains(*sign))?;
    let parts: Vec<_> = day.split(mark).collect();
    let is_small = |part: &str| part.len() <= 2 && is_digits(part);
    let is_part = |part: &str| is_small(part) || month_named(part).is_some();
    let is_date = match parts[..] {
        [year, month, day] if year.len() == 4 && is_digits(year) => {
            is_part(month) && is_small(day) && (is_year(year) || date::read(text).is_some() && mark == '-')
        }
        [one, other, year] if is_part(one) && is_part(other) => {
            is_year(year) || (is_small(year) && date::read(day).is_some())
        }
        _ => false,
    };
    let clock = line.after_space(token.end);
    let has_clock = line.is_digit(clock)
        && (line.at(clock + 1) == ':' || line.is_digit(clock + 1) && line.at(clock + 2) == ':');
    let end = if has_clock { line.token_end(clock) } else { token.end };
    let end = if (has_time || has_clock) && line.at(end) == '+' && line.is_digit(end + 1) {
        line.token_end(end + 1)
    } else {
        end
    };
    is_date.then(|| Step::read(token.start..end, reading(day)))
}

/// The next token after `at` and its end, skipping the punctuation and small words that dates are written with.
fn part_after(line: &Line, at: usize) -> (String, usize) {
    let start = line.short_run(at + usize::from(matches!(line.at(at), '.' | ',')), is_space);
    if !line.starts_token(start) || start > at + 3 {
        return (String::new(), at);
    }
    let end = line.token_end(start);
    let text = line.text(start..end);
    if text == "of" || text == "de" { line.word_after(end) } else { (text, end) }
}

fn day_of(text: &str) -> Option<&str> {
    let day = ["st", "nd", "rd", "th", "er"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    (day.len() <= 2 && day.parse().is_ok_and(|day: u8| (1..=31).contains(&day))).then_some(day)
}

fn written(line: &Line, token: &Range<usize>, first: &str) -> Option<Step> {
    let month_leads = day_of(first).is_none();
    if month_leads && (first.starts_with(|sign: char| sign.is_ascii_digit()) || month_named(first).is_none())
    {
        return None;
    }
    let (second, second_end) = part_after(line, token.end);
    let (month, day) = if month_leads { (first, second.as_str()) } else { (second.as_str(), first) };
    month_named(month)?;
    if !month_leads && signs::has_currency(line, token.clone()) {
        return None;
    }
    let (year, end) = part_after(line, second_end);
    if let Some(day) = day_of(day).filter(|_| is_year(&year)) {
        return Some(Step::read(token.start..end, reading(&format!("{day} {month} {year}"))));
    }
    // Without a year, `may` and `march` are as likely verbs, and `Jan 20%` is an amount.
    let is_amount = line.at(line.after_space(second_end)) == '%'
        || (month_leads && signs::has_currency(line, second_end - day.chars().count()..second_end));
    if !month.starts_with(char::is_uppercase) || is_amount || !is_space(line.at(token.end)) {
        return None;
    }
    let span = token.start..second_end;
    let reason = day_of(day).map(|_| NO_YEAR).or(is_year(day).then_some(NO_DAY))?;
    // A month and year that fill a cell are a row's label, so they get no warning.
    Some(if line.fills_cell(&span) && reason == NO_DAY {
        Step::nothing(second_end)
    } else {
        Step::skipped(span, reason)
    })
}

/// `2024年1月31日`.
fn east_asian(line: &Line, token: &Range<usize>, year: &str) -> Option<Step> {
    let part = |at: usize, units: [char; 2]| {
        let start = line.after_space(at);
        let end = line.short_run(start, |sign| sign.is_ascii_digit());
        (end > start && units.contains(&line.at(end))).then(|| (line.text(start..end), end + 1))
    };
    if !matches!(line.at(token.end), '年' | '년') || !is_year(year) {
        return None;
    }
    let (month, at) = part(token.end + 1, ['月', '월'])?;
    let (day, end) = part(at, ['日', '일'])?;
    Some(Step::read(token.start..end, reading(&format!("{year}-{month}-{day}"))))
}
