//! The unified diff of a dry run. It compares the real lines and shows the redacted ones.

use std::time::{Duration, Instant};

use rtk_redact::{Origin, Redactor};
use similar::{Algorithm, DiffTag};

use crate::document::Document;
use crate::replace::lines;
use crate::secrets;

const CONTEXT_LINES: usize = 3;
/// After this the diff is still right, though no longer the shortest.
const MAX_TIME: Duration = Duration::from_secs(2);

pub(crate) fn unified(name: &str, before: &[u8], after: &[u8], redactor: &Redactor) -> String {
    let texts = [before, after].map(|bytes| Document::decode(bytes).map_or(bytes.to_vec(), |file| file.text));
    // The whole text is redacted, because a hunk may start in the middle of a key.
    let old = redactor.redact(&texts[0], Origin::of_file(name));
    let new = secrets::redact_edited(name, &texts[0], &texts[1], redactor);
    let (old, new) = (lines(&old), lines(&new));
    let deadline = Some(Instant::now() + MAX_TIME);
    let steps = similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        &lines(&texts[0]),
        &lines(&texts[1]),
        deadline,
    );

    let mut diff = format!("--- {name}\n+++ {name}\n");
    let (mut old_at, mut new_at) = (0, 0);
    for hunk in similar::group_diff_ops(steps, CONTEXT_LINES) {
        if let Some(first) = hunk.first().filter(|first| first.tag() == DiffTag::Equal) {
            (old_at, new_at) = (first.old_range().start, first.new_range().start);
        }
        let span = |start: usize, length: usize| format!("{},{length}", start + usize::from(length > 0));
        let old_span = span(old_at, hunk.iter().map(|step| step.old_range().len()).sum());
        let new_span = span(new_at, hunk.iter().map(|step| step.new_range().len()).sum());
        diff += &format!("@@ -{old_span} +{new_span} @@\n");
        for step in hunk {
            let sides = match step.as_tag_tuple() {
                (DiffTag::Equal, kept, _) => vec![(' ', old.get(kept))],
                (_, removed, added) => vec![('-', old.get(removed)), ('+', new.get(added))],
            };
            for (sign, lines) in sides {
                for line in lines.unwrap_or_default() {
                    let end = if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" };
                    diff += &format!("{sign}{}{end}", String::from_utf8_lossy(line));
                }
            }
        }
    }
    diff
}
