//! Credentials in arguments that only their program explains, such as `mysql -pX` and `curl -u a:X`.
//!
//! Words are split at spaces even inside quotes, so that `ssh host 'mysql -pX'` is seen through.

use std::ops::Range;

use crate::line::{is_listed, is_quote, mentions, run_len, run_start, skip_blanks};
use crate::marker::Kind;
use crate::names::{self, Certainty};
use crate::span::Span;
use crate::value::{self, Ending};

/// Where a flag's secret is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Joined to the flag. A separate word is something else.
    Joined,
    /// The flag's whole value.
    Value,
    /// In the flag's value, after this character.
    After(u8),
}

/// The words that bring flags into force, those flags, and where their secret is.
const FLAGS: &[(&str, &str, Place)] = &[
    ("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za unrar", "-p", Place::Joined),
    ("sshpass login mongo mongosh mongodump mongorestore", "-p", Place::Value),
    ("redis-cli valkey-cli", "-a --pass", Place::Value),
    ("sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub", "-P", Place::Value),
    ("ldapsearch ldapadd ldapmodify ldapdelete", "-w", Place::Value),
    ("keytool jarsigner", "-storepass -keypass", Place::Value),
    ("ssh-keygen", "-N -P", Place::Value),
    ("secret", "--body -b", Place::Value),
    ("curl", "-u -U --user --proxy-user", Place::After(b':')),
    ("curl", "-b", Place::After(b'=')),
    ("http https xh", "-a --auth", Place::After(b':')),
    ("openssl", "-pass -passin -passout -password", Place::After(b':')),
    ("smbclient", "-U", Place::After(b'%')),
];

pub(crate) fn find(text: &[u8], spans: &mut Vec<Span>) {
    let mut program: &[u8] = b"";
    let mut previous: &[u8] = b"";
    let mut at = skip_blanks(text, 0);
    while at < text.len() {
        let start = at + run_len(&text[at..], |byte| is_quote(byte) || byte == b'(');
        let end = start + run_len(&text[start..], |byte| !matches!(byte, b' ' | b'\t'));
        let word = &text[start..end];
        let name = &word[run_start(word, |byte| byte != b'/')..];
        let secret = if word.starts_with(b"-") {
            flag_secret(text, program, start..end)
        } else if is_listed(word, "echo printf") {
            piped_secret(text, skip_blanks(text, end))
        } else if previous == b"set"
            && names::classify(word).is_some_and(|name| name.certainty == Certainty::Certain)
        {
            argument(text, skip_blanks(text, end))
        } else {
            None
        };
        let secret = secret.filter(|range| !value::is_placeholder(&text[range.clone()]));
        // The rest of an `sshpass` line is another program's.
        if matches!(word, [.., b'|' | b'&' | b';'])
            || program == b"sshpass" && (secret.is_some() || word == b"ssh")
        {
            program = b"";
        } else if is_known_program(word, name, previous) {
            // In `curl host/mysql`, the first program still rules.
            program = if program.is_empty() { name } else { program };
        }
        at = skip_blanks(text, secret.as_ref().map_or(end, |range| range.end.max(end)));
        spans.extend(secret.map(|range| Span::new(range, Kind::Password)));
        previous = word;
    }
}

/// Programs whose `login` takes `-p PASSWORD`, and those whose `secret` takes a body.
const PARENTS: &str = "docker podman nerdctl buildah skopeo oras registry az oc cf gh";

fn is_known_program(word: &[u8], name: &[u8], previous: &[u8]) -> bool {
    if is_listed(name, "login secret") {
        return is_listed(&previous[run_start(previous, |byte| byte != b'/')..], PARENTS);
    }
    !mentions(word, "://")
        && previous != b"--name"
        && FLAGS.iter().any(|(programs, ..)| is_listed(name, programs))
}

fn flag_secret(text: &[u8], program: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let mut rules = FLAGS.iter().filter(|(programs, ..)| is_listed(program, programs));
    rules.find_map(|&(_, flags, place)| {
        let at =
            flags.split(' ').find_map(|flag| match text[word.clone()].strip_prefix(flag.as_bytes())? {
                [] if place == Place::Joined => None,
                [] => Some(skip_blanks(text, word.end)).filter(|&at| text.get(at) != Some(&b'-')),
                [b'=', ..] if flag.len() > 2 => Some(word.start + flag.len() + 1),
                _ => (flag.len() == 2).then_some(word.start + 2),
            })?;
        let value = argument(text, at)?;
        match place {
            Place::After(separator) => {
                let (label, _) =
                    text[value.clone()].split_at(memchr::memchr(separator, &text[value.clone()])?);
                (!is_listed(label, "env file fd")).then(|| value.start + label.len() + 1..value.end)
            }
            Place::Joined | Place::Value => Some(value),
        }
    })
}

/// What `echo` hands to a program that reads a password from its input.
fn piped_secret(text: &[u8], at: usize) -> Option<Range<usize>> {
    let at = if text[at..].starts_with(b"-n ") { skip_blanks(text, at + 3) } else { at };
    let value = argument(text, at)?;
    let after = &text[value.end..text.len().min(value.end + 256)];
    let reader = after[run_len(after, |byte| byte == b' ' || is_quote(byte))..].strip_prefix(b"|")?;
    let reader = &reader[..run_len(reader, |byte| !b"|;&".contains(&byte))];
    let readers = ["--password-stdin", "--with-token", "sudo -S ", "chpasswd"];
    readers.iter().any(|sign| memchr::memmem::find(reader, sign.as_bytes()).is_some()).then_some(value)
}

fn argument(text: &[u8], at: usize) -> Option<Range<usize>> {
    value::quoted(text, at).or_else(|| value::bare(text, at, Ending::Field, |_| true))
}
