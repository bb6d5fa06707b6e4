//! Fits a view that holds several of rtk's answers into the client's limit, and shows each line of a file once.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::ops::Range;

use crate::line_numbers::starts_definition;
use crate::repeats::{GAP, Origin, SourceLine, source_lines};
use crate::view::{View, ViewInput};

/// A shorter repeat stays, since its reader would have to piece the code together for little gain.
const MIN_REPEAT_LINES: usize = 5;
const MIN_REPEAT_BYTES: usize = 200;
/// How much more a cut may take, so that it falls before a definition.
const MAX_BYTES_TO_DEFINITION: usize = 1200;
/// About the length of the line that stands for a fold.
const FOLD_BYTES: usize = 70;

/// For a view without folds. `shown_bytes` of the same result have gone out already.
pub fn fit_excerpts(input: &ViewInput, view: &mut View, origin: &Origin, shown_bytes: usize) {
    if origin.has_excerpts {
        fit(view, input.limit_bytes().saturating_sub(shown_bytes), &[]);
    }
}

/// Shortens the longest files' source until the view fits `room`, once the lines in `folds` are gone.
/// If that cannot be enough, nothing is cut.
pub(crate) fn fit(view: &mut View, room: usize, folds: &[Range<usize>]) {
    let room = room.saturating_sub(view.footer_bytes + folds.len() * FOLD_BYTES);
    view.rewrite(|body| {
        let Ok(text) = std::str::from_utf8(body) else { return body.to_vec() };
        let lines: Vec<_> = text.split_terminator('\n').collect();
        let mut costs: Vec<_> = lines.iter().map(|line| line.len() + 1).collect();
        folds.iter().for_each(|fold| costs[fold.clone()].fill(0));
        let answers = Answers { source: source_lines(&lines), lines, costs };
        let mut draft = answers.within(usize::MAX);
        if draft.cost > room && answers.within(0).cost <= room {
            let (mut fitting, mut too_long) = (0, body.len());
            while too_long - fitting > 1 {
                let share = fitting.midpoint(too_long);
                *(if answers.within(share).cost <= room { &mut fitting } else { &mut too_long }) = share;
            }
            draft = answers.within(fitting);
        }
        if draft.is_changed { draft.text.into_bytes() } else { body.to_vec() }
    });
}

struct Answers<'a> {
    lines: Vec<&'a str>,
    source: Vec<Option<SourceLine<'a>>>,
    /// The bytes that each line will take.
    costs: Vec<usize>,
}

#[derive(Default)]
struct Draft<'a> {
    text: String,
    cost: usize,
    is_changed: bool,
    shown: HashSet<SourceLine<'a>>,
    /// The arguments of `rtk read` that fetch what was cut.
    fetches: Vec<String>,
    /// Some of the source that was cut came with its comments.
    has_cut_comments: bool,
}

impl Draft<'_> {
    fn note(&mut self, line: &str) {
        let _ = writeln!(self.text, "{line}");
        (self.cost, self.is_changed) = (self.cost + line.len() + 1, true);
    }
}

