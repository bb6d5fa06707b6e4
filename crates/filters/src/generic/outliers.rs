//! Finds the outliers among look-alike lines: an unusual value, an extreme number, or a break in a pattern
//! that the other lines follow.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::Hash;

use super::template::{Piece, pieces, punctuation};

/// How many varying fields of a line are examined, and how many of them are compared in pairs.
const MAX_FIELDS: usize = 24;
const MAX_COMPARED_FIELDS: usize = 8;
/// How many lines one field may bring into the view for each reason.
const MAX_PER_FIELD: usize = 5;
/// A number is extreme at this many times the usual high, or this fraction of the usual low.
const EXTREME: f64 = 4.0;
/// A number is also extreme this many widths of the usual range outside that range.
const EXTREME_WIDTHS: f64 = 2.0;
/// A smaller group is too small to show a pattern.
const MIN_LINES: usize = 8;

/// For each line, whether it is the first with its punctuation and piece count, or an outlier among those.
pub fn unlike(lines: &[&str]) -> Vec<bool> {
    let mut forms: HashMap<(u64, usize), Vec<usize>> = HashMap::new();
    for (at, line) in lines.iter().enumerate() {
        forms.entry((hash_bytes(punctuation(line)), pieces(line).count())).or_default().push(at);
    }
    let mut is_unlike = vec![false; lines.len()];
    for members in forms.values() {
        let group: Vec<&str> = members.iter().map(|&at| lines[at]).collect();
        [0].into_iter().chain(find(&group)).for_each(|member| is_unlike[members[member]] = true);
    }
    is_unlike
}

/// The positions of the outliers in `group`, whose lines must all have the same number of pieces.
pub fn find(group: &[&str]) -> Vec<usize> {
    if group.len() < MIN_LINES {
        return Vec::new();
    }
    let fields = varying_fields(group);
    let numbers: Vec<Option<Vec<f64>>> = fields.iter().map(|values| as_numbers(values)).collect();
    let mut found = unusual(&group.iter().map(|line| hash_bytes(punctuation(line))).collect::<Vec<_>>());
    for (at, values) in fields.iter().enumerate() {
        found.extend(unusual(values));
        found.extend(match &numbers[at] {
            Some(numbers) => [extreme(numbers), out_of_step(numbers)].concat(),
            None => unusual_names(values),
        });
        for earlier in (0..at).filter(|_| at < MAX_COMPARED_FIELDS) {
            let differs = values.iter().zip(&fields[earlier]).map(|(a, b)| a != b);
            found.extend(exceptions(differs, group.len() / 10));
            if let (Some(a), Some(b)) = (&numbers[earlier], &numbers[at]) {
                found.extend(out_of_order(a, b));
            }
        }
    }
    found
}

fn varying_fields<'a>(group: &[&'a str]) -> Vec<Vec<&'a str>> {
    let text = |piece| match piece {
        Piece::Word(text) | Piece::Number(text, _) | Piece::Name(text) => text,
    };
    // A field is filled only from the line at which it first varies, since most never do.
    let mut fields: Vec<Vec<&str>> = pieces(group[0]).map(|piece| vec![text(piece)]).collect();
    let mut varying = 0;
    for (at, line) in group.iter().enumerate().skip(1) {
        for (field, value) in fields.iter_mut().zip(pieces(line).map(text)) {
            if field.len() > 1 || value != field[0] && varying < MAX_FIELDS && !is_timestamp(value) {
                varying += usize::from(field.len() == 1);
                field.resize(at, field[0]);
                field.push(value);
            }
        }
    }
    fields.retain(|values| values.len() == group.len());
    fields
}

