//! Turns text into search terms: identifiers are split, and English endings are cut.
//!
//! Files and queries go through the same functions. A change here must raise the facet's version.

use rust_stemmers::{Algorithm, Stemmer};

/// Longer runs are hashes and encoded data.
const MAX_IDENTIFIER_BYTES: usize = 80;

/// The runs of letters, digits and underscores.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|run| !run.is_empty() && (run.len() <= MAX_IDENTIFIER_BYTES || !run.is_ascii()))
}

/// Scripts that put no space between words, or join particles to them.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{2ffff}')
}

/// `parseHTTPDate2` gives `parse`, `HTTP`, `Date` and `2`. Unspaced scripts give each pair of characters.
pub fn split(identifier: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in identifier.split('_').filter(|piece| !piece.is_empty()) {
        if piece.bytes().all(|byte| byte.is_ascii_lowercase()) {
            parts.push(piece);
            continue;
        }
        let chars: Vec<(usize, char)> = piece.char_indices().collect();
        let offset = |at: usize| chars.get(at).map_or(piece.len(), |&(offset, _)| offset);
        let mut start = 0;
        for end in 1..=chars.len() {
            let before = chars[end - 1].1;
            let is_boundary = chars.get(end).is_none_or(|&(_, here)| {
                let rest = &piece[offset(end + 1)..];
                // The `s` of `URLs` starts no word.
                let starts_word = rest.starts_with(char::is_lowercase) && rest != "s";
                before.is_numeric() != here.is_numeric()
                    || is_unspaced(before) != is_unspaced(here)
                    || here.is_uppercase() && (!before.is_uppercase() || starts_word)
            });
            if !is_boundary {
                continue;
            }
            if is_unspaced(before) && end - start > 2 {
                parts.extend((start..end - 1).map(|at| &piece[offset(at)..offset(at + 2)]));
            } else {
                parts.push(&piece[offset(start)..offset(end)]);
            }
            start = end;
        }
    }
    parts
}

/// The stem of each word of an identifier, and then, if there are several, of all of them as one.
pub fn terms_of(identifier: &str) -> Vec<String> {
    let parts = split(identifier);
    let whole = (parts.len() > 1 && identifier.is_ascii()).then(|| stem(&parts.concat()));
    parts.into_iter().filter(|part| part.len() > 1).map(stem).chain(whole).collect()
}

/// In lower case, and the same for `validate`, `validators` and `validation`. It need not be a word.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(&word.to_lowercase()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_in_any_script() {
        assert_eq!(split("parseHTTPDate2"), ["parse", "HTTP", "Date", "2"]);
        assert_eq!(split("__all_URLs"), ["all", "URLs"]);
        assert_eq!(split("получитьТокен"), ["получить", "Токен"]);
        assert_eq!(split("刷新令牌id"), ["刷新", "新令", "令牌", "id"]);
    }
}
