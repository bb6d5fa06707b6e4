//! A line being scanned, the kind of text that it is, and small helpers for reading its bytes.

use std::ops::Range;

use crate::Mode;

/// The kind of text being redacted, ordered from the one that redacts least to the one that redacts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// Tests, examples, documents and translations, whose passwords are made up or are only labels.
    Sample,
    /// A program's source, where only a quoted value can be a secret.
    Code,
    /// A file of unknown kind.
    Source,
    Output,
    /// A file of settings, or a shell script.
    Settings,
    /// A file that exists to hold secrets, or a listing of variables. A value runs to the end of its line.
    Credentials,
    Command,
}

/// A set of text kinds, for a text that joins several files or commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TextKinds(u8);

impl TextKinds {
    pub(crate) fn join(self, other: TextKinds) -> TextKinds {
        TextKinds(self.0 | other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn contains(self, text_kind: TextKind) -> bool {
        self.join(text_kind.into()) == self
    }

    pub(crate) fn are_all_source(self) -> bool {
        self.0 < TextKinds::from(TextKind::Output).0
    }

    pub(crate) fn are_all_files(self) -> bool {
        !self.contains(TextKind::Output)
    }

    /// The kinds to scan a line as, in ascending order. Where code may be mixed in, a line that looks like
    /// code is scanned as output and not as a setting.
    pub(crate) fn of_line(self, text: &[u8]) -> impl Iterator<Item = TextKind> {
        use TextKind::{Code, Command, Credentials, Output, Sample, Settings, Source};
        let is_code = (self.contains(Code) || self.contains(Sample) || self.contains(Output))
            && self.0 >= TextKinds::from(Settings).0
            && !matches!(text.trim_ascii_start(), [b'<' | b'"', ..] | [b'-', b' ', ..])
            && looks_like_code(text);
        let mut left = self.0;
        std::iter::from_fn(move || {
            let text_kind = *[Sample, Code, Source, Output, Settings, Credentials, Command]
                .get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(if is_code && matches!(text_kind, Settings | Credentials) { Output } else { text_kind })
        })
    }
}

impl From<TextKind> for TextKinds {
    fn from(text_kind: TextKind) -> TextKinds {
        TextKinds(1 << text_kind as u8)
    }
}

impl From<Mode> for TextKind {
    fn from(mode: Mode) -> TextKind {
        match mode {
            Mode::Output => TextKind::Output,
            Mode::Source => TextKind::Source,
        }
    }
}

/// A line without colour codes or its ending.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) text_kind: TextKind,
}

/// The minimum length of a key that is recognised by its shape alone.
pub(crate) const MIN_RUN_BYTES: usize = 32;
/// How far back a rule looks. No gutter or indentation is longer, and the limit keeps long lines cheap.
const MAX_LEAD_BYTES: usize = 256;

impl<'a> Line<'a> {
    /// The text before `at`, up to `MAX_LEAD_BYTES` of it.
    pub(crate) fn before(&self, at: usize) -> &'a [u8] {
        &self.text[at.saturating_sub(MAX_LEAD_BYTES)..at]
    }

    /// Whether this looks like a line of code in a traceback, a diagnostic or a file of unknown kind.
    pub(crate) fn quotes_code(&self) -> bool {
        matches!(self.text_kind, TextKind::Output | TextKind::Source) && looks_like_code(self.text)
    }

    pub(crate) fn is_code(&self) -> bool {
        matches!(self.text_kind, TextKind::Sample | TextKind::Code)
    }

    pub(crate) fn is_setting(&self) -> bool {
        matches!(self.text_kind, TextKind::Settings | TextKind::Credentials)
    }

    /// Whether nothing but indentation, a list's dash or a brace stands before `at`.
    pub(crate) fn is_first(&self, at: usize) -> bool {
        at < MAX_LEAD_BYTES && self.text[..at].iter().all(|byte| b" \t-+{".contains(byte))
    }
}

const STATEMENTS: &str = "pub const let var val def fn func assert return await raise throw";

fn looks_like_code(text: &[u8]) -> bool {
    let head = &text[..text.len().min(MAX_LEAD_BYTES)];
    let is_set_off = ["    ", "\t", "+    ", "-    ", ">  ", "E  ", ">>> "]
        .iter()
        .any(|lead| head.starts_with(lead.as_bytes()));
    let opening = head.trim_ascii_start().split(|&byte| byte == b' ').next().unwrap_or_default();
    is_set_off || has_line_number(head) || is_listed(opening, STATEMENTS)
}

