//! Turns source text into the short single lines of an outline: signatures and summaries.

const MAX_CHARS: usize = 240;

/// `text` with each run of white space as one space, cut when long.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::new();
    let mut gap = None;
    let mut count = 0;
    for c in text.trim_start().chars() {
        if c.is_whitespace() {
            gap = Some(gap == Some(true) || c == '\n');
            continue;
        }
        match gap.take() {
            // A list written with one item per line is joined without padding or a trailing comma.
            Some(true) if matches!(c, ')' | ']') => line.truncate(line.trim_end_matches(',').len()),
            Some(true) if line.ends_with(['(', '[']) => {}
            Some(_) => line.push(' '),
            None => {}
        }
        if count == MAX_CHARS {
            line.push('…');
            break;
        }
        line.push(c);
        count += 1;
    }
    line
}

/// The first sentence of a comment or docstring, unless it is a licence or a directive for a tool.
pub(crate) fn first_sentence(comment: &str) -> Option<String> {
    let lines = comment.lines().map(|line| {
        // An editor's mode line and a ruler often share the title's line.
        let line = ["-*-", " ---"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
        let line = line.trim().trim_start_matches(['/', '*', '!', '#', '-', ';', '=']);
        line.trim_end_matches("*/").trim_end_matches(['*', '=', '-']).trim()
    });
    let paragraph: Vec<&str> = lines
        .map(|line| {
            let tags = ["@fileoverview", "@file", "@brief", "\\brief"];
            tags.iter().find_map(|tag| line.strip_prefix(tag)).unwrap_or(line).trim_start()
        })
        .skip_while(|line| !line.contains(char::is_alphabetic) || !line.contains(' '))
        .take_while(|line| line.contains(char::is_alphanumeric) && !line.starts_with('@'))
        .take(12)
        .collect();
    let paragraph = paragraph.join(" ");
    let end = paragraph
        .match_indices(". ")
        .map(|(at, _)| at + 1)
        .find(|&end| !["e.g.", "i.e.", "etc.", " vs."].iter().any(|short| paragraph[..end].ends_with(short)));
    let sentence = one_line(&paragraph[..end.unwrap_or(paragraph.len())]);
    let lower = sentence.to_lowercase();
    let is_boilerplate =
        ["copyright", "license", "licence", "(c)", "©", "this file is part of", "shellcheck "]
            .iter()
            .any(|word| lower.contains(word));
    (!sentence.is_empty() && !is_boilerplate).then_some(sentence)
}
