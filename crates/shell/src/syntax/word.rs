//! Words: quotes, escapes, expansions and the commands inside them.

use super::cursor::{Parser, ends_word};
use super::{Chain, Command, Kind, Part, PartKind, Word, parse_nested};
use crate::launcher::is_assignment;

fn is_special(byte: u8) -> bool {
    matches!(byte, b'\\' | b'\'' | b'"' | b'$' | b'`')
}

fn unparsed(text: &str) -> Vec<Chain> {
    Command::new(Kind::Unparsed(text.into()), Vec::new(), Vec::new()).into_list()
}

impl Parser<'_> {
    pub fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !ends_word(byte)) || self.at_process_substitution()
    }

    fn at_process_substitution(&self) -> bool {
        self.rest().starts_with("<(") || self.rest().starts_with(">(")
    }

    pub fn word(&mut self) -> Option<Word> {
        let mut word = Word { start: self.at, ..Word::default() };
        while let Some(byte) = self.peek() {
            let (start, typed) = (self.at, &self.source[word.start..self.at]);
            if self.at_process_substitution() {
                self.at += 2;
                self.substitution(&mut word)?;
                self.push_expansion(&mut word, start, false, PartKind::Expansion);
            } else if byte == b'(' && typed.ends_with('=') && is_assignment(typed) {
                self.nested(|parser| parser.array(&mut word))?;
                self.push_expansion(&mut word, start, false, PartKind::Expansion);
            } else if ends_word(byte) {
                break;
            } else if is_special(byte) {
                self.special(&mut word)?;
            } else {
                word.push_literal(self.take_while(|byte| !ends_word(byte) && !is_special(byte)), false);
            }
        }
        word.raw = self.source[word.start..self.at].into();
        (!word.raw.is_empty()).then_some(word)
    }

    fn push_expansion(&self, word: &mut Word, start: usize, is_quoted: bool, kind: PartKind) {
        word.parts.push(Part { text: self.source[start..self.at].into(), is_quoted, kind });
    }

    /// One escape, quoted string or expansion, outside double quotes.
    fn special(&mut self, word: &mut Word) -> Option<()> {
        if self.eat("\\") {
            match self.take_char() {
                Some("\n") => {}
                escaped => word.push_literal(escaped.unwrap_or("\\"), true),
            }
        } else if self.eat("'") {
            word.push_literal(self.take_while(|byte| byte != b'\''), true);
            self.take_char()?;
        } else if self.eat("$'") {
            word.push_literal(&self.ansi_c_text()?, true);
        } else if self.eat("\"") || self.eat("$\"") {
            word.push_literal("", true);
            while !self.eat("\"") {
                self.quoted_piece(word, &["$", "`", "\\", "\""])?;
            }
        } else {
            self.expansion(word, false)?;
        }
        Some(())
    }

    /// One run of text, escape or expansion, in double quotes or a heredoc.
    fn quoted_piece(&mut self, word: &mut Word, escapable: &[&str]) -> Option<()> {
        if matches!(self.peek()?, b'$' | b'`') {
            return self.expansion(word, true);
        }
        if self.eat("\\\n") {
            return Some(());
        }
        let first = self.take_char()?;
        let escaped = escapable.iter().find(|text| first == "\\" && self.eat(text));
        word.push_literal(escaped.copied().unwrap_or(first), true);
        word.push_literal(self.take_while(|byte| !is_special(byte)), true);
        Some(())
    }

    /// Parses all the text as an unquoted heredoc's body. An error in it does not fail the enclosing line.
    pub fn expanding_text(&mut self, word: &mut Word) {
        while self.peek().is_some() {
            let rest = self.rest();
            if self.quoted_piece(word, &["$", "`", "\\"]).is_none() {
                word.push_literal(rest, true);
                word.substitutions.push(unparsed(rest));
                return;
            }
        }
    }

    /// Whatever starts with `$` or a backtick.
    fn expansion(&mut self, word: &mut Word, is_quoted: bool) -> Option<()> {
        let start = self.at;
        let output = PartKind::Output(word.substitutions.len());
        let kind = if self.take_char()? == "`" {
            self.backticks(word, is_quoted).map(|()| output)?
        } else if self.arithmetic(word)? {
            PartKind::Expansion
        } else if self.eat("(") {
            self.substitution(word).map(|()| output)?
        } else if self.eat("{") {
            self.nested(|parser| parser.braced_parameter(word, is_quoted)).map(|()| PartKind::Expansion)?
        } else if self.peek().is_some_and(|byte| byte.is_ascii_digit() || b"@*#?-$!".contains(&byte)) {
            self.take_char().map(|_| PartKind::Expansion)?
        } else if self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_').is_empty() {
            word.push_literal("$", is_quoted);
            return Some(());
        } else {
            PartKind::Expansion
        };
        self.push_expansion(word, start, is_quoted, kind);
        Some(())
    }

    /// The commands after `$(` or `<(`, and the closing parenthesis.
    fn substitution(&mut self, word: &mut Word) -> Option<()> {
        // A newline in here does not start the body of a heredoc opened outside.
        let outer = std::mem::take(&mut self.heredocs);
        self.open_substitutions += 1;
        let list = self.nested(Self::list)?;
        self.open_substitutions -= 1;
        let unread = std::mem::replace(&mut self.heredocs, outer);
        self.heredocs.extend(unread);
        word.substitutions.push(list);
        self.expect(")")
    }

    fn backticks(&mut self, word: &mut Word, is_quoted: bool) -> Option<()> {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|byte| byte != b'`' && byte != b'\\'));
            if self.take_char()? == "`" {
                break;
            }
            let escaped = self.take_char()?;
            if !(matches!(escaped, "$" | "`" | "\\") || (is_quoted && escaped == "\"")) {
                text.push('\\');
            }
            text.push_str(escaped);
        }
        word.substitutions.push(parse_nested(&text, self.depth + 1).unwrap_or_else(|| unparsed(&text)));
        Some(())
    }

    /// The rest of `${…}`. Only the commands in it are kept.
    fn braced_parameter(&mut self, word: &mut Word, is_quoted: bool) -> Option<()> {
        if matches!(self.peek()?, b' ' | b'\t' | b'\n' | b'|') {
            // Since bash 5.3, `${ LIST; }` is a substitution.
            self.eat("|");
            word.substitutions.push(self.list()?);
            return self.expect("}");
        }
        let mut inner = Word::default();
        loop {
            self.take_while(|byte| byte != b'}' && !is_special(byte));
            if self.eat("}") {
                word.substitutions.extend(inner.substitutions);
                return Some(());
            }
            let start = self.at;
            self.peek().and_then(|_| self.special(&mut inner))?;
            // Within double quotes, single ones hide a brace but do not stop a substitution.
            let typed = &self.source[start..self.at];
            if is_quoted && typed.starts_with('\'') {
                Parser::new(typed, self.depth).expanding_text(&mut inner);
            }
        }
    }

    fn array(&mut self, word: &mut Word) -> Option<()> {
        self.eat("(");
        loop {
            self.skip_lines();
            if self.eat(")") {
                return Some(());
            }
            word.substitutions.extend(self.word()?.substitutions);
        }
    }

    /// Parses `((…))` if it comes next. False for anything else, such as the two subshells of `((a); b)`.
    pub fn arithmetic(&mut self, word: &mut Word) -> Option<bool> {
        let Some(inner) = self.rest().strip_prefix("((") else { return Some(false) };
        let length = closing_parenthesis(inner)?;
        self.lookahead = self.lookahead.checked_sub(length)?;
        if !inner[length..].starts_with("))") {
            return Some(false);
        }
        let mut expression = Word::default();
        self.nested(|parser| {
            Parser::new(&inner[..length], parser.depth).expanding_text(&mut expression);
            Some(())
        })?;
        word.substitutions.extend(expression.substitutions);
        self.at += length + 4;
        Some(true)
    }
}

/// The offset of the `)` that closes a parenthesis opened just before `text`.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let (mut open, mut quote) = (0_usize, None);
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match (byte, quote) {
            (b'\\', None | Some(b'"')) => drop(bytes.next()),
            (_, Some(closer)) => quote = (byte != closer).then_some(closer),
            (b'\'' | b'"', None) => quote = Some(byte),
            (b'(', None) => open += 1,
            (b')', None) if open == 0 => return Some(index),
            (b')', None) => open -= 1,
            _ => {}
        }
    }
    None
}
