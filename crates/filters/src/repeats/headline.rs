//! Headlines are never folded, however often they were shown: a command's verdict, and the names of failures.

use crate::filter::Content;
use crate::generic::{Severity, severity};

const FAILURE_LABELS: &[&str] =
    &["FAIL", "ERROR", "TIMEOUT ", "FLAKY ", "RISKY ", "--- FAIL", "not ok ", "✕ ", "✗ ", "× ", "● "];

/// Guesses from the text, for runners that have no filter and for tests mixed with a file read.
pub(super) fn is_headline(line: &str, content: Content) -> bool {
    let text = line.trim_start();
    let is_labelled = FAILURE_LABELS.iter().any(|label| text.starts_with(label)) || text.ends_with("FAILED");
    // A view that is folded after it was made already ends with rtk's footer.
    if line.starts_with("[exit ") {
        return true;
    }
    match content {
        Content::Source => is_labelled && text == line && !line.contains(" = ") || counts_tests(line),
        Content::Log => {
            // pytest marks the detail of a failure with `E`.
            let is_detail =
                text != line || line.starts_with("E ") || line.starts_with('>') || is_traceback_heading(line);
            is_labelled || counts_tests(line) || !is_detail && severity(line.as_bytes()) == Severity::Error
        }
    }
}

fn counts_tests(line: &str) -> bool {
    if line.starts_with("Ran ") && line.contains(" test") {
        return true;
    }
    [" passed", " failed", " passing", " failing"].iter().any(|word| {
        line.split_once(word).is_some_and(|(before, _)| before.ends_with(|c: char| c.is_ascii_digit()))
    })
}

fn is_traceback_heading(line: &str) -> bool {
    line.starts_with("Traceback (") || line.ends_with(':') && line.contains("above exception")
}
