//! Different secrets get different markers, and one secret keeps its marker.

use rtk_redact::{Mode, Redactor, contains_marker, markers, without_numbers};

use crate::samples::redactor;

fn shown(redactor: &Redactor, password: &str) -> String {
    let line = format!("DB_PASSWORD={password}");
    String::from_utf8_lossy(&redactor.redact(line.as_bytes(), Mode::Output)).replace("DB_PASSWORD=", "")
}

#[test]
fn a_value_keeps_its_marker_across_texts_and_colours() {
    let redactor = redactor();
    let markers =
        ["hunter2", "hunter3", "hunter2", "hun\x1b[1mter3"].map(|value| shown(&redactor.clone(), value));
    let (first, second) = ("[REDACTED_PASSWORD]", "[REDACTED_PASSWORD_2]");
    assert_eq!(markers, [first, second, first, &format!("{second}\x1b[1m")]);
    assert_eq!(shown(&redactor.renumbered(), "hunter3"), first);
}

#[test]
fn a_registry_that_fails_is_left_and_none_of_its_numbers_is_given_again() {
    let mut answers = [Some(7), None, Some(8)].into_iter();
    let redactor = redactor().numbered_by(Box::new(move |_, _| answers.next().unwrap()));
    let markers = ["hunter1", "hunter2", "hunter3", "hunter1"].map(|value| shown(&redactor, value));
    assert_eq!(markers, [7, 8, 9, 7].map(|number| format!("[REDACTED_PASSWORD_{number}]")));
}

#[test]
fn only_real_markers_are_recognised() {
    let text = b"[a, '[REDACTED_JWT]', [REDACTED_API_KEY_12]]";
    assert_eq!(markers(text).collect::<Vec<_>>(), [5..19, 22..43]);
    assert_eq!(without_numbers(text), b"[a, '[REDACTED_JWT]', [REDACTED_API_KEY]]");
    assert!(!contains_marker(
        "[REDACTED] [REDACTED_OTHER] REDACTED_SECRET [REDACTED_JWT_] [REDACTED_JWT_2x]"
    ));
}
