//! What a name says about the value that it labels.
//!
//! The last word decides: `db_password` is a password, and `password_file` is a file.

use crate::line::{is_listed, run_start, strip_ending};
use crate::marker::Kind;

/// How surely a name labels a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Certainty {
    /// `password`, `api_key`, `access_token`.
    Certain,
    /// `token` or `secret`, which lexers and Kubernetes use for other things.
    Likely,
    /// `stripe_key`, `auth`.
    Possible,
    /// `key` or `sig`: only in a URL's query or the environment.
    Remote,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SecretName {
    pub(crate) certainty: Certainty,
    pub(crate) kind: Kind,
}

/// Words after the noun that only say which one, or in what form.
const VARIANTS: &str =
    "prod production dev staging live old new base base64 b64 hex value string str plain raw";
/// Words before the noun that make it a switch.
const SWITCHES: &str = "no ask with without use skip show hide has is need needs require requires allow enable \
    disable prompt redacted";
const SECRET_TOKENS: &str = "access auth api refresh bearer session bot private secret security oauth personal \
    id github gitlab gh npm slack vault deploy admin client app service";
const PLAIN_TOKENS: &str = "page next prev previous continuation pagination cursor sync cancel cancellation \
    idempotency request change lock resume start end stop first last current eos bos pad unk sep cls mask \
    special max min per unexpected expected invalid key publickey csrf xsrf csrfmiddleware";
const SECRET_KEYS: &str = "api secret private priv access encryption signing master account auth license \
    subscription hmac jwt";
const PLAIN_KEYS: &str = "public pub publishable host cache primary foreign sort partition row hash idempotency \
    object s3 routing lookup index unique group gpg pgp websocket site verifying verification recaptcha \
    project dedup registry map translation";
const ACCOUNTS: &str = "db database user admin root smtp mail email mysql pg postgres redis mongo ftp ssh proxy \
    auth login ldap default key store require";

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Whether `name` is written as environment variables are.
pub(crate) fn is_upper_case(name: &[u8]) -> bool {
    name.iter().all(|&byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Whether `value` is only `name` again, in any case style.
pub(crate) fn is_respelling(name: &[u8], value: &[u8]) -> bool {
    fn letters(text: &[u8]) -> impl Iterator<Item = u8> {
        text.iter().filter(|byte| !b"_-".contains(byte)).map(u8::to_ascii_lowercase)
    }
    letters(&name[run_start(name, is_name_byte)..]).eq(letters(value))
}

pub(crate) fn classify(name: &[u8]) -> Option<SecretName> {
    use Certainty::{Certain, Likely, Possible, Remote};
    let (mut rest, mut word) = split_last_word(name);
    while !rest.is_empty() && (word.iter().all(u8::is_ascii_digit) || is_listed(word, VARIANTS)) {
        (rest, word) = split_last_word(rest);
    }
    let word = &word[..run_start(word, |byte| byte.is_ascii_digit())];
    let nouns =
        "password passwd passphrase pass pwd secret token key auth credential credentials sig signature";
    let (joined, noun) = nouns.split(' ').find_map(|noun| Some((strip_ending(word, noun)?, noun)))?;
    let qualifier = if joined.is_empty() { split_last_word(rest).1 } else { joined };
    let is_one_of = |words| is_listed(qualifier, words);
    if is_one_of(SWITCHES) && !word.eq_ignore_ascii_case(b"requirepass") || name.starts_with(b"REDACTED_") {
        return None;
    }
    let (certainty, kind) = match noun {
        "password" | "passwd" | "passphrase" => (Certain, Kind::Password),
        "pass" | "pwd" if is_one_of(ACCOUNTS) => (Certain, Kind::Password),
        "secret" if qualifier.is_empty() || is_one_of("tls pull existing") => (Likely, Kind::Secret),
        "secret" => (Certain, Kind::Secret),
        "token" if is_one_of(PLAIN_TOKENS) => return None,
        "token" if is_one_of(SECRET_TOKENS) => (Certain, Kind::Secret),
        "token" => (Likely, Kind::Secret),
        "key" if is_one_of("api") => (Certain, Kind::ApiKey),
        "key" if is_one_of(SECRET_KEYS) => (Certain, Kind::Secret),
        // `monkey`, `bypass`, `OLDPWD`.
        _ if !joined.is_empty() => return None,
        // A test's verdict, and the working directory.
        "pass" | "pwd" if qualifier.is_empty() && (word == b"PWD" || noun == "pass" && word != b"pass") => {
            return None;
        }
        "pwd" => (Likely, Kind::Password),
        "pass" if is_upper_case(name) => (Likely, Kind::Password),
        "pass" => (Possible, Kind::Password),
        "key" if is_one_of(PLAIN_KEYS) => return None,
        "key" if qualifier.is_empty() => (Remote, Kind::Secret),
        "sig" | "signature" => (Remote, Kind::Secret),
        _ => (Possible, Kind::Secret),
    };
    Some(SecretName { certainty, kind })
}

/// In a variable the noun may also come early, as in `TOKEN_GITHUB`, unless the rest describes the secret.
pub(crate) fn classify_variable(name: &[u8]) -> Option<SecretName> {
    let describing = "file path dir url uri endpoint name id type length ttl expiry timeout limit count enabled \
        command helper backend";
    let ends = (0..name.len()).filter(|&at| name[at] == b'_');
    let mut early = ends.filter_map(|end| classify(&name[..end]));
    classify(name).or_else(|| {
        let secret = early.find(|secret| matches!(secret.certainty, Certainty::Certain | Certainty::Likely));
        secret.filter(|_| !is_listed(split_last_word(name).1, describing))
    })
}

/// Splits off the last word of a name in snake, kebab, dotted or camel case.
fn split_last_word(name: &[u8]) -> (&[u8], &[u8]) {
    let name = &name[..run_start(name, |byte| !byte.is_ascii_alphanumeric())];
    let part = run_start(name, |byte| byte.is_ascii_alphanumeric());
    let is_hump = |&at: &usize| {
        name[at].is_ascii_uppercase()
            && (name[at - 1].is_ascii_lowercase() || name.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    name.split_at((part + 1..name.len()).rev().find(is_hump).unwrap_or(part))
}
