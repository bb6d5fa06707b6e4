//! What the arguments of `grep`, `rg` or `git grep` say about the lines that it prints.

use rtk_sh::Invocation;

use super::flags::{Flags, Grammar};
use crate::shapes::matches::Excerpt;
use crate::text::is_number;

const GREP: Grammar = Grammar {
    short: "efmABCdD",
    long: "regexp file max-count after-context before-context context include exclude exclude-dir exclude-from \
           directories devices label binary-files group-separator max-depth threads",
};
const RG: Grammar = Grammar {
    short: "efmABCdEgjMrtT",
    long: "regexp file max-count after-context before-context context glob iglob type type-not type-add replace \
           max-depth max-columns max-filesize encoding engine threads sort sortr color colors ignore-file pre \
           pre-glob context-separator path-separator",
};
const CONTEXT_FLAGS: &str =
    "A B C after-context before-context context passthru function-context W 1 2 3 4 5 6 7 8 9";
/// Characters that the shell or `find` expands, so that the real argument is unknown.
const EXPANDED: &[char] = &['*', '?', '[', ']', '{', '}', '$', '~', '`'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Searcher {
    Grep,
    Ripgrep,
    Git,
}

pub struct Search<'c> {
    pub searcher: Searcher,
    pub flags: Flags<'c>,
    patterns: Vec<&'c str>,
    /// The paths that are searched. Empty if any path may appear.
    places: Vec<&'c str>,
    names_files: bool,
    is_numbered: bool,
}

impl<'c> Search<'c> {
    pub fn of(command: &'c Invocation) -> Self {
        let (searcher, args) = match command.program.trim_end_matches(".exe") {
            "rg" => (Searcher::Ripgrep, &command.args[..]),
            "git" => (Searcher::Git, command.args.splitn(2, |arg| arg == "grep").last().unwrap_or_default()),
            _ => (Searcher::Grep, &command.args[..]),
        };
        let flags = Flags::parse(args, if searcher == Searcher::Ripgrep { &RG } else { &GREP });
        let mut places = flags.operands.clone();
        let mut patterns: Vec<_> = flags.values("e regexp").collect();
        if !flags.has("e regexp f file") && !places.is_empty() {
            patterns.push(places.remove(0));
        }
        let (hidden, numbered) = match searcher {
            Searcher::Ripgrep => ("I no-filename heading p pretty", "n line-number vimgrep column"),
            Searcher::Grep | Searcher::Git => ("h no-filename heading", "n line-number"),
        };
        let may_be_many = searcher != Searcher::Grep
            || command.under_xargs
            || flags.has("r R recursive dereference-recursive d directories H with-filename")
            || places.len() > 1
            || places.iter().any(|place| place.contains(EXPANDED));
        if searcher == Searcher::Git || command.under_xargs {
            places.clear();
        }
        let (names_files, is_numbered) = (may_be_many && !flags.has(hidden), flags.has(numbered));
        Self { searcher, flags, patterns, places, names_files, is_numbered }
    }

    /// Whether lines may start with a path. They need not: `grep -r` on one file prints none.
    pub fn names_files(&self) -> bool {
        self.names_files
    }

    pub fn has_context(&self) -> bool {
        self.flags.has(CONTEXT_FLAGS)
    }

    /// The path of `path:text` or `path:12:text`.
    pub fn path_of_match<'a>(&self, line: &'a str) -> Option<&'a str> {
        // `path:` alone is more likely a heading from `ls -R` than a match on an empty line.
        if line.ends_with(':') && line.matches(':').count() == 1 {
            return None;
        }
        // A path may hold a colon, but hardly more than a few.
        let mut paths = line.match_indices(':').take(3).map(|(colon, _)| &line[..colon]);
        paths.find(|path| self.follows(line, path, ':') && self.may_be_searched(path))
    }

    /// Whether the line is `path-text` or `path-12-text`.
    pub fn is_context(&self, line: &str, path: &str) -> bool {
        self.follows(line, path, '-')
    }

    fn follows(&self, line: &str, path: &str, mark: char) -> bool {
        let rest = line.strip_prefix(path).and_then(|rest| rest.strip_prefix(mark));
        rest.is_some_and(|rest| {
            !self.is_numbered || rest.split_once(mark).is_some_and(|(word, _)| is_number(word))
        })
    }

    /// Whether the search could print this path, so that source with a colon is not taken for a match's prefix.
    fn may_be_searched(&self, path: &str) -> bool {
        let is_named = |place: &&str| match place.find(EXPANDED) {
            Some(first) => path.starts_with(&place[..first]) && self.looks_like_path(path),
            None => path.strip_prefix(place.trim_end_matches('/')).is_some_and(|rest| {
                (rest.is_empty() && !path.is_empty()) || (rest.starts_with('/') && !rest.contains(": "))
            }),
        };
        self.names_files
            && if self.places.is_empty() {
                self.looks_like_path(path)
            } else {
                self.places.iter().any(is_named)
            }
    }

    fn looks_like_path(&self, path: &str) -> bool {
        let is_code =
            |c: char| c.is_control() || "\"'=;<>{}#".contains(c) || (!self.is_numbered && " (:".contains(c));
        let is_word = path.chars().all(char::is_alphabetic);
        !path.is_empty()
            && path.trim() == path
            && !path.contains(is_code)
            && !path.contains(": ")
            && (path.contains(['.', '/']) || (self.is_numbered && is_word))
    }

    pub fn excerpt(&self) -> Excerpt {
        if self.flags.has("o only-matching") {
            return Excerpt::Never;
        }
        let words = if self.flags.has("F fixed-strings") {
            self.patterns.clone()
        } else {
            self.patterns.iter().flat_map(|pattern| pattern.split('|')).filter_map(longest_literal).collect()
        };
        let words: Vec<_> =
            words.iter().filter(|word| !word.is_empty()).map(|word| word.to_ascii_lowercase()).collect();
        // With nothing to look for (`grep . FILE`), the user is reading the file.
        if words.is_empty() { Excerpt::Never } else { Excerpt::Around(words) }
    }
}

/// The longest literal word of a regular expression, ignoring escapes such as `\b`.
fn longest_literal(pattern: &str) -> Option<&str> {
    let unescaped = pattern.split('\\').enumerate().map(|(index, part)| match index {
        0 => part,
        _ => part.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(part),
    });
    let words = unescaped.flat_map(|part| part.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| word.len() > 1).max_by_key(|word| word.len())
}
