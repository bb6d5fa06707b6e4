//! Decides which lines of an output can be folded, because the same context has already seen them.

mod excerpts;
mod gutter;
mod headline;
mod history;
mod last_run;
mod matching;
mod places;
mod source;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

pub use excerpts::{GAP, SourceLine, source_lines};
use gutter::Gutter;
pub use history::{ENTRY_BYTES, History};
use history::{Entry, FOLDED, MARK, MUTATING, NUMBERED, SEARCHED, hash};
pub use last_run::LastRun;
use matching::Match;
use places::{Place, Subject};
pub use source::{Folders, Origin, Source};

use crate::filter::Content;
use crate::tokens::estimate_tokens;
use crate::tool::Access;

/// The tokens that a view with folds must save. The model already has the folded text, so a fold needs the
/// same saving as a change of layout, and not the larger saving of an omission.
pub const MIN_FOLD_SAVING: usize = 150;
/// A fold must replace at least this many lines and tokens, since its own line costs about 15 tokens.
const MIN_LINES: usize = 3;
const MIN_TOKENS: usize = 45;
/// A shorter read always keeps its first and last lines: folding all of it would save too little.
const MIN_LINES_WITHOUT_MARGINS: usize = 8;
/// How many read-only calls back a fold still counts as recent, since agents send calls in batches.
const MAX_RECENT_CALLS: usize = 5;
/// Clients truncate a failure at about this size, which could remove the copy that a fold refers to.
const MAX_BYTES_FOR_ECHOES: usize = 10_000;

/// An output that a context is about to be shown.
pub struct PendingOutput<'s> {
    /// The command or tool call. Equal text counts as the same request.
    pub request: &'s str,
    pub origin: &'s Origin<'s>,
    pub access: Access,
    pub content: Content,
    pub lines: &'s [&'s str],
    /// The lines are bare, and the model gets them with line numbers.
    pub numbered_later: bool,
    /// Lines that a filter knows to be a verdict or a failure's name.
    pub headlines: &'s [String],
}

pub struct Repeats<'s> {
    /// The ranges of lines that may be folded, ascending. The caller may drop or narrow any, but not widen one.
    pub folds: Vec<Range<usize>>,
    lines: Vec<Entry>,
    places: Vec<Place<'s>>,
    gutters: Vec<Option<Gutter<'s>>>,
    /// For each line that matched, its entry from when it was last really shown.
    shown: Vec<Option<Entry>>,
    tokens: Vec<usize>,
    mark: Entry,
}

impl<'s> Repeats<'s> {
    pub fn find(output: &PendingOutput<'s>, history: History) -> Self {
        let (mut gutters, mut places) = (gutter::gutters(output), places::places(output));
        if output.origin.has_excerpts {
            let source_lines = source_lines(output.lines);
            for (at, line) in source_lines.iter().enumerate() {
                gutters[at] = line.map(|line| Gutter::of(line.number, line.text)).or(gutters[at]);
            }
            places::place_excerpts(output, &source_lines, &mut places);
        }
        let flags = MARK | if output.access == Access::Mutating { MUTATING } else { 0 };
        let shown_at = add_tokens(history.now, estimate_tokens(output.request.as_bytes()));
        let mut repeats = Self {
            folds: Vec::new(),
            lines: entries(output, &gutters, &places, history.now),
            places,
            gutters,
            shown: Vec::new(),
            tokens: output.lines.iter().map(|line| estimate_tokens(line.as_bytes()) + 1).collect(),
            mark: Entry { hash: hash(output.request.trim()), source: Source(0), shown_at, flags },
        };
        let Some(recently_folded) = recently_folded(history, repeats.mark, output.content) else {
            return repeats;
        };
        let headlines: HashSet<&str> = output.headlines.iter().map(String::as_str).collect();
        let matches = matching::matches(&repeats.lines, repeats.mark, history);
        repeats.shown = matches.iter().map(|line| line.shown).collect();
        let add_fold = |repeats: &mut Self, inner: Range<usize>| {
            let must_show = |&index: &usize| {
                let line = output.lines[index];
                repeats.places[index].is_header
                    || repeats.gutters[index].is_some_and(|gutter| gutter.is_match())
                    || headlines.contains(line)
                    || headline::is_headline(line, output.content)
            };
            let kept: Vec<usize> = inner.clone().filter(must_show).collect();
            for run in between(inner, kept) {
                let headings = repeats.headings_in(run.clone(), output);
                between(run, headings).for_each(|fold| repeats.add_fold(fold, &recently_folded));
            }
        };
        for stretch in matching::stretches(&matches) {
            let inner = without_margins(stretch, output, &repeats.gutters, &matches);
            add_fold(&mut repeats, inner);
        }
        let bytes: usize = output.lines.iter().map(|line| line.len() + 1).sum();
        if output.content == Content::Log && bytes <= MAX_BYTES_FOR_ECHOES {
            for run in repeats.take_echoes(output) {
                add_fold(&mut repeats, run);
            }
            repeats.folds.sort_unstable_by_key(|fold| fold.start);
        }
        repeats
    }

