//! Authorization and cookie headers. The scheme, and the names of cookies, stay visible.

use crate::line::{Line, TextKind, is_listed, is_quote, mentions, run_len, skip_blanks, strip_ending};
use crate::marker::Kind;
use crate::names::is_name_byte;
use crate::span::Span;
use crate::value::{self, Ending, Need};

const SCHEMES: &str = "bearer basic token bot apikey api-key key negotiate ntlm oauth ssws splunk jwt dpop";
const COOKIE_ATTRIBUTES: &str = "path domain expires max-age samesite priority";

#[derive(Clone, Copy)]
pub(crate) enum Header {
    Authorization,
    Cookie,
}

impl Header {
    pub(crate) fn named(name: &[u8]) -> Option<Header> {
        [("authorization", Header::Authorization), ("cookie", Header::Cookie)]
            .into_iter()
            .find_map(|(ending, header)| strip_ending(name, ending).map(|_| header))
    }

    /// Adds the secrets in the header's value, which starts at `at`. Returns the offset where reading stopped.
    pub(crate) fn find(self, line: Line, at: usize, spans: &mut Vec<Span>) -> usize {
        let at = at + run_len(&line.text[at..], |byte| is_quote(byte) || matches!(byte, b'\\' | b'['));
        if line.text[..at].ends_with(b"[") && line.text[at..].starts_with(b"REDACTED") {
            return at;
        }
        match self {
            Header::Cookie => cookies(line, at, spans),
            Header::Authorization => {
                let found = authorization(line, at);
                spans.extend(found);
                found.map_or(at, |span| span.end)
            }
        }
    }
}

/// Returns `need`, or `Need::Random` if the line is code.
fn unless_code(line: Line, need: Need) -> Need {
    let indentation = run_len(line.text.get(..64).unwrap_or(line.text), |byte| byte == b' ');
    let is_dump = line
        .text
        .get(indentation)
        .is_some_and(|&byte| byte == b'"' || byte.is_ascii_uppercase() && indentation > 0);
    if line.is_code() || line.text_kind == TextKind::Source || line.quotes_code() && !is_dump {
        Need::Random
    } else {
        need
    }
}

fn credential(line: Line, at: usize, ending: Ending, need: Need) -> Option<Span> {
    let text = line.text;
    let range = value::bare(text, at, ending, |range| {
        !value::is_expression(&text[at..]) && need.is_met_by(&text[range], Kind::Secret)
    })?;
    Some(Span::new(range, Kind::Secret))
}

fn authorization(line: Line, at: usize) -> Option<Span> {
    let text = line.text;
    let scheme_end = at + run_len(&text[at..text.len().min(at + 16)], is_name_byte);
    let start = skip_blanks(text, scheme_end);
    if start == scheme_end || !is_listed(&text[at..scheme_end], SCHEMES) {
        return credential(line, at, Ending::Field, unless_code(line, Need::Unusual));
    }
    // More words make it a sentence: "Authorization: Bearer token is missing".
    let word_end = start + run_len(&text[start..], |byte| byte.is_ascii_lowercase());
    let is_prose = text.get(word_end) == Some(&b' ') || is_listed(&text[start..word_end], "token key");
    credential(
        line,
        start,
        Ending::Field,
        unless_code(line, if is_prose { Need::Unusual } else { Need::Literal }),
    )
}

/// A token after the word `Bearer`, which ends at `at`, outside any header.
pub(crate) fn bearer(line: Line, at: usize) -> Option<Span> {
    let start = skip_blanks(line.text, at);
    (start > at).then(|| credential(line, start, Ending::Field, Need::Random)).flatten()
}

fn cookies(line: Line, mut at: usize, spans: &mut Vec<Span>) -> usize {
    let text = line.text;
    loop {
        let name = &text[at..at + run_len(&text[at..], |byte| is_name_byte(byte) || byte == b'.')];
        let start = at + name.len() + 1;
        if name.is_empty() || text.get(start - 1) != Some(&b'=') {
            return at;
        }
        let is_login =
            ["sess", "sid", "auth", "token", "jwt", "remember"].iter().any(|part| mentions(name, part));
        let need = if is_login { unless_code(line, Need::Literal) } else { Need::Random };
        let end = start
            + run_len(&text[start..], |byte| byte > b' ' && !b";,\\".contains(&byte) && !is_quote(byte));
        if !is_listed(name, COOKIE_ATTRIBUTES) && need.is_met_by(&text[start..end], Kind::Secret) {
            spans.push(Span::new(start..end, Kind::Secret));
        }
        if text.get(end) != Some(&b';') {
            return end;
        }
        at = skip_blanks(text, end + 1);
    }
}
