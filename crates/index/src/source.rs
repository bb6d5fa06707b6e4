//! Reads one file for the index: decodes and redacts it, or skips it if it is binary, huge or minified.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rtk_code::{Language, Outline};
use rtk_redact::{Origin, Redactor};

const MAX_BYTES: u64 = 2 << 20;
/// A file over `MIN_MINIFIED_BYTES` counts as minified if most of it is in lines longer than this.
const MINIFIED_LINE_BYTES: usize = 2_000;
const MIN_MINIFIED_BYTES: usize = 4_000;

/// Why a file is not indexed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Binary,
    Huge,
    Minified,
    Unreadable,
}

impl Skip {
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Huge => "huge",
            Self::Minified => "minified",
            Self::Unreadable => "unreadable",
        }
    }
}

/// What the facets extract from.
pub struct Source<'s> {
    /// From the root, with forward slashes.
    pub path: &'s str,
    /// Redacted, with the file's own line numbers.
    pub text: &'s str,
    pub language: Option<Language>,
    pub outline: &'s Outline,
    pub facts: Option<&'s rtk_code::facts::Facts>,
}

pub fn read_bytes(root: &Path, path: &str) -> Result<Vec<u8>, Skip> {
    let full = root.join(path);
    // It was a plain file when the tree was walked. A link put there since might lead anywhere.
    let size = full.symlink_metadata().ok().filter(|file| file.is_file()).ok_or(Skip::Unreadable)?.len();
    if size > MAX_BYTES {
        return Err(Skip::Huge);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(full)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|_| Skip::Unreadable)?;
    Ok(bytes)
}

pub fn text_of(path: &str, bytes: &[u8], redactor: &Redactor) -> Result<String, Skip> {
    redacted(path, bytes, usize::MAX, redactor)
}

/// The start of [`text_of`]. Redaction never looks at later lines, so they are spared it.
pub fn first_lines(root: &Path, path: &str, count: usize, redactor: &Redactor) -> Result<String, Skip> {
    redacted(path, &read_bytes(root, path)?, count, redactor)
}

fn redacted(path: &str, bytes: &[u8], max_lines: usize, redactor: &Redactor) -> Result<String, Skip> {
    let text = rtk_text::decode(bytes).map_err(|_| Skip::Binary)?.text;
    if is_minified(path, &text) {
        return Err(Skip::Minified);
    }
    let text = &text[..text.split_inclusive('\n').take(max_lines).map(str::len).sum()];
    Ok(match redactor.redact(text.as_bytes(), Origin::of_file(path)) {
        Cow::Borrowed(_) => text.to_owned(),
        Cow::Owned(changed) => String::from_utf8_lossy(&changed).into_owned(),
    })
}

fn is_minified(path: &str, text: &str) -> bool {
    let in_long_lines =
        || text.lines().map(str::len).filter(|&length| length > MINIFIED_LINE_BYTES).sum::<usize>();
    [".min.js", ".min.css", ".js.map", ".css.map"].iter().any(|ending| path.ends_with(ending))
        || text.len() > MIN_MINIFIED_BYTES && in_long_lines() * 2 > text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_lines_that_end_inside_a_key_hide_it_as_the_whole_text_does() {
        let body = "q7Zx2Kv9Jw4Qz8Xk3Vj6Wq5Zx7Kv2Jw9Qz4Xk8Vj3Wq6Zx5Kv7Jw2Qz9Xk4Vj8Wq";
        let armour = |edge: &str| format!("-----{edge} RSA PRIVATE KEY-----");
        let file = format!("K = '''\r\n{}\r\n{body}\r\n{body}\r\n{}'''", armour("BEGIN"), armour("END"));
        let first = |count| redacted("a.py", file.as_bytes(), count, &Redactor::new(&[]).0).unwrap();
        let whole = first(usize::MAX);
        assert!(!whole.contains(body), "{whole}");
        for count in 0..=6 {
            assert_eq!(first(count), whole.split_inclusive('\n').take(count).collect::<String>());
        }
    }
}
