//! Rewrites `sed -i` and `perl -pi` to `rtk write replace`, if they replace literal text with literal text.
//!
//! Only forms that are known to behave identically are rewritten. Any other command is left alone.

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

/// The `rtk write replace` command that is equivalent to this one, if there is one.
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
    // Not rewritten: an empty pattern (it repeats the last one), non-ASCII text (it depends on the locale),
    // and a marker in the replacement (`rtk write` guards against those).
    let is_same = !from.is_empty() && from.is_ascii() && to.is_ascii() && !to.contains("REDACTED_");
    let (tool, file) = (&program.raw, &file.raw);
    is_same.then(|| {
        format!("rtk write replace {file} --from {} --to {}{all} --like {tool}", word(&from), word(&to))
    })
}

/// FROM, TO and the flags of `s/FROM/TO/FLAGS`, if FROM and TO are both literal.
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

/// Quotes a word, also for zsh, which expands a bare word that starts with `=`.
fn word(text: &str) -> String {
    let quoted = quote(text);
    if quoted.starts_with('=') { format!("'{quoted}'") } else { quoted.into() }
}

fn dialect(program: &str, flags: &[&str]) -> Option<Dialect> {
    let without_e = flags.strip_suffix(&["-e"]).unwrap_or(flags);
    match (program, flags, without_e) {
        // BSD sed takes the word after `-i` as a backup suffix.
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

/// Splits at the delimiter and unescapes the first part. `None` if that part has a special character.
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
