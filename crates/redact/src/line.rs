//! A line under inspection: what kind of text it is, and small steps over its bytes.

use std::ops::Range;

use crate::Mode;

/// What is being redacted, from the most cautious reading to the most eager.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// Tests, examples, documents and translations, whose passwords are made up or are only labels.
    Sample,
    /// A program's source, where only a quoted value can be a secret.
    Code,
    /// A file whose name says nothing.
    Source,
    Output,
    /// A file of settings, or a shell script.
    Settings,
    /// A file that exists to hold secrets, or a listing of variables. A value runs to the end of its line.
    Credentials,
    Command,
}

/// The subjects of a text that joins several files or commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Subjects(u8);

impl Subjects {
    pub(crate) fn join(self, other: Subjects) -> Subjects {
        Subjects(self.0 | other.0)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn contains(self, subject: Subject) -> bool {
        self.join(subject.into()) == self
    }

    pub(crate) fn are_all_source(self) -> bool {
        self.0 < Subjects::from(Subject::Output).0
    }

    pub(crate) fn are_all_files(self) -> bool {
        !self.contains(Subject::Output)
    }

    /// The subjects to read a line as, the most eager last. Where code may be mixed in, a line that looks like code
    /// is read as output and not as a setting.
    pub(crate) fn of_line(self, text: &[u8]) -> impl Iterator<Item = Subject> {
        use Subject::{Code, Command, Credentials, Output, Sample, Settings, Source};
        let is_code = (self.contains(Code) || self.contains(Sample) || self.contains(Output))
            && self.0 >= Subjects::from(Settings).0
            && !matches!(text.trim_ascii_start(), [b'<' | b'"', ..] | [b'-', b' ', ..])
            && looks_like_code(text);
        let mut left = self.0;
        std::iter::from_fn(move || {
            let subject = *[Sample, Code, Source, Output, Settings, Credentials, Command]
                .get(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(if is_code && matches!(subject, Settings | Credentials) { Output } else { subject })
        })
    }
}

impl From<Subject> for Subjects {
    fn from(subject: Subject) -> Subjects {
        Subjects(1 << subject as u8)
    }
}

impl From<Mode> for Subject {
    fn from(mode: Mode) -> Subject {
        match mode {
            Mode::Output => Subject::Output,
            Mode::Source => Subject::Source,
        }
    }
}

/// A line without colour codes or its ending.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) subject: Subject,
}

/// Every key that is known by its layout alone is at least this long.
pub(crate) const LONG_RUN_BYTES: usize = 32;
/// No gutter or indentation is longer, which keeps looking back cheap on any line.
const MAX_LEAD_BYTES: usize = 256;

impl<'a> Line<'a> {
    /// The text that leads up to `at`, as far as it can matter.
    pub(crate) fn before(&self, at: usize) -> &'a [u8] {
        &self.text[at.saturating_sub(MAX_LEAD_BYTES)..at]
    }

    /// Whether this looks like a line of code in a traceback, a diagnostic or a file of unknown kind.
    pub(crate) fn quotes_code(&self) -> bool {
        matches!(self.subject, Subject::Output | Subject::Source) && looks_like_code(self.text)
    }

    pub(crate) fn is_code(&self) -> bool {
        matches!(self.subject, Subject::Sample | Subject::Code)
    }

    pub(crate) fn is_setting(&self) -> bool {
        matches!(self.subject, Subject::Settings | Subject::Credentials)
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

/// Where the run of bytes that pass `test`, and ends `text`, starts.
pub(crate) fn run_start(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().rposition(|&byte| !test(byte)).map_or(0, |at| at + 1)
}

/// The runs of at least `LONG_RUN_BYTES` bytes that pass `test`, found by sampling one byte in that many.
pub(crate) fn long_runs(text: &[u8], test: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Range<usize>> {
    let mut at = LONG_RUN_BYTES - 1;
    std::iter::from_fn(move || {
        while let Some(&byte) = text.get(at) {
            let run = if test(byte) {
                run_start(&text[..at], test)..at + run_len(&text[at..], test)
            } else {
                at..at
            };
            at = run.end + LONG_RUN_BYTES;
            if run.len() >= LONG_RUN_BYTES {
                return Some(run);
            }
        }
        None
    })
}

/// The first place from `at` on that holds no space or tab.
pub(crate) fn skip_blanks(text: &[u8], at: usize) -> usize {
    at + run_len(&text[at..], |byte| matches!(byte, b' ' | b'\t'))
}

/// How far a line is indented.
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
    // Some lists are long and often searched. Splitting them took a fifth of all redaction's time.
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

/// `text` without its last characters, if those are `suffix` in any case.
pub(crate) fn strip_ending<'a>(text: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (rest, ending) = text.split_at(text.len().checked_sub(suffix.len())?);
    ending.eq_ignore_ascii_case(suffix.as_bytes()).then_some(rest)
}

pub(crate) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
