//! `ls`: names or long entries, in sections headed by a folder.

use std::collections::BTreeMap;

use rtk_sh::Invocation;
use rtk_text::squeezed;

use super::find::executed;
use super::flags::{Flags, Grammar};
use super::long_entry::{LongEntry, is_size};
use super::paths::{EVIDENT_NAMES, is_error_of, is_evident_name, is_path};
use crate::filter::{Filter, Input};
use crate::report::Report;
use crate::shapes::path_list::{Entry, FEW_ENTRIES, PathList};
use crate::shapes::path_tree::PathTree;
use crate::tool::{Call, Prints};

const ADVICE: &str = "name a folder or a pattern";
static NAMES: Filter = Filter::new("ls", |input, report| parse(input, Sharing::Alone, report))
    .needing_own_output()
    .surviving_selection()
    .narrowed_by(ADVICE);
/// For output shared with other commands: takes only the names under a folder's heading.
static SECTIONS: Filter = Filter::new("ls-sections", |input, report| parse(input, Sharing::Shared, report))
    .surviving_selection()
    .narrowed_by(ADVICE);
static LONG: Filter = Filter::new("ls-long", |input, report| parse(input, Sharing::Shared, report))
    .surviving_selection()
    .narrowed_by(ADVICE);

const GRAMMAR: Grammar = Grammar { short: "Iw", long: "sort time time-style ignore hide block-size width" };
const LONG_FLAGS: &str = "l g o n full-time numeric-uid-gid";
const TIME_FLAGS: &str = "t c u T time full-time time-style";
/// Up to this many entries keep their times, since omitting so few is not worth a recall.
const MAX_WITH_TIMES: usize = 12;
/// `total 84`, in the languages of GNU's translations that spell it otherwise.
const TOTALS: &[&str] =
    &["total", "insgesamt", "totale", "totaal", "totalt", "razem", "итого", "合計", "总计", "总用量", "합계"];

pub fn classify(command: &Invocation) -> Call {
    static LONG_FORMATS: &[&Filter] = &[&LONG];
    static NAME_FORMATS: &[&Filter] = &[&NAMES, &SECTIONS, &EVIDENT_NAMES];
    let flags = Flags::parse(&command.args, &GRAMMAR);
    Call::read_only(if flags.has("zero D dired format version Q b quoting-style i s inode size") {
        Prints::Machine
    } else if flags.has(LONG_FLAGS) {
        Prints::Formats(LONG_FORMATS)
    } else if flags.has("C x m Z context") {
        Prints::Machine
    } else {
        Prints::Formats(NAME_FORMATS)
    })
}

#[derive(Default)]
struct Section<'a> {
    /// Empty for the entries before any heading.
    folder: &'a str,
    names: Vec<&'a str>,
    long: Vec<LongEntry<'a>>,
}

/// The output of one `ls`, up to the first line that is not from it.
#[derive(Default)]
struct Listing<'a> {
    sections: Vec<Section<'a>>,
    lines: Vec<&'a str>,
    errors: Vec<&'a str>,
}

/// Whether other commands may have printed too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    Alone,
    Shared,
}

fn parse<'a>(input: &Input<'_, 'a>, sharing: Sharing, report: &mut Report<'a>) {
    let command = executed(input.command);
    let flags = Flags::parse(&command.args, &GRAMMAR);
    let (is_long, lines) = (flags.has(LONG_FLAGS), input.lines);
    let is_name = |line: &str| match sharing {
        // Two spaces separate the columns that `ls` prints on a terminal.
        Sharing::Alone => is_path(line) && !line.contains("  "),
        Sharing::Shared => is_evident_name(line),
    };
    let follows_a_break = |at: usize| at == 0 || lines[at - 1].is_empty() || is_error_of(lines[at - 1], "ls");
    let is_heading = |at: usize| {
        let opens_entries = |next: &&str| is_total(next) || LongEntry::parse(next).is_some();
        lines.get(at).and_then(|line| line.strip_suffix(':')).is_some_and(|folder| match is_long {
            true => is_path(folder) && lines.get(at + 1).is_some_and(opens_entries),
            false => is_name(folder) && (follows_a_break(at) || folder.contains('/')),
        })
    };
    // After `grep`, blank lines are gone and a name may not belong to the heading above it.
    if !is_long && !lines.contains(&"") && (1..lines.len()).any(|at| is_heading(at) && !follows_a_break(at)) {
        return match sharing {
            Sharing::Alone => lines.iter().for_each(|&line| report.show(line)),
            Sharing::Shared => report.pass_on(lines),
        };
    }

    let mut listing = Listing::default();
    let finish = |listing: &mut Listing<'a>, report: &mut Report<'a>| {
        std::mem::take(listing).render(&flags, &command.args, lines.len(), report);
    };
    for (at, &line) in lines.iter().enumerate() {
        if is_error_of(line, "ls") {
            listing.errors.push(line);
            continue;
        } else if let Some(entry) = LongEntry::parse(line).filter(|_| is_long) {
            listing.section().long.push(entry);
        } else if is_heading(at) {
            listing.sections.push(Section { folder: &line[..line.len() - 1], ..Section::default() });
        } else if is_long && is_total(line) {
            // A `total` line with no heading above it starts the output of another `ls`.
            if at == 0 || !is_heading(at - 1) {
                finish(&mut listing, report);
            }
        } else if !is_long && is_name(line) && (sharing == Sharing::Alone || !listing.sections.is_empty()) {
            listing.section().names.push(line);
        } else if !(line.is_empty() && is_heading(at + 1)) {
            finish(&mut listing, report);
            report.unknown(line);
            continue;
        }
        listing.lines.push(line);
    }
    finish(&mut listing, report);
}

