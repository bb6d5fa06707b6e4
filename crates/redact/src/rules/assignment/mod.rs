//! Values that a secret's name labels: in the environment, settings, flags, queries and logs.
//!
//! This file reads the syntax between a name and its value, and `verdict` judges the value.

mod verdict;

use std::ops::Range;

use crate::line::{Line, TextKind, is_quote, run_len, run_start, skip_blanks, strip_ending};
use crate::{markers, names, value};

/// How a name and its value are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    /// `NAME=value` with a line to itself.
    Dotenv,
    /// `NAME=value` among other text.
    Environment,
    /// `?name=value`
    Query,
    /// `;Name=value`
    ConnectionString,
    /// `--name=value`
    Flag,
    /// `--name value`
    SpacedFlag,
    /// `name=value`
    Pair,
    /// `name = value`
    Setting,
    /// `name: value`
    Field,
    /// `<name>value`
    Element,
    /// `name value`, `name is value`
    Spaced,
    /// Code that only puts the two side by side: `("name", "value")`, `name: &str = "value"`.
    Adjacent,
    /// `${NAME:-value}`, `env.NAME || "value"`
    Fallback,
    /// `| name | value |`
    Cell,
    /// `name: ["value"]`
    Array,
}

impl Form {
    fn is_environment(self) -> bool {
        matches!(self, Form::Dotenv | Form::Environment)
    }
}

/// A name with the syntax that follows it.
pub(crate) struct Assignment<'a> {
    line: Line<'a>,
    name: Range<usize>,
    /// Where the name starts, with its opening quote if it has both.
    start: usize,
    form: Form,
    /// Where the value starts, with any quote.
    pub(crate) value_at: usize,
}

