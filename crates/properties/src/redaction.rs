//! Redaction. Parts: options, text.

#[allow(dead_code)]
#[path = "../../redact/tests/it/samples.rs"]
mod samples;

use std::sync::LazyLock;

use fastrand::Rng;
use rtk_redact::{Mode, Origin, Redactor};

use crate::input::{dice, joined, parts, pick};
use crate::seeds;

static REDACTORS: LazyLock<[Redactor; 2]> =
    LazyLock::new(|| [Redactor::new(&[]).0, Redactor::new(&["ACME-[0-9]{4,}".into(), "pin: (.*)".into()]).0]);

const FILES: [&str; 8] =
    [".env", ".pgpass", ".netrc", "a.csv", "a.py", "a.pem", "secret.yaml", "/run/secrets/a"];
const LINES: [&str; 6] = [
    "grep -rn a",
    "git diff; make",
    "cat -n a.yml",
    "vault kv get a",
    "echo a $A_TOKEN b",
    "kubectl get secret",
];

pub fn check(input: &[u8]) {
    let [options, text] = parts(input);
    let dice = &mut dice(options);
    let redactor = &REDACTORS[pick(dice, &[0, 0, 0, 1])].renumbered();
    let origin = &match dice.u8(..4) {
        0 => Origin::of_file(pick(dice, &FILES)),
        1 => Origin::of_line(pick(dice, &LINES), Mode::Source),
        2 => Origin::of_line(&String::from_utf8_lossy(text), Mode::Output),
        _ => pick(dice, &[Mode::Output, Mode::Source]).into(),
    };

    let whole = redactor.redact(text, origin.clone());
    assert!(in_chunks(redactor, origin, text, dice, false) == *whole, "chunks changed the result");
    let paused = in_chunks(redactor, origin, text, dice, true);
    let command = redactor.redact_command(&String::from_utf8_lossy(text));
    for redacted in [&*whole, &paused, command.as_bytes()] {
        assert_eq!(line_ends(redacted), line_ends(text), "the number of lines changed");
    }
    for redacted in [&*whole, &paused] {
        assert!(str::from_utf8(text).is_err() || str::from_utf8(redacted).is_ok(), "a character was split");
    }
    let narrow: Vec<u8> = whole.iter().copied().filter(|&byte| byte != 0).collect();
    assert!(*whole == *text || rtk_redact::markers(&narrow).next().is_some(), "text changed with no marker");

    let token = samples::Case::new("ghp_‹a36›", &mut Rng::with_seed(1)).text;
    let followed = [text, b"\nusing ", token.as_bytes(), b" now\n"].concat();
    let redacted = redactor.redact(&followed, origin.clone());
    assert!(
        !String::from_utf8_lossy(&redacted).ends_with(&format!("{token} now\n")),
        "a later token is shown"
    );
}

fn in_chunks(redactor: &Redactor, origin: &Origin, mut text: &[u8], dice: &mut Rng, pauses: bool) -> Vec<u8> {
    let (mut stream, mut out) = (redactor.stream(origin.clone()), Vec::new());
    // Each pause scans the current line again, so chunks are large to keep pauses few.
    let largest = if pauses { 8 + text.len() / 4 } else { pick(dice, &[1, 7, 200]) };
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(dice.usize(1..=largest.min(text.len())));
        stream.push(chunk, &mut out);
        if pauses {
            stream.flush_idle(&mut out);
        }
        text = rest;
    }
    stream.finish(&mut out);
    out
}

fn line_ends(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut notation: String = seeds::files("crates/redact/tests/cases").iter().map(seeds::text).collect();
    notation += &format!("-----BEGIN {0} KEY-----⏎‹b64›⏎‹b64›⏎-----END {0} KEY-----\n", "PRIVATE");
    notation += "\x1b[1mTOKEN\x1b[0m=\x1b[31m‹a32›\x1b[m ACME-12345 pin: 1234\n";
    let cases = samples::cases(&notation, &mut Rng::with_seed(1));
    cases.iter().enumerate().map(|(index, case)| joined(&[&index.to_string(), &case.text])).collect()
}
