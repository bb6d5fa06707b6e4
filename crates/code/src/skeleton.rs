//! The skeleton view of a file: its signatures, each with the start of its documentation.

use std::collections::HashSet;
use std::ops::Range;

use crate::comments::removable;
use crate::language::Language;
use crate::reduce::{Cut, Line, skeleton_lines};
use crate::site::Content;
use crate::survey::{Survey, survey};

/// Imports, type definitions and signatures, with the first paragraph of each docstring or doc comment.
/// `None` if the text is too large or too slow to parse.
pub fn skeleton(language: Language, text: &str) -> Option<Vec<Line>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut survey = survey(language, text)?;
    let starts: Vec<usize> =
        std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let lines_of = |bytes: &Range<usize>| {
        starts.partition_point(|&start| start <= bytes.start)
            ..=starts.partition_point(|&start| start < bytes.end)
    };

    let mut cuts: Vec<_> = survey.bulk.iter().map(|bulk| (bulk.clone(), Cut::Body)).collect();
    for found in &survey.definitions {
        let Content::Body(body) = &found.definition.content else { continue };
        let next = survey.docstrings.partition_point(|docstring| docstring.start < body.start);
        let opens_body = |docstring: &&Range<usize>| {
            docstring.end <= body.end && text.get(body.start..docstring.start).is_some_and(is_only_comments)
        };
        cuts.push(match survey.docstrings.get(next).filter(opens_body) {
            Some(docstring) => (docstring.end..body.end, Cut::Comment),
            None => (body.clone(), Cut::Body),
        });
    }
    cuts.extend(survey.docstrings.iter().filter_map(|docstring| past_first_paragraph(text, docstring)));
    let first_docstring = survey.docstrings.first().filter(|first| is_only_comments(&text[..first.start]));
    let mut shown: Vec<_> = first_docstring.map(lines_of).into_iter().collect();

    let preambles = preambles(&survey);
    let first_lines: HashSet<_> = survey.definitions.iter().map(|found| found.definition.line).collect();
    let mut paragraph_ended_at = None;
    for comment in removable(language, &survey, text) {
        let (words, lines) = (&text[comment.clone()], lines_of(&comment));
        let next = preambles.partition_point(|preamble| preamble.end <= *lines.start());
        let is_above_definition =
            preambles.get(next).is_some_and(|preamble| preamble.contains(lines.start()));
        let is_about_file = words.starts_with("//!");
        let is_documentation =
            is_about_file || is_above_definition || words.starts_with("///") || words.starts_with("/**");
        let is_past_paragraph = paragraph_ended_at == Some(lines.start() - 1) || is_blank(words);
        if is_past_paragraph && !words.starts_with("/*") {
            paragraph_ended_at = Some(*lines.end());
            cuts.push((comment, Cut::Comment));
        } else if is_documentation {
            // Some styles leave a blank line between a doc comment and what it describes.
            let next_word = text.len() - text[comment.end..].trim_start().len();
            let is_set_apart =
                words.starts_with("/**") && first_lines.contains(lines_of(&(next_word..next_word)).start());
            shown.extend((is_about_file || is_set_apart).then_some(lines));
            cuts.extend(past_first_paragraph(text, &comment));
        } else {
            cuts.push((comment, Cut::Comment));
        }
    }
    survey.skeleton.extend(shown);
    cuts.retain(|(bytes, _)| text.get(bytes.clone()).is_some_and(|cut| !cut.trim_start().is_empty()));
    Some(skeleton_lines(&survey, text, cuts))
}

/// For each definition, in order, the lines of comments and attributes above its name.
fn preambles(survey: &Survey) -> Vec<Range<usize>> {
    let all = survey.definitions.iter().map(|found| *found.lines.start()..found.definition.line);
    let mut preambles: Vec<_> = all.filter(|lines| !lines.is_empty()).collect();
    preambles.sort_by_key(|lines| lines.end);
    preambles
}

fn is_only_comments(python: &str) -> bool {
    python.lines().map(str::trim_start).all(|line| line.is_empty() || line.starts_with('#'))
}

fn is_blank(line: &str) -> bool {
    line.trim().trim_matches(['/', '*', '!', '#', '"', '\'']).is_empty()
}

/// What follows the first paragraph of a docstring or block comment, up to its closing mark.
fn past_first_paragraph(text: &str, bytes: &Range<usize>) -> Option<(Range<usize>, Cut)> {
    let whole = text.get(bytes.clone())?;
    let inside = ["\"\"\"", "'''", "*/"].iter().find_map(|mark| whole.strip_suffix(mark))?;
    let (mut end, mut has_words) = (0, false);
    for line in inside.split_inclusive('\n') {
        if has_words && is_blank(line) {
            let rest = inside[..end].trim_end().len()..inside.len();
            let is_more = !inside[rest.clone()].lines().all(is_blank);
            return is_more.then_some((bytes.start + rest.start..bytes.start + rest.end, Cut::Body));
        }
        has_words |= !is_blank(line.trim_start_matches(['r', 'u']));
        end += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view(language: Language, text: &str) -> String {
        skeleton(language, text).unwrap().into_iter().map(|line| line.text + "\n").collect()
    }

    #[test]
    fn python_keeps_the_opening_of_each_docstring() {
        let text = "\"\"\"About it.\"\"\"\nimport os\n\nclass A:\n    \"\"\"An A.\"\"\"\n    size = 1  # why\n\n    \
            def f(self):\n        \"\"\"Do it.\n\n        At length.\n        \"\"\"\n        return 1\n\n    \
            def g(self):\n        x = 2\n        \"no docstring\"\n\nprint(A)\n";
        let expected = "\"\"\"About it.\"\"\"\nimport os\nclass A:\n    \"\"\"An A.\"\"\"\n    size = 1\n    \
            def f(self):\n        \"\"\"Do it. … \"\"\"\n    def g(self): …\n";
        assert_eq!(view(Language::Python, text), expected);
    }

    #[test]
    fn a_doc_comment_may_stand_a_line_apart() {
        let script = "/** Sets up. */\n\ngo();\n\n/** Does it. */\n\nfunction f() {\n  g();\n}\n";
        assert_eq!(view(Language::JavaScript, script), "/** Does it. */\nfunction f() { … }\n");
    }

    #[test]
    fn doc_comments_keep_their_first_paragraph() {
        let rust = "//! About it.\n\n// stray\n\n/// Does it.\n///\n/// At length.\n#[inline]\npub fn f() {\n    // how\n    g()\n}\n";
        assert_eq!(view(Language::Rust, rust), "//! About it.\n/// Does it.\n#[inline]\npub fn f() { … }\n");
        let script = "/**\n * Does it.\n *\n * At length.\n */\nfunction f() {\n  g();\n}\n";
        assert_eq!(view(Language::JavaScript, script), "/**\n * Does it. … */\nfunction f() { … }\n");
    }
}
