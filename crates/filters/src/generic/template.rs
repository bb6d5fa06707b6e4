//! Splits a line into the words that look-alike lines share, and the values in which they differ.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Piece<'a> {
    Word(&'a str),
    /// A number, and its unit if it has one.
    Number(&'a str, &'a str),
    /// A time, hash, id, version or path.
    Name(&'a str),
}

const UNITS: &[&str] = &[
    "", "ns", "us", "µs", "ms", "s", "m", "h", "B", "k", "K", "M", "G", "kB", "KB", "MB", "GB", "KiB", "MiB",
    "GiB",
];

/// The line's pieces. Punctuation and spacing are skipped, since alignment changes them.
pub fn pieces(line: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c| !is_in_piece(c));
            let (text, after) = rest.split_at(piece_length(rest));
            rest = after;
            if text.is_empty() {
                return None;
            }
            if let Some(piece) = classify(text.trim_end_matches('.'), after) {
                return Some(piece);
            }
        }
    })
}

/// The marks outside names and numbers, which tell `a == b` from `a != b`.
pub fn punctuation(line: &str) -> impl Iterator<Item = u8> {
    let bytes = line.as_bytes();
    let is_inside = move |at: usize| {
        let is_alphanumeric = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        bytes[at] == b'_'
            || b"-./".contains(&bytes[at]) && is_alphanumeric(at.wrapping_sub(1)) && is_alphanumeric(at + 1)
    };
    (0..bytes.len()).filter(move |&at| bytes[at].is_ascii_punctuation() && !is_inside(at)).map(|at| bytes[at])
}

fn is_in_piece(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || !character.is_ascii()
        || matches!(character, '_' | '-' | '.' | '/' | '\\' | '@' | '+')
}

fn piece_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    // Times, `a::b`, URLs and thousands are one piece each.
    let joins = |at: usize| {
        matches!(
            bytes.split_at(at),
            ([.., b'0'..=b'9'], [b':', b'0'..=b'9', ..] | [b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..])
                | ([.., b':'], [b':', ..])
                | (_, [b':', b':' | b'/', ..])
        )
    };
    text.char_indices()
        .find(|&(at, character)| !is_in_piece(character) && !joins(at))
        .map_or(text.len(), |(at, _)| at)
}

fn classify<'a>(text: &'a str, after: &str) -> Option<Piece<'a>> {
    if text.bytes().all(|byte| byte.is_ascii_punctuation()) {
        return None;
    }
    if text.bytes().any(|byte| byte.is_ascii_digit()) {
        let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let is_number = UNITS.contains(&unit) && number.parse::<f64>().is_ok();
        return Some(if is_number { Piece::Number(number, unit) } else { Piece::Name(text) });
    }
    let is_key = after.starts_with(['=', ':']) || after.starts_with("\":");
    let is_name = text.contains(['/', '\\']) || (!is_key && text.contains(['_', '.', ':', '@']));
    Some(if is_name { Piece::Name(text) } else { Piece::Word(text) })
}
