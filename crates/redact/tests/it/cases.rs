//! What each mode hides, and what it must leave alone.

use std::borrow::Cow;

use fastrand::Rng;
use rtk_redact::{Mode, Origin, Redactor};

use crate::samples::{Case, cases, check, redact, redactor};

pub const ALWAYS: &str = include_str!("../cases/always.txt");
pub const OUTPUT_ONLY: &str = include_str!("../cases/output-only.txt");
const NEVER: &str = include_str!("../cases/never.txt");

#[test]
fn both_modes_hide_keys_and_high_entropy_values() {
    for seed in 0..10 {
        let cases = cases(ALWAYS, &mut Rng::with_seed(seed));
        check(&cases, |text| redact(text, Mode::Output));
        check(&cases, |text| redact(text, Mode::Source));
    }
}

#[test]
fn plain_values_are_hidden_in_output_and_kept_in_tests() {
    let cases = cases(OUTPUT_ONLY, &mut Rng::with_seed(1));
    check(&cases, |text| redact(text, Mode::Output));
    for case in cases {
        assert_eq!(redact(&case.text, Origin::of_file("test_a.py")), case.text);
    }
}

#[test]
fn facts_and_code_are_no_secrets() {
    let cases = cases(NEVER, &mut Rng::with_seed(2));
    check(&cases, |text| redact(text, Mode::Output));
    check(&cases, |text| redact(text, Mode::Source));
}

#[test]
fn nearly_every_generated_value_counts_as_high_entropy() {
    let mut rng = Rng::with_seed(3);
    for (value, most_missed) in [("‹a20›", 10), ("‹a32›", 1), ("‹h32›", 0), ("‹b40›", 1), ("‹u32›", 2)]
    {
        let notation = format!("    client_secret = \"«SECRET {value}»\"");
        let cases = (0..1000).map(|_| Case::new(&notation, &mut rng));
        let missed = cases.filter(|case| redact(&case.text, Mode::Source) != case.redacted).count();
        assert!(missed <= most_missed, "{missed} of 1000 {value} were missed");
    }
}

#[test]
fn other_bytes_pass_unchanged() {
    let redacted = redactor().redact(b"\xff\x00a\r\nDB_PASSWORD=hunter2\r\n\xc3\r", Mode::Source);
    assert_eq!(&*redacted, b"\xff\x00a\r\nDB_PASSWORD=[REDACTED_PASSWORD]\r\n\xc3\r");
    assert!(matches!(redactor().redact(b"\xfe\x1b[1mplain", Mode::Output), Cow::Borrowed(_)));
}

#[test]
fn off_changes_nothing() {
    let line = "DB_PASSWORD=hunter2 mysql -phunter2";
    assert_eq!(&*Redactor::off().redact(line.as_bytes(), Mode::Output), line.as_bytes());
    assert_eq!(Redactor::off().redact_command(line), line);
}
