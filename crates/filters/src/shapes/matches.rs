//! A search's results. Lines are verbatim, except that each file's path is given only once.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::common_folder::{CommonFolder, starts_like_a_line};
use super::path_list::{Entry, FEW_ENTRIES, PathList};
use crate::generic;
use crate::report::{Layout, Report};
use crate::text::split_digits;

/// The bytes of matched lines in a view that omits some. It is doubled if the user asked for context lines.
const MAX_MATCH_BYTES: usize = 10_000;
/// Matches are mostly alike from this many for each one that stands out.
const ALIKE_FROM: usize = 5;
/// Room for the footer, and for what else the command printed.
const SPARE_BYTES: usize = 400;
/// Longer lines are minified code or data.
const MAX_LINE_BYTES: usize = 1_000;
/// The bytes kept of a long line at its start (the path and number) and on each side of a match.
const KEPT_BYTES: usize = 120;
const MAX_STRETCHES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Match,
    Context,
    /// `--`
    Gap,
}

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub role: Role,
    /// The whole line, which starts with its file's path unless it is a gap.
    pub text: &'a str,
}

pub struct File<'a> {
    pub path: &'a str,
    pub lines: Vec<Line<'a>>,
}

pub enum Item<'a> {
    File(File<'a>),
    Unknown(&'a str),
}

pub struct Matches<'a> {
    pub items: Vec<Item<'a>>,
    pub excerpt: Excerpt,
}

impl<'a> Matches<'a> {
    pub fn render(mut self, report: &mut Report<'a>) {
        let translations = if report.may_omit { self.take_translations() } else { Vec::new() };
        let files =
            self.items.iter().filter_map(|item| if let Item::File(file) = item { Some(file) } else { None });
        let room = report.max_bytes.saturating_sub(SPARE_BYTES + self.unknown_bytes());
        let mut choices = choose(&files.collect::<Vec<_>>(), report.may_omit, room).into_iter();
        let (mut run, mut counted) = (Vec::new(), Vec::new());
        for item in self.items {
            match item {
                Item::Unknown(line) => {
                    render_run(&std::mem::take(&mut run), line, &self.excerpt, report);
                    report.unknown(line);
                }
                Item::File(file) => {
                    let chosen = choices.next().unwrap_or_default();
                    if chosen.contains(&true) {
                        run.push((file, chosen));
                    } else {
                        report.omit(file.lines.len());
                        counted.push(Entry::new(file.path, chosen.len().to_string()));
                    }
                }
            }
        }
        render_run(&run, "", &self.excerpt, report);
        if !counted.is_empty() {
            report.show("[… the matches in the files below, which are only counted]");
            PathList::of(counted).by_folder().render_whole(report);
        }
        if !translations.is_empty() {
            let lines = translations.iter().map(|file| file.lines.len()).sum();
            report.omit_marked(lines, format!("matches in {} more .po files", translations.len()));
        }
    }

    fn unknown_bytes(&self) -> usize {
        self.items.iter().map(|item| if let Item::Unknown(line) = item { line.len() + 1 } else { 0 }).sum()
    }

    /// Removes and returns all translation catalogues but the first, since each repeats the same message.
    fn take_translations(&mut self) -> Vec<File<'a>> {
        let is_catalogue = |item: &Item| matches!(item, Item::File(file) if file.path.ends_with(".po"));
        let is_other = |item: &Item| matches!(item, Item::File(file) if !file.path.ends_with(".po") && !file.path.ends_with(".pot"));
        // Where nothing else matches, the catalogues are what was searched.
        if self.items.iter().filter(|item| is_catalogue(item)).count() <= FEW_ENTRIES
            || !self.items.iter().any(is_other)
        {
            return Vec::new();
        }
        let after_first = self.items.iter().position(is_catalogue).map_or(0, |first| first + 1);
        let taken = self.items.extract_if(after_first.., |item| is_catalogue(item));
        taken.filter_map(|item| if let Item::File(file) = item { Some(file) } else { None }).collect()
    }
}

