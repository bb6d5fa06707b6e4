//! The view of a slice of a file, before the client's own read tool has numbered it.
//!
//! The client numbers the slice from its first line, so lines can be folded only at its ends: a gap in the middle
//! would give every later line a wrong number.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use rtk_filters::{MIN_FOLD_SAVING, Plan, Repeats, estimate_tokens};
use rtk_redact::Origin;
use rtk_store::Event;

use crate::delivery::pending_output;
use crate::{Call, Engine, Outcome, Recipient, redact_text};

/// No private key has more lines.
const MAX_KEY_LINES: usize = 200;
/// The shortest line that a key's body is wrapped to.
const MIN_KEY_LINE_BYTES: usize = 40;
/// A key's first line is looked for among this many, since a client's note or the key's headers may come first.
const MAX_LEADING_LINES: usize = 10;
/// How far into a file the start of a key is looked for.
const MAX_SKIPPED_BYTES: u64 = 16_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Slice<'s> {
    pub path: &'s str,
    /// `None` if the client does not say.
    pub first_line: Option<usize>,
}

impl Engine<'_> {
    /// The file can be read again, so only a read with folds is logged and recorded.
    pub(crate) fn file_read(
        &self,
        call: &Call,
        slice: Slice,
        plan: &Plan,
        text: &str,
        recipient: &Recipient,
    ) -> (String, Outcome) {
        let text = self.redact_slice(slice, text);
        let unfolded = Outcome { first_line: slice.first_line, ..Outcome::default() };
        let Some(context) = &recipient.context else { return (text, unfolded) };

        let (request, source) = (call.request(), call.source(context.folders(None)));
        let lines: Vec<&str> = text.split('\n').collect();
        let output = pending_output(call, plan, &request, &source, &lines);
        let (fold, entries) = context.with_history(|history| {
            let mut repeats = Repeats::find(&output, history);
            let (view, first_line) = without_ends(&lines, slice.first_line.unwrap_or(1), &mut repeats.folds);
            let count: usize = repeats.folds.iter().map(Range::len).sum();
            let pays = plan.may_fold()
                && count > 0
                && view.len() < text.len()
                && estimate_tokens(view.as_bytes()) + MIN_FOLD_SAVING <= estimate_tokens(text.as_bytes());
            if !pays {
                repeats.folds.clear();
            }
            let fits = if pays { view.len() } else { text.len() } <= context.settings.limit_bytes;
            (
                pays.then_some((view, first_line, count)),
                if fits { repeats.shown() } else { repeats.not_shown() },
            )
        });
        context.add_view(&entries, fold.as_ref().map_or(&text, |(view, ..)| view).as_bytes(), fold.is_some());
        let Some((view, first_line, count)) = fold else { return (text, unfolded) };
        let figures = self.folded_read(&text, &view, count as u64);
        let outcome = self.record(recipient, Event::Read, &format!("Read {}", slice.path), figures);
        (view, Outcome { first_line: Some(first_line), ..outcome })
    }

    /// Redacts line for line. A slice that starts inside a private key is redacted along with that key's start.
    pub(crate) fn redact_slice(&self, slice: Slice, text: &str) -> String {
        let redact = |text: &str| redact_text(self.redactor, text.as_bytes(), Origin::of_file(slice.path)).0;
        let Some((start, opening)) = key_opening(slice, text) else { return redact(text) };
        let rest = redact(&[&opening, &text[start..]].concat());
        redact(&text[..start]) + rest.splitn(opening.lines().count() + 1, '\n').last().unwrap_or_default()
    }
}

/// If the slice may start inside a key: where in `text` it does, and the file's lines from the key's BEGIN line up to there.
fn key_opening(slice: Slice, text: &str) -> Option<(usize, String)> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let is_of_a_key = |line: &&str| {
        line.contains("-----END")
            || line.contains('=') && line.trim().chars().all(is_base64)
            || line.split(|c| !is_base64(c)).any(|run| run.len() >= MIN_KEY_LINE_BYTES)
    };
    let key_line = text.lines().take(MAX_LEADING_LINES).find(is_of_a_key)?;
    if slice.first_line == Some(1) || !Path::new(slice.path).is_file() {
        return None;
    }
    let lines = BufReader::new(File::open(slice.path).ok()?.take(MAX_SKIPPED_BYTES)).split(b'\n');
    let mut near = VecDeque::new();
    for (line, number) in lines.map_while(Result::ok).zip(1..) {
        let line = format!("{}\n", String::from_utf8_lossy(&line));
        // Without a line number, the slice is found by its text.
        if slice.first_line.map_or(line.trim_end() == key_line.trim_end(), |first| number >= first) {
            let near = near.make_contiguous();
            let begin = near.iter().rposition(|line: &String| line.contains("-----BEGIN"))?;
            let start = if slice.first_line.is_some() { 0 } else { text.find(key_line)? };
            return (!text[..start].contains("-----BEGIN")).then(|| (start, near[begin..].concat()));
        }
        near.push_back(line);
        if near.len() > MAX_KEY_LINES {
            near.pop_front();
        }
    }
    None
}

/// Keeps only the `folds` that reach an end of the slice. Returns the folded text and the number of its first line.
/// Each fold becomes a note, which takes the number of a line that it replaces and quotes the outermost line.
fn without_ends(lines: &[&str], first_line: usize, folds: &mut Vec<Range<usize>>) -> (String, usize) {
    let only_line = |beyond: &[&str]| {
        let mut telling = beyond.iter().filter(|line| !line.trim().is_empty());
        telling.next().filter(|_| telling.next().is_none()).map(|line| line.trim().to_owned())
    };
    let tail = folds.pop().map(|fold| (only_line(&lines[fold.end..]), fold));
    let (tail, head) = match tail {
        Some((Some(last), fold)) => (Some((last, fold)), folds.first().cloned()),
        Some((None, fold)) => (None, folds.first().cloned().or(Some(fold))),
        None => (None, None),
    };
    let head = head.and_then(|fold| Some((only_line(&lines[..fold.start])?, fold)));

    let note = |range: Range<usize>, edge: &str, quoted: &str| {
        let (from, to) = (first_line + range.start, first_line + range.end - 1);
        format!(
            "[rtk: lines {from}-{to} left out, as shown earlier ({edge} `{quoted}`). Read again to see them]"
        )
    };
    let start = head.as_ref().map_or(0, |(_, fold)| fold.end);
    let end = tail.as_ref().map_or(lines.len(), |(_, fold)| fold.start);
    // The text after the last line end is no line.
    let count = lines.len() - usize::from(lines.last() == Some(&""));
    let above = head.as_ref().map(|(first, _)| note(0..start, "from", first));
    let below = tail.as_ref().map(|(last, _)| note(end..count, "up to", last));
    let kept = above.as_deref().into_iter().chain(lines[start..end].iter().copied()).chain(below.as_deref());
    let text = kept.collect::<Vec<_>>().join("\n");
    *folds = head.into_iter().chain(tail).map(|(_, fold)| fold).collect();
    (text, first_line + start.saturating_sub(1))
}
