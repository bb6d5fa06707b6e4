//! Decides which comments can be removed without changing what the code means.

use std::ops::Range;

use crate::grammars::Grammar;
use crate::language::Language;
use crate::survey::Survey;

/// How far back from a comment to search for the start of its line.
const MAX_LOOK_BACK_BYTES: usize = 512;

/// Whether a comment is an instruction to the compiler, the interpreter or a bundler.
pub(crate) fn is_directive(language: Language, comment: &str) -> bool {
    let words = comment.trim_start_matches(['/', '*', '#', ' ', '\t']);
    let mut directives = Grammar::of(language).directives.iter();
    directives.any(|directive| words.starts_with(directive) || comment.starts_with(directive))
}

pub(crate) fn removable(language: Language, survey: &Survey, text: &str) -> Vec<Range<usize>> {
    let mut removable = Vec::new();
    // In Go, the comments right above `import "C"` are the C source.
    let mut c_source_start = None;
    for comment in survey.comments.iter().rev() {
        let bytes = comment.bytes.clone();
        let (Some(before), Some(words), Some(after)) =
            (text.get(..bytes.start), text.get(bytes.clone()), text.get(bytes.end..))
        else {
            continue;
        };
        let following = after.trim_start();
        let is_c_source =
            following.starts_with("import \"C\"") || c_source_start == Some(text.len() - following.len());
        if language == Language::Go && is_c_source {
            c_source_start = Some(bytes.start);
        } else if !(comment.is_doubtful
            || (before.is_empty() && words.starts_with("#!"))
            || is_directive(language, words)
            || affects_line_ends(before, words, after)
            || may_be_quoted(language, survey, before))
        {
            removable.push(bytes);
        }
    }
    removable.reverse();
    removable
}

/// Splits `before` into its last, unfinished line and the text above that line.
fn split_last_line(before: &str) -> (&str, &str) {
    let window = before.floor_char_boundary(before.len().saturating_sub(MAX_LOOK_BACK_BYTES));
    let (above, line) = before.split_at(window + before[window..].rfind('\n').map_or(0, |at| at + 1));
    (line, above)
}

pub(crate) fn ends_in_continuation(lines: &str) -> bool {
    lines.ends_with("\\\n") || lines.ends_with("\\\r\n")
}

/// Whether removing the comment would join or split lines of code, which matters where line ends are syntax.
fn affects_line_ends(before: &str, comment: &str, after: &str) -> bool {
    let (line, above) = split_last_line(before);
    let rest = after.trim_start_matches([' ', '\t', '\r']);
    let is_followed = !rest.is_empty() && !rest.starts_with('\n');
    let has_lone_return = comment.split('\r').skip(1).any(|part| !part.starts_with('\n'));
    ends_in_continuation(above)
        || line.trim_end().ends_with('\\')
        || rest.starts_with('\\')
        || has_lone_return
        || (is_followed && comment.contains('\n') && !line.trim().is_empty())
}

/// Whether the "comment" may be inside a string. The grammar misses strings in preprocessor lines and near errors.
fn may_be_quoted(language: Language, survey: &Survey, before: &str) -> bool {
    let (line, _) = split_last_line(before);
    let is_preprocessed = matches!(language, Language::C | Language::Cpp | Language::CSharp);
    let is_unsure = survey.has_errors || (is_preprocessed && line.trim_start().starts_with('#'));
    is_unsure && ['"', '\'', '`'].iter().any(|&quote| line.matches(quote).count() % 2 == 1)
}
