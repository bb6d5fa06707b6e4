//! Arranges a survey's definitions as the outline of a file.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Tree;

use crate::comments::is_directive;
use crate::facts::{Facts, facts};
use crate::grammars::Grammar;
use crate::language::Language;
use crate::parse::parse;
use crate::pattern;
use crate::prose::{first_sentence, one_line};
use crate::survey::{Comment, Survey, survey_tree};
use crate::symbol::{Outline, Symbol, TreeBuilder};

/// How much of a definition's head is read for its signature. It exceeds the longest signature shown.
const MAX_HEAD_BYTES: usize = 4096;

/// The outline of `text`. It is found by pattern if there is no language, or if the grammar finds only errors.
pub fn outline(language: Option<Language>, text: &str) -> Outline {
    let (text, parsed) = parsed(language, text);
    outline_of(parsed.as_ref(), text)
}

/// The outline and, where a grammar reads the text, its facts: both from one parse.
pub fn outline_and_facts(language: Option<Language>, text: &str) -> (Outline, Option<Facts>) {
    let (text, parsed) = parsed(language, text);
    (outline_of(parsed.as_ref(), text), parsed.and_then(|(language, tree)| facts(language, &tree, text)))
}

fn parsed(language: Option<Language>, text: &str) -> (&str, Option<(Language, Tree)>) {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    (text, language.and_then(|language| Some((language, parse(Grammar::of(language), text)?))))
}

fn outline_of(parsed: Option<&(Language, Tree)>, text: &str) -> Outline {
    let mut outline = match parsed {
        Some((language, tree)) => from_survey(*language, survey_tree(*language, tree, text), text),
        None => pattern::outline(text),
    };
    if outline.has_errors && outline.symbols.is_empty() {
        outline = Outline { has_errors: true, ..pattern::outline(text) };
    }
    let mut seen = HashSet::new();
    outline.imports.retain(|import| !import.is_empty() && seen.insert(import.clone()));
    outline
}

fn from_survey(language: Language, survey: Survey, text: &str) -> Outline {
    let summary = summary(language, &survey, text);
    let mut tree: TreeBuilder<usize> = TreeBuilder::new();
    for found in survey.definitions {
        while tree.innermost().is_some_and(|(_, end)| *end <= found.bytes.start) {
            tree.close();
        }
        let definition = found.definition;
        let symbol = Symbol {
            name: definition.name,
            kind: definition.kind,
            start_line: *found.lines.start(),
            line: definition.line,
            end_line: *found.lines.end(),
            signature: signature(text, found.bytes.start..definition.head_end, &survey.comments),
            children: Vec::new(),
        };
        tree.open(symbol, found.bytes.end);
    }
    let symbols = tree.finish();
    Outline { symbols, by_pattern: false, has_errors: survey.has_errors, summary, imports: survey.imports }
}

fn signature(text: &str, head: Range<usize>, comments: &[Comment]) -> String {
    let mut code = String::new();
    let mut from = head.start;
    let end = text.floor_char_boundary(head.end.min(from + MAX_HEAD_BYTES));
    let first = comments.partition_point(|comment| comment.bytes.start < from);
    for comment in comments[first..].iter().take_while(|comment| comment.bytes.start < end) {
        code.push_str(text.get(from..comment.bytes.start).unwrap_or_default());
        code.push(' ');
        from = comment.bytes.end;
    }
    code.push_str(text.get(from..end).unwrap_or_default());
    let code = code.trim_end().trim_end_matches([';', ':']);
    one_line(code.strip_suffix(" =").unwrap_or(code))
}

/// The first sentence of the file's docstring, or else of a comment block above the first code.
fn summary(language: Language, survey: &Survey, text: &str) -> Option<String> {
    let code_at = |from: usize| text.len() - text.get(from..).unwrap_or_default().trim_start().len();
    let mut next = code_at(if text.starts_with("<?php") { "<?php".len() } else { 0 });
    if text.starts_with("#!") {
        next = code_at(text.find('\n')?);
    }
    let mut blocks = vec![String::new()];
    for comment in survey.comments.iter().filter(|comment| comment.bytes.start > 0 || !text.starts_with("#!"))
    {
        if comment.bytes.start != next {
            break;
        }
        next = code_at(comment.bytes.end);
        let words = text.get(comment.bytes.clone())?;
        if !is_directive(language, words) {
            blocks.last_mut()?.extend([words, "\n"]);
        }
        if words.ends_with("*/") || text.get(comment.bytes.end..next)?.matches('\n').count() > 1 {
            blocks.push(String::new());
        }
    }
    if let Some(docstring) = survey.docstrings.first().filter(|docstring| docstring.start == next) {
        return first_sentence(
            text.get(docstring.clone())?.trim_start_matches(['r', 'u']).trim_matches(['"', '\'']),
        );
    }
    blocks.iter().find_map(|block| first_sentence(block))
}
