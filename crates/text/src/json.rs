//! A JSON reader that keeps each number and string in its own spelling, and members in their order.

#[derive(Debug)]
pub enum Value<'t> {
    /// As written: a string has its quotes and escapes.
    Scalar(&'t str),
    List(Vec<Value<'t>>),
    /// Keys are without their quotes.
    Object(Vec<(&'t str, Value<'t>)>),
}

/// The value that the text starts with, and what follows it. The error is the text from where reading stopped.
pub fn parse(text: &str, max_depth: usize) -> Result<(Value<'_>, &str), &str> {
    let mut parser = JsonParser { rest: text, max_depth };
    let value = parser.value(0).ok_or(parser.rest.trim_ascii_start())?;
    Ok((value, parser.rest))
}

pub fn unquoted(scalar: &str) -> Option<&str> {
    scalar.strip_prefix('"')?.strip_suffix('"')
}

pub fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null")
        || word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

struct JsonParser<'t> {
    rest: &'t str,
    max_depth: usize,
}

impl<'t> JsonParser<'t> {
    fn value(&mut self, depth: usize) -> Option<Value<'t>> {
        if depth > self.max_depth {
            None
        } else if self.eat('[') {
            self.items(']', |parser| parser.value(depth + 1)).map(Value::List)
        } else if self.eat('{') {
            let member = |parser: &mut Self| {
                let key = unquoted(parser.scalar()?).filter(|_| parser.eat(':'))?;
                Some((key, parser.value(depth + 1)?))
            };
            self.items('}', member).map(Value::Object)
        } else {
            self.scalar().map(Value::Scalar)
        }
    }

    fn items<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(',') {
                return None;
            }
            items.push(item(self)?);
        }
        Some(items)
    }

    fn scalar(&mut self) -> Option<&'t str> {
        let text = self.rest.trim_ascii_start();
        let length = if text.starts_with('"') {
            let mut at = 1;
            loop {
                match text.as_bytes().get(at)? {
                    b'"' => break at + 1,
                    b'\\' => at += 2,
                    b'\n' | b'\t' => return None,
                    _ => at += 1,
                }
            }
        } else {
            let length =
                text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
            is_literal(&text[..length]).then_some(length)?
        };
        self.rest = &text[length..];
        Some(&text[..length])
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_ascii_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }
}