/// Shows neighbouring files, each with its chosen matches. `below` is the line that follows them.
fn render_run<'a>(run: &[(File<'a>, Vec<bool>)], below: &str, excerpt: &Excerpt, report: &mut Report<'a>) {
    let folder = CommonFolder::of(run.iter().map(|(file, _)| file.path), run.len());
    folder.announce(run.len(), "files", report);
    for (at, (file, chosen)) in run.iter().enumerate() {
        file.render(chosen, folder, excerpt, report);
        // Another command's numbered lines would read as this file's.
        if at + 1 == run.len()
            && file.lines.len() > 1
            && starts_like_a_line(below)
            && !below.starts_with("--")
        {
            report.show(format!("[end of the matches in {}]", folder.strip(file.path)));
        }
    }
}

/// For each match of each file, whether it is shown. Outliers come first, and files take turns so that each
/// gets the same share. The results in a single file count as a read, and are all shown.
fn choose(files: &[&File], may_omit: bool, room: usize) -> Vec<Vec<bool>> {
    let costs: Vec<Vec<usize>> =
        files.iter().map(|file| file.hits().map(|hit| file.cost(hit)).collect()).collect();
    let has_context = files.iter().flat_map(|file| &file.lines).any(|line| line.role != Role::Match);
    let budget = if has_context { 2 * MAX_MATCH_BYTES } else { MAX_MATCH_BYTES };
    let all = || costs.iter().map(|file| vec![true; file.len()]).collect();
    let bytes = costs.iter().flatten().sum::<usize>();
    let fits = bytes + files.iter().map(|file| file.path.len() + 1).sum::<usize>() <= room;
    if !may_omit || files.len() <= 1 || fits && bytes <= budget + budget / 4 {
        return all();
    }

    let texts: Vec<&str> =
        files.iter().flat_map(|file| file.hits().map(|hit| file.matched_text(hit))).collect();
    let is_unlike = generic::unlike(&texts);
    // An agent goes on to use names from varied matches, and recalling one costs more than omitting saved.
    if fits && is_unlike.iter().filter(|is_unlike| **is_unlike).count() * ALIKE_FROM > texts.len() {
        return all();
    }
    let budget = budget.min(room - room / 4);
    let mut is_unlike = is_unlike.into_iter();
    let mut round_costs = BTreeMap::new();
    let mut rounds_of = |costs: &Vec<usize>| -> Vec<Round> {
        let mut turns = [0, 0];
        let round_of = |cost: &usize| {
            let is_common = is_unlike.next() != Some(true);
            turns[usize::from(is_common)] += 1;
            let round = Round { is_common, turn: turns[usize::from(is_common)] };
            *round_costs.entry(round).or_insert(0) += cost;
            round
        };
        costs.iter().map(round_of).collect()
    };
    let rounds: Vec<Vec<Round>> = costs.iter().map(&mut rounds_of).collect();
    let mut spent = 0;
    let first_left_out = round_costs.into_iter().enumerate().find_map(|(at, (round, cost))| {
        spent += cost;
        // Look-alike matches say less, so they fill only half of the budget.
        let room = if round.is_common { budget / 2 } else { budget };
        (spent > room && (at > 0 || files.len() > FEW_ENTRIES)).then_some(round)
    });
    let chosen_of = |rounds: Vec<Round>| {
        let mut chosen: Vec<bool> =
            rounds.iter().map(|round| first_left_out.is_none_or(|first| *round < first)).collect();
        // Showing a single remaining match costs no more than counting it.
        if chosen.len() > 1 && chosen.iter().filter(|is_chosen| !**is_chosen).count() == 1 {
            chosen.fill(true);
        }
        chosen
    };
    rounds.into_iter().map(chosen_of).collect()
}

/// The order in which matches are chosen: each file's first outlier, its second, and so on, then the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Round {
    is_common: bool,
    turn: usize,
}

impl<'a> File<'a> {
    /// The lines of each match, with its context lines and the `--` before them.
    fn hits(&self) -> impl Iterator<Item = &[Line<'a>]> {
        let mut rest = &self.lines[..];
        std::iter::from_fn(move || {
            let matched = rest.iter().position(|line| line.role == Role::Match);
            let length = matched.map_or(rest.len(), |at| {
                at + 1 + rest[at + 1..].iter().take_while(|line| line.role == Role::Context).count()
            });
            rest.split_off(..length).filter(|hit| !hit.is_empty())
        })
    }

