//! Redirections and heredoc bodies.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::Parser;
use super::{Operator, Redirect, Word};
use crate::launcher::is_name;

pub(super) struct PendingHeredoc {
    delimiter: String,
    /// A quoted delimiter turns expansion off.
    is_quoted: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

/// Longer operators come before their prefixes.
const OPERATORS: &[&str] = &["&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];

impl<'a> Parser<'a> {
    pub fn at_redirect(&self) -> bool {
        self.redirect_start().is_some()
    }

    /// The descriptor as typed, and the operator after it.
    fn redirect_start(&self) -> Option<(&'a str, &'static str)> {
        let rest = self.rest();
        let length = match rest.strip_prefix('{') {
            Some(inner) => {
                let name =
                    inner.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
                (is_name(&inner[..name]) && inner[name..].starts_with('}')).then_some(name + 2)?
            }
            None => rest.bytes().take_while(u8::is_ascii_digit).count(),
        };
        let (descriptor, rest) = rest.split_at(length);
        if rest.starts_with("<(") || rest.starts_with(">(") || (length > 0 && rest.starts_with('&')) {
            return None;
        }
        OPERATORS.iter().find(|operator| rest.starts_with(**operator)).map(|operator| (descriptor, *operator))
    }

    pub fn redirect(&mut self) -> Option<Redirect> {
        let (descriptor, symbol) = self.redirect_start()?;
        self.at += descriptor.len() + symbol.len();
        self.skip_blanks();
        let target = self.word()?;
        let text = target.text();
        let names_descriptor = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let operator = match symbol {
            "<<<" => Operator::HereString,
            "<<" | "<<-" => {
                let body = Rc::new(OnceCell::new());
                self.heredocs.push(PendingHeredoc {
                    delimiter: text,
                    is_quoted: target.parts.iter().any(|part| part.is_quoted),
                    strips_tabs: symbol == "<<-",
                    body: Rc::clone(&body),
                });
                Operator::Heredoc(body)
            }
            "<&" | ">&" if names_descriptor => Operator::Duplicate,
            "<" | "<&" => Operator::Read,
            "&>" | "&>>" => Operator::WriteBoth,
            ">&" if descriptor.is_empty() => Operator::WriteBoth,
            _ => Operator::Write,
        };
        let descriptor = match descriptor {
            "" => Some(u32::from(!symbol.starts_with('<'))),
            typed => typed.parse().ok(),
        };
        Some(Redirect { descriptor, operator, appends: symbol.ends_with(">>"), target })
    }

    pub fn read_heredocs(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let mut body = Word::default();
            if heredoc.is_quoted {
                body.push_literal(&text, true);
            } else {
                Parser::new(&text, self.depth).expanding_text(&mut body);
            }
            heredoc.body.get_or_init(|| body);
        }
    }

    /// The lines before the delimiter. As in bash, the end of the text also ends the heredoc.
    fn heredoc_text(&mut self, heredoc: &PendingHeredoc) -> String {
        let mut text = String::new();
        while self.peek().is_some() {
            if heredoc.strips_tabs {
                self.take_while(|byte| byte == b'\t');
            }
            // `$(cat <<END … END)` may close on the delimiter's own line.
            let closes_substitution =
                self.rest().strip_prefix(&heredoc.delimiter).is_some_and(|rest| rest.starts_with(')'));
            if self.open_substitutions > 0 && closes_substitution {
                self.at += heredoc.delimiter.len();
                break;
            }
            let line = self.heredoc_line(heredoc);
            if line == heredoc.delimiter {
                break;
            }
            text.push_str(&line);
            text.push('\n');
        }
        text
    }

    fn heredoc_line(&mut self, heredoc: &PendingHeredoc) -> String {
        let mut line = String::new();
        loop {
            let piece = self.take_while(|byte| byte != b'\n');
            line.push_str(piece);
            let is_continued = piece.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
            if !self.eat("\n") || heredoc.is_quoted || !is_continued {
                return line;
            }
            line.pop();
        }
    }
}
