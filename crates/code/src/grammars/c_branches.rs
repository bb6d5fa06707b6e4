//! Hides the `#if` groups that split a declaration, so that the parser sees their first branch alone.
//!
//! The grammar reads a group only where each branch is a run of whole declarations. Those are left as they
//! are, so that all their branches reach the outline.

use std::ops::Range;

#[derive(Default)]
struct Group {
    opening: Range<usize>,
    /// Where its `#else` or first `#elif` begins.
    alternatives: Option<usize>,
    depth: isize,
    is_split: bool,
}

pub(super) fn blank_out(text: &str, bytes: &mut [u8]) {
    let mut groups: Vec<Group> = Vec::new();
    let mut hidden: Vec<Range<usize>> = Vec::new();
    let (mut start, mut depth) = (0, 0);
    let (mut in_comment, mut is_continued, mut mid_declaration) = (false, false, false);
    for line in text.split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let code = without_comments(line, &mut in_comment).trim();
        let was_continued = std::mem::replace(&mut is_continued, code.ends_with('\\'));
        let directive = code.strip_prefix('#').map(str::trim_start).filter(|_| !was_continued);
        match directive {
            Some(word) if word.starts_with("if") => {
                groups.push(Group { opening: span, depth, is_split: mid_declaration, ..Group::default() });
            }
            Some(word) if word.starts_with("el") || word.starts_with("endif") => {
                let Some(group) = groups.last_mut() else { continue };
                group.is_split |= mid_declaration || depth != group.depth;
                if word.starts_with("el") {
                    group.alternatives.get_or_insert(span.start);
                    (group.depth, mid_declaration) = (depth, false);
                } else if let Some(group) = groups.pop().filter(|group| group.is_split) {
                    let rest = group.alternatives.unwrap_or(span.start)..span.end;
                    while hidden.pop_if(|inner| inner.start >= rest.start).is_some() {}
                    if [&group.opening, &rest].iter().all(|range| is_self_contained(&text[(*range).clone()]))
                    {
                        hidden.extend([group.opening, rest]);
                    }
                }
            }

            Some(_) => {}
            None if was_continued || code.is_empty() => {}
            None => {
                depth += code.matches('{').count().cast_signed() - code.matches('}').count().cast_signed();
                mid_declaration = !ends_declaration(code);
            }
        }
    }
    for range in hidden {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
}

/// A line that is one macro in capitals, such as `BEGIN_DECLS` or `DECLARE(x)`, needs no semicolon.
fn ends_declaration(code: &str) -> bool {
    let first_word = code.split('(').next().unwrap_or_default().trim_end();
    code.ends_with([';', '{', '}', ':'])
        || (crate::site::is_capitals(first_word) && !first_word.contains(' '))
}

/// The code of a line up to its first comment. This is approximate; at worst an `#if` group is parsed less well.
fn without_comments<'a>(mut line: &'a str, in_comment: &mut bool) -> &'a str {
    if *in_comment {
        let Some((_, after)) = line.split_once("*/") else { return "" };
        line = after;
    }
    line = line.split("//").next().unwrap_or_default();
    let (code, comments) = line.split_once("/*").unwrap_or((line, "*/"));
    *in_comment = !comments.contains("*/") && !code.contains('"');
    code
}

/// Whether hiding `lines` leaves the bounds of every comment and literal where they were.
fn is_self_contained(lines: &str) -> bool {
    lines.len() < 1 << 14
        && lines.matches("/*").count() == lines.matches("*/").count()
        && lines.find("/*") <= lines.find("*/")
        && !lines.contains("\"(")
        && !lines.contains(")\"")
        && !lines.trim_end().ends_with('\\')
}
