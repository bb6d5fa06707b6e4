//! Applies [`Repeats`] to a finished view: each fold becomes one line that refers to the earlier text.

use std::fmt::Write;
use std::ops::Range;

use crate::fit::fit;
use crate::line_numbers::thin_view;
use crate::plan::Treatment;
use crate::repeats::{History, MIN_FOLD_SAVING, Origin, PendingOutput, Repeats};
use crate::tokens::estimate_tokens;
use crate::view::{self, View, ViewInput};

/// In a longer output, each fold gives its line range in the log, since recalling all of it is costly.
const LONG_OUTPUT_LINES: usize = 150;

/// The tokens that folds must save beyond what the filters already saved.
const MIN_FURTHER_SAVING: usize = 30;

/// The further share of the limit that is cut, if the folds in a fitted view saved less than expected.
const LIMIT_PER_RETRY: usize = 50;

/// The context that will read a view.
pub struct FoldTarget<'a> {
    pub history: History<'a>,
    /// The shell line that ran.
    pub command: &'a str,
    pub origin: &'a Origin<'a>,
    /// The client truncates a longer result, so none of its lines are recorded as shown.
    pub limit_bytes: usize,
}

/// Folds the lines that the context already holds, thins line numbers, and returns the entries to append to its history.
pub fn fold_repeats(input: &ViewInput, view: &mut View, target: &FoldTarget) -> Vec<u8> {
    if !input.plan.fits_excerpts || !target.origin.has_excerpts {
        return apply_folds(input, view, target).0;
    }
    // Folds decide how much must be cut. They are then found anew in what is left, so no cut line counts as shown.
    let (whole, limit) = (view.clone(), input.limit_bytes().min(target.limit_bytes));
    let (_, folds) = apply_folds(input, view, target);
    let mut attempt = |room: usize, folds: &[Range<usize>]| {
        view.clone_from(&whole);
        fit(view, room, folds);
        let (entries, _) = apply_folds(input, view, target);
        (entries, view.text.len().saturating_sub(limit))
    };
    let (mut entries, mut excess) = attempt(limit, &folds);
    if excess > 0 {
        (entries, excess) = attempt(limit.saturating_sub(2 * excess + limit / LIMIT_PER_RETRY), &folds);
    }
    if excess > 0 { attempt(limit, &[]).0 } else { entries }
}

/// Returns the history's entries, and the lines that were folded.
fn apply_folds(input: &ViewInput, view: &mut View, target: &FoldTarget) -> (Vec<u8>, Vec<Range<usize>>) {
    let (body, last_line) = view.text.split_at(view.text.len() - view.footer_bytes);
    // Text that is not UTF-8 is never folded: rtk cannot know how the client decodes it.
    let body = std::str::from_utf8(body).unwrap_or_default();
    let pieces: Vec<&str> = body.split_inclusive('\n').collect();
    let lines: Vec<&str> = pieces.iter().map(|line| line.strip_suffix('\n').unwrap_or(line)).collect();
    let plan = input.plan;
    let pending = PendingOutput {
        request: target.command,
        origin: target.origin,
        access: plan.access,
        content: plan.content,
        lines: &lines,
        numbered_later: false,
        headlines: &view.headlines,
    };
    let mut repeats = Repeats::find(&pending, target.history);

    let is_the_log = last_line.is_empty() && body.as_bytes() == input.output;
    let fold = |id: &str| {
        let count: usize = repeats.folds.iter().map(Range::len).sum();
        let mut text = with_marks(&pieces, &repeats, id, is_the_log).into_bytes();
        let omitted = view.omitted_lines + input.omitted_before;
        let advice =
            (plan.treatment == Treatment::Filtered).then(|| view::advice(input, &text, &view.filters));
        let ends_in_a_mark = repeats.folds.last().is_some_and(|fold| fold.end == lines.len());
        // A fold on the last line already names the log, so it needs no footer.
        let footer = match view::footer(input, omitted, advice.flatten()).is_empty() {
            true if ends_in_a_mark => String::new(),
            _ => view::footer(input, omitted + count, advice.flatten()),
        };
        let footer_bytes = view::append_line(&mut text, &footer);
        let tokens = estimate_tokens(&text);
        // What the filters saved counts toward `MIN_FOLD_SAVING`.
        let saves_enough = text.len() < view.text.len()
            && tokens + MIN_FOLD_SAVING <= estimate_tokens(input.output)
            && tokens + MIN_FURTHER_SAVING <= estimate_tokens(&view.text);
        saves_enough.then_some((text, footer_bytes, count))
    };
    let folded = input.recall.filter(|_| plan.may_fold() && !repeats.folds.is_empty()).and_then(fold);
    if folded.is_none() {
        repeats.folds.clear();
    }
    let (text, footer_bytes, count) = folded.unwrap_or_else(|| (view.text.clone(), view.footer_bytes, 0));
    // Numbers are thinned last, so that the history holds whole lines.
    let mut last = View { text, ..View::default() };
    thin_view(input, &mut last);
    let folds = repeats.folds.clone();
    let entries = if last.text.len() <= target.limit_bytes { repeats.shown() } else { repeats.not_shown() };
    (view.text, view.has_thin_numbers) = (last.text, last.has_thin_numbers);
    (view.footer_bytes, view.repeated_lines) = (footer_bytes, count);
    view.omitted_lines += count;
    (entries, folds)
}

fn with_marks(lines: &[&str], repeats: &Repeats, log: &str, is_the_log: bool) -> String {
    let (mut text, mut next) = (String::new(), 0);
    for fold in &repeats.folds {
        text.extend(lines[next..fold.start].iter().copied());
        let _ = write!(text, "[{}]", repeats.describe(fold));
        let is_small_part = lines.len() > LONG_OUTPUT_LINES && fold.len() * 2 < lines.len();
        if fold.end == lines.len() {
            let _ = write!(text, " rtk show-log {log}");
        } else if is_the_log && is_small_part {
            let _ = write!(text, " rtk show-log {log} --from {} --to {}", fold.start + 1, fold.end);
        }
        text.push('\n');
        next = fold.end;
        if let Some(number) = lines.get(next).and_then(|line| repeats.thinned_number(next, line)) {
            let _ = write!(text, "{number}\t");
        }
    }
    text.extend(lines[next..].iter().copied());
    text
}
