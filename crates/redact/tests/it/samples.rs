//! Generated secrets, and the notation that the cases are written in.
//!
//! In a case, `«KIND text»` is a secret that becomes a marker of that kind, and `‹a40›` stands for 40
//! random characters: `a` letters and digits, `h` hex, `u` capitals and digits, `b` base64.

use std::collections::HashMap;

use fastrand::Rng;
use rtk_redact::{Origin, Redactor};

pub fn redactor() -> Redactor {
    Redactor::new(&[]).0
}

pub fn redact(text: &str, origin: impl Into<Origin>) -> String {
    String::from_utf8(redactor().redact(text.as_bytes(), origin).into_owned()).unwrap()
}

pub struct Case {
    pub text: String,
    pub redacted: String,
}

impl Case {
    pub fn new(notation: &str, rng: &mut Rng) -> Case {
        let filled = replace_between(notation, '‹', '›', |request| random(request, rng));
        let mut met: HashMap<String, Vec<String>> = HashMap::new();
        Case {
            text: replace_between(&filled, '«', '»', |secret| secret.split_once(' ').unwrap().1.to_owned()),
            redacted: replace_between(&filled, '«', '»', |secret| {
                let (kind, value) = secret.split_once(' ').unwrap();
                let values = met.entry(kind.into()).or_default();
                let index = values.iter().position(|known| known == value).unwrap_or(values.len());
                values.extend((index == values.len()).then(|| value.into()));
                if index == 0 {
                    format!("[REDACTED_{kind}]")
                } else {
                    format!("[REDACTED_{kind}_{}]", index + 1)
                }
            }),
        }
    }
}

/// The cases of a file: one a line, with `⏎` for a line break. `##` opens a comment.
pub fn cases(file: &str, rng: &mut Rng) -> Vec<Case> {
    let lines = file.lines().filter(|line| !line.is_empty() && !line.starts_with("##"));
    lines.map(|line| Case::new(&line.replace('⏎', "\n"), rng)).collect()
}

pub fn check(cases: &[Case], redact: impl Fn(&str) -> String) {
    let wrong = wrong_cases(cases, redact);
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Describes every case that `redact` gets wrong, or changes again on a second pass.
pub fn wrong_cases(cases: &[Case], redact: impl Fn(&str) -> String) -> Vec<String> {
    assert!(!cases.is_empty());
    let mut wrong = Vec::new();
    for case in cases {
        let (once, twice) = (redact(&case.text), redact(&case.redacted));
        if once != case.redacted || twice != case.redacted {
            wrong.push(format!(
                " text: {}\n want: {}\n  got: {once}\nagain: {twice}\n",
                case.text, case.redacted
            ));
        }
    }
    wrong
}

fn replace_between(text: &str, open: char, close: char, mut replace: impl FnMut(&str) -> String) -> String {
    let mut parts = text.split(open);
    let mut out = parts.next().unwrap().to_owned();
    for part in parts {
        let (inside, after) = part.split_once(close).unwrap();
        out += &replace(inside);
        out += after;
    }
    out
}

fn random(request: &str, rng: &mut Rng) -> String {
    let (alphabet, len) = request.split_at(1);
    let pick = |_| match alphabet {
        "h" => rng.digit(16),
        "u" => rng.digit(36).to_ascii_uppercase(),
        "b" if rng.u8(..32) == 0 => rng.choice(['+', '/']).unwrap(),
        _ => rng.alphanumeric(),
    };
    (0..len.parse().unwrap()).map(pick).collect()
}
