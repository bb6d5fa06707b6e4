//! Guesses which files a script in Python, JavaScript or the like writes, from the names that it quotes.

use std::collections::BTreeSet;

use crate::launcher::is_python;

const OTHER_INTERPRETERS: &[&str] =
    &["node", "nodejs", "deno", "bun", "tsx", "ruby", "perl", "php", "lua", "Rscript", "pwsh", "awk", "gawk"];
/// Signs of writing, in lower case. A script with none of these or of [`MOVING_WORDS`] is taken to write nothing.
const WRITING_WORDS: &[&str] = &[
    "write",
    "'w",
    "\"w",
    "'r+",
    "\"r+",
    "'>",
    "\">",
    "> \"",
    "dump(",
    "save",
    "inplace",
    "set_key",
    "put_contents",
    "set-content",
    "out-file",
    "to_csv",
    "to_json",
];
const MOVING_WORDS: &[&str] = &["rename", "move(", "os.replace", "copy", "fileutils."];
/// Calls that keep a file's content, since they read or append: the text before the quoted name, and what may follow.
const KEEPING_CALLS: &[(&str, &[&str])] = &[
    ("open(", &[")", ",'r'", ",\"r\"", ",'rb'", ",\"rb\"", ",encoding=", ",'a", ",\"a"]),
    ("Path(", &[").read_"]),
    ("readFileSync(", &[""]),
    ("readFile(", &[""]),
    ("require(", &[""]),
    (".read(", &[""]),
    ("file_get_contents(", &[""]),
];
const MAX_NAMES: usize = 256;
const MAX_NAME_BYTES: usize = 256;

pub(crate) fn is_interpreter(program: &str) -> bool {
    is_python(program) || OTHER_INTERPRETERS.contains(&program)
}

/// A script's quoted strings, each taken for a possible file name. Most will match no file.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub written: BTreeSet<String>,
    /// The files whose content may end up in a written file.
    pub read: BTreeSet<String>,
}

/// The files that a script may read and write. It may also write to its own `arguments`.
pub(crate) fn names(script: &str, arguments: &[&str]) -> Names {
    let lower = script.to_ascii_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let (mut names, moves) = (Names::default(), has_any(MOVING_WORDS));
    if !moves && !has_any(WRITING_WORDS) {
        return names;
    }
    names.written.extend(arguments.iter().map(|&name| name.into()));
    // The previous name may be the folder of the next, as in `join("a", "b")` or `Path("a") / "b"`.
    let (mut folder, mut folder_end) = (String::new(), 0);
    for (start, end) in quoted(script) {
        let (before, name, after) = (&script[..start - 1], &script[start..end], &script[end + 1..]);
        // Takes `name` out of Python's `f"{root}/name"` and Perl's `">name"`.
        let name = name.rsplit_once("}/").map_or(name, |(_, rest)| rest).trim_start_matches(['>', ' ']);
        let between = before.get(folder_end..).filter(|between| between.len() < 8).unwrap_or_default();
        let is_joined =
            matches!(between.trim_matches([' ', ')']), "," | "/") && folder.len() < MAX_NAME_BYTES;
        let in_home =
            before.trim_end_matches([' ', '/', ',']).ends_with("home()") || before.ends_with("homedir(), ");
        let joined = if in_home {
            format!("~/{name}")
        } else if is_joined {
            format!("{folder}/{name}")
        } else {
            name.into()
        };
        let after: String = after.chars().filter(|&c| c != ' ').take(16).collect();
        let keeps_content = KEEPING_CALLS
            .iter()
            .any(|(call, ends)| before.ends_with(call) && ends.iter().any(|end| after.starts_with(end)));
        let set = if keeps_content { &mut names.read } else { &mut names.written };
        if set.len() < MAX_NAMES {
            set.extend([name.into(), joined.clone()]);
        }
        (folder, folder_end) = (joined, end + 1);
    }
    if moves {
        // A move or a copy has a source, and any of the names may be it.
        names.read.extend(names.written.iter().cloned());
    }
    names
}

/// The byte ranges of the strings that may be file names. Comments and long strings are skipped.
fn quoted(script: &str) -> Vec<(usize, usize)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(offset) = script[at..].find(['\'', '"', '`', '#', '/']) {
        let (before, rest) = script.split_at(at + offset);
        let is_comment = (rest.starts_with("# ") || rest.starts_with("// "))
            && !before.ends_with(|c: char| !c.is_whitespace());
        let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| rest.starts_with(quote));
        at = before.len() + quote.map_or(1, str::len);
        if is_comment {
            at += script[at..].find('\n').unwrap_or(script.len() - at);
        } else if let Some(quote) = quote {
            let (text, is_closed) = string(&script[at..], quote);
            let is_name =
                text.len() <= MAX_NAME_BYTES && text.contains(char::is_alphanumeric) && !text.contains('\n');
            found.extend((is_closed && is_name).then_some((at, at + text.len())));
            at += text.len() + if is_closed { quote.len() } else { 0 };
        }
    }
    found
}

/// The text up to the closing quote, and whether there is one. Only backticks and triple quotes span lines.
fn string<'t>(text: &'t str, quote: &str) -> (&'t str, bool) {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if !is_escaped && (text[at..].starts_with(quote) || c == '\n' && matches!(quote, "'" | "\"")) {
            return (&text[..at], c != '\n');
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (text, false)
}
