//! Splits text that does not parse into commands and words. It never fails, but may find false commands.

use crate::interpreter::SHELLS;
use crate::launcher::base_name;
use crate::syntax::is_reserved;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quotes {
    /// A string that closes on its own line is one word.
    Respected,
    /// For text nested too deeply to parse: quotes are dropped, and the argument of `eval` or `-c` is a command.
    Ignored,
}

/// The text's words, split into one list for each command.
pub(crate) fn segments(text: &str, quotes: Quotes) -> Vec<Vec<String>> {
    let mut scan = Scan { segments: Vec::new(), words: Vec::new(), word: String::new(), quotes };
    for line in text.replace("\\\n", "").lines() {
        scan.line(line);
    }
    scan.segments
}

struct Scan {
    segments: Vec<Vec<String>>,
    words: Vec<String>,
    word: String,
    quotes: Quotes,
}

impl Scan {
    fn line(&mut self, mut rest: &str) {
        // Inside a double-quoted string that is being read as code, because a substitution is in it.
        let mut in_double = false;
        while let Some(c) = rest.chars().next() {
            rest = &rest[c.len_utf8()..];
            match c {
                '\'' | '"' | '\\' if self.quotes == Quotes::Ignored => {}
                '"' if in_double => in_double = false,
                '\'' | '"' => match rest.split_once(c) {
                    Some((inner, _)) if c == '"' && (inner.contains("$(") || inner.contains('`')) => {
                        in_double = true
                    }
                    Some((inner, after)) => {
                        self.word.push_str(inner);
                        rest = after;
                    }
                    None => {}
                },
                '\\' => {
                    let mut chars = rest.chars();
                    self.word.extend(chars.next());
                    rest = chars.as_str();
                }
                '#' if self.word.is_empty() && !in_double && self.quotes == Quotes::Respected => break,
                '&' if self.word.ends_with(['>', '<']) => self.word.push(c),
                ';' | '&' | '|' | '(' | ')' | '`' => self.end_segment(),
                ' ' | '\t' => self.end_word(),
                '<' | '>'
                    if !self
                        .word
                        .bytes()
                        .last()
                        .is_some_and(|byte| byte.is_ascii_digit() || b"<>".contains(&byte)) =>
                {
                    self.end_word();
                    self.word.push(c);
                }
                _ => self.word.push(c),
            }
        }
        self.end_segment();
    }

    fn end_word(&mut self) {
        let word = std::mem::take(&mut self.word);
        let is_redirect = word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['<', '>']);
        if word.is_empty() || is_redirect || (self.words.is_empty() && is_reserved(&word)) {
            return;
        }
        let follows_shell = self.words.last().is_some_and(|last| SHELLS.contains(&base_name(last)));
        let starts_script = word == "eval" || (follows_shell && word.starts_with('-') && word.ends_with('c'));
        self.words.push(word);
        if starts_script && self.quotes == Quotes::Ignored {
            self.end_segment();
        }
    }

    fn end_segment(&mut self) {
        self.end_word();
        if !self.words.is_empty() {
            self.segments.push(std::mem::take(&mut self.words));
        }
    }
}
