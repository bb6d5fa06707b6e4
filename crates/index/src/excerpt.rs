//! The form that answers with source share: verbatim lines under their files, with true numbers, within a limit.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::ops::RangeInclusive;
use std::path::Path;

use rtk_filters::{GAP, Gutter, may_be_bare, thin_line_numbers};
use rtk_redact::Redactor;

use crate::source;

/// The share of the limit that naming the rest may take.
const LIMIT_PER_REST: usize = 8;
const REST_OPENING: &str = "[did not fit: rtk read";
/// Room for the closing line's own words, and for the range that continues a cut excerpt.
const REST_BYTES: usize = 160;
const SCRAP_BYTES: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    /// From the project's root, or absolute.
    pub path: String,
    /// From 1. There are several where a docstring or other lines are skipped.
    pub lines: Vec<RangeInclusive<usize>>,
    /// The argument of `rtk read` that fetches it: a qualified name, `FILE:name` or `FILE:A-B`.
    /// Empty if it is not worth naming when it does not fit.
    pub fetch: String,
}

impl Excerpt {
    pub fn of_lines(path: &str, lines: RangeInclusive<usize>) -> Self {
        let fetch = format!("{path}:{}-{}", lines.start(), lines.end());
        Self { path: path.to_owned(), lines: vec![lines], fetch }
    }
}

#[derive(Clone, Copy)]
pub struct Options<'o> {
    pub max_bytes: usize,
    /// The working folder, from the root. Paths are shown so that they work from there.
    pub folder: &'o str,
    pub keeps_every_number: bool,
    /// Leaves out docstrings, and lines that are blank or hold only a comment.
    pub is_code_only: bool,
    pub redactor: &'o Redactor,
    /// A file for which this is false is neither shown nor named.
    pub may_read: &'o dyn Fn(&str) -> bool,
}

/// Prints the excerpts that fit, most useful first, grouped by file. The rest are named in one command at the end.
pub fn render(root: &Path, excerpts: &[Excerpt], options: &Options) -> String {
    compose(root, excerpts, options, false)
}

/// The same for the code of whole definitions. Each can be parsed alone, which is much quicker than parsing its file.
pub fn render_definitions(root: &Path, excerpts: &[Excerpt], options: &Options) -> String {
    compose(root, excerpts, &Options { is_code_only: true, ..*options }, true)
}

