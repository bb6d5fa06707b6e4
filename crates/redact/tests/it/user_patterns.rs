//! The user's own regular expressions.

use fastrand::Rng;
use rtk_redact::{Mode, Redactor};

use crate::samples::{cases, check};

fn with(patterns: &[&str]) -> (Redactor, Vec<rtk_redact::PatternError>) {
    Redactor::new(&patterns.iter().map(ToString::to_string).collect::<Vec<_>>())
}

#[test]
fn patterns_apply_in_source_and_leave_markers_and_line_ends_alone() {
    let (redactor, errors) = with(&[r"acme-\d+", r"pin (?<secret>\d{4})", "[A-Z]{8}", "q*", r"tail\s*"]);
    assert_eq!(errors, []);
    let cases = cases(
        "a «SECRET acme-12» b\npin «SECRET 1234».\n«SECRET ABCDEFGH»\n«SECRET tail»⏎next",
        &mut Rng::with_seed(1),
    );
    check(&cases, |text| {
        String::from_utf8_lossy(&redactor.renumbered().redact(text.as_bytes(), Mode::Source)).into_owned()
    });
}

#[test]
fn a_bad_pattern_is_reported_and_the_others_apply() {
    let (redactor, errors) = with(&["(open", r"acme-\d+"]);
    let messages: Vec<String> = errors.iter().map(ToString::to_string).collect();
    assert_eq!(messages, ["redaction pattern `(open` is ignored: unclosed group"]);
    assert_eq!(redactor.redact_command("use acme-7"), "use [REDACTED_SECRET]");
}

#[test]
fn a_pause_does_not_release_the_start_of_a_match() {
    let mut stream = with(&[r"acme-\d+"]).0.stream(Mode::Output);
    let mut out = Vec::new();
    stream.push(b"id acm", &mut out);
    stream.flush_idle(&mut out);
    assert_eq!(out, b"id ");
    stream.push(b"e-42\n", &mut out);
    assert_eq!(out, b"id [REDACTED_SECRET]\n");
}

#[test]
fn an_allowed_pattern_keeps_only_the_secrets_that_it_covers() {
    let (mut redactor, _) = with(&[]);
    let errors = redactor.allow(&[r"DEMO_PASSWORD=\S+", "^hunter2$", "swordfish", "("].map(String::from));
    assert_eq!(errors.len(), 1);
    let notation = "DEMO_PASSWORD=marlin1 DB_PASSWORD=«PASSWORD marlin2»\nDB_PASSWORD=hunter2\n\
        DB_PASSWORD=«PASSWORD hunter22»\nDB_PASSWORD=«PASSWORD swordfish9»";
    check(&cases(notation, &mut Rng::with_seed(1)), |text| redactor.renumbered().redact_command(text));
    assert_eq!(redactor.marker_for_variable("DEMO_PASSWORD", "marlin1"), None);
}
