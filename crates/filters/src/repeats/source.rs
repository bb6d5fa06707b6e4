//! Works out where an output's text comes from: one file, several files, or the command itself.

use rtk_sh::{Invocation, Pipeline, printed_files};

use super::history::{SOURCE_BITS, hash};
use crate::line_numbers::Numbering;
use crate::plan::{producer_index, shows_source};
use crate::registry;
use crate::tool::Prints;

/// Identifies the file, diff or command of a line, whichever tool showed it. Lines match only within a source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Source(pub(super) u32);

impl Source {
    /// `path` is absolute, with its links resolved.
    pub fn file(path: &str) -> Self {
        Self::named(["file", path])
    }

    /// A part of this source, such as one file's diff.
    pub(super) fn part<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Self {
        let mixed = names.into_iter().fold(u64::from(self.0), |mixed, name| {
            (mixed.rotate_left(29) ^ hash(name)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        // Zero is reserved: stored entries that have no source use it.
        Self(((mixed >> (64 - SOURCE_BITS)) as u32).max(1))
    }

    pub(super) fn named<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        Self(0).part(names)
    }
}

/// The folders that a shell line's paths are resolved against.
#[derive(Clone, Copy)]
pub struct Folders<'f> {
    /// The working directory at the start of the line.
    pub start: &'f str,
    pub home: &'f str,
    /// Resolves the links in an absolute path, if the file exists.
    pub real_path: fn(&str) -> Option<String>,
}

impl Folders<'_> {
    fn file(&self, folder: &str, path: &str) -> String {
        let absolute = match path.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}", self.home),
            None if path.starts_with('/') || path.get(1..2) == Some(":") => path.into(),
            None => format!("{folder}/{path}"),
        };
        (self.real_path)(&absolute).unwrap_or_else(|| without_dots(&absolute))
    }
}

/// Where the lines of one output come from.
pub struct Origin<'f> {
    pub(super) kind: Kind,
    /// Tells the files of a line apart by their line numbers.
    pub(super) numbering: Numbering,
    /// rtk prints source with thin numbers under `==> PATH <==`.
    pub(crate) has_excerpts: bool,
    folder: String,
    folders: Folders<'f>,
}

pub(super) enum Kind {
    File {
        path: String,
        /// Only lines around matches are shown, which does not count as reading the file.
        is_search: bool,
    },
    /// Files under `==> NAME <==` lines.
    HeadedFiles(Source),
    /// Text of several files that cannot be told apart. Only an identical output repeats it.
    MixedFiles(Source),
    Command(Source),
}

impl<'f> Origin<'f> {
    /// For a tool that reads one file.
    pub fn of_file(path: &str, folders: Folders<'f>) -> Self {
        let kind = Kind::File { path: folders.file(folders.start, path), is_search: false };
        Self {
            kind,
            numbering: Numbering::default(),
            has_excerpts: false,
            folder: folders.start.into(),
            folders,
        }
    }

    pub fn of_line(line: &str, folders: Folders<'f>) -> Self {
        let folder = rtk_sh::working_folder(line, folders.start, folders.home);
        let Some((folder, pipelines)) = folder.zip(rtk_sh::printers(line)) else {
            let kind = Kind::MixedFiles(Source::named([folders.start, line]));
            return Self {
                kind,
                numbering: Numbering::default(),
                has_excerpts: false,
                folder: folders.start.into(),
                folders,
            };
        };
        let folder = without_dots(&folder);
        let printers: Vec<Printer> = pipelines.iter().filter_map(Printer::of).collect();
        let command = command_source(line, &folder, &printers);

        let readers: Vec<&Printer> = printers.iter().filter(|printer| printer.prints_files()).collect();
        let mut paths =
            readers.iter().map(|reader| reader.only_file().map(|path| folders.file(&folder, path)));
        let only_path = paths.next().flatten().filter(|first| paths.all(|path| path.as_ref() == Some(first)));
        let kind = match (only_path, &printers[..]) {
            (Some(path), _) if readers.len() == printers.len() => {
                Kind::File { path, is_search: readers.iter().any(|reader| reader.is_search()) }
            }
            (None, [only]) if only.names_its_files() => Kind::HeadedFiles(command),
            (None, _) if !readers.is_empty() => Kind::MixedFiles(command),
            _ => Kind::Command(command),
        };
        let is_file = |path: &str| (folders.real_path)(&folders.file(&folder, path)).is_some();
        let mut composers = printers.iter().filter(|printer| printer.prints_excerpts(is_file)).peekable();
        let has_excerpts = composers.peek().is_some() && composers.all(Printer::keeps_its_start);
        Self { kind, numbering: Numbering::of(&pipelines), has_excerpts, folder, folders }
    }

