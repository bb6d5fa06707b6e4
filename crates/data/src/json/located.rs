//! JSON with the place of each value, and its numbers as they are written.

use serde::de::IgnoredAny;

use super::lenient;
use crate::SyntaxError;

const MAX_LEVELS: usize = 127;

/// `start` is a byte offset: that of a number's first character, or the one after a string's opening quote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node<'a> {
    /// It may be `NaN` or `Infinity`.
    Number {
        start: usize,
        text: &'a str,
    },
    String {
        start: usize,
        text: String,
    },
    Array(Vec<Node<'a>>),
    /// A name that is given twice is there twice.
    Object(Vec<(String, Node<'a>)>),
    /// `true`, `false` or `null`.
    Word,
}

/// Every document in the text, which is read as by [`parse`](super::parse).
pub fn parse_located(text: &str) -> Result<Vec<Node<'_>>, SyntaxError> {
    let strict = lenient::to_strict(text)?;
    let documents = lenient::documents::<IgnoredAny>(text, &strict)?;
    let mut walk = Walk { text, strict: &strict, at: 0 };
    documents.iter().map(|_| walk.node(0)).collect()
}

/// Goes through JSON that is known to be valid.
struct Walk<'a, 'b> {
    text: &'a str,
    strict: &'b [u8],
    at: usize,
}

impl<'a> Walk<'a, '_> {
    fn pass(&mut self, is_passed: impl Fn(u8) -> bool) {
        self.at += self.strict[self.at..].iter().take_while(|byte| is_passed(**byte)).count();
    }

    fn next_token(&mut self) -> u8 {
        self.pass(|byte| matches!(byte, b' ' | b'\n' | b',' | b':'));
        self.strict[self.at]
    }

    fn closes(&mut self) -> bool {
        let closes = matches!(self.next_token(), b']' | b'}');
        self.at += usize::from(closes);
        closes
    }

    fn string(&mut self) -> String {
        let start = self.at;
        self.at += 1;
        while self.strict[self.at] != b'"' {
            self.at += if self.strict[self.at] == b'\\' { 2 } else { 1 };
        }
        self.at += 1;
        serde_json::from_slice(&self.strict[start..self.at]).unwrap_or_default()
    }

    fn node(&mut self, level: usize) -> Result<Node<'a>, SyntaxError> {
        let (token, start) = (self.next_token(), self.at);
        if level > MAX_LEVELS {
            let cause = format!("nested more than {MAX_LEVELS} levels deep");
            return Err(SyntaxError::at_offset(self.text, start, cause));
        }
        self.at += usize::from(matches!(token, b'[' | b'{'));
        Ok(match token {
            b'"' => Node::String { start: start + 1, text: self.string() },
            b'[' => {
                let mut items = Vec::new();
                while !self.closes() {
                    items.push(self.node(level + 1)?);
                }
                Node::Array(items)
            }
            b'{' => {
                let mut fields = Vec::new();
                while !self.closes() {
                    fields.push((self.string(), self.node(level + 1)?));
                }
                Node::Object(fields)
            }
            _ => {
                self.pass(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
                let text = &self.text[start..self.at];
                if token.is_ascii_alphabetic() { Node::Word } else { Node::Number { start, text } }
            }
        })
    }
}