fn compose(root: &Path, excerpts: &[Excerpt], options: &Options, are_definitions: bool) -> String {
    let excerpts: Vec<_> = excerpts.iter().filter(|excerpt| (options.may_read)(&excerpt.path)).collect();
    let to_name_all: usize = excerpts.iter().map(|excerpt| excerpt.fetch.len() + 1).sum();
    // A trace's tree names every definition already.
    let for_names = to_name_all.min(options.max_bytes / LIMIT_PER_REST / if are_definitions { 4 } else { 1 });
    let room = options.max_bytes.saturating_sub(for_names + REST_BYTES);
    let (mut files, mut rest, mut unopened) = (Vec::<File>::new(), Vec::new(), Vec::new());
    for &excerpt in &excerpts {
        // Reading and redacting a file takes time, so none is opened for the last scraps of room.
        let is_full = files.iter().map(|file| file.view.len()).sum::<usize>() + SCRAP_BYTES > room;
        if are_definitions
            && is_full
            && !rest.is_empty()
            && files.iter().all(|file| file.path != excerpt.path)
        {
            unopened.push(excerpt.fetch.replacen(
                &excerpt.path,
                &path_from(options.folder, &excerpt.path),
                1,
            ));
            continue;
        }
        let at = files.iter().position(|file| file.path == excerpt.path).unwrap_or_else(|| {
            let is_code_only = options.is_code_only && !are_definitions;
            let ranges = excerpts.iter().filter(|it| it.path == excerpt.path).flat_map(|it| &it.lines);
            // Comments are told from code by parsing the whole file.
            let last = ranges.map(|lines| *lines.end()).max().filter(|_| !is_code_only).unwrap_or(usize::MAX);
            files.push(File::open(root, &excerpt.path, last, &Options { is_code_only, ..*options }));
            files.len() - 1
        });
        let others: usize = files.iter().map(|file| file.view.len()).sum::<usize>() - files[at].view.len();
        let file = &mut files[at];
        let wanted = file.numbers(excerpt);
        if are_definitions {
            file.find_prose(&wanted);
        }
        if !file.add(&wanted, room.saturating_sub(others), options) {
            rest.push((at, excerpt, wanted));
        }
    }
    let mut fetches: Vec<String> = Vec::new();
    for (place, (at, excerpt, wanted)) in rest.into_iter().enumerate() {
        let others: usize = files.iter().map(|file| file.view.len()).sum::<usize>() - files[at].view.len();
        let file = &mut files[at];
        // Fetching it again would fail again, so an excerpt that can never fit is shown as far as it does.
        let is_cut = place == 0 && file.view_of(&wanted.iter().copied().collect(), options).len() > room;
        let shown = if is_cut { file.add_start(&wanted, room.saturating_sub(others), options) } else { 0 };
        fetches.push(match excerpt.fetch.strip_prefix(&excerpt.path).filter(|rest| rest.starts_with(':')) {
            _ if shown > 0 => format!("{}:{}-{}", file.name, wanted[shown], wanted[wanted.len() - 1]),
            Some(place) => format!("{}{place}", file.name),
            None => excerpt.fetch.clone(),
        });
    }
    fetches.extend(unopened);
    files.into_iter().map(|file| file.view).collect::<String>() + &naming(&fetches, for_names, options)
}

fn naming(fetches: &[String], max_bytes: usize, options: &Options) -> String {
    let mut seen = BTreeSet::new();
    let mut words = fetches
        .iter()
        .filter(|fetch| !fetch.is_empty() && seen.insert(*fetch))
        .map(|it| rtk_sh::quote(it))
        .peekable();
    let Some(mut command) = words.next().map(String::from) else { return String::new() };
    while let Some(word) = words.next_if(|word| command.len() + word.len() < max_bytes) {
        let _ = write!(command, " {word}");
    }
    let more = Some(words.count()).filter(|&more| more > 0).map(|more| format!(" (and {more} more)"));
    let flag = if options.is_code_only { " --code" } else { "" };
    format!("{REST_OPENING}{flag} {command}{}]\n", more.unwrap_or_default())
}

/// A file as excerpts are taken from it: decoded and redacted.
pub fn text(root: &Path, path: &str, redactor: &Redactor) -> Result<String, source::Skip> {
    source::text_of(path, &source::read_bytes(root, path)?, redactor)
}

/// `path`, which starts at the root, as it is typed in `folder`.
pub fn path_from(folder: &str, path: &str) -> String {
    if folder.is_empty() || Path::new(path).is_absolute() {
        return path.to_owned();
    }
    let shared = folder.split('/').zip(path.split('/')).take_while(|(one, other)| one == other).count();
    let up = folder.split('/').skip(shared).map(|_| "..");
    up.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

struct File<'f> {
    path: &'f str,
    /// The path as it is shown.
    name: String,
    lines: Result<Vec<String>, source::Skip>,
    /// The lines that `is_code_only` leaves out.
    prose: BTreeSet<usize>,
    chosen: BTreeSet<usize>,
    view: String,
}

impl<'f> File<'f> {
    fn open(root: &Path, path: &'f str, last: usize, options: &Options) -> Self {
        let text = source::first_lines(root, path, last, options.redactor);
        let prose = text.as_ref().ok().filter(|_| options.is_code_only).map(|it| prose_lines(path, it));
        let (name, prose) = (path_from(options.folder, path), prose.unwrap_or_default());
        let view = text.as_ref().err().map(|why| format!("[{name} is not shown: {}]\n", why.name()));
        let lines = text.map(|text| text.lines().map(String::from).collect());
        Self { path, name, lines, prose, chosen: BTreeSet::new(), view: view.unwrap_or_default() }
    }

