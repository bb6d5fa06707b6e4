//! `sed -i` and `perl -pi` as `rtk write replace`, only where the substitution is of literal text.
//!
//! Everything here is a list of what is known to be the same. Any other spelling leaves the command alone.

use crate::quoting::quote;
use crate::syntax::{Command, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Basic,
    Extended,
    Perl,
}

/// Delimiters that change nothing in how either tool reads the expression.
const DELIMITERS: &str = "/#|,:";

/// The command that takes the place of all the words of this one.
pub(crate) fn as_write(command: &Command) -> Option<String> {
    let [program, flags @ .., script, file] = &command.words[..] else { return None };
    let is_known = |word: &Word| word.is_literal() && !word.raw.contains("$'") && !word.raw.contains("$\"");
    if !command.redirects.is_empty() || !command.words.iter().all(is_known) || !is_plain_name(&file.text()) {
        return None;
    }
    let flags: Vec<&str> = flags.iter().map(|flag| flag.raw.as_str()).collect();
    let dialect = dialect(&program.raw, &flags)?;
    let (from, to, options) = literal_substitution(&script.text(), dialect)?;
    let all = match options.as_str() {
        "" => "",
        "g" => " --all",
        _ => return None,
    };
    // An empty pattern repeats the last one. Other than ASCII depends on the locale. rtk guards a marker.
    let is_same = !from.is_empty() && from.is_ascii() && to.is_ascii() && !to.contains("REDACTED_");
    let (tool, file) = (&program.raw, &file.raw);
    is_same.then(|| {
        format!("rtk write replace {file} --from {} --to {}{all} --like {tool}", word(&from), word(&to))
    })
}

/// The two texts of `s/FROM/TO/` and what follows, if each means only itself.
pub(crate) fn literal_substitution(script: &str, dialect: Dialect) -> Option<(String, String, String)> {
    let delimiter = script.strip_prefix('s')?.chars().next().filter(|&c| DELIMITERS.contains(c))?;
    let special = if dialect == Dialect::Basic { r".*[]^$\" } else { r".*[]^$\+?(){}|" };
    let (pattern_special, replacement_special) = match dialect {
        Dialect::Perl => (format!("{special}@"), r"$@\"),
        _ => (special.into(), r"&\"),
    };
    let (from, rest) = literal(&script[2..], delimiter, &pattern_special)?;
    let (to, options) = literal(rest, delimiter, replacement_special)?;
    Some((from, to, options.into()))
}

/// zsh expands a bare word that starts with `=`.
fn word(text: &str) -> String {
    let quoted = quote(text);
    if quoted.starts_with('=') { format!("'{quoted}'") } else { quoted.into() }
}

fn dialect(program: &str, flags: &[&str]) -> Option<Dialect> {
    let without_e = flags.strip_suffix(&["-e"]).unwrap_or(flags);
    match (program, flags, without_e) {
        // The BSD sed takes the word after `-i` for a suffix.
        ("sed", ..) if !cfg!(target_os = "linux") => None,
        ("sed", _, ["-i" | "--in-place"]) => Some(Dialect::Basic),
        ("sed", _, ["-Ei" | "-ri"] | ["-i", "-E" | "-r"] | ["-E" | "-r", "-i"]) => Some(Dialect::Extended),
        ("perl", ["-pi", "-e"] | ["-i", "-pe"] | ["-p", "-i", "-e"] | ["-i", "-p", "-e"], _) => {
            Some(Dialect::Perl)
        }
        _ => None,
    }
}

/// perl reads some names as commands, and both tools read some as flags.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.trim() == name && !name.starts_with('-') && !name.contains(['<', '>', '|', '\n'])
}

/// The text up to the delimiter, and what follows that. `None` if any of it means more than itself.
fn literal<'a>(text: &'a str, delimiter: char, special: &str) -> Option<(String, &'a str)> {
    let (mut plain, mut characters) = (String::new(), text.chars());
    loop {
        plain.push(match characters.next()? {
            c if c == delimiter => return Some((plain, characters.as_str())),
            // Once its backslash is gone, a `|` that is also the delimiter may be an operator.
            '\\' => characters.next().filter(|&c| {
                if c == delimiter { c != '|' } else { special.contains(c) || "[]".contains(c) }
            })?,
            c if special.contains(c) || (c.is_control() && c != '\t') => return None,
            c => c,
        });
    }
}