impl<'a> Assignment<'a> {
    /// Parses the syntax after `name`. `None` if no value can follow.
    pub(crate) fn parse(line: Line<'a>, name: Range<usize>) -> Option<Assignment<'a>> {
        let (text, before) = (line.text, line.before(name.start));
        let quote = match text[name.end..] {
            [b'\\', b'"', ..] => 2,
            [byte, ..] => usize::from(is_quote(byte)),
            [] => return None,
        };
        if !before.ends_with(&text[name.end..name.end + quote]) {
            return None;
        }
        let closed = name.end + quote + usize::from(quote > 0 && text.get(name.end + quote) == Some(&b']'));
        let at = skip_blanks(text, closed);
        let (is_tight, is_flag) = (at == name.end, text[name.start] == b'-');
        let (form, width) = match text[at..] {
            [b':', b':', ..] | [] => return None,
            [b':', b'-' | b'=', ..] if before.ends_with(b"${") => (Form::Fallback, 2),
            [b':', b'?' | b'+', ..] if before.ends_with(b"${") => return None,
            [b':', ..] if before.ends_with(b"${") => (Form::Fallback, 1),
            [b'=' | b'!', b'=', b'=', ..] => (Form::Adjacent, 3),
            [b':' | b'?', b'=', ..] if line.is_setting() || line.text_kind == TextKind::Source => {
                (Form::Setting, 2)
            }
            [b'=' | b'!' | b':' | b'?', b'=', ..] => (Form::Adjacent, 2),
            [b'=', b'>', ..] => (Form::Field, 2),
            [b'|', b'|', b' ', ..] | [b'?', b'?', b' ', ..] => (Form::Fallback, 2),
            [b'|', ..] if before.trim_ascii_end().ends_with(b"|") => (Form::Cell, 1),
            [b'=', next, ..] if is_tight && next != b' ' => (tight_form(&text[name.clone()], before), 1),
            [b'=', ..]
                if is_tight
                    && names::is_upper_case(&text[name.clone()])
                    && line.text_kind != TextKind::Credentials =>
            {
                return None;
            }
            [b'=', ..] => (Form::Setting, 1),
            // A path before a message, a file's name before a match, or a part of an ARN.
            [b':', ..] if before.ends_with(b"/") => return None,
            [b':', next, ..]
                if before.ends_with(b":") && &text[name.clone()] == b"secret" && next != b' ' =>
            {
                return None;
            }
            [b':', ..] => match annotation_len(&text[at..]) {
                Some(len) => (Form::Adjacent, len),
                None if quote > 0 || text.get(at + 1).is_some_and(u8::is_ascii_whitespace) => {
                    (Form::Field, 1)
                }
                None => (Form::Spaced, 1),
            },
            [b'>', ..] if is_tight && before.ends_with(b"<") => (Form::Element, 1),
            [b',', ..] if quote > 0 && is_flag => (Form::SpacedFlag, 1),
            [b',', ..] if quote > 0 => (Form::Adjacent, 1),
            [b'(', b'"' | b'\'', ..] if is_tight => (Form::Adjacent, 1),
            _ if at == closed => return None,
            _ if is_flag => (Form::SpacedFlag, 0),
            [b'i', b's', b' ' | b':', ..] => (Form::Spaced, 3),
            // Prose and test verdicts are common, so they are rejected early.
            _ if !line.is_setting() && !is_quote(text[at]) && is_short_word(&text[at..]) => return None,
            _ => (Form::Spaced, 0),
        };
        let (form, value_at) = value_start(line, &text[name.clone()], form, skip_blanks(text, at + width));
        Some(Assignment { line, start: name.start - quote, name, form, value_at })
    }

    /// Whether the syntax could be an HTTP header's, in a request or in code that builds one.
    pub(crate) fn is_binding(&self) -> bool {
        match self.form {
            Form::Spaced => {
                self.line.text[self.name.end] == b':' || self.line.is_setting() && self.is_quoted()
            }
            Form::Adjacent => !self.line.is_setting(),
            _ => true,
        }
    }

    /// Whether the name is a field's, and not a word in a sentence.
    pub(crate) fn is_field(&self) -> bool {
        !matches!(self.form, Form::Spaced | Form::Adjacent)
    }

    pub(crate) fn is_quoted(&self) -> bool {
        self.line.text.get(self.value_at).is_some_and(|&byte| is_quote(byte))
    }
}

/// Skips syntax at `at` that only wraps the value.
fn value_start(line: Line, name: &[u8], form: Form, at: usize) -> (Form, usize) {
    let text = line.text;
    match &text[at..] {
        rest if rest.starts_with(b"<![CDATA[") => (form, at + "<![CDATA[".len()),
        [b'[', b'"' | b'\'', ..] => (Form::Array, at + 1),
        // A YAML anchor.
        [b'&', anchor @ ..] if form == Form::Field && line.is_setting() => {
            let len = run_len(anchor, names::is_name_byte);
            (form, if anchor.get(len) == Some(&b' ') { at + len + 2 } else { at })
        }
        // `auth=("user", "password")`
        _ if strip_ending(name, "auth").is_some() => {
            (form, second_argument(text, at - usize::from(text[at - 1] == b'(')).unwrap_or(at))
        }
        _ => (form, at),
    }
}

/// Where the second string of `("a", "b")` starts, if that opens at `at`.
fn second_argument(text: &[u8], at: usize) -> Option<usize> {
    let first =
        value::quoted(&text[..text.len().min(at + value::SAMPLE)], at + usize::from(text.get(at)? == &b'('))?;
    (text[at] == b'(' && text.get(first.end + 1) == Some(&b',')).then(|| skip_blanks(text, first.end + 2))
}

/// The form of `name=value`, without spaces.
fn tight_form(name: &[u8], before: &[u8]) -> Form {
    match before {
        [.., b'?' | b'&'] => Form::Query,
        _ if before.ends_with(b"&amp;") => Form::Query,
        [.., b';'] => Form::ConnectionString,
        _ if name.starts_with(b"-") && !names::is_upper_case(&name[1..]) => Form::Flag,
        _ if !names::is_upper_case(name.strip_prefix(b"-").unwrap_or(name)) => Form::Pair,
        _ if is_gutter(before) => Form::Dotenv,
        _ => Form::Environment,
    }
}

/// Whether `before` is what a diff, a numbered listing, a search or `export` puts before a line.
fn is_gutter(before: &[u8]) -> bool {
    let before = &before[..run_start(before, |byte| byte.is_ascii_whitespace() || is_quote(byte))];
    let keywords = ["export", "declare -x", "ENV", "ARG", "set", "readonly"];
    let before = keywords.iter().find_map(|keyword| strip_ending(before, keyword)).unwrap_or(before);
    let before = before.trim_ascii_end();
    before.last().is_none_or(|last| last.is_ascii_digit() || b"+-#<>:|\0".contains(last) || !last.is_ascii())
}

/// Whether `rest` starts with a word too short or too plain to be a secret that only a space introduces.
fn is_short_word(rest: &[u8]) -> bool {
    let word = &rest[..run_len(&rest[..rest.len().min(12)], |byte| byte != b' ')];
    word.len() < 6 || word.len() < 12 && word.iter().all(u8::is_ascii_alphabetic)
}

/// The length of `: Type =`, if `rest` starts so.
fn annotation_len(rest: &[u8]) -> Option<usize> {
    let equals = rest.iter().take(32).position(|&byte| byte == b'=')?;
    let is_type =
        rest[1..equals].iter().all(|byte| byte.is_ascii_alphanumeric() || b" _&'[]<>|?".contains(byte));
    let is_type = is_type && markers(&rest[..equals]).next().is_none();
    (is_type && rest[equals - 1] == b' ').then_some(equals + 1)
}
