//! Shorter views of source, made by cutting ranges out of it. What is left is verbatim.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::comments::{ends_in_continuation, removable};
use crate::language::Language;
use crate::site::Content;
use crate::survey::{Survey, survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Without comments, and with one blank line for each run of them. The meaning is the same.
    Minimal,
    /// Imports, type definitions and signatures, with an ellipsis for each body.
    Aggressive,
}

/// A line of a view, without its line end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Its line in the file, from 1.
    pub number: usize,
    pub text: String,
}

/// `text` at the given level. Text that is too large or too slow to parse comes back whole, and a file
/// that defines nothing, such as a plain script, is never reduced past `Minimal`.
pub fn reduce(language: Language, text: &str, level: Level) -> Vec<Line> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let Some(survey) = survey(language, text) else {
        return text.lines().zip(1..).map(|(text, number)| Line { number, text: text.to_owned() }).collect();
    };
    let cuts = removable(language, &survey, text).into_iter().map(|bytes| (bytes, Cut::Comment)).collect();
    match level {
        Level::Aggressive if !survey.definitions.is_empty() => signatures(&survey, text, cuts),
        _ => without_blank_runs(&survey, text, cuts),
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Cut {
    Comment,
    Body,
}

/// A line after the cuts.
#[derive(Default)]
struct Remainder {
    /// The byte at which it began.
    start: usize,
    text: String,
    was_cut: bool,
}

fn without_blank_runs(survey: &Survey, text: &str, cuts: Vec<(Range<usize>, Cut)>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut blank = None;
    for (line, start, was_cut) in apply(text, cuts) {
        let literal = survey.literals.partition_point(|literal| literal.start <= start).checked_sub(1);
        let matters = literal.is_some_and(|index| start < survey.literals[index].end)
            || ends_in_continuation(&text[..start]);
        if !line.text.trim().is_empty() || (matters && !was_cut) {
            lines.extend(blank.take());
            lines.push(line);
        } else if !was_cut && lines.last().is_some_and(|last: &Line| !last.text.is_empty()) {
            blank.get_or_insert(line);
        }
    }
    lines
}

fn signatures(survey: &Survey, text: &str, mut cuts: Vec<(Range<usize>, Cut)>) -> Vec<Line> {
    let bodies = survey.definitions.iter().filter_map(|found| match &found.definition.content {
        Content::Body(body) => Some(body),
        Content::Members | Content::Scope => None,
    });
    let is_filled =
        |body: &&Range<usize>| text.get((*body).clone()).is_some_and(|body| !body.trim_start().is_empty());
    cuts.extend(bodies.chain(&survey.bulk).filter(is_filled).map(|body| (body.clone(), Cut::Body)));
    cuts.extend(survey.docstrings.iter().map(|docstring| (docstring.clone(), Cut::Comment)));
    skeleton_lines(survey, text, cuts)
}

/// Applies the cuts, and returns the skeleton's lines that are not blank afterwards.
pub(crate) fn skeleton_lines(survey: &Survey, text: &str, mut cuts: Vec<(Range<usize>, Cut)>) -> Vec<Line> {
    cuts.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));

    let mut skeleton = survey.skeleton.clone();
    skeleton.sort_by_key(|lines| *lines.start());
    let mut skeleton = skeleton.into_iter().peekable();
    let lines = apply(text, cuts).into_iter().map(|(line, ..)| line);
    lines
        .filter(|line| {
            while skeleton.next_if(|lines| *lines.end() < line.number).is_some() {}
            !line.text.trim().is_empty() && skeleton.peek().is_some_and(|lines| lines.contains(&line.number))
        })
        .collect()
}

/// Applies the sorted cuts, skipping any inside another. Returns each line with its starting offset in `text` and
/// whether anything was cut from it.
fn apply(text: &str, cuts: Vec<(Range<usize>, Cut)>) -> Vec<(Line, usize, bool)> {
    let mut editor = Editor { source: text, at: 0, line: Remainder::default(), done: Vec::new() };
    for (bytes, cut) in cuts {
        if bytes.start >= editor.at && text.get(bytes.clone()).is_some() {
            editor.copy_to(bytes.start);
            editor.cut_to(bytes.end, cut);
        }
    }
    editor.copy_to(text.len());
    if !editor.line.text.is_empty() {
        editor.done.push(editor.line);
    }
    let (mut number, mut counted) = (1, 0);
    let numbered = editor.done.into_iter().map(|line| {
        number += text[counted..line.start].matches('\n').count();
        counted = line.start;
        (Line { number, text: line.text }, line.start, line.was_cut)
    });
    numbered.collect()
}

struct Editor<'a> {
    source: &'a str,
    at: usize,
    line: Remainder,
    done: Vec<Remainder>,
}

impl Editor<'_> {
    fn copy_to(&mut self, end: usize) {
        for piece in self.source[self.at..end].split_inclusive('\n') {
            self.at += piece.len();
            self.line.text.push_str(piece.lines().next().unwrap_or_default());
            if piece.ends_with('\n') {
                let next = Remainder { start: self.at, ..Remainder::default() };
                self.done.push(std::mem::replace(&mut self.line, next));
            }
        }
    }

    fn cut_to(&mut self, end: usize, cut: Cut) {
        let after = self.source[end..].trim_start_matches([' ', '\t']);
        let ends_line = after.is_empty() || after.starts_with(['\r', '\n']);
        let line = &mut self.line.text;
        self.line.was_cut = true;
        self.at = self.source.len() - after.len();
        match cut {
            Cut::Body => {
                if !line.ends_with([' ', '\t', '(', '[']) {
                    line.push(' ');
                }
                line.push('…');
                if !ends_line && !after.starts_with([')', ']', ',', ';']) {
                    line.push(' ');
                }
            }
            Cut::Comment if ends_line => line.truncate(line.trim_end_matches([' ', '\t']).len()),
            Cut::Comment if line.trim_start().is_empty() => self.line.start = self.at,
            // The comment may be all that kept two words apart.
            Cut::Comment
                if !line.ends_with([' ', '\t', '(', '[', '{']) && !after.starts_with([')', ',', ';']) =>
            {
                line.push(' ')
            }
            Cut::Comment => {}
        }
    }
}

/// The lines, from 1, that hold nothing but white space, comments and docstrings. No line of a string is among them.
pub fn prose_lines(language: Option<Language>, text: &str) -> BTreeSet<usize> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let Some((language, survey)) = language.and_then(|it| Some((it, survey(it, text)?))) else {
        return BTreeSet::new();
    };
    let mut is_code: Vec<bool> = text.bytes().map(|byte| !byte.is_ascii_whitespace()).collect();
    survey.literals.iter().for_each(|literal| is_code[literal.clone()].fill(true));
    for prose in removable(language, &survey, text).into_iter().chain(survey.docstrings) {
        is_code[prose].fill(false);
    }
    let mut rest = &is_code[..];
    let has_no_code =
        |(number, line): (usize, &str)| (!rest.split_off(..line.len())?.contains(&true)).then_some(number);
    (1..).zip(text.split_inclusive('\n')).filter_map(has_no_code).collect()
}
