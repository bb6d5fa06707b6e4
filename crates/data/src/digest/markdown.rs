//! The headings of a Markdown file, each with the lines that its section spans.

use rtk_text::counted;

use super::{leading_words, line_span};
use crate::SyntaxError;

const HEADING_BYTES: usize = 160;

struct Heading {
    line: usize,
    level: usize,
    title: String,
}

/// A block inside which no line is a heading.
#[derive(Clone, Copy)]
enum Block<'a> {
    Fence(&'a str),
    Comment,
}

pub(super) fn digest(text: &str) -> Result<String, SyntaxError> {
    let lines: Vec<_> = text.lines().collect();
    let front_matter = front_matter(&lines);
    let headings = headings(&lines, front_matter);
    let mut digest = format!("{}, {}\n", counted(lines.len(), "line"), counted(headings.len(), "heading"));
    if front_matter > 0 {
        digest += &format!("{} front matter\n", line_span(1, front_matter));
    }
    for (index, Heading { line, level, title }) in headings.iter().enumerate() {
        let next = headings[index + 1..].iter().find(|next| next.level <= *level);
        let span = line_span(*line, next.map_or(lines.len(), |next| next.line - 1));
        digest += &format!("{span} {} {}\n", "#".repeat(*level), leading_words(title, HEADING_BYTES));
    }
    Ok(digest)
}

/// How many lines the front matter takes.
fn front_matter(lines: &[&str]) -> usize {
    let [first, second, ..] = lines else { return 0 };
    let fence = first.trim_end();
    if !matches!(fence, "---" | "+++") || second.trim().is_empty() {
        return 0;
    }
    lines[1..].iter().position(|line| [fence, "..."].contains(&line.trim_end())).map_or(0, |at| at + 2)
}

fn headings(lines: &[&str], start: usize) -> Vec<Heading> {
    let (mut headings, mut block, mut paragraph) = (Vec::new(), None, None::<usize>);
    for (index, line) in lines.iter().enumerate().skip(start) {
        let content = line.trim();
        let is_indented = line.starts_with("    ") || line.trim_start_matches(' ').starts_with('\t');
        let before = paragraph.take();
        match block {
            Some((Block::Fence(open), indent)) => {
                let closes = fence(content).is_some_and(|close| close == content && close.starts_with(open));
                block = block.filter(|_| !closes || indentation(line) > indent + 3);
            }
            Some((Block::Comment, _)) => block = block.filter(|_| !content.contains("-->")),
            None if content.is_empty() => {}
            None => {
                let item = list_item(content);
                if let Some(open) = fence(item.unwrap_or(content)) {
                    let marker = item.map_or(0, |item| content.len() - item.len());
                    block = Some((Block::Fence(open), indentation(line) + marker));
                } else if is_indented {
                    paragraph = before;
                } else if content.starts_with("<!--") {
                    block = (!content.contains("-->")).then_some((Block::Comment, 0));
                } else if let Some((level, title)) = hashed(content) {
                    headings.push(Heading { line: index + 1, level, title: title.into() });
                } else if let Some(level) = underline(content) {
                    headings.extend(before.and_then(|first| underlined(lines, first, index, level)));
                } else {
                    paragraph = before.filter(|_| item.is_none()).or(Some(index));
                }
            }
        }
    }
    headings
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The run of backticks or tildes that starts a fence.
fn fence(content: &str) -> Option<&str> {
    let sign = content.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = content.trim_start_matches(sign);
    let run = &content[..content.len() - info.len()];
    (run.len() >= 3 && (sign == '~' || !info.contains('`'))).then_some(run)
}

fn list_item(content: &str) -> Option<&str> {
    let after_digits = content.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let signs: &[char] = if after_digits.len() < content.len() { &['.', ')'] } else { &['-', '*', '+'] };
    Some(after_digits.strip_prefix(signs)?.strip_prefix(' ')?.trim_start())
}

fn hashed(content: &str) -> Option<(usize, &str)> {
    let rest = content.trim_start_matches('#');
    let level = content.len() - rest.len();
    let unclosed = Some(rest.trim_end_matches('#')).filter(|title| title.ends_with(' ')).unwrap_or(rest);
    ((1..=6).contains(&level) && rest.starts_with([' ', '\t'])).then(|| (level, unclosed.trim()))
}

fn underline(content: &str) -> Option<usize> {
    ['=', '-'].iter().position(|sign| content.chars().all(|other| other == *sign)).map(|at| at + 1)
}

/// Under a list, a quote, a table or HTML, dashes are a rule.
fn underlined(lines: &[&str], first: usize, end: usize, level: usize) -> Option<Heading> {
    let parts: Vec<_> = lines[first..end].iter().map(|line| line.trim()).collect();
    let is_text = list_item(parts[0]).is_none() && !parts[0].starts_with(['>', '|', '<']);
    is_text.then(|| Heading { line: first + 1, level, title: parts.join(" ") })
}
