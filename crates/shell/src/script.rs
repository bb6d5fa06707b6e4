//! Guesses which files a script in Python, JavaScript or the like writes, from the names that it quotes.

use std::collections::BTreeSet;

use crate::launcher::is_python;

const OTHER_INTERPRETERS: &[&str] =
    &["node", "nodejs", "deno", "bun", "tsx", "ruby", "perl", "php", "lua", "Rscript", "pwsh", "awk", "gawk"];
/// In lower case. A script with none of these only reads.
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
/// What stands before and after a quoted name where the file is only read.
const READING_CALLS: &[(&str, &[&str])] = &[
    ("open(", &[")", ",'r'", ",\"r\"", ",'rb'", ",\"rb\"", ",encoding="]),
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

/// Quoted texts, of which few may name a file.
#[derive(Debug, Default)]
pub(crate) struct Names {
    pub written: BTreeSet<String>,
    /// Those whose content may end up in a written one.
    pub read: BTreeSet<String>,
}

/// `arguments` are the script's own, which it may write to as well.
pub(crate) fn names(script: &str, arguments: &[&str]) -> Names {
    let lower = script.to_ascii_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let (mut names, moves) = (Names::default(), has_any(MOVING_WORDS));
    if !moves && !has_any(WRITING_WORDS) {
        return names;
    }
    names.written.extend(arguments.iter().map(|&name| name.into()));
    // The folder that the next name may be joined to, and where its quote ends.
    let mut folder = (String::new(), 0);
    for (start, end) in quoted(script) {
        let (before, name, after) = (&script[..start - 1], &script[start..end], &script[end + 1..]);
        let name = name.trim_start_matches(['>', ' ']);
        let between = before.get(folder.1..).filter(|between| between.len() < 8).unwrap_or_default();
        let is_joined =
            matches!(between.trim_matches([' ', ')']), "," | "/") && folder.0.len() < MAX_NAME_BYTES;
        let in_home =
            before.trim_end_matches([' ', '/', ',']).ends_with("home()") || before.ends_with("homedir(), ");
        let joined = if in_home {
            format!("~/{name}")
        } else if is_joined {
            format!("{}/{name}", folder.0)
        } else {
            name.into()
        };
        let after: String = after.chars().filter(|&c| c != ' ').take(16).collect();
        let is_only_read = READING_CALLS
            .iter()
            .any(|(call, ends)| before.ends_with(call) && ends.iter().any(|end| after.starts_with(end)));
        let set = if is_only_read { &mut names.read } else { &mut names.written };
        if set.len() < MAX_NAMES {
            set.extend([name.into(), joined.clone()]);
        }
        folder = (joined, end + 1);
    }
    if moves {
        names.read.extend(names.written.iter().cloned());
    }
    names
}

/// Where the text is between each quote and the next of its kind on the line. No string's end is told from its start,
/// since one apostrophe in a comment would turn all of them round.
fn quoted(script: &str) -> impl Iterator<Item = (usize, usize)> {
    script.match_indices(['\'', '"', '`']).filter_map(|(at, quote)| {
        let rest = &script[at + 1..];
        let length =
            rest.bytes().take(MAX_NAME_BYTES).position(|byte| byte == b'\n' || quote.as_bytes() == [byte])?;
        let is_name =
            |name: &str| name.contains(char::is_alphanumeric) && !name.contains(['(', ')', ',', '=']);
        (rest[length..].starts_with(quote) && is_name(&rest[..length])).then_some((at + 1, at + 1 + length))
    })
}
