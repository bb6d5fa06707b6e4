//! Finds each line's gutter (a diff's sign, a search's path, a line number) and the file that the line
//! belongs to, so that the rules see only the file's own text.

use crate::line::{run_len, skip_blanks};
use crate::names;
use crate::origin::{self, Hints, Origin};

const MAX_PATH_BYTES: usize = 300;
const MAX_NUMBER_DIGITS: usize = 7;
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

/// The part of the text that the last file header started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Section {
    /// `None` before any header, and for a file whose name gives no hints.
    file: Option<Hints>,
    is_diff: bool,
    /// The lines left in the current hunk, counting both sides.
    hunk_lines: usize,
}

pub(crate) struct Gutter {
    pub(crate) len: usize,
    pub(crate) hints: Hints,
}

/// Keeps the path of the last prefix, since a search prints many lines of one file in a row.
#[derive(Debug, Default)]
pub(crate) struct Gutters {
    path: Vec<u8>,
    file: Option<Hints>,
}

impl Gutters {
    pub(crate) fn read(&mut self, text: &[u8], origin: &Origin, section: &mut Section) -> Gutter {
        let mut gutter = self.prefix(text, origin).unwrap_or_else(|| section.read(text, origin));
        let mark = BYTE_ORDER_MARKS.iter().find(|mark| text[gutter.len..].starts_with(mark));
        gutter.len += mark.map_or(0, |mark| mark.len());
        gutter
    }

    /// Parses a search's prefix: `path:`, `path:12:`, or the same with dashes on a context line.
    fn prefix(&mut self, text: &[u8], origin: &Origin) -> Option<Gutter> {
        if !origin.is_search || origin.hints.is_pgpass {
            return None;
        }
        let is_same_file =
            !self.path.is_empty() && matches!(text.strip_prefix(&self.path[..]), Some([b':', ..]));
        if !is_same_file {
            match prefix_path(text) {
                Some(path) if path != self.path => {
                    let file = origin::hints_for(&String::from_utf8_lossy(path));
                    let is_context =
                        self.file.is_some() && matches!(text.strip_prefix(&self.path[..]), Some([b'-', ..]));
                    if file.is_some() || !is_context {
                        (self.path, self.file) = (path.to_vec(), file);
                    }
                }
                _ => {}
            }
        }
        let after = text.strip_prefix(&self.path[..]).filter(|after| matches!(after, [b':' | b'-', ..]))?;
        let number = number_len(&after[1..], &after[..1]);
        // Without a line number, `db.password: x` is more likely a setting than a match in the file `db.password`.
        let is_setting = after.starts_with(b": ") && names::classify(&self.path).is_some();
        let is_path = self.file.is_some() || number > 0 && self.path.iter().any(u8::is_ascii_alphabetic);
        (is_path && !is_setting)
            .then(|| Gutter { len: self.path.len() + 1 + number, hints: self.file.unwrap_or(origin.hints) })
    }
}

/// The path that a line of a search may start with.
fn prefix_path(text: &[u8]) -> Option<&[u8]> {
    let head = &text[..text.len().min(MAX_PATH_BYTES)];
    let drive = if matches!(head, [_, b':', b'\\', ..]) { 2 } else { 0 };
    let end = drive + run_len(&head[drive..], |byte| !b":=\"'\t".contains(&byte));
    let ends_context = |&at: &usize| {
        head[at] == b'-'
            && number_len(&head[at + 1..], b"-") > 0
            && origin::hints_for(&String::from_utf8_lossy(&head[..at])).is_some()
    };
    let path = &head[..(1..end).find(ends_context).or((head.get(end) == Some(&b':')).then_some(end))?];
    let is_prose = path.first() == Some(&b' ') || path.contains(&b' ') && !path.contains(&b'/');
    let has_number = number_len(&head[path.len() + 1..], &head[path.len()..=path.len()]) > 0;
    (!is_prose && (has_number || path.iter().any(|byte| b"./".contains(byte)))).then_some(path)
}

/// The length of a leading line number and the separator after it, or 0 if there is none.
fn number_len(text: &[u8], separators: &[u8]) -> usize {
    let digits = run_len(text, |byte| byte.is_ascii_digit());
    let is_number = (1..=MAX_NUMBER_DIGITS).contains(&digits)
        && text.get(digits).is_some_and(|byte| separators.contains(byte));
    if is_number { digits + 1 } else { 0 }
}

impl Section {
    fn read(&mut self, text: &[u8], origin: &Origin) -> Gutter {
        let plain = |len| Gutter { len, hints: origin.hints };
        let is_in_hunk = self.hunk_lines > 0 && matches!(text, [b' ' | b'+' | b'-', ..]);
        if is_in_hunk {
            self.hunk_lines = self.hunk_lines.saturating_sub(if text[0] == b' ' { 2 } else { 1 });
            // `head` or `grep` may have cut the hunk short, so a header still counts.
            if !text.starts_with(b"+++ b/") {
                return Gutter { len: 1, hints: self.file.unwrap_or(origin.hints) };
            }
        }
        match text {
            [b'-', b'-', b'-', b' ', path @ ..] | [b'+', b'+', b'+', b' ', path @ ..] => {
                if !path.starts_with(b"/dev/null") {
                    *self = Section::of(path, true);
                }
                return plain(0);
            }
            [b'=', b'=', b'>', b' ', path @ .., b' ', b'<', b'=', b'='] => *self = Section::of(path, false),
            [b'@', b'@', ranges @ ..] if self.is_diff => self.hunk_lines = hunk_lines(ranges),
            [b'\\', ..] | [] => {}
            _ => self.hunk_lines = 0,
        }
        // Outside a hunk nothing marks the end of a file, so another command's output may have begun.
        let is_signed = self.is_diff && matches!(text, [b'+' | b'-', ..]);
        let file =
            self.file.filter(|_| (is_signed || !self.is_diff) && origin.hints.text_kinds.are_all_files());
        let len = if is_signed && file.is_some() { 1 } else { line_number_len(text, origin) };
        Gutter { len, hints: file.unwrap_or(origin.hints) }
    }

    fn of(header: &[u8], is_diff: bool) -> Section {
        let path = &header[..run_len(&header[..header.len().min(MAX_PATH_BYTES)], |byte| byte != b'\t')];
        Section {
            file: origin::hints_for(String::from_utf8_lossy(path).trim_matches('"')),
            is_diff,
            hunk_lines: 0,
        }
    }
}

/// The sum of the lengths in ` -1,5 +1,6 @@`.
fn hunk_lines(ranges: &[u8]) -> usize {
    let length = |range: &[u8]| match range.split(|&byte| byte == b',').nth(1) {
        Some(digits) => String::from_utf8_lossy(digits).parse().unwrap_or(0),
        None => 1,
    };
    ranges.split(|&byte| byte == b' ').skip(1).take(2).map(length).fold(0, usize::saturating_add)
}

/// The length of `12:`, of `cat -n`'s number, or of `git blame`'s commit, author and number.
fn line_number_len(text: &[u8], origin: &Origin) -> usize {
    if origin.is_search
        && let len @ 1.. = number_len(text, b":-")
    {
        return len;
    }
    if !origin.is_numbered {
        return 0;
    }
    if run_len(text, |byte| byte == b'^' || byte.is_ascii_hexdigit()) > MAX_NUMBER_DIGITS {
        return memchr::memmem::find(&text[..text.len().min(MAX_PATH_BYTES)], b") ").map_or(0, |at| at + 2);
    }
    let start = skip_blanks(text, 0);
    Some(number_len(&text[start..], b"\t")).filter(|&len| len > 0).map_or(0, |len| start + len)
}