    pub(super) fn is_search(&self) -> bool {
        matches!(self.kind, Kind::File { is_search: true, .. })
    }

    /// The source of a file that the output names by `path`.
    pub(super) fn file(&self, path: &str) -> Source {
        Source::file(&self.folders.file(&self.folder, path))
    }

    /// The changes that a diff shows under this header, whichever command made the diff.
    pub(super) fn diff(&self, header: &str) -> Source {
        Source::named(["diff", &self.folder, header])
    }
}

/// A pipeline that prints more than its own arguments.
struct Printer<'p> {
    /// The stages up to and including the producer.
    upstream: &'p [Invocation],
    producer: &'p Invocation,
    /// The stages after the producer, which only select or reshape its lines.
    later: &'p [Invocation],
    prints: Prints,
}

impl<'p> Printer<'p> {
    fn of(pipeline: &'p Pipeline) -> Option<Self> {
        let (upstream, later) = pipeline.stages.split_at(producer_index(pipeline)? + 1);
        let producer = upstream.last()?;
        let prints = registry::classify(producer).prints;
        let is_silent = matches!(prints, Prints::Nothing | Prints::Arguments);
        (!is_silent).then_some(Self { upstream, producer, later, prints })
    }

    fn prints_files(&self) -> bool {
        // rtk's own commands are classed as printing files only so that no filter applies to them.
        let is_file_tool = matches!(self.prints, Prints::Files) && self.producer.program != "rtk";
        is_file_tool || !printed_files(self.producer).is_empty() || is_search(self.producer)
    }

    fn only_file(&self) -> Option<&'p str> {
        let producer = self.producer;
        let [path] = printed_files(producer)[..] else { return None };
        let may_be_folder = producer.program == "rg"
            || is_search(producer) && (producer.has_short('r') || producer.has_short('R'))
            || producer.has_flag(&["--recursive"]);
        let is_known = path != "-" && !path.contains(['$', '`', '*', '?', '{']) && !producer.under_xargs;
        let adds_files = self.later.iter().any(|stage| !printed_files(stage).is_empty());
        (is_known && !may_be_folder && !adds_files).then_some(path)
    }

    fn is_search(&self) -> bool {
        is_search(self.producer) || self.later.iter().any(is_search)
    }

    fn names_its_files(&self) -> bool {
        let producer = self.producer;
        let is_quiet = producer.has_short('q') || producer.has_flag(&["--quiet", "--silent"]);
        matches!(producer.program.as_str(), "head" | "tail" | "rtk")
            && self.prints_files()
            && !is_quiet
            && self.keeps_its_start()
    }

    fn keeps_its_start(&self) -> bool {
        self.later.iter().all(|stage| stage.program == "head")
    }

    fn prints_excerpts(&self, is_file: impl Fn(&str) -> bool) -> bool {
        let producer = self.producer;
        let names_parts = || {
            producer.args.iter().any(|arg| ["--symbol", "--code"].iter().any(|flag| arg.starts_with(flag)))
                || !printed_files(producer).into_iter().all(is_file)
        };
        shows_source(producer) && (producer.operands(&[]).first() != Some(&"read") || names_parts())
    }
}

fn is_search(command: &Invocation) -> bool {
    let is_git_grep = command.program == "git" && command.args.iter().any(|arg| arg == "grep");
    is_git_grep || matches!(command.program.as_str(), "grep" | "egrep" | "fgrep" | "rg")
}

/// Identifies the command, so that adding an edit before it or a `| tail` after it keeps the same source.
fn command_source(line: &str, folder: &str, printers: &[Printer]) -> Source {
    let commands = || printers.iter().flat_map(|printer| printer.upstream);
    let depends_on_line = |command: &Invocation| {
        let needs_stdin = matches!(command.operands(&[])[..], [] | ["-", ..]);
        // A heredoc usually writes a file, so it counts as input only for a command that reads stdin.
        let has_input = if line.contains("<<") { needs_stdin } else { line.contains('<') };
        has_input || command.args.iter().any(|arg| arg.contains('$'))
    };
    if printers.is_empty() || commands().any(depends_on_line) {
        return Source::named([folder, line]);
    }
    let words = commands().flat_map(|command| {
        let variables = command.env.iter().flat_map(|(name, value)| [name, value]);
        variables.chain([&command.program]).chain(&command.args).map(String::as_str)
    });
    Source::named([folder].into_iter().chain(words))
}

fn without_dots(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}