fn hash_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0, |hash, byte| (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Whether the value is a time or a date. These always vary, so they make no line an outlier.
fn is_timestamp(value: &str) -> bool {
    matches!(
        value.as_bytes(),
        [b'0'..=b'9', _, b':', _, _, b':', ..] | [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..]
    )
}

/// For a field with few values, such as a status: each value's first line, and the lines with rare values.
fn unusual<T: Eq + Hash>(values: &[T]) -> Vec<usize> {
    let mut counts: HashMap<&T, (usize, usize)> = HashMap::new();
    for (at, value) in values.iter().enumerate() {
        counts.entry(value).or_insert((0, at)).0 += 1;
    }
    let is_scarce = |count: usize| count * 10 <= values.len() && count * counts.len() * 4 <= values.len();
    let scarce_lines: usize =
        counts.values().map(|&(count, _)| count).filter(|&count| is_scarce(count)).sum();
    let mut found = Vec::new();
    if counts.len() <= 3 {
        found.extend(counts.values().map(|&(_, first)| first));
    }
    let common_values = counts.values().filter(|&&(count, _)| !is_scarce(count)).count();
    if scarce_lines > 0 && scarce_lines * 10 <= values.len() && common_values <= 12 {
        let mut scarce: Vec<usize> =
            (0..values.len()).filter(|&at| is_scarce(counts[&values[at]].0)).collect();
        scarce.sort_by_key(|&at| (counts[&values[at]].1 != at, counts[&values[at]].0));
        found.extend(scarce.into_iter().take(2 * MAX_PER_FIELD));
    }
    found
}

/// Names that all differ may still share a folder, an extension, or all but their digits.
fn unusual_names(names: &[&str]) -> Vec<usize> {
    let by = |part: fn(&str) -> &str| unusual(&names.iter().map(|name| part(name)).collect::<Vec<_>>());
    let letters = names.iter().map(|name| hash_bytes(name.bytes().filter(|byte| !byte.is_ascii_digit())));
    [
        by(|name| name.rsplit_once('/').map_or("", |(folder, _)| folder)),
        by(|name| name.rsplit_once('.').map_or("", |(_, extension)| extension)),
        unusual(&letters.collect::<Vec<_>>()),
    ]
    .concat()
}

/// `None` unless nearly all values are numbers, since some hashes are all digits. The others become NaN.
fn as_numbers(values: &[&str]) -> Option<Vec<f64>> {
    let numbers: Vec<f64> = values.iter().map(|value| value.parse().unwrap_or(f64::NAN)).collect();
    (numbers.iter().filter(|number| number.is_nan()).count() * 10 <= values.len()).then_some(numbers)
}

/// The positions of numbers far outside the middle 90% of a field, and of values that are not numbers.
fn extreme(numbers: &[f64]) -> Vec<usize> {
    let (others, mut sorted): (Vec<usize>, Vec<usize>) =
        (0..numbers.len()).partition(|&at| numbers[at].is_nan());
    sorted.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    let margin = sorted.len().div_ceil(20);
    let (low, high) = (numbers[sorted[margin]], numbers[sorted[sorted.len() - 1 - margin]]);
    let reach = (high - low) * EXTREME_WIDTHS;
    let is_high = |number: f64| number > high.abs() * EXTREME || number > high + reach;
    let is_low = |number: f64| {
        number < low - reach
            || (number < 0.0 && low >= 0.0)
            || (number < low / EXTREME && low > high / EXTREME)
    };
    let highest = sorted.iter().rev().take(MAX_PER_FIELD).filter(|&&at| is_high(numbers[at]));
    let lowest = sorted.iter().take(MAX_PER_FIELD).filter(|&&at| is_low(numbers[at]));
    highest.chain(lowest).chain(others.iter().take(MAX_PER_FIELD)).copied().collect()
}

/// Where a field rises or falls by a fixed step: the lines on both sides of a gap, a repeat or a stray value.
fn out_of_step(numbers: &[f64]) -> Vec<usize> {
    let mut steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let middle = steps.len() / 2;
    let usual = *steps.select_nth_unstable_by(middle, f64::total_cmp).1;
    let breaks = numbers.windows(2).map(|pair| (pair[1] - pair[0] - usual).abs() > usual.abs() * 1e-6);
    exceptions(breaks, (numbers.len() / 100).max(2)).into_iter().flat_map(|at| [at, at + 1]).collect()
}

/// If one field normally stays below another, as usage below a limit: the few lines where it does not.
fn out_of_order(a: &[f64], b: &[f64]) -> Vec<usize> {
    let against = |order: Ordering| {
        let is_against = |at: usize| a[at].partial_cmp(&b[at]) == Some(order);
        // A counter that starts below another field and then passes it is no outlier.
        if is_against(0) {
            Vec::new()
        } else {
            exceptions((0..a.len()).map(is_against), MAX_PER_FIELD.min(a.len() / 20))
        }
    };
    [against(Ordering::Less), against(Ordering::Greater)].concat()
}

/// The first positions that break a pattern, or none if it is broken more than `max_breaks` times.
fn exceptions(breaks: impl Iterator<Item = bool>, max_breaks: usize) -> Vec<usize> {
    let mut found: Vec<usize> =
        breaks.enumerate().filter(|(_, breaks)| *breaks).map(|(at, _)| at).take(max_breaks + 1).collect();
    found.truncate(if found.len() > max_breaks { 0 } else { 2 * MAX_PER_FIELD });
    found
}
