//! Credentials between a URL's scheme and its host.

use crate::entropy;
use crate::line::{Line, TextKind, is_listed, mentions, run_len, run_start};
use crate::marker::Kind;
use crate::span::Span;
use crate::value::{self, Need};

/// Long enough for the tokens that cloud databases use as passwords.
const MAX_CREDENTIALS_BYTES: usize = 2048;

pub(crate) const PLACEHOLDERS: &str =
    "password pass passwd pwd pw token apikey api_key key x-oauth-basic redacted";
const SAMPLE_WORDS: &str = "secret tiger foo bar baz test mypassword mypass mysecret";

/// The password, or a lone token, of the URL whose authority starts at `start`.
pub(crate) fn credentials(line: Line, start: usize) -> Option<Span> {
    let rest = &line.text[start..line.text.len().min(start + MAX_CREDENTIALS_BYTES)];
    let authority = &rest[..run_len(rest, |byte| is_url_byte(byte) && byte != b'/')];
    let Some(colon) = memchr::memchr(b':', authority) else {
        let user = &authority[..memchr::memchr(b'@', authority)?];
        let is_token = !user.contains(&b'?') && entropy::is_random(user) && !value::is_placeholder(user);
        return is_token.then(|| Span::new(start..start + user.len(), Kind::Secret));
    };
    let (user, after) = (&authority[..colon], &rest[colon + 1..]);
    let digits = run_len(after, |byte| byte.is_ascii_digit());
    let is_port = digits > 0 && matches!(after[digits..], [] | [b'/' | b'?' | b',', ..]);
    if is_port || user.iter().any(|byte| b"[?#".contains(byte)) {
        return None;
    }
    let len = match memchr::memrchr(b'@', &authority[colon + 1..]) {
        Some(len) => len,
        // Generated passwords are often pasted in with their slashes unescaped.
        None => {
            let len = run_len(&after[..after.len().min(64)], |byte| is_url_byte(byte) && byte != b'@');
            let is_generated = Need::Unusual.is_met_by(&after[..len], Kind::Password)
                && entropy::is_jumbled(&after[..len], 4);
            (after.get(len) == Some(&b'@') && is_generated).then_some(len)?
        }
    };
    let password_start = start + colon + 1;
    // `docker://alpine:3.19@sha256:…` is an image with a tag and a digest.
    let is_image = after[len..].starts_with(b"@sha256:") || after[len..].starts_with(b"@sha512:");
    (!is_image && is_real(line, user, &after[..len]))
        .then(|| Span::new(password_start..password_start + len, Kind::Password))
}

/// The password of `user:password@tcp(host)`, whose `@` is at `end`.
pub(crate) fn data_source_password(line: Line, end: usize) -> Option<Span> {
    let before = line.before(end);
    let login = &before[run_start(before, |byte| is_url_byte(byte) && !b"=/(".contains(&byte))..];
    let (user, rest) = login.split_at(memchr::memchr(b':', login)?);
    let password = &rest[1..];
    is_real(line, user, password).then(|| Span::new(end - password.len()..end, Kind::Password))
}

fn is_url_byte(byte: u8) -> bool {
    byte > b' ' && !b"\"'`<>\\".contains(&byte)
}

fn is_real(line: Line, user: &[u8], password: &[u8]) -> bool {
    if value::is_placeholder(password) || password.contains(&b'{') || password.ends_with(b"]") {
        return false;
    }
    let is_code = line.is_code() || line.text_kind == TextKind::Source || line.quotes_code();
    let is_sample_user = user.is_empty() || mentions(user, "user") || is_listed(user, "foo login name scott");
    let is_plain_word = password.iter().all(u8::is_ascii_alphabetic);
    if is_code {
        let is_sample = is_listed(password, SAMPLE_WORDS) && is_sample_user
            || is_plain_word && password.len() < 4
            || line.text_kind == TextKind::Sample
                && (is_plain_word || is_sample_user && !Need::Random.is_met_by(password, Kind::Password));
        !is_sample && !is_listed(password, PLACEHOLDERS)
    } else {
        !(is_sample_user && is_listed(password, PLACEHOLDERS))
    }
}
