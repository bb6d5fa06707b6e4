//! The names in a `.env` file. No part of a value may be shown as a name, so doubtful lines are only counted.

use rtk_text::counted;

use crate::SyntaxError;

pub(super) fn is_named(file: &str) -> bool {
    let is_code = [".js", ".cjs", ".mjs", ".ts", ".py", ".php", ".yml", ".yaml", ".toml"]
        .iter()
        .any(|ending| file.ends_with(ending));
    let is_variant = [".env.", ".env-", ".env_"].iter().any(|start| file.starts_with(start));
    file.ends_with(".env") || file == ".flaskenv" || (is_variant && !is_code)
}

pub(super) fn digest(text: &str) -> Result<String, SyntaxError> {
    let (mut names, mut unread) = (Vec::new(), Vec::new());
    let mut lines = text.lines().map(str::trim).zip(1..);
    while let Some((line, number)) = lines.next() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = assignment(line).unwrap_or_default();
        let value = if name.is_empty() { line } else { value };
        if !skip_value(value, &mut lines.by_ref().map(|(line, _)| line)) {
            return Err(SyntaxError { line: number, cause: "a value is never closed".into() });
        }
        let bare = value.split(" #").next().unwrap_or_default().trim();
        match name {
            "" => unread.push(number.to_string()),
            _ if matches!(bare, "" | "\"\"" | "''") => names.push(format!("{name} (empty)")),
            _ => names.push(name.to_owned()),
        }
    }
    let mut digest = format!("{}, names only\n", counted(names.len(), "variable"));
    digest.extend(names.into_iter().map(|name| name + "\n"));
    if !unread.is_empty() {
        digest += &format!("{} of no known form: {}\n", counted(unread.len(), "line"), unread.join(", "));
    }
    Ok(digest)
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t'])).unwrap_or(line);
    let (name, value) = line.split_once('=')?;
    let name = name.trim();
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "_.-".contains(letter));
    // The last line of wrapped base64 looks like an empty variable.
    let is_mixed_case = name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_padding = value.starts_with('=') || (value.is_empty() && is_mixed_case && !name.contains('_'));
    (is_name && !is_padding).then_some((name, value))
}

/// Consumes the continuation lines of a value, and returns whether the value was closed.
fn skip_value<'a>(value: &'a str, lines: &mut impl Iterator<Item = &'a str>) -> bool {
    let value = value.trim_start();
    if let Some(quote) = ["\"\"\"", "\"", "'", "`"].into_iter().find(|quote| value.starts_with(quote)) {
        // A Windows folder ends in a backslash, which there escapes nothing.
        let is_folder = value.get(2..4) == Some(":\\") && value.ends_with(quote);
        return is_folder || closes(&value[quote.len()..], quote) || lines.any(|line| closes(line, quote));
    }
    if value.starts_with("-----BEGIN") {
        return value.contains("-----END") || lines.any(|line| line.contains("-----END"));
    }
    if value.ends_with('\\') && value.get(1..3) != Some(":\\") {
        lines.find(|line| !line.ends_with('\\'));
    }
    true
}

fn closes(line: &str, quote: &str) -> bool {
    line.match_indices(quote).any(|(at, _)| {
        let backslashes = line[..at].bytes().rev().take_while(|byte| *byte == b'\\').count();
        backslashes % 2 == 0
    })
}
