//! Groups look-alike lines, and picks the examples to show for each group.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Line;
use super::kind::Kind;
use super::outliers;
use super::severity::Severity;
use super::template::{Piece, pieces};

/// The group size from which identical lines are collapsed.
const MIN_IDENTICAL: usize = 8;
/// The same for log records that are alike but not identical.
const MIN_RECORDS: usize = 12;
/// The same for other look-alike lines. It is higher, since they may be the results that a script was run for.
const MIN_MESSAGES: usize = 40;

/// For each line, whether its group's examples make it redundant.
pub fn redundant(texts: &[&str], lines: &[Line]) -> Vec<bool> {
    let mut groups: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, (text, line)) in texts.iter().zip(lines).enumerate() {
        groups.entry(template(text, *line)).or_default().push(at);
    }
    let mut redundant = vec![false; texts.len()];
    for members in groups.values().filter(|members| members.len() >= MIN_IDENTICAL) {
        let Line { kind, severity } = lines[members[0]];
        let identical = members.iter().all(|&at| texts[at] == texts[members[0]]);
        let min_members = if kind == Kind::Record { MIN_RECORDS } else { MIN_MESSAGES };
        if !identical && members.len() < min_members {
            continue;
        }
        let examples = match (severity, kind) {
            _ if identical => 1,
            (Severity::Plain, _) => 1,
            (Severity::Warning, Kind::Record) => 3,
            (Severity::Error, Kind::Record) | (Severity::Warning, _) => 5,
            (Severity::Error, _) => 20,
        };
        // The last line is also shown, unless all lines are identical.
        let end = members.len() - usize::from(!identical);
        members[examples.min(end)..end].iter().for_each(|&at| redundant[at] = true);
        if !identical {
            let group: Vec<&str> = members.iter().map(|&at| texts[at]).collect();
            outliers::find(&group).into_iter().for_each(|member| redundant[members[member]] = false);
        }
    }
    redundant
}

/// A hash shared by look-alike lines. Stack frames, data and lines without words match only exact copies.
fn template(text: &str, line: Line) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.hash(&mut hasher);
    let mut has_word = false;
    if matches!(line.kind, Kind::Record | Kind::Message) {
        for piece in pieces(text) {
            has_word |= matches!(piece, Piece::Word(_));
            match piece {
                Piece::Word(word) => word.hash(&mut hasher),
                Piece::Number(_, unit) if !unit.is_empty() => (0, unit).hash(&mut hasher),
                // Errors and warnings about different symbols belong to different groups.
                Piece::Name(name) if line.severity != Severity::Plain && is_symbol(name) => {
                    name.hash(&mut hasher)
                }
                // Any other value hashes to one constant, so that lines which differ only there are grouped.
                Piece::Number(..) | Piece::Name(_) => 1.hash(&mut hasher),
            }
        }
    }
    if !has_word {
        text.hash(&mut hasher);
    }
    hasher.finish()
}

/// Whether `name` looks like an identifier or an error code such as `E0308`, and not a path, id or version.
fn is_symbol(name: &str) -> bool {
    let is_error_code = name.starts_with(|c: char| c.is_ascii_uppercase()) && name.len() <= 7;
    is_error_code || name.contains("::") || !name.contains(|c: char| c.is_ascii_digit() || c == '/')
}