    /// The text that replaces a fold.
    pub fn describe(&self, fold: &Range<usize>) -> String {
        let number = |index: usize| self.gutters[index].map(|gutter| gutter.number);
        let lines = match number(fold.start).zip(number(fold.end - 1)) {
            Some((from, to)) if from + fold.len() as u64 == to + 1 => format!("lines {from}-{to}"),
            _ => format!("{} lines", fold.len()),
        };
        match self.places[fold.start].subject {
            Subject::File(name) => format!("{lines} of {name}, same as shown earlier"),
            Subject::Diff => format!("{lines} of this diff, same as shown earlier"),
            Subject::Command => format!("{lines}, same as shown earlier for this command"),
            Subject::Echo => format!("{lines}, same as shown earlier in this output"),
        }
    }

    /// The number that a line needs when it follows a fold, if it was thinned away.
    pub(crate) fn thinned_number(&self, index: usize, line: &str) -> Option<u64> {
        let gutter = (*self.gutters.get(index)?)?;
        (gutter.text == line.trim_end_matches('\n')).then_some(gutter.number)
    }

    /// The lines of `run` to keep so that the line after it stays under its own heading, in ascending order.
    fn headings_in(&self, run: Range<usize>, output: &PendingOutput) -> Vec<usize> {
        // Lines of a file or a diff need no heading, since their header is never folded.
        let is_commands =
            |index: usize| matches!(self.places[index].subject, Subject::Command | Subject::Echo);
        let next = (run.end..output.lines.len()).find(|&index| !output.lines[index].trim().is_empty());
        let Some(next) = next.filter(|&next| is_commands(next)) else { return Vec::new() };
        let headings = places::headings_of(output.lines[next], &output.lines[run.clone()]);
        let headings: BTreeSet<usize> = headings.into_iter().flatten().map(|at| run.start + at).collect();
        headings.into_iter().collect()
    }

    /// Finds echoes: runs that repeat within one log, such as a stack under several failures. Each run's
    /// first line is left out of its range. Folds that lie inside an echo are removed.
    fn take_echoes(&mut self, output: &PendingOutput) -> Vec<Range<usize>> {
        let mut fold_at = vec![None; self.lines.len()];
        self.folds.iter().for_each(|fold| fold_at[fold.clone()].fill(Some(fold.clone())));
        let end = last_line(output.lines);
        let may_open = |at: usize| fold_at[at].is_none() && !output.lines[at].trim().is_empty();
        let (mut runs, mut absorbed) = (Vec::new(), HashSet::new());
        for (run, copy) in matching::echoes(&self.lines[..end], may_open) {
            // If a fold continues past the echo, the line before that fold stays visible.
            let further = fold_at[run.end].as_ref().map(|fold| fold.start - 1);
            let inner = run.start + 1..further.unwrap_or(run.end).max(run.start + 1);
            for (at, copy) in inner.clone().zip(copy + 1..) {
                self.shown[at] = self.shown[copy].or(Some(self.lines[copy]));
                self.places[at].subject = Subject::Echo;
                absorbed.extend(fold_at[at].as_ref().map(|fold| fold.start));
            }
            runs.push(inner);
        }
        self.folds.retain(|fold| !absorbed.contains(&fold.start));
        runs
    }

    fn add_fold(&mut self, fold: Range<usize>, recently_folded: &HashSet<u64>) {
        let asked_again =
            self.lines[fold.clone()].iter().filter(|line| recently_folded.contains(&line.key())).count();
        let is_worth_it =
            fold.len() >= MIN_LINES && self.tokens[fold.clone()].iter().sum::<usize>() >= MIN_TOKENS;
        if is_worth_it && asked_again * 2 <= fold.len() {
            self.folds.push(fold);
        }
    }

    /// The history entries to append after the output was shown with [`Self::folds`] applied.
    pub fn shown(mut self) -> Vec<u8> {
        for index in self.folds.iter().cloned().flatten() {
            // A folded line keeps its old time, since the model has not seen the text again.
            let shown = self.shown[index].expect("a fold lies within a stretch that matched");
            self.lines[index] = Entry { flags: shown.flags | FOLDED, ..shown };
            self.tokens[index] = 0;
            self.mark.flags |= FOLDED;
        }
        self.end_with_mark()
    }

