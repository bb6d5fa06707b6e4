//! A Dockerfile's instructions by stage, one line each, with their line numbers.

use rtk_text::counted;

use super::{leading_words, line_span};
use crate::SyntaxError;

const SCRIPT_BYTES: usize = 100;

pub(super) fn is_named(file: &str) -> bool {
    let is_other = [".dockerignore", ".rs", ".go", ".py", ".js", ".ts", ".rb", ".vim", ".yml", ".yaml"]
        .iter()
        .any(|ending| file.ends_with(ending));
    let is_part = |part| matches!(part, Some("dockerfile" | "containerfile"));
    !is_other && (is_part(file.split(['.', '-']).next()) || is_part(file.rsplit('.').next()))
}

pub(super) fn digest(text: &str) -> Result<String, SyntaxError> {
    let escape = escape(text);
    let is_code = |line: &str| !line.is_empty() && !line.starts_with('#');
    let (mut body, mut stages, mut instructions) = (String::new(), 0, 0);
    let mut lines = text.lines().map(str::trim).zip(1..);
    while let Some((mut line, first)) = lines.find(|(line, _)| is_code(line)) {
        let (mut words, mut last) = (Vec::new(), first);
        while let Some(start) = line.strip_suffix(escape) {
            words.extend(start.split_whitespace());
            (line, last) = lines.find(|(line, _)| is_code(line)).unwrap_or(("", last));
        }
        words.extend(line.split_whitespace());
        let Some((keyword, arguments)) = words.split_first() else { continue };
        let keyword = keyword.to_ascii_uppercase();
        let takes_documents = matches!(keyword.as_str(), "RUN" | "COPY" | "ADD");
        for end in arguments.iter().filter(|_| takes_documents).filter_map(|word| document_end(word)) {
            let unclosed = || SyntaxError { line: first, cause: "a here-document is never closed".into() };
            last = lines.find(|(line, _)| *line == end).ok_or_else(unclosed)?.1;
        }
        let arguments = match keyword.as_str() {
            "RUN" | "LABEL" => leading_words(&arguments.join(" "), SCRIPT_BYTES),
            _ => arguments.join(" "),
        };
        stages += usize::from(keyword == "FROM");
        instructions += 1;
        let indent = if keyword == "FROM" || stages == 0 { "" } else { "  " };
        body += &format!("{indent}{} {keyword} {arguments}\n", line_span(first, last));
    }
    Ok(format!("{}, {}\n{body}", counted(stages, "stage"), counted(instructions, "instruction")))
}

/// The line continuation character. A directive in the first lines can change it, as files for Windows do.
fn escape(text: &str) -> char {
    let mut directives = text.lines().map_while(|line| line.strip_prefix('#')?.split_once('='));
    let is_backtick =
        directives.any(|(name, sign)| name.trim().eq_ignore_ascii_case("escape") && sign.trim() == "`");
    if is_backtick { '`' } else { '\\' }
}

/// The word that ends the here-document which `word` opens.
fn document_end(word: &str) -> Option<&str> {
    let name = word.strip_prefix("<<")?.trim_start_matches('-').trim_matches(['"', '\'']);
    name.starts_with(|first: char| first.is_alphabetic() || first == '_').then_some(name)
}