    fn cost(&self, hit: &[Line]) -> usize {
        let bytes = hit.iter().map(|line| line.text.len().saturating_sub(self.path.len()));
        bytes.map(|bytes| if bytes > MAX_LINE_BYTES { 3 * KEPT_BYTES } else { bytes }).sum()
    }

    /// The matched line without its path and number.
    fn matched_text(&self, hit: &[Line<'a>]) -> &'a str {
        let matched = hit.iter().find(|line| line.role == Role::Match);
        matched.map_or("", |line| split_digits(without_mark(&line.text[self.path.len()..])).1)
    }

    fn render(&self, chosen: &[bool], folder: CommonFolder<'a>, excerpt: &Excerpt, report: &mut Report<'a>) {
        if let [only] = self.lines[..] {
            return excerpt.show(folder.strip_among_lines(only.text), report);
        }
        report.show(folder.strip_among_lines(self.path));
        let has_context = self.lines.iter().any(|line| line.role != Role::Match);
        let (mut shown_lines, mut hidden_above) = (0, None::<&[Line]>);
        for (hit, &is_chosen) in self.hits().zip(chosen) {
            let above = std::mem::replace(&mut hidden_above, (!is_chosen).then_some(hit));
            if !is_chosen {
                continue;
            }
            // Two close matches share context lines. If the first is omitted, `--` marks the gap before them.
            let above = above.filter(|_| has_context && hit[0].role != Role::Gap);
            if above.is_some() {
                report.show("--");
            }
            let shared = above.and_then(|above| above.rsplit(|line| line.role == Role::Match).next());
            for line in shared.unwrap_or_default().iter().chain(hit) {
                shown_lines += 1;
                match line.role {
                    Role::Gap => report.show(line.text),
                    _ => excerpt.show(without_mark(&line.text[self.path.len()..]), report),
                }
            }
        }
        if let more @ 1.. = chosen.iter().filter(|is_chosen| !**is_chosen).count() {
            let noun = if report.layout == Layout::Dense { "" } else { " matches" };
            report.omit_marked(self.lines.len() - shown_lines, format!("{more} more{noun}"));
        }
    }
}

/// `:12:text` becomes `12:text`. With no number the mark stays, to tell the line from a path.
fn without_mark(line: &str) -> &str {
    let (mark, rest) = line.split_at(1);
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < rest.len() && after_number.starts_with(mark) { rest } else { line }
}

#[derive(Debug, Default)]
pub enum Excerpt {
    #[default]
    Never,
    /// Keep the text around these lowercase words, one of which a match probably holds.
    Around(Vec<String>),
}

impl Excerpt {
    pub fn cuts(&self, line: &str) -> bool {
        matches!(self, Self::Around(_)) && line.len() > MAX_LINE_BYTES
    }

    pub fn show<'a>(&self, line: impl Into<Cow<'a, str>>, report: &mut Report<'a>) {
        let line = line.into();
        let (Self::Around(words), true) = (self, self.cuts(&line) && report.may_omit) else {
            return report.show(line);
        };
        let lower = line.to_ascii_lowercase();
        let mut places: Vec<_> = words.iter().flat_map(|word| lower.match_indices(word.as_str())).collect();
        places.sort_unstable();
        let stretches = places.iter().take(MAX_STRETCHES);
        let stretches =
            stretches.map(|(at, word)| (at.saturating_sub(KEPT_BYTES), at + word.len() + KEPT_BYTES));
        let boundary =
            |at: usize| (0..=at.min(line.len())).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);

        let (mut text, mut done) = (String::new(), 0);
        for (start, end) in [(0, KEPT_BYTES)].into_iter().chain(stretches).chain([(line.len(), line.len())]) {
            let (start, end) = (boundary(start).max(done), boundary(end).max(done));
            if start > done {
                text += &format!("[… {} characters]", line[done..start].chars().count());
            }
            text += &line[start..end];
            done = end;
        }
        if places.len() > MAX_STRETCHES {
            text += &format!(" [{} matches in this line]", places.len());
        }
        report.omit(1);
        report.show(text);
    }
}
