//! Prints uses by file and function, spending the limit on the most useful lines.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write as _;
use std::path::Path;

use rtk_text::{counted, printable};

use super::lines::UseLine;
use super::{Evidence, Section, Uses};
use crate::excerpt::{self, Excerpt, Options, path_from};
use crate::graph::Definition;

/// How many lines of a section a first answer has: of its uses, its guesses and its tests.
const USUAL_LINES: usize = 200;
const USUAL_GUESSES: usize = 40;
const USUAL_TEST_LINES: usize = 20;
/// More mentions than this are only counted at first.
const USUAL_MENTIONS: usize = 10;
const MAX_DEFINITIONS: usize = 12;
/// More lines of tests than this are only counted at first, by file.
const FEW_TEST_LINES: usize = 4;
const MAX_TEST_FILES: usize = 8;
const MAX_TEST_NUMBERS: usize = 8;
/// A longer signature stands alone, with the qualified name in it.
const SHORT_SIGNATURE_BYTES: usize = 60;

/// Which part of the listing to print.
pub struct Page<'p> {
    /// The most lines. `None` lists what is usually worth reading.
    pub max: Option<usize>,
    /// How many of the most useful lines to skip.
    pub offset: usize,
    /// Appends the source around the lines.
    pub with_source: bool,
    /// How to ask for the rest, given the offset at which it starts and the number of all lines.
    pub rest: &'p dyn Fn(usize, usize) -> String,
}

/// A line, by its section and its place there.
type Row = (usize, usize);

impl Uses {
    pub fn render(&self, root: &Path, page: &Page, options: &Options) -> String {
        let (rows, usual) = self.by_usefulness();
        let start = page.offset.min(rows.len());
        let wanted = page.max.unwrap_or(if start < usual { usual - start } else { rows.len() });
        let room = if page.with_source { options.max_bytes / 2 } else { options.max_bytes };
        let view_to = |end: usize| {
            self.listing(&rows[start..end], start, options.folder) + &self.rest(&rows, end, page)
        };
        let ends: Vec<_> = (start..=rows.len().min(start.saturating_add(wanted))).collect();
        // One line is always given, so that asking for the rest gets further.
        let end = ends[ends.partition_point(|&end| end <= start + 1 || view_to(end).len() <= room) - 1];
        let view = view_to(end);
        if !page.with_source {
            return view;
        }
        let options = Options { max_bytes: options.max_bytes.saturating_sub(view.len()), ..*options };
        view + &excerpt::render(root, &self.sources(&rows[start..end], start), &options)
    }

    fn line(&self, (section, at): Row) -> &UseLine {
        &self.sections[section].lines[at]
    }

    /// The lines of tests that a first answer only counts.
    fn counted_tests<'s>(&self, section: &'s Section) -> &'s [UseLine] {
        let (outside, tests) = section.lines.split_at(section.lines.partition_point(|line| !line.in_tests));
        if self.is_narrowed || outside.is_empty() || tests.len() <= FEW_TEST_LINES { &[] } else { tests }
    }

    /// All lines, and how many of them a first answer has. Sections take turns, so that none crowds out another.
    fn by_usefulness(&self) -> (Vec<Row>, usize) {
        let mut ranked = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            let outside = section.lines.partition_point(|line| !line.in_tests);
            let counts_tests = !self.counted_tests(section).is_empty();
            for (at, line) in section.lines.iter().enumerate() {
                let usual = match section.evidence {
                    Evidence::Mention if section.lines.len() > USUAL_MENTIONS => 0,
                    _ if line.in_tests && counts_tests => 0,
                    _ if line.in_tests => USUAL_TEST_LINES,
                    Evidence::Guess => USUAL_GUESSES,
                    _ => USUAL_LINES,
                };
                let turn = if line.in_tests { at - outside } else { at };
                let (is_mention, is_guess) =
                    (section.evidence == Evidence::Mention, section.evidence == Evidence::Guess);
                ranked.push((turn >= usual, is_mention, line.in_tests, is_guess, turn, (index, at)));
            }
        }
        ranked.sort_unstable();
        (ranked.iter().map(|rank| rank.5).collect(), ranked.partition_point(|rank| !rank.0))
    }

    fn listing(&self, rows: &[Row], offset: usize, folder: &str) -> String {
        let (rows, mut view) = (BTreeSet::from_iter(rows), String::new());
        for (index, section) in self.sections.iter().enumerate() {
            let lines: Vec<_> = rows.range((index, 0)..(index + 1, 0)).map(|&&row| self.line(row)).collect();
            if lines.is_empty() && (offset > 0 || !section.lines.is_empty()) {
                continue;
            }
            view += &section.heading(folder);
            let (outside, tests) = lines.split_at(lines.partition_point(|line| !line.in_tests));
            view += &by_file(outside, folder);
            if !tests.is_empty() {
                view += &format!("in tests:\n{}", by_file(tests, folder));
            } else if offset == 0 {
                view += &counts_by_file(self.counted_tests(section), folder);
            }
        }
        view
    }

    fn rest(&self, rows: &[Row], end: usize, page: &Page) -> String {
        let sort = |&row: &Row| match self.sections[row.0].evidence {
            Evidence::Mention => "other mentions",
            _ if self.line(row).in_tests => "in tests",
            Evidence::Guess => "guessed",
            Evidence::Resolved | Evidence::Text => "outside tests",
        };
        let share = |name: &str| {
            let count = rows[end..].iter().filter(|row| sort(row) == name).count();
            (count > 0).then(|| format!("{count} {name}"))
        };
        let shares: Vec<_> = ["outside tests", "guessed", "in tests", "other mentions"]
            .into_iter()
            .filter_map(share)
            .collect();
        if shares.is_empty() {
            return String::new();
        }
        format!("[not shown, {}: {}]\n", shares.join(", "), (page.rest)(end, rows.len()))
    }

    /// The definitions that were asked for, then what holds each line.
    fn sources(&self, rows: &[Row], offset: usize) -> Vec<Excerpt> {
        let bodies = self.sections.iter().filter(|_| offset == 0).flat_map(|section| &section.bodies);
        let uses = rows.iter().filter(|row| self.sections[row.0].evidence != Evidence::Mention);
        let mut seen = HashSet::new();
        let all = bodies.chain(uses.filter_map(|&row| self.line(row).source.as_ref()));
        all.filter(|it| seen.insert((&it.path, &it.lines))).cloned().collect()
    }
}

