//! What sort of text a line is, which decides how readily it is collapsed.

use super::progress::is_timed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Blank,
    /// A log record: it has a time or a level.
    Record,
    /// Any other message.
    Message,
    /// A stack frame, whose every name and number matters.
    Frame,
    /// Source code, JSON, or a row of a table or chart.
    Data,
}

pub fn kind(line: &str) -> Kind {
    let text = line.trim();
    if text.is_empty() {
        Kind::Blank
    } else if is_json(text) {
        let has = |keys: &[&str]| keys.iter().any(|key| text.contains(key));
        let is_record = text.starts_with('{')
            && has(&["\"level\":", "\"severity\":"])
            && has(&["\"msg\":", "\"message\":"]);
        if is_record { Kind::Record } else { Kind::Data }
    } else if ["at ", "File \"", "from /"].iter().any(|start| text.starts_with(start)) {
        Kind::Frame
    } else if has_bar(text) {
        Kind::Data
    } else if is_record(text) {
        Kind::Record
    } else if is_code(text) || is_row(text) || is_field(text) {
        Kind::Data
    } else {
        Kind::Message
    }
}

pub fn is_json(text: &str) -> bool {
    ["{\"", "[{", "[\"", "[[", "{'", "['"].iter().any(|start| text.starts_with(start))
        || (text.starts_with(['"', '\'']) && (text.contains("\":") || text.contains("':")))
}

/// A row of a chart, whose bar is its value.
fn has_bar(text: &str) -> bool {
    let is_block = |c: char| ('▀'..='▟').contains(&c) || "■∎▪▬".contains(c);
    let is_drawn = text
        .as_bytes()
        .windows(3)
        .any(|run| b"#*+=-|".contains(&run[0]) && run[0] == run[1] && run[1] == run[2]);
    (is_drawn || !text.is_ascii() && text.contains(is_block)) && !is_timed(text)
}

fn is_record(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(64)];
    let has_level = start.split([' ', '[', ']', ':', '\t']).take(12).any(|word| {
        matches!(
            word,
            "TRACE" | "DEBUG" | "INFO" | "NOTICE" | "WARN" | "WARNING" | "ERROR" | "SEVERE" | "FATAL"
        ) || word.starts_with("level=")
    });
    let has_time = start.as_bytes().windows(7).any(|window| {
        window[1] == b':'
            && window[4] == b':'
            && [0, 2, 3, 5, 6].iter().all(|&at| window[at].is_ascii_digit())
    });
    // A script's `DEBUG: x=1` is a print meant to be read, and a table may have a column of times.
    let is_print = !has_time && text.trim_start_matches('[').starts_with("DEBUG");
    !is_print && ((has_level && (has_time || !is_code(text))) || (has_time && !is_row(text)))
}

fn is_code(text: &str) -> bool {
    const STARTS: &[&str] = &[
        "def ", "class ", "import ", "return ", "if ", "elif ", "else:", "for ", "while ", "assert ",
        "raise ", "let ", "const ", "var ", "fn ", "func ", "pub ", "export ", "self.", "#include",
        "#define", "# ", "//", "/*", "* ", "*/", "** ", "@", "<", "INSERT ",
    ];
    // Listings number their lines.
    let code =
        text.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([':', '|', '\t', ' ']);
    let is_name = |name: &str| !name.contains(' ');
    let is_call = code.ends_with(')')
        && code.split_once('(').is_some_and(|(name, _)| !name.is_empty() && is_name(name));
    code.ends_with([';', '{', ',', '(', '['])
        || code.starts_with(['}', ')', ']'])
        || code == "*"
        || STARTS.iter().any(|start| code.starts_with(start))
        || is_call
        || code.split_once(" = ").or_else(|| code.split_once(" := ")).is_some_and(|(name, _)| is_name(name))
}

/// `replicas: 3`, as in YAML. A capital marks a message: `Copied: a.txt`.
fn is_field(text: &str) -> bool {
    let text = text.strip_prefix("- ").unwrap_or(text);
    let (key, value) = text.split_once(' ').unwrap_or((text, ""));
    key.starts_with(|c: char| c.is_ascii_lowercase()) && key.ends_with(':') && !value.contains(' ')
}

fn is_row(text: &str) -> bool {
    let count = |byte: u8| text.bytes().filter(|&other| other == byte).count();
    let columns = text.split("  ").filter(|cell| !cell.is_empty()).count();
    columns >= 3
        || count(b'\t') >= 2
        || count(b'|') >= 2 && !text.contains("%|")
        || count(b',') >= 2 && !text.contains(", ")
        || text.starts_with('│')
        || !text.bytes().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) && text.contains(' ')
}
