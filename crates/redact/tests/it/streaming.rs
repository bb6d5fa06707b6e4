//! Chunks, pauses, colour codes and long lines change nothing.

use fastrand::Rng;
use rtk_redact::Mode;

use crate::cases::{ALWAYS, OUTPUT_ONLY};
use crate::private_keys::key_lines;
use crate::samples::{Case, cases, redact, redactor};

fn all_cases(rng: &mut Rng) -> Vec<Case> {
    let mut all = cases(ALWAYS, rng);
    all.extend(cases(OUTPUT_ONLY, rng));
    all.push(Case::new(&key_lines("RSA PRIVATE KEY", 64).join("\n"), rng));
    all
}

fn in_chunks(mut text: &[u8], largest: usize, rng: &mut Rng) -> Vec<u8> {
    let (mut stream, mut out) = (redactor().stream(Mode::Output), Vec::new());
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(rng.usize(..=largest.min(text.len())));
        stream.push(chunk, &mut out);
        text = rest;
    }
    stream.finish(&mut out);
    out
}

fn with_pause(before: &[u8], after: &[u8]) -> (String, String) {
    let (mut stream, mut out) = (redactor().stream(Mode::Output), Vec::new());
    stream.push(before, &mut out);
    stream.flush_idle(&mut out);
    let early = String::from_utf8_lossy(&out).into_owned();
    stream.push(after, &mut out);
    stream.finish(&mut out);
    (early, String::from_utf8(out).unwrap())
}

#[test]
fn any_chunking_gives_the_same_result() {
    let mut rng = Rng::with_seed(1);
    for case in all_cases(&mut rng) {
        for largest in [1, 7, 60] {
            assert_eq!(
                String::from_utf8(in_chunks(case.text.as_bytes(), largest, &mut rng)).unwrap(),
                case.redacted
            );
        }
    }
}

#[test]
fn colour_codes_anywhere_hide_nothing_and_are_kept() {
    let mut rng = Rng::with_seed(2);
    let codes = ["\x1b[01;31m", "\x1b[K", "\x1b[m", "\x1b[38;2;1;2;3m", "\x1b(B"];
    for case in (0..5).flat_map(|seed| all_cases(&mut Rng::with_seed(seed))) {
        let mut coloured = String::new();
        for character in case.text.chars() {
            coloured += if rng.u8(..8) == 0 { rng.choice(codes).unwrap() } else { "" };
            coloured.push(character);
        }
        let out = String::from_utf8(in_chunks(coloured.as_bytes(), 9, &mut rng)).unwrap();
        assert_eq!(out.matches('\x1b').count(), coloured.matches('\x1b').count());
        assert_eq!(codes.iter().fold(out, |text, code| text.replace(code, "")), case.redacted);
    }
}

#[test]
fn a_pause_releases_prompts_and_progress() {
    for prompt in
        ["Overwrite? [y/N] ", "Password: ", "Enter token:", "tests/test_a.py ..F.", "\r 45%", "Continue"]
    {
        assert_eq!(with_pause(prompt.as_bytes(), b"\n"), (prompt.to_owned(), format!("{prompt}\n")));
    }
}

#[test]
fn a_pause_releases_only_whole_characters() {
    for cut in 1..4 {
        let (before, after) = "a 🚀\n".as_bytes().split_at(2 + cut);
        assert_eq!(with_pause(before, after), ("a ".into(), "a 🚀\n".into()));
    }
}

#[test]
fn a_pause_at_any_byte_leaks_nothing() {
    let notations = [
        "using «API_KEY ghp_‹a36›» now",
        "id «API_KEY AKIA‹u16›», «API_KEY sk-ant-api03-‹a40›»",
        "got «JWT eyJ‹a20›.eyJ‹a30›.‹a40›».",
        "DB_PASSWORD=«PASSWORD hunter2»",
        "export DB_PASSWORD='«PASSWORD two words»'",
        "{\"api_key\": \"«API_KEY ‹a32›»\", \"n\": 1}",
        "at postgres://app:«PASSWORD 12hunter»@db/app",
        "> Authorization: Bearer «SECRET ‹a32›»",
        &key_lines("PRIVATE KEY", 64).join("\n"),
    ];
    for notation in notations {
        let case = Case::new(notation, &mut Rng::with_seed(3));
        for cut in 0..case.text.len() {
            let (before, after) = case.text.as_bytes().split_at(cut);
            assert_eq!(with_pause(before, after).1, case.redacted, "after {cut} bytes");
        }
    }
    let key = Case::new("p_‹a36›", &mut Rng::with_seed(3)).text;
    assert_eq!(with_pause(b"a gh\x1b[0", format!("1m{key}").as_bytes()).1, "a [REDACTED_API_KEY]\x1b[01m");
}

#[test]
fn a_long_line_streams_and_its_secrets_are_found_across_windows() {
    let mut rng = Rng::with_seed(4);
    let case = Case::new(&"a «API_KEY ghp_‹a36›» password=«PASSWORD x‹h9›1» ".repeat(3000), &mut rng);
    assert!(in_chunks(case.text.as_bytes(), 50_000, &mut rng) == case.redacted.as_bytes());

    let (mut stream, mut out) = (redactor().stream(Mode::Output), Vec::new());
    stream.push(&vec![b'.'; 1_000_000], &mut out);
    assert!(out.len() > 850_000, "{} bytes were released", out.len());
}

#[test]
fn a_secret_longer_than_any_window_is_hidden_whole() {
    for notation in ["a «API_KEY sk-‹a400000›» b", "a API_TOKEN=\"«SECRET ‹a400000›»\" b"] {
        let case = Case::new(notation, &mut Rng::with_seed(5));
        assert!(redact(&case.text, Mode::Source) == case.redacted, "{notation}");
    }
}

#[test]
fn jumbles_of_syntax_keep_their_lines_in_any_chunking() {
    let mut rng = Rng::with_seed(6);
    let words = "password TOKEN _key secret name: value Authorization Cookie Bearer :// :\\/\\/ @ = : \" ' \\ \\\" \\n \
        eyJ sk- ghp_ q7Zx2Kv9Jw4Qz8Xk3Vj6 - -- . , ; & ( ) [ < > / $ + \n \r \t \x1b \x1b[1m é mysql -p curl -u echo | is";
    let begin = format!("-----BEGIN {} KEY-----", "PRIVATE");
    let pieces: Vec<&str> = words.split(' ').chain([" ", " ", " ", &begin, "private key"]).collect();
    for _ in 0..10_000 {
        let text: String = (0..rng.usize(1..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let whole = redact(&text, Mode::Output);
        assert_eq!(in_chunks(text.as_bytes(), 5, &mut rng), whole.as_bytes(), "{text:?}");
        let (before, after) = text.as_bytes().split_at(rng.usize(..text.len()));
        for redacted in [whole, redactor().redact_command(&text), with_pause(before, after).1] {
            assert_eq!(redacted.matches('\n').count(), text.matches('\n').count(), "{text:?}");
        }
    }
}
