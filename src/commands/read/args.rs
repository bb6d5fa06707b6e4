//! The flags of `rtk read`, and the view that they ask for.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, ValueEnum};
use rtk_read::{View, Window};

/// Print files verbatim, or definitions by name, ranges, an outline, changes or a digest. Secrets are redacted
#[derive(Parser)]
#[command(name = "read")]
#[command(group(ArgGroup::new("summary").args(["outline", "symbols", "changed", "since", "digest"])))]
#[command(group(ArgGroup::new("hunks").args(["changed", "since"])))]
pub struct Args {
    /// Files, parts such as `FILE:10-20,40-50` and `FILE:name,other`, names of definitions, or `-` for stdin
    #[arg(required_unless_present = "symbol", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// How much to leave out
    #[arg(short, long, conflicts_with = "summary")]
    pub level: Option<Level>,
    /// The structure, with line spans
    #[arg(long)]
    outline: bool,
    /// The structure as JSON, one line a file
    #[arg(long, conflicts_with_all = ["max_lines", "tail_lines"])]
    symbols: bool,
    /// These definitions, such as `parse,Lexer.next`, from the files named or else from the whole project
    #[arg(long, value_name = "NAME", conflicts_with = "summary")]
    symbol: Vec<String>,
    /// Leave out docstrings, and lines that are blank or only a comment. The numbers stay true
    #[arg(long, conflicts_with_all = ["summary", "level"])]
    pub code: bool,
    /// The hunks that differ from HEAD, staged or not
    #[arg(long)]
    changed: bool,
    /// The hunks that differ from this commit
    #[arg(long, value_name = "REV", allow_hyphen_values = true)]
    since: Option<String>,
    /// Unchanged lines around each hunk
    #[arg(long, value_name = "N", default_value_t = 3, requires = "hunks")]
    context: usize,
    /// A digest of a data, lock or settings file, at any size
    #[arg(long, conflicts_with_all = ["from", "to"])]
    digest: bool,
    /// Show the file's line numbers, as `cat -n` does
    #[arg(short = 'n', long)]
    line_numbers: bool,
    /// Another way to write `FILE:10-20,40-50`, for each file
    #[arg(long, value_name = "RANGES", requires = "files", conflicts_with_all = ["summary", "symbol"])]
    lines: Option<String>,
    /// Start at this line of the file
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// End at this line of the file
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Print only the first N lines
    #[arg(long, value_name = "N")]
    max_lines: Option<usize>,
    /// Print only the last N lines
    #[arg(long, value_name = "N", conflicts_with = "max_lines")]
    tail_lines: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Level {
    /// The exact text, never a digest
    None,
    /// Without comments and runs of blank lines
    Minimal,
    /// Signatures only
    Aggressive,
}

impl Args {
    pub fn view(&self) -> View<'_> {
        let reduction = match self.level {
            None | Some(Level::None) => None,
            Some(Level::Minimal) => Some(rtk_code::Level::Minimal),
            Some(Level::Aggressive) => Some(rtk_code::Level::Aggressive),
        };
        match self.symbol.first() {
            Some(name) => View::Symbol(name.trim_matches(','), reduction),
            None if self.outline => View::Outline,
            None if self.symbols => View::Symbols,
            None if self.digest => View::Digest,
            None if self.changed || self.since.is_some() => {
                View::Changes { since: self.since.as_deref(), context: self.context }
            }
            None => reduction.map_or(View::Text, View::Reduced),
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().cloned().map(|mut file| {
            self.lines.iter().for_each(|lines| file.as_mut_os_string().push(format!(":{lines}")));
            file
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.symbol.iter().flat_map(|list| super::places::names(list)).collect()
    }

    /// Whether the flags choose lines, or a level that changes them.
    pub fn narrows(&self) -> bool {
        [self.from, self.to, self.max_lines, self.tail_lines].iter().any(Option::is_some)
            || self.level.is_some_and(|level| level != Level::None)
    }

    pub fn window(&self) -> anyhow::Result<Window> {
        let (first, last) = (self.from.unwrap_or(1).max(1), self.to.unwrap_or(usize::MAX));
        anyhow::ensure!(first <= last, "--to {last} lies before --from {first}");
        Ok(Window { first, last, head: self.max_lines, tail: self.tail_lines, numbered: self.line_numbers })
    }

    /// False if the flags name lines or a level, which asks for the text itself.
    pub fn leaves_the_view_open(&self) -> bool {
        let counts = [self.from, self.to, self.max_lines, self.tail_lines];
        self.level.is_none() && !self.line_numbers && counts.iter().all(Option::is_none)
    }
}
