//! Hides the macros that stand for attributes or nothing, which no C or C++ grammar can know.
//!
//! Only the parser sees the result, and every byte keeps its offset, so views still quote the real text.

use crate::site::is_capitals;

/// The usual endings of such macros' names.
const SUFFIXES: &[&str] = &[
    "_API",
    "_EXPORT",
    "_EXTERN",
    "_INLINE",
    "_CONSTEXPR",
    "_NOEXCEPT",
    "_NOEXCEPT_IF",
    "_NOTHROW",
    "_NODISCARD",
    "_NORETURN",
    "_DEPRECATED",
    "_UNUSED",
    "_VISIBILITY",
    "_DECLS",
    "__THROW",
    "__THROWNL",
    "__wur",
    "__nonnull",
    "__init",
    "__user",
    "Q_OBJECT",
];

pub(super) fn blank_out(text: &str, bytes: &mut [u8]) {
    let mut start = 0;
    let mut is_continued = false;
    for line in text.split_inclusive('\n') {
        let own = &mut bytes[start..start + line.len()];
        let is_directive = is_continued || line.trim_start().starts_with('#');
        is_continued = is_directive && line.trim_end().ends_with('\\');
        if is_directive {
            hide_slashes(own, is_continued)
        } else {
            blank_line(line, own)
        }
        start += line.len();
    }
}

/// Masks comment openers that would end a directive early: the grammar stops at the first `/*`, even in a string.
fn hide_slashes(directive: &mut [u8], is_continued: bool) {
    let mut is_quoted = false;
    for at in 0..directive.len() {
        match directive[at..] {
            [b'"', ..] if !directive[..at].ends_with(b"\\") => is_quoted = !is_quoted,
            [b'/', b'*' | b'/', ..] if is_quoted || is_continued => directive[at] = b'_',
            [b'/', b'*' | b'/', ..] => return,
            _ => {}
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn blank_line(line: &str, bytes: &mut [u8]) {
    // Only the code before any literal or comment is blanked, so their bounds cannot move.
    let code = &line[..line.find(['"', '\'', '/']).unwrap_or(line.len())];
    let mut at = 0;
    while let Some(offset) = code[at..].find(is_word) {
        let start = at + offset;
        at = code[start..].find(|c| !is_word(c)).map_or(code.len(), |length| start + length);
        let (before, word, after) = (code[..start].trim_end(), &code[start..at], &code[at..]);
        if !word.contains('_') || !is_decoration(before, word, after.trim_start()) {
            continue;
        }
        // In `Py_API(int) f()` the brackets hold the type, so the name has to stay.
        let is_called = after.trim_start().starts_with('(');
        match arguments_end(after) {
            Some(end) if !before.is_empty() || !word.ends_with("_API") => at += end,
            _ if is_called => return,
            _ => {}
        }
        bytes[start..at].fill(b' ');
    }
}

fn is_decoration(before: &str, word: &str, after: &str) -> bool {
    let is_value =
        before.ends_with(['=', '(', ',', '|', '&', '{']) || after.starts_with([',', '=', '|', '}']);
    let marks_class = (before.ends_with("class") || before.ends_with("struct"))
        && is_capitals(word)
        && after.starts_with(char::is_alphabetic)
        && !after.trim_end().ends_with(';');
    let marks_namespace = before.is_empty() && is_capitals(word) && word.contains("NAMESPACE");
    let is_attribute = word.starts_with("__attr") && word != "__attribute__" && before.ends_with(')');
    marks_class
        || (!is_value
            && (marks_namespace || is_attribute || SUFFIXES.iter().any(|suffix| word.ends_with(suffix))))
}

/// The end of the bracketed list that `text` begins with.
fn arguments_end(text: &str) -> Option<usize> {
    text.trim_start().strip_prefix('(')?;
    let mut depth = 0;
    let close = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    });
    close.map(|close| close + 1)
}