/// `12 | code`, `> 12 │ code`, `12<tab>code` or `app.py:12:code`.
fn has_line_number(head: &[u8]) -> bool {
    let numbered = &head[run_len(head, |byte| matches!(byte, b' ' | b'>'))..];
    let digits = run_len(numbered, |byte| byte.is_ascii_digit());
    let after = &numbered[digits..];
    let has_bar = ["|", "│"].iter().any(|bar| after.trim_ascii_start().starts_with(bar.as_bytes()));
    if digits > 0 && (has_bar || after.starts_with(b"\t") || after.starts_with(b"  ")) {
        return true;
    }
    let mut fields = head.split(|&byte| byte == b':');
    let (path, number, code) = (fields.next().unwrap_or_default(), fields.next(), fields.next());
    path.contains(&b'.')
        && !path.contains(&b' ')
        && number.is_some_and(|number| !number.is_empty() && number.iter().all(u8::is_ascii_digit))
        && code.is_some_and(|code| code.starts_with(b"  ") || !code.starts_with(b" "))
}

/// How many bytes at the start of `text` pass `test`.
pub(crate) fn run_len(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// The start of the trailing run of bytes that pass `test`.
pub(crate) fn run_start(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().rposition(|&byte| !test(byte)).map_or(0, |at| at + 1)
}

/// The runs of at least `MIN_RUN_BYTES` bytes that pass `test`, found by sampling one byte in that many.
pub(crate) fn long_runs(text: &[u8], test: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Range<usize>> {
    let mut at = MIN_RUN_BYTES - 1;
    std::iter::from_fn(move || {
        while let Some(&byte) = text.get(at) {
            let run = if test(byte) {
                run_start(&text[..at], test)..at + run_len(&text[at..], test)
            } else {
                at..at
            };
            at = run.end + MIN_RUN_BYTES;
            if run.len() >= MIN_RUN_BYTES {
                return Some(run);
            }
        }
        None
    })
}

/// The offset of the first byte from `at` on that is not a space or a tab.
pub(crate) fn skip_blanks(text: &[u8], at: usize) -> usize {
    at + run_len(&text[at..], |byte| matches!(byte, b' ' | b'\t'))
}

pub(crate) fn indentation(text: &[u8]) -> usize {
    skip_blanks(text, 0)
}

/// `range` without the white space at its ends, and then without a pair of quotes.
pub(crate) fn trimmed(text: &[u8], range: Range<usize>) -> Range<usize> {
    let start = range.start + run_len(&text[range.clone()], |byte| byte.is_ascii_whitespace());
    let end = start + text[start..range.end].trim_ascii_end().len();
    match text[start..end] {
        [opener, .., closer] if opener == closer && is_quote(opener) => start + 1..end - 1,
        _ => start..end,
    }
}

/// Whether a word may start at `at`: after punctuation, or after an escape such as `\n` or `%3D`.
pub(crate) fn starts_word(text: &[u8], at: usize) -> bool {
    match text[..at] {
        [] | [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., b'%', b'2' | b'3', digit] if digit.is_ascii_hexdigit() => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// Whether `word` is, in any case, one of the space-separated `words`.
pub(crate) fn is_listed(word: impl AsRef<[u8]>, words: &str) -> bool {
    let (word, words) = (word.as_ref(), words.as_bytes());
    // Searches without splitting, since some lists are long and this is the hottest part of redaction.
    let is_at = |start: usize| {
        let end = start + word.len();
        (start == 0 || words[start - 1] == b' ')
            && words.get(end).is_none_or(|&next| next == b' ')
            && words.get(start..end).is_some_and(|listed| listed.eq_ignore_ascii_case(word))
    };
    word.first().is_some_and(|first| {
        memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), words).any(is_at)
    }) && !word.contains(&b' ')
}

/// Whether `text` holds `part`, in any case.
pub(crate) fn mentions(text: &[u8], part: &str) -> bool {
    text.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

/// `text` without `suffix`, ignoring case.
pub(crate) fn strip_ending<'a>(text: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (rest, ending) = text.split_at(text.len().checked_sub(suffix.len())?);
    ending.eq_ignore_ascii_case(suffix.as_bytes()).then_some(rest)
}

pub(crate) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
