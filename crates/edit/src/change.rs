//! One change to one file's bytes. Pure.

use std::path::{Path, PathBuf};

use rtk_redact::{Mode, Origin, Redactor, contains_marker};

use crate::document::Document;
use crate::error::Cause;
use crate::replace::{self, Occurrences};
use crate::version::{Hash, Mtime};
use crate::{nearest, secrets};

#[derive(Debug, Clone)]
pub struct Edit {
    pub file: PathBuf,
    pub change: Change,
    /// Both conditions are checked against the file as it was before any edit of the batch.
    pub if_hash: Option<Hash>,
    pub if_mtime: Option<Mtime>,
}

#[derive(Debug, Clone)]
pub enum Change {
    Replace {
        from: String,
        to: String,
        occurrences: Occurrences,
    },
    Set {
        key: String,
        value: String,
    },
    /// The whole content, from a caller that has read the file itself and so has seen no redaction marker.
    Overwrite(Vec<u8>),
    /// What `sed -i` does with literal text: bytes, line by line, and the file replaced whatever it is.
    Substitute {
        from: String,
        to: String,
        per_line: Occurrences,
    },
}

impl Change {
    /// The new bytes, and the number of places that the change applied to.
    pub fn apply(&self, file: &Path, bytes: &[u8], redactor: &Redactor) -> Result<(Vec<u8>, usize), Cause> {
        match self {
            Change::Replace { from, .. } | Change::Substitute { from, .. } if from.is_empty() => {
                Err(Cause::EmptyText)
            }
            Change::Substitute { from, to, per_line } => {
                let (edited, count) = substitute(bytes, from, to, *per_line)?;
                if !secrets::overwritten(file, bytes, &edited, redactor).is_empty() {
                    Err(Cause::Secret)
                } else {
                    Ok((edited, count))
                }
            }
            Change::Replace { from, to, occurrences } => {
                let document = Document::decode(bytes)?;
                let (edited, count) = replace_text(file, &document.text, from, to, *occurrences, redactor)?;
                document.check_whole_characters(from)?;
                Ok((document.encode(&edited)?, count))
            }
            Change::Overwrite(content) => Ok((content.clone(), 1)),
            Change::Set { key, value } => {
                let document = Document::decode(bytes)?;
                let edited = set_value(file, document.as_str()?, key, value).map_err(|message| {
                    Cause::Set(
                        String::from_utf8_lossy(&redactor.redact(message.as_bytes(), Mode::Output)).into(),
                    )
                })?;
                // A value may be redacted only because of its key, so no marker may replace any value.
                if secrets::adds_marker(&document.text, edited.as_bytes()) {
                    return Err(Cause::Secret);
                }
                Ok((document.encode(edited.as_bytes())?, 1))
            }
        }
    }
}

/// The bytes that sed would write, unless they would damage a file that is not UTF-8.
fn substitute(bytes: &[u8], from: &str, to: &str, per_line: Occurrences) -> Result<(Vec<u8>, usize), Cause> {
    let apply = |text: &[u8]| replace::substitute(text, from.as_bytes(), to.as_bytes(), per_line);
    let (edited, count) = apply(bytes);
    if let (Ok(document), 1..) = (Document::decode(bytes), count) {
        document.check_whole_characters(from)?;
        if document.encode(&apply(&document.text).0)? != edited {
            let cause =
                "the file is not UTF-8, and replacing its bytes would break a character; leave out --like";
            return Err(Cause::Encoding(cause.into()));
        }
    }
    Ok((edited, count))
}

fn set_value(file: &Path, text: &str, key: &str, value: &str) -> Result<String, String> {
    let syntax =
        crate::set::Syntax::of(file).ok_or("`set` edits TOML and JSON files; use `replace` for this one")?;
    crate::set::set(text, syntax, key, value).map_err(|error| error.to_string())
}

fn replace_text(
    file: &Path,
    text: &[u8],
    from: &str,
    to: &str,
    occurrences: Occurrences,
    redactor: &Redactor,
) -> Result<(Vec<u8>, usize), Cause> {
    let (edited, count) = replace::replace(text, from.as_bytes(), to.as_bytes(), occurrences)?;
    if count > 0 {
        return if !secrets::overwritten(file, text, &edited, redactor).is_empty() {
            Err(Cause::Secret)
        } else {
            Ok((edited, count))
        };
    }
    if contains_marker(from)
        && let Some(edited) = secrets::replace_around(file, text, from.as_bytes(), to.as_bytes(), redactor)?
    {
        return Ok((edited, 1));
    }
    let seen = redactor.redact(text, Origin::of_file(file));
    Err(Cause::NoMatch(nearest::describe(&String::from_utf8_lossy(&seen), from)))
}
