//! The parser's position in the text: blanks, comments, operators and reserved words.

use super::MAX_DEPTH;
use super::redirect::PendingHeredoc;

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub at: usize,
    pub depth: usize,
    /// Heredocs whose bodies start after the next newline.
    pub heredocs: Vec<PendingHeredoc>,
    pub open_substitutions: usize,
    /// Bytes left for looking ahead, the only step that reads text twice.
    pub lookahead: usize,
}

pub(super) fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, depth: usize) -> Self {
        Parser {
            source,
            at: 0,
            depth,
            heredocs: Vec::new(),
            open_substitutions: 0,
            lookahead: source.len().saturating_mul(MAX_DEPTH),
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    pub fn take_char(&mut self) -> Option<&'a str> {
        let length = self.rest().chars().next()?.len_utf8();
        Some(self.take(length))
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().take_while(|&byte| wanted(byte)).count())
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.source[self.at - length..self.at]
    }

    /// Skips spaces, line continuations and a comment, but no newline.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.peek() == Some(b'#') {
            self.take_while(|byte| byte != b'\n');
        }
    }

    /// Like [`Self::skip_blanks`], but also skips newlines and reads the heredoc bodies that follow them.
    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs();
            self.skip_blanks();
        }
    }

    /// The next word as typed, if it is short enough to be a reserved word.
    pub fn keyword(&self) -> &'a str {
        const MAX_KEYWORD_BYTES: usize = "function".len();
        let length =
            self.rest().bytes().take(MAX_KEYWORD_BYTES + 1).take_while(|&byte| !ends_word(byte)).count();
        if length > MAX_KEYWORD_BYTES {
            return "";
        }
        let (word, after) = self.rest().split_at(length);
        // A line continuation may follow at once, as in `then\`.
        word.strip_suffix('\\')
            .filter(|_| after.starts_with("\n ") || after.starts_with("\n\t"))
            .unwrap_or(word)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Option<()> {
        self.eat_keyword(keyword).then_some(())
    }

    pub fn expect(&mut self, operator: &str) -> Option<()> {
        self.skip_blanks();
        self.eat(operator).then_some(())
    }

    /// Runs `parse` one nesting level deeper, or fails at [`MAX_DEPTH`].
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