    /// The history entry for output that may arrive truncated: its tokens count, but no line counts as shown.
    pub fn not_shown(mut self) -> Vec<u8> {
        self.lines.clear();
        self.mark.flags |= if self.folds.is_empty() { 0 } else { FOLDED };
        self.end_with_mark()
    }

    fn end_with_mark(mut self) -> Vec<u8> {
        self.mark.shown_at = add_tokens(self.mark.shown_at, self.tokens.iter().sum());
        self.lines.into_iter().chain([self.mark]).flat_map(Entry::bytes).collect()
    }
}

/// Splits `range` at the ascending `cuts`, which belong to no part.
fn between(range: Range<usize>, cuts: Vec<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    cuts.into_iter().chain([range.end]).map(move |end| std::mem::replace(&mut start, end + 1).min(end)..end)
}

/// The last line that is not blank, which may be the run's verdict.
fn last_line(lines: &[&str]) -> usize {
    lines.iter().rposition(|line| !line.trim().is_empty()).unwrap_or(0)
}

fn add_tokens(clock: u32, tokens: usize) -> u32 {
    clock.saturating_add(tokens.try_into().unwrap_or(u32::MAX))
}

/// The keys of recently folded lines. An agent that asks for them again no longer has them, so they are
/// shown. `None` if the same request was just answered with a fold.
fn recently_folded(history: History, request: Entry, content: Content) -> Option<HashSet<u64>> {
    let mut folded = HashSet::new();
    for earlier in history.outputs().take(MAX_RECENT_CALLS) {
        if earlier.mark.hash == request.hash && earlier.mark.is(FOLDED) {
            return None;
        }
        if earlier.mark.is(MUTATING) {
            break;
        }
        if content == Content::Source && earlier.mark.is(FOLDED) {
            folded
                .extend(earlier.lines.iter().map(Entry::read).filter(|line| line.is(FOLDED)).map(Entry::key));
        }
    }
    Some(folded)
}

/// Shrinks a stretch to leave lines visible at both ends, so that the model can place it and any change.
fn without_margins(
    stretch: Range<usize>,
    output: &PendingOutput,
    gutters: &[Option<Gutter>],
    matches: &[Match],
) -> Range<usize> {
    let is_edit = |index: usize| matches.get(index).is_some_and(Match::is_edit);
    let is_at_end = stretch.end == output.lines.len();
    // Ends stay visible if the command may print a verdict, or if the client will number the lines.
    let is_plain_read = output.access == Access::ReadOnly && !output.numbered_later;
    let is_short = output.lines.len() < MIN_LINES_WITHOUT_MARGINS;
    let margin = |is_evident: bool, beside: usize| match is_plain_read && is_evident && !is_short {
        true => 0,
        false => 1 + usize::from(is_edit(beside)),
    };
    let (before, after) = match output.content {
        Content::Source => (
            // Numbered lines may have moved, so the first is shown with its new number.
            margin(matches[stretch.start].opens_alike && gutters[stretch.start].is_none(), stretch.start),
            margin(is_at_end && matches[stretch.end - 1].may_close, stretch.end),
        ),
        Content::Log => (
            usize::from(stretch.start > 0),
            usize::from(stretch.end > last_line(output.lines) || is_edit(stretch.end)),
        ),
    };
    let is_blank =
        |&index: &usize| gutters[index].map_or(output.lines[index], |gutter| gutter.text).trim().is_empty();
    let mut non_blank = stretch.clone().filter(|index| !is_blank(index));
    let start =
        if before == 0 { Some(stretch.start) } else { non_blank.nth(before - 1).map(|index| index + 1) };
    let end = if after == 0 { Some(stretch.end) } else { non_blank.nth_back(after - 1) };
    start.zip(end).map_or(0..0, |(start, end)| start..end)
}

fn entries(output: &PendingOutput, gutters: &[Option<Gutter>], places: &[Place], now: u32) -> Vec<Entry> {
    let searched = if output.origin.is_search() { SEARCHED } else { 0 };
    let entry = |(index, &line): (usize, &&str)| Entry {
        hash: hash(gutters[index].map_or(line, |gutter| gutter.text)),
        source: places[index].source,
        shown_at: now,
        flags: searched | if output.numbered_later || gutters[index].is_some() { NUMBERED } else { 0 },
    };
    output.lines.iter().enumerate().map(entry).collect()
}