impl<'a> Answers<'a> {
    /// The text in which no file's section has more than `share` bytes.
    fn within(&self, share: usize) -> Draft<'a> {
        let (mut draft, mut at) = (Draft::default(), 0);
        while at < self.lines.len() {
            if self.source[at].is_none() {
                self.copy(at..at + 1, &mut draft);
                at += 1;
                continue;
            }
            let is_inside = |&at: &usize| self.source[at].is_some() || self.lines[at].starts_with(GAP);
            let end = at + (at..self.lines.len()).take_while(is_inside).count();
            self.add_section(at..end, share, &mut draft);
            at = end;
        }
        if !draft.fetches.is_empty() {
            let flag = if draft.has_cut_comments { "" } else { " --code" };
            draft.note(&format!("[did not fit: rtk read{flag} {}]", rtk_sh::join(&draft.fetches)));
        }
        draft
    }

    fn add_section(&self, section: Range<usize>, share: usize, draft: &mut Draft<'a>) {
        let repeats = self.repeats(section.clone(), &draft.shown);
        let is_new = |at: &usize| !repeats.iter().any(|run| run.contains(at));
        let cut = self.cut(&section.clone().filter(is_new).collect::<Vec<_>>(), share).unwrap_or(section.end);
        let mut next = section.start;
        for run in repeats.iter().filter(|run| run.start < cut) {
            self.copy(next..run.start, draft);
            draft.note(&format!("{GAP} lines {} are above", self.span(run.clone())));
            next = run.end;
        }
        self.copy(next..cut, draft);
        if cut == section.end {
            return;
        }
        draft.note(GAP);
        let rest: Vec<_> = (cut..section.end).collect();
        let is_wanted = |at: &usize| self.source[*at].is_some() && is_new(at);
        let runs = rest.split(|at| !is_wanted(at)).filter(|run| !run.is_empty());
        let spans: Vec<_> = runs.map(|run| self.span(run[0]..run[run.len() - 1] + 1)).collect();
        if let Some(first) = self.source[section.start].filter(|_| !spans.is_empty()) {
            draft.fetches.push(format!("{}:{}", first.path, spans.join(",")));
            let skips = |pair: &[Option<SourceLine>]| {
                pair[0].zip(pair[1]).is_some_and(|(above, below)| above.number + 1 < below.number)
            };
            draft.has_cut_comments |= !self.source[section].windows(2).any(skips);
        }
    }

    /// The first of these lines to leave out, if they take more than `share`.
    fn cut(&self, lines: &[usize], share: usize) -> Option<usize> {
        let mut total = 0;
        let over = lines.iter().position(|&at| {
            total += self.costs[at];
            total > share
        })?;
        let mut further = 0;
        let mut near = lines[..=over].iter().copied().rev().take_while(|&at| {
            further += self.costs[at];
            further <= MAX_BYTES_TO_DEFINITION
        });
        let opens = |&at: &usize| self.source[at].is_some_and(|line| starts_definition(line.text));
        Some(near.find(opens).unwrap_or(lines[over]))
    }

    /// The long runs of lines that an earlier section has shown.
    fn repeats(&self, section: Range<usize>, shown: &HashSet<SourceLine>) -> Vec<Range<usize>> {
        let is_shown = |at: &usize| self.source[*at].is_some_and(|line| shown.contains(&line));
        let is_blank = |at: &usize| self.source[*at].is_some_and(|line| line.text.trim().is_empty());
        let section: Vec<_> = section.collect();
        let trimmed = |run: &[usize]| {
            Some(run.iter().copied().find(is_shown)?..run.iter().copied().rfind(is_shown)? + 1)
        };
        let is_long = |run: &Range<usize>| {
            run.len() >= MIN_REPEAT_LINES && self.costs[run.clone()].iter().sum::<usize>() >= MIN_REPEAT_BYTES
        };
        section.split(|at| !is_shown(at) && !is_blank(at)).filter_map(trimmed).filter(is_long).collect()
    }

    /// Copies lines. The first and the last get their numbers, since their neighbours may be gone.
    fn copy(&self, run: Range<usize>, draft: &mut Draft<'a>) {
        for at in run.clone() {
            let start = draft.text.len();
            let _ = match self.source[at].filter(|_| at == run.start || at + 1 == run.end) {
                Some(line) => writeln!(draft.text, "{}\t{}", line.number, line.text),
                None => writeln!(draft.text, "{}", self.lines[at]),
            };
            draft.cost += if self.costs[at] == 0 { 0 } else { draft.text.len() - start };
            draft.shown.extend(self.source[at]);
        }
    }

    /// `A-B`, for a run of source lines.
    fn span(&self, run: Range<usize>) -> String {
        let number = |at: usize| self.source[at].map_or(0, |line| line.number);
        format!("{}-{}", number(run.start), number(run.end - 1))
    }
}
