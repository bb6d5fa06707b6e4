//! Records that declare that they hold a secret, whatever its name.

use std::ops::Range;

use crate::line::{Line, TextKind, is_listed, run_len, skip_blanks, trimmed};
use crate::marker::Kind;
use crate::rules::arguments;
use crate::rules::nearby::{self, AwaitedField};
use crate::span::Span;
use crate::value::{self, Need};

#[derive(Clone, Copy)]
pub(crate) enum Declaration {
    /// The type of a secret parameter in AWS, Azure and PowerShell.
    SecureString,
    /// Terraform's `"sensitive": true`.
    Sensitive,
    /// The `"kty"` of a JSON Web Key.
    WebKey,
}

impl Declaration {
    /// Adds the secret if it follows `word` on this line. Otherwise returns the later field that will hold it.
    pub(crate) fn find(self, line: Line, word: Range<usize>, spans: &mut Vec<Span>) -> Option<AwaitedField> {
        let (text, after) = (line.text, &line.text[word.end..]);
        let (fields, kind) = match self {
            Declaration::WebKey => (nearby::KEY_FIELDS, Kind::PrivateKey),
            Declaration::Sensitive if after.trim_ascii_start().starts_with(b"true") => {
                ("value", Kind::Secret)
            }
            Declaration::Sensitive => return None,
            Declaration::SecureString if line.before(word.start).ends_with(b"ConvertTo-") => {
                spans.extend(converted(line, word.end));
                return None;
            }
            Declaration::SecureString if is_listed(nearby::label(line, word.start), "type") => {
                ("value", Kind::Secret)
            }
            Declaration::SecureString => {
                let is_row = after.starts_with(b"\t") || after.trim_ascii_start().starts_with(b"|");
                if !(is_row && line.text_kind == TextKind::Output) {
                    return None;
                }
                // `aws ssm` prints the value in the next cell, or in the next row of a table with two columns.
                let start = word.end + run_len(after, |byte| b" \t|".contains(&byte));
                let cell =
                    trimmed(text, start..start + run_len(&text[start..], |byte| !b"\t|".contains(&byte)));
                if !cell.is_empty() {
                    spans.extend(
                        Need::Literal
                            .is_met_by(&text[cell.clone()], Kind::Secret)
                            .then(|| Span::new(cell, Kind::Secret)),
                    );
                    return None;
                }
                ("value", Kind::Secret)
            }
        };
        AwaitedField::declared(fields, kind, nearby::field_column(text)).find_after(line, word.end, spans)
    }
}

/// The text that PowerShell's `ConvertTo-SecureString`, which ends at `at`, is given.
fn converted(line: Line, at: usize) -> Option<Span> {
    let start = skip_blanks(line.text, at);
    let start = if line.text[start..].starts_with(b"-String ") { start + "-String ".len() } else { start };
    arguments::password_at(line, value::quoted(line.text, start)?)
}