fn is_total(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(word, size)| TOTALS.contains(&word) && is_size(size))
}

impl<'a> Listing<'a> {
    fn section(&mut self) -> &mut Section<'a> {
        if self.sections.is_empty() {
            self.sections.push(Section::default());
        }
        self.sections.last_mut().expect("a section was just made sure of")
    }

    fn render(self, flags: &Flags, arguments: &[String], all_lines: usize, report: &mut Report<'a>) {
        let count: usize = self.sections.iter().map(|section| section.names.len() + section.long.len()).sum();
        if count == 0 && !flags.has(LONG_FLAGS) {
            // A heading alone may be another tool's.
            report.pass_on(&self.lines);
            return report.pass_on(&self.errors);
        }
        if count <= FEW_ENTRIES {
            self.lines.iter().for_each(|&line| report.show(line));
            return report.pass_on(&self.errors);
        }
        let is_recursive = flags.has("R recursive");
        // `..` was not asked for, and in a recursive listing `.` repeats an entry of the parent.
        let is_listed = |name: &str| !matches!((name, is_recursive), (".." | "../", _) | ("." | "./", true));
        let long =
            self.sections.iter().flat_map(|section| &section.long).filter(|entry| is_listed(entry.name));
        let long: Vec<_> = long.collect();
        let common = CommonValues::among(&long, flags, report.may_omit);
        common.announce(report);

        let is_tree = is_recursive && !flags.has("t S sort");
        let mut tree = PathTree::default();
        for Section { folder, names, long } in &self.sections {
            let entries = names
                .iter()
                .map(|name| Entry::new(name, ""))
                .chain(long.iter().map(|long| common.entry(long)));
            let entries = entries.filter(|entry| is_listed(entry.path));
            if is_tree && !folder.is_empty() {
                let folder = tree.add(PathTree::TOP, Entry { is_folder: true, ..Entry::new(folder, "") });
                entries.for_each(|entry| _ = tree.add(folder, entry));
            } else {
                PathList { heading: folder, entries: entries.collect() }.render(report);
            }
        }
        tree.allow_overview(self.lines.len(), all_lines);
        tree.render(arguments, report);
        if let Times::LeftOut = common.times {
            report.omit_marked(long.len(), format_args!("the dates of these {} entries", long.len()));
        }
        report.pass_on(&self.errors);
    }
}

/// The values that most long entries share. They are stated once, and each entry notes how it differs.
struct CommonValues<'a> {
    file_mode: Option<&'a str>,
    folder_mode: Option<&'a str>,
    /// Without its padding, which differs from folder to folder.
    owner: Option<String>,
    times: Times<'a>,
    /// A folder's size is only its inode's, so it is shown only if the listing is sorted by size.
    with_folder_sizes: bool,
}

#[derive(Clone, Copy)]
enum Times<'a> {
    Mostly(&'a str),
    Each,
    LeftOut,
}

impl<'a> CommonValues<'a> {
    fn among(entries: &[&LongEntry<'a>], flags: &Flags, may_omit: bool) -> Self {
        let mode = |kind: char| {
            commonest(entries.iter().map(|entry| entry.mode).filter(|mode| mode.starts_with(kind)))
        };
        let is_by_time = flags.has(TIME_FLAGS) || flags.values("sort").any(|key| key == "time");
        let count_of = |time: &str| entries.iter().filter(|entry| entry.time == time).count();
        let times = match commonest(entries.iter().map(|entry| entry.time)) {
            Some(time) if 4 * count_of(time) >= 3 * entries.len() => Times::Mostly(time),
            Some(_) if may_omit && !is_by_time && entries.len() > MAX_WITH_TIMES => Times::LeftOut,
            _ => Times::Each,
        };
        let owner = commonest(entries.iter().map(|entry| squeezed(entry.owner)));
        Self { file_mode: mode('-'), folder_mode: mode('d'), owner, times, with_folder_sizes: flags.has("S") }
    }

    fn announce(&self, report: &mut Report<'a>) {
        let Some(owner) = self.owner.as_deref() else { return };
        let time = if let Times::Mostly(time) = self.times { Some(time) } else { None };
        let parts = [
            ("files", self.file_mode),
            ("folders", self.folder_mode),
            ("owner", Some(owner)),
            ("date", time),
        ];
        let parts =
            parts.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", squeezed(value?))));
        report
            .show(format!("Sizes follow the names. Unless noted: {}", parts.collect::<Vec<_>>().join(", ")));
    }

    fn entry(&self, long: &LongEntry<'a>) -> Entry<'a> {
        let is_link = !long.link.is_empty();
        let has_size = !is_link && (!long.is_folder() || self.with_folder_sizes);
        let has_usual_mode = is_link || [self.file_mode, self.folder_mode].contains(&Some(long.mode));
        let has_own_time = match self.times {
            Times::Mostly(time) => time != long.time,
            Times::Each => true,
            Times::LeftOut => false,
        };
        let links = format!("{} links", long.links);
        let parts = [
            has_size.then_some(long.size),
            (!has_usual_mode).then_some(long.mode),
            (!long.is_folder() && long.links != "1").then_some(&*links),
            (self.owner != Some(squeezed(long.owner))).then_some(long.owner),
            has_own_time.then_some(long.time),
        ];
        let parts = parts.into_iter().flatten().map(squeezed).chain(is_link.then(|| long.link.to_owned()));
        let note = parts.collect::<Vec<_>>().join(", ");
        Entry { path: long.name, is_folder: long.is_folder(), note: note.into() }
    }
}

fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}
