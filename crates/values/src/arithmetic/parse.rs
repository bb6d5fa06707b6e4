//! An expression's text as steps in postfix order. Nothing recurses, so no input can overflow the stack.

use num_bigint::BigInt;

use super::{Invalid, MAX_EXPRESSION_BYTES, MAX_LEVELS};

/// Far above any allowed value, yet small enough that the power is quick to compute.
const MAX_LITERAL_EXPONENT: u32 = 1300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug)]
pub enum Step {
    /// `digits` times ten to the `exponent`.
    Number {
        digits: BigInt,
        exponent: i32,
    },
    Parent(usize),
    Negate,
    Apply(Operator),
}

/// An operator or parenthesis on the stack, waiting for its right side.
#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    Parenthesis { at: usize },
    Negate,
    Apply(Operator),
}

impl Waiting {
    fn precedence(self) -> u8 {
        match self {
            Self::Parenthesis { .. } => 0,
            Self::Apply(Operator::Add | Operator::Subtract) => 1,
            Self::Apply(Operator::Multiply | Operator::Divide | Operator::Remainder) => 2,
            Self::Negate => 3,
            Self::Apply(Operator::Power) => 4,
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    steps: Vec<Step>,
    waiting: Vec<Waiting>,
}

pub fn steps(text: &str) -> Result<Vec<Step>, Invalid> {
    if text.len() > MAX_EXPRESSION_BYTES {
        return Err(Invalid::TooLong(text.len()));
    }
    let mut parser = Parser { text, at: 0, steps: Vec::new(), waiting: Vec::new() };
    parser.operand()?;
    while parser.operator()? {
        parser.operand()?;
    }
    parser.pop_operators(1);
    if let Some(&Waiting::Parenthesis { at }) = parser.waiting.last() {
        parser.at = at;
        return Err(parser.error("this `(` is never closed"));
    }
    Ok(parser.steps)
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.rest().chars().next()
    }

    fn error(&self, problem: impl Into<String>) -> Invalid {
        Invalid::Syntax { column: self.text[..self.at].chars().count() + 1, problem: problem.into() }
    }

    /// Reads signs and opening parentheses, up to and including a number or a letter.
    fn operand(&mut self) -> Result<(), Invalid> {
        loop {
            let Some(next) = self.peek() else { return Err(self.missing_operand("the end")) };
            match next {
                '(' => self.wait(Waiting::Parenthesis { at: self.at })?,
                '-' | '−' => self.wait(Waiting::Negate)?,
                '+' => {}
                '0'..='9' | '.' => return self.number(),
                letter if letter.is_alphabetic() => return self.letter(),
                '*' if self.text[..self.at].ends_with('*') => {
                    return Err(self.error("write a power with `^`"));
                }
                other => return Err(self.missing_operand(&format!("`{}`", other.escape_debug()))),
            }
            self.at += next.len_utf8();
        }
    }

    fn missing_operand(&self, found: &str) -> Invalid {
        if self.text[..self.at].trim_end().ends_with('%') {
            return self.percent_error();
        }
        self.error(format!("expected a number, a letter or `(`, found {found}"))
    }

    fn percent_error(&self) -> Invalid {
        self.error("`%` is the remainder; write 15% as 0.15")
    }

    /// Reads closing parentheses, up to and including an operator. False at the end of the text.
    fn operator(&mut self) -> Result<bool, Invalid> {
        while self.peek() == Some(')') {
            self.pop_operators(1);
            self.waiting.pop().ok_or_else(|| self.error("this `)` closes nothing"))?;
            self.at += 1;
        }
        let Some(next) = self.peek() else { return Ok(false) };
        let operator = match next {
            '+' => Operator::Add,
            '-' | '−' => Operator::Subtract,
            '*' => Operator::Multiply,
            '/' => Operator::Divide,
            '%' if self.is_at_percent_sign() => return Err(self.percent_error()),
            '%' => Operator::Remainder,
            '^' => Operator::Power,
            ',' => return Err(self.error("write numbers with a decimal point and no thousands marks")),
            other => {
                return Err(self.error(format!("expected an operator, found `{}`", other.escape_debug())));
            }
        };
        // Powers are right-associative and bind tightest, so they pop nothing from the stack.
        if operator != Operator::Power {
            self.pop_operators(Waiting::Apply(operator).precedence());
        }
        self.wait(Waiting::Apply(operator))?;
        self.at += next.len_utf8();
        Ok(true)
    }

    /// `15% - b` would parse, as the remainder of 15 by -b, but nobody means that.
    fn is_at_percent_sign(&self) -> bool {
        let after = &self.rest()[1..];
        self.text[..self.at].ends_with(|last: char| last.is_ascii_digit())
            && after.starts_with(char::is_whitespace)
            && after.trim_start().starts_with(['+', '-', '−'])
    }

    fn wait(&mut self, waiting: Waiting) -> Result<(), Invalid> {
        self.waiting.push(waiting);
        let parentheses = self.waiting.iter().filter(|open| open.precedence() == 0).count();
        let signs_and_powers =
            self.waiting.iter().filter(|open| open.precedence() >= Waiting::Negate.precedence()).count();
        if parentheses.max(signs_and_powers) > MAX_LEVELS { Err(Invalid::TooDeep) } else { Ok(()) }
    }

    fn pop_operators(&mut self, min_precedence: u8) {
        while let Some(finished) = self.waiting.pop_if(|last| last.precedence() >= min_precedence) {
            self.steps.push(match finished {
                Waiting::Apply(operator) => Step::Apply(operator),
                _ => Step::Negate,
            });
        }
    }

    fn letter(&mut self) -> Result<(), Invalid> {
        let word = leading(self.rest(), |next| next.is_alphanumeric() || next == '_');
        match word.as_bytes() {
            [letter @ b'a'..=b'z'] => self.steps.push(Step::Parent(usize::from(letter - b'a'))),
            _ => {
                let problem = "is not a parent: those are `a` to `z`, and there are no functions";
                return Err(self.error(format!("`{word}` {problem}")));
            }
        }
        self.at += 1;
        Ok(())
    }

    fn number(&mut self) -> Result<(), Invalid> {
        let mantissa = leading(self.rest(), |next| next.is_ascii_digit() || next == '.');
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits: BigInt = (format!("{whole}{decimals}").parse())
            .map_err(|_| self.error(format!("`{mantissa}` is not a number")))?;
        self.at += mantissa.len();
        let exponent = self.exponent()? - decimals.len() as i32;
        self.steps.push(Step::Number { digits, exponent });
        Ok(())
    }

    /// The `e-3` of `1e-3`, or 0.
    fn exponent(&mut self) -> Result<i32, Invalid> {
        let Some(signed) = self.rest().strip_prefix(['e', 'E']) else { return Ok(0) };
        let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
        let digits = leading(unsigned, |next| next.is_ascii_digit());
        if digits.is_empty() {
            return Ok(0);
        }
        let written = &signed[..signed.len() - unsigned.len() + digits.len()];
        self.at += 1 + written.len();
        let exponent = written.parse::<i32>().ok();
        exponent.filter(|exponent| exponent.unsigned_abs() <= MAX_LITERAL_EXPONENT).ok_or(Invalid::TooLarge)
    }
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(belongs).len()]
}
