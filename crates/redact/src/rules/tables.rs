//! Secrets that are recognised by position: under a column's heading, or in a file of fixed fields.

use std::ops::Range;

use crate::line::{Line, trimmed};
use crate::marker::Kind;
use crate::names::{self, Certainty};
use crate::span::Span;
use crate::value::Need;

const MAX_COLUMNS: usize = 64;
const MAX_HEADING_BYTES: usize = 40;

/// A table with a secret's name among its headings: CSV, or the result of a query.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Table {
    delimiter: u8,
    columns: usize,
    /// A bit for each column of secrets.
    secret_columns: u64,
    kind: Kind,
    /// Whether the heading certainly names a secret. A column of tokens may be a lexer's.
    is_certain: bool,
}

impl Table {
    pub(crate) fn with_heading(line: Line) -> Option<Table> {
        let text = line.text;
        if line.is_code()
            || text.len() > MAX_COLUMNS * MAX_HEADING_BYTES
            || text.starts_with(b"  ") && !text.contains(&b'|')
        {
            return None;
        }
        let delimiter = *b"|\t,;".iter().find(|delimiter| text.contains(delimiter))?;
        let mut table =
            Table { delimiter, columns: 0, secret_columns: 0, kind: Kind::Secret, is_certain: false };
        for cell in cells(text, delimiter) {
            let heading = &text[cell];
            let is_heading = heading.len() <= MAX_HEADING_BYTES
                && heading
                    .iter()
                    .all(|&byte| names::is_name_byte(byte) || b" .()/".contains(&byte) || !byte.is_ascii());
            if !is_heading || table.columns == MAX_COLUMNS {
                return None;
            }
            let is_sure = |secret: &names::SecretName| {
                matches!(secret.certainty, Certainty::Certain | Certainty::Likely)
            };
            if let Some(secret) = names::classify(heading).filter(is_sure) {
                table.is_certain |= secret.certainty == Certainty::Certain;
                table.secret_columns |= 1 << table.columns;
                table.kind = if table.secret_columns.count_ones() == 1 { secret.kind } else { Kind::Secret };
            }
            table.columns += 1;
        }
        (table.secret_columns != 0).then_some(table)
    }

    /// Adds the secrets of a row, and tells whether the table goes on.
    pub(crate) fn find(self, line: Line, spans: &mut Vec<Span>) -> bool {
        let text = line.text;
        let is_file = line.is_setting() && self.delimiter != b'|';
        let need = match self.kind {
            Kind::Password if is_file => Need::Literal,
            _ if self.is_certain => Need::Unusual,
            _ => Need::Random,
        };
        if cells(text, self.delimiter).count() != self.columns {
            let is_rule = !text.is_empty() && text.iter().all(|byte| b"-+=|: ".contains(byte));
            return is_rule || text.contains(&self.delimiter) && is_file;
        }
        let secrets = cells(text, self.delimiter)
            .enumerate()
            .filter(|(column, _)| self.secret_columns >> column & 1 == 1);
        let secrets =
            secrets.map(|(_, cell)| cell).filter(|cell| need.is_met_by(&text[cell.clone()], self.kind));
        spans.extend(secrets.map(|cell| Span::new(cell, self.kind)));
        true
    }
}

/// The cells of a row, without their padding and quotes.
fn cells(text: &[u8], delimiter: u8) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut is_quoted) = (0, false);
    let ends = (0..=text.len()).filter(move |&at| {
        is_quoted ^= text.get(at) == Some(&b'"');
        at == text.len() || text[at] == delimiter && !is_quoted
    });
    ends.map(move |end| trimmed(text, std::mem::replace(&mut start, end + 1)..end))
}

/// The password of `host:port:database:user:password`.
pub(crate) fn pgpass(text: &[u8], need: Need) -> Option<Span> {
    let mut colons = memchr::memchr_iter(b':', text).filter(|&at| !text[..at].ends_with(b"\\"));
    let (port_start, port_end, start) = (colons.next()? + 1, colons.next()?, colons.nth(1)? + 1);
    let is_entry = text[port_start..port_end].iter().all(|byte| byte.is_ascii_digit() || *byte == b'*');
    (is_entry && need.is_met_by(&text[start..], Kind::Password))
        .then(|| Span::new(start..text.len(), Kind::Password))
}

/// The hash of `user:hash`, from which a weak password can be recovered.
pub(crate) fn password_hash(text: &[u8]) -> Option<Span> {
    const MIN_HASH_BYTES: usize = 13;
    let hash = cells(text, b':').nth(1)?;
    let value = &text[hash.clone()];
    (value.len() >= MIN_HASH_BYTES && !value.contains(&b' ') && Need::Any.is_met_by(value, Kind::Password))
        .then(|| Span::new(hash, Kind::Password))
}
