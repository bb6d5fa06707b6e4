//! Dates as they are written in tables, read in both orders: `01/02/2024` is one of two days.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Date as Day;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch, with their short forms.
const MONTHS: [&str; 12] = [
    "january jan januar jänner janvier janv enero ene gennaio janeiro januari",
    "february feb februar février févr febrero febbraio fevereiro februari",
    "march mar märz mär mrz mars marzo março maart",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
];

/// The month that a word names, from 1.
pub fn month_named(word: &str) -> Option<usize> {
    static NUMBERS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        MONTHS
            .iter()
            .zip(1..)
            .flat_map(|(names, month)| names.split(' ').map(move |name| (name, month)))
            .collect()
    });
    NUMBERS.get(word.to_lowercase().as_str()).copied()
}

/// Seconds since 1970 began, taking a time without a zone for UTC. Neither reading is there if the year has two
/// digits, which leaves open its century and its place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Date {
    pub month_first: Option<f64>,
    pub day_first: Option<f64>,
}

pub fn read(cell: &str) -> Option<Date> {
    let (day, seconds) = match cell.find(':') {
        Some(colon) => {
            let start = cell[..colon].trim_end_matches(|sign: char| sign.is_ascii_digit());
            (start.strip_suffix([' ', 'T'])?, time(&cell[start.len()..])?)
        }
        None => (cell, 0.0),
    };
    let mut parts = day.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (Some(first), Some(second), Some(third), None) =
        (parts.next(), parts.next(), parts.next(), parts.next())
    else {
        return None;
    };
    let readings = |year: &str, [one, other]: [&str; 2]| {
        let moment = |month, day| Some(f64::from(days(year.parse().ok()?, month, day)?) * 86_400.0 + seconds);
        let is_named = day.contains(char::is_alphabetic);
        let (month_first, day_first) = (moment(one, other), moment(other, one));
        match (first.len() == 4 && first == year, is_named) {
            (true, _) => Date { month_first, day_first: month_first },
            (_, true) => {
                Date { month_first: month_first.or(day_first), day_first: month_first.or(day_first) }
            }
            _ => Date { month_first, day_first },
        }
    };
    let date = match (first.len(), third.len()) {
        (4, 1 | 2) if first.parse::<u32>().is_ok() => readings(first, [second, third]),
        (_, 4) => readings(third, [first, second]),
        // Versions such as 1.2.10 have this shape too.
        (_, 2) if day.contains('/') || day.len() >= 8 => {
            let date = readings(&format!("20{third}"), [first, second]);
            return date.month_first.or(date.day_first).map(|_| Date { month_first: None, day_first: None });
        }
        _ => return None,
    };
    date.month_first.or(date.day_first).map(|_| date)
}

/// Since 1970 began.
fn days(year: i16, month: &str, day: &str) -> Option<i32> {
    let month = month.parse::<usize>().ok().or_else(|| month_named(month))?.try_into().ok()?;
    let day =
        ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day).parse().ok()?;
    Some((Day::new(year, month, day).ok()?.duration_since(Day::constant(1970, 1, 1)).as_hours() / 24) as i32)
}

/// Seconds after midnight in UTC.
fn time(text: &str) -> Option<f64> {
    let (clock, rest) = text.split_at(
        text.find(|sign: char| !sign.is_ascii_digit() && !":.".contains(sign)).unwrap_or(text.len()),
    );
    let parts: Vec<f64> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hours, minutes, seconds) = match parts[..] {
        [hours, minutes] => (hours, minutes, 0.0),
        [hours, minutes, seconds] => (hours, minutes, seconds),
        _ => return None,
    };
    let hours = match rest.trim().to_ascii_uppercase().as_str() {
        "" | "Z" | "UTC" | "GMT" => hours,
        "AM" => hours % 12.0,
        "PM" => hours % 12.0 + 12.0,
        zone => {
            let digits: u16 =
                format!("{:0<4}", zone.strip_prefix(['+', '-'])?.replace(':', "")).parse().ok()?;
            let offset = f64::from(digits / 100) + f64::from(digits % 100) / 60.0;
            if zone.starts_with('+') { hours - offset } else { hours + offset }
        }
    };
    (parts[0] <= 24.0 && minutes < 60.0 && seconds < 61.0)
        .then_some(hours * 3600.0 + minutes * 60.0 + seconds)
}