impl Section {
    fn heading(&self, folder: &str) -> String {
        let mut view = String::new();
        self.note.iter().for_each(|note| _ = writeln!(view, "[{note}]"));
        for it in self.definitions.iter().take(MAX_DEFINITIONS) {
            let _ = writeln!(view, "{}:{} {}", printable(&path_from(folder, &it.path)), it.line, title(it));
        }
        if let Some(more) = self.definitions.len().checked_sub(MAX_DEFINITIONS).filter(|&more| more > 0) {
            let _ = writeln!(view, "and {more} more definitions");
        }
        let (total, subject) = (self.lines.len() + self.repeated, &self.subject);
        let what = match self.evidence {
            Evidence::Resolved if total == 0 => "no resolved references".into(),
            Evidence::Resolved => counted(total, "reference"),
            Evidence::Guess => {
                format!("{} with {subject} on an unknown type, so guessed", counted(total, "line"))
            }
            Evidence::Text if total == 0 => format!("no text matches {subject}"),
            Evidence::Text => format!("text matches of {subject}: {}", counted(total, "line")),
            Evidence::Mention => format!("other mentions of {subject}, as text: {}", counted(total, "line")),
        };
        let repeated = if self.repeated > 0 {
            format!(", {} of them listed above", self.repeated)
        } else {
            String::new()
        };
        view + &what + &repeated + "\n"
    }
}

fn title(Definition { name, kind, signature, .. }: &Definition) -> String {
    let own = name.rsplit('.').next().unwrap_or(name);
    let around = signature.split_once(&format!(" {own}")).filter(|(_, after)| after.starts_with(['(', '<']));
    match around.filter(|_| signature.len() > SHORT_SIGNATURE_BYTES) {
        Some((before, after)) => format!("{before} {name}{after}"),
        None if signature.is_empty() => format!("{} {name}", kind.name()),
        None => format!("{} {name}: {signature}", kind.name()),
    }
}

fn counts_by_file(tests: &[UseLine], folder: &str) -> String {
    let files: Vec<_> = tests.chunk_by(|one, other| one.path == other.path).collect();
    let mut view = String::from(if files.is_empty() { "" } else { "in tests:\n" });
    for lines in files.iter().take(MAX_TEST_FILES) {
        let numbers: Vec<_> = lines.iter().take(MAX_TEST_NUMBERS).map(|it| it.line.to_string()).collect();
        let more = if lines.len() > numbers.len() { " …" } else { "" };
        let (path, count) = (path_from(folder, &lines[0].path), counted(lines.len(), "line"));
        let _ = writeln!(view, "{}, {count}: {}{more}", printable(&path), numbers.join(" "));
    }
    if files.len() > MAX_TEST_FILES {
        let _ = writeln!(view, "and {}", counted(files.len() - MAX_TEST_FILES, "more file"));
    }
    view
}

/// Each file once, and under it each definition once with its span.
fn by_file(lines: &[&UseLine], folder: &str) -> String {
    let mut view = String::new();
    for lines in lines.chunk_by(|one, other| one.path == other.path) {
        let _ = writeln!(view, "{}", printable(&path_from(folder, &lines[0].path)));
        for lines in lines.chunk_by(|one, other| one.within == other.within) {
            let within = lines[0].within.as_ref();
            within.into_iter().for_each(|it| _ = writeln!(view, " {} {}-{}", it.name, it.line, it.end_line));
            let indent = if within.is_some() { "  " } else { " " };
            for UseLine { line, via, text, .. } in lines {
                let via = via.as_ref().map_or(String::new(), |via| format!(" via {via}"));
                let _ = writeln!(view, "{indent}{line}{via}: {text}");
            }
        }
    }
    view
}