    fn lines(&self) -> &[String] {
        self.lines.as_deref().unwrap_or_default()
    }

    /// The excerpt's lines that the file has, ascending.
    fn numbers(&self, excerpt: &Excerpt) -> Vec<usize> {
        let within =
            |lines: &RangeInclusive<usize>| 1.max(*lines.start())..=self.lines().len().min(*lines.end());
        excerpt.lines.iter().flat_map(within).collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn find_prose(&mut self, numbers: &[usize]) {
        let text: String = numbers.iter().flat_map(|number| [&self.lines()[number - 1], "\n"]).collect();
        self.prose.extend(prose_lines(self.path, &text).into_iter().filter_map(|at| numbers.get(at - 1)));
    }

    /// Adds the lines, unless the view would then be larger than `room`.
    fn add(&mut self, numbers: &[usize], room: usize, options: &Options) -> bool {
        if numbers.iter().all(|number| self.chosen.contains(number)) {
            return true;
        }
        let chosen = self.chosen.iter().chain(numbers).copied().collect();
        let view = self.view_of(&chosen, options);
        let fits = view.len() <= room;
        if fits {
            (self.chosen, self.view) = (chosen, view);
        }
        fits
    }

    /// Adds as many of the first lines as fit, never all, and returns their count.
    fn add_start(&mut self, numbers: &[usize], room: usize, options: &Options) -> usize {
        let (mut fitting, mut too_many) = (0, numbers.len());
        while too_many - fitting > 1 {
            let count = fitting.midpoint(too_many);
            *(if self.add(&numbers[..count], room, options) { &mut fitting } else { &mut too_many }) = count;
        }
        fitting
    }

    fn view_of(&self, chosen: &BTreeSet<usize>, options: &Options) -> String {
        let mut view = format!("==> {} <==\n", self.name);
        let numbered = |number: usize| format!("{number}\t{}\n", self.lines()[number - 1]);
        let is_blank = |number: usize| self.lines()[number - 1].trim().is_empty();
        let shown: Vec<_> = chosen.difference(&self.prose).copied().collect();
        // Blank lines between two excerpts cost less than a gap.
        let is_joined = |&above: &usize, &below: &usize| {
            (above + 1..below).all(|number| is_blank(number) && !options.is_code_only)
        };
        let mut runs = shown.chunk_by(is_joined).map(|run| (run[0], run[run.len() - 1])).peekable();
        while let Some((first, last)) = runs.next() {
            let text: String = (first..=last).map(numbered).collect();
            let text = if options.keeps_every_number { text } else { thin_line_numbers(&text, Gutter::Tab) };
            let skips_code =
                |&(next, _): &(usize, usize)| !(last + 1..next).all(|it| self.prose.contains(&it));
            match runs.peek().map(skips_code) {
                // Where only comments are left out, the jump in the next number is mark enough.
                Some(false) if first < last && !options.keeps_every_number => {
                    view += &without_last_number(&text);
                }
                Some(true) => view.extend([&text, GAP, "\n"]),
                _ => view += &text,
            }
        }
        view
    }
}

/// Thins a run's last line like an inner one.
fn without_last_number(thin: &str) -> String {
    let (above, last) = thin.trim_end_matches('\n').rsplit_once('\n').unwrap_or_default();
    let bare_above = above.rsplit('\n').take_while(|line| Gutter::Tab.split(line).is_none()).count();
    match Gutter::Tab.split(last).filter(|(_, source)| may_be_bare(source, bare_above)) {
        Some((_, source)) => format!("{above}\n{source}\n"),
        None => thin.into(),
    }
}

fn prose_lines(path: &str, text: &str) -> BTreeSet<usize> {
    rtk_code::prose_lines(rtk_code::Language::detect(Path::new(path), text), text)
}
