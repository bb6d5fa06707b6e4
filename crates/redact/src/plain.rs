//! Strips terminal colour codes and the NUL bytes of UTF-16, which may appear in the middle of a secret.
//!
//! Only short control sequences are stripped. A hyperlink or title sequence carries text, which may hold a
//! secret itself, so it is scanned like any other text.

const ESCAPE: u8 = 0x1b;

/// A longer run of parameters is not a colour code, and could hide a secret from the scan.
const MAX_CODE_BYTES: usize = 64;

/// The length of the control sequence that `text` starts with.
fn code_len(text: &[u8]) -> Option<usize> {
    match text {
        [ESCAPE, b'[', rest @ ..] => {
            let parameters =
                rest.iter().take(MAX_CODE_BYTES).position(|byte| !(b'0'..=b'?').contains(byte))?;
            rest[parameters].is_ascii_alphabetic().then_some(parameters + 3)
        }
        [ESCAPE, b'(', b'B' | b'0', ..] => Some(3),
        _ => None,
    }
}

/// The start of an incomplete control sequence at the end of `text`.
pub(crate) fn unfinished_code(text: &[u8]) -> Option<usize> {
    let start = memchr::memrchr(ESCAPE, text)?;
    match &text[start + 1..] {
        [] | [b'('] => Some(start),
        [b'[', rest @ ..] if rest.iter().all(|byte| (b'0'..=b'?').contains(byte)) => Some(start),
        _ => None,
    }
}

/// Appends the control sequences of `text` alone, so that a hidden secret leaves colours balanced.
pub(crate) fn copy_codes(text: &[u8], out: &mut Vec<u8>) {
    for start in memchr::memchr_iter(ESCAPE, text) {
        out.extend_from_slice(&text[start..start + code_len(&text[start..]).unwrap_or(0)]);
    }
}

/// How many NUL bytes stand between the ASCII characters of `text`: 1 in UTF-16, 3 in UTF-32, and otherwise 0.
pub(crate) fn padding(text: &[u8]) -> usize {
    let is_padded = |padding: usize| {
        text.windows(3 * padding + 3).take(256).any(|units| {
            units
                .chunks(padding + 1)
                .all(|unit| unit[0].is_ascii_graphic() && unit[1..].iter().all(|&byte| byte == 0))
        })
    };
    if text.contains(&0) { [1, 3].into_iter().find(|&padding| is_padded(padding)).unwrap_or(0) } else { 0 }
}

/// Whether `text` has nothing that [`Plain`] would strip.
pub(crate) fn is_plain(text: &[u8]) -> bool {
    memchr::memchr2(ESCAPE, 0, text).is_none()
}

/// A line without its control sequences or padding, with a map back to the original's offsets.
#[derive(Debug, Default)]
pub(crate) struct Plain {
    pub(crate) text: Vec<u8>,
    /// For each sequence: its offset in `text`, and the bytes removed up to and including it.
    removed: Vec<(usize, usize)>,
}

impl Plain {
    pub(crate) fn load(&mut self, raw: &[u8]) {
        self.text.clear();
        self.removed.clear();
        let (mut copied, is_wide) = (0, padding(raw) > 0);
        for start in memchr::memchr2_iter(ESCAPE, 0, raw) {
            if let Some(len) = if raw[start] == 0 { is_wide.then_some(1) } else { code_len(&raw[start..]) } {
                self.text.extend_from_slice(&raw[copied..start]);
                copied = start + len;
                self.removed.push((self.text.len(), copied - self.text.len()));
            }
        }
        self.text.extend_from_slice(&raw[copied..]);
    }

    /// Where the byte at `offset` stands in the original.
    pub(crate) fn raw_offset(&self, offset: usize) -> usize {
        let before = self.removed.partition_point(|&(at, _)| at <= offset);
        offset + before.checked_sub(1).map_or(0, |last| self.removed[last].1)
    }
}
