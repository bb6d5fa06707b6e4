//! Values that a secret's name labels: in the environment, settings, flags, queries and logs.
//!
//! The name, the syntax and the kind of text together decide what the value must look like.

use std::ops::Range;

use crate::line::{
    Line, Subject, is_listed, is_quote, mentions, run_len, run_start, skip_blanks, strip_ending,
};
use crate::marker::Kind;
use crate::names::{self, Certainty, SecretName};
use crate::span::Span;
use crate::value::{self, Ending, Need};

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
    /// Reads what follows `name`, if that can lead to a value.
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
            [b'=' | b'!', b'=', b'=', ..] => (Form::Adjacent, 3),
            [b'=' | b'!' | b':' | b'?', b'=', ..] => (Form::Adjacent, 2),
            [b'=', b'>', ..] => (Form::Field, 2),
            [b'=', next, ..] if is_tight && next != b' ' => (tight_form(&text[name.clone()], before), 1),
            [b'=', ..] if is_tight && names::is_upper_case(&text[name.clone()]) => return None,
            [b'=', ..] => (Form::Setting, 1),
            // A path before a message, or a file's name before a match.
            [b':', ..] if before.ends_with(b"/") => return None,
            [b':', ..] => match annotation_len(&text[at..]) {
                Some(len) => (Form::Adjacent, len),
                None if quote > 0 || text.get(at + 1).is_some_and(u8::is_ascii_whitespace) => {
                    (Form::Field, 1)
                }
                None => (Form::Spaced, 1),
            },
            [b'>', ..] if is_tight && before.ends_with(b"<") => (Form::Element, 1),
            [b',', ..] if quote > 0 => (Form::Adjacent, 1),
            [b'(', b'"' | b'\'', ..] if is_tight => (Form::Adjacent, 1),
            _ if at == closed => return None,
            _ if is_flag => (Form::SpacedFlag, 0),
            [b'i', b's', b' ' | b':', ..] => (Form::Spaced, 3),
            // Prose and test verdicts, turned away early because they are common.
            _ if is_short_word(&text[at..]) => return None,
            _ => (Form::Spaced, 0),
        };
        let value_at = skip_blanks(text, at + width);
        Some(Assignment { line, start: name.start - quote, name, form, value_at })
    }

    /// Whether this is written as a header may be, in a request or in code that builds one.
    pub(crate) fn is_binding(&self) -> bool {
        self.form != Form::Spaced || self.line.text[self.name.end] == b':'
    }

    /// The value, if it is a secret under a name that means `secret`.
    pub(crate) fn secret(&self, secret: SecretName) -> Option<Span> {
        let text = self.line.text;
        let range = match value::quoted(text, self.value_at) {
            Some(range) => Some(range).filter(|range| self.accepts_quoted(range.clone(), secret)),
            None => value::bare(text, self.value_at, self.ending(), |range| self.accepts_bare(range, secret)),
        }?;
        Some(Span::new(range, secret.kind))
    }

    fn ending(&self) -> Ending {
        let is_in_string = self.line.before(self.start).last().is_some_and(|&byte| is_quote(byte));
        match self.form {
            Form::Query | Form::ConnectionString => Ending::Parameter,
            Form::Dotenv if !is_in_string && self.line.subject != Subject::Command => Ending::Space,
            Form::Field | Form::Setting
                if self.start == self.name.start && self.line.is_first(self.start) =>
            {
                Ending::Space
            }
            _ => Ending::Field,
        }
    }

    fn accepts_quoted(&self, range: Range<usize>, secret: SecretName) -> bool {
        let text = self.line.text;
        let after = &text[text.len().min(range.end + 1)..];
        let value = &text[range];
        let form = self.form_given(after);
        let is_shell =
            matches!(form, Form::Dotenv | Form::Environment) || self.line.subject == Subject::Command;
        // Elsewhere, several words are a label or a message about the secret. A quote that ends
        // a string, as in `"password=" + value`, looks like one that opens several words too.
        if value.starts_with(b" ") || value.contains(&b' ') && !is_shell {
            return false;
        }
        let need = match form {
            Form::Environment if self.line.quotes_code() && matches!(after, [] | [b',' | b')', ..]) => {
                Need::Random
            }
            Form::Query | Form::ConnectionString => Need::Random,
            // A message, such as `Unexpected token: 'x'`.
            Form::Field if secret.certainty != Certainty::Certain && self.follows_word() => Need::Random,
            Form::Pair | Form::Field if !self.line.quotes_code() => Need::Literal,
            Form::Field | Form::Setting if self.is_data_entry() => Need::Literal,
            Form::Dotenv | Form::Environment | Form::Flag | Form::SpacedFlag => Need::Literal,
            _ => Need::Random,
        };
        self.is_secret(value, form, need, secret)
    }

    fn accepts_bare(&self, range: Range<usize>, secret: SecretName) -> bool {
        let text = self.line.text;
        let (value, after) = (&text[range.clone()], &text[range.end..]);
        if value::is_expression(&text[range.start..])
            || value.starts_with(b"-") && self.form == Form::SpacedFlag
        {
            return false;
        }
        let form = self.form_given(after);
        let is_argument = matches!(after, [b',' | b')', ..]) || matches!(value, [.., b',' | b')']);
        let is_entry =
            self.line.is_first(self.start) && ends_line(after) && !matches!(value, [.., b',' | b';']);
        let is_type = value[0].is_ascii_uppercase() && value.iter().all(u8::is_ascii_alphabetic);
        let need = match form {
            Form::Dotenv | Form::Environment if is_argument && is_identifier(value) => Need::Random,
            Form::Dotenv | Form::Environment | Form::Flag => Need::Literal,
            Form::Element if after.starts_with(b"</") => Need::Literal,
            // A header among a command's arguments.
            Form::Field if self.line.subject == Subject::Command && self.fills_string(after) => Need::Literal,
            Form::Query | Form::ConnectionString => Need::Literal,
            Form::Pair if self.line.quotes_code() && is_identifier(value) => Need::Random,
            Form::Pair if is_argument || self.line.quotes_code() => Need::Unusual,
            Form::Pair => Need::Literal,
            Form::Field if is_entry && !(is_type && self.line.quotes_code()) => Need::Literal,
            Form::Setting if is_entry && !self.line.quotes_code() => Need::Literal,
            Form::Field if secret.certainty == Certainty::Certain && !self.line.quotes_code() => {
                Need::Unusual
            }
            Form::SpacedFlag if self.line.subject == Subject::Command => Need::Literal,
            Form::SpacedFlag => Need::Unusual,
            // A branch's name, its commit and its subject.
            Form::Spaced if !ends_line(after) => Need::Opaque,
            Form::Spaced if secret.kind == Kind::Password && self.is_login_entry() && ends_line(after) => {
                Need::Unusual
            }
            _ => Need::Random,
        };
        self.is_secret(value, form, need, secret)
    }

    /// Raises `need`, which the syntax set, where the name or the kind of text leaves doubt.
    fn is_secret(&self, value: &[u8], form: Form, need: Need, secret: SecretName) -> bool {
        let name = &self.line.text[self.name.clone()];
        let is_environment = matches!(form, Form::Dotenv | Form::Environment);
        let is_typed = self.line.subject == Subject::Command && matches!(form, Form::Flag | Form::SpacedFlag);
        let by_name = match secret.certainty {
            Certainty::Certain => Need::Literal,
            Certainty::Likely if is_environment || is_typed || form == Form::ConnectionString => {
                Need::Literal
            }
            Certainty::Likely if form == Form::Spaced => Need::Opaque,
            // Words run together: a lexer's tokens are shorter, and a resource's name has dashes.
            Certainty::Likely if value.len() >= 12 && value.iter().all(u8::is_ascii_lowercase) => {
                Need::Literal
            }
            Certainty::Likely => Need::Unusual,
            Certainty::Possible | Certainty::Remote if form == Form::Query => Need::Random,
            Certainty::Possible if is_environment => Need::Random,
            Certainty::Possible if form != Form::Spaced => Need::Opaque,
            Certainty::Remote if is_environment && name == b"KEY" => Need::Opaque,
            Certainty::Possible | Certainty::Remote => return false,
        };
        let by_subject = match (self.line.subject, form) {
            (Subject::Source, Form::ConnectionString) => Need::Unusual,
            (Subject::Source, form) if form != Form::Dotenv => Need::Random,
            _ => Need::Literal,
        };
        let repeats_name = !is_environment && names::is_respelling(name, value);
        !repeats_name && need.max(by_name).max(by_subject).is_met_by(value, secret.kind)
    }

    /// The form, now that what follows the value is known.
    fn form_given(&self, after: &[u8]) -> Form {
        if self.form == Form::Dotenv && !ends_line(after) { Form::Environment } else { self.form }
    }

    /// Whether this opens a line of JSON, YAML or TOML. Code is indented where TOML is not.
    fn is_data_entry(&self) -> bool {
        self.line.is_first(self.start) && (self.form == Form::Field || !self.line.quotes_code())
    }

    fn follows_word(&self) -> bool {
        matches!(self.line.before(self.start), [.., last, b' '] if last.is_ascii_alphabetic())
    }

    /// Whether quotes stand right before the name and right after the value.
    fn fills_string(&self, after: &[u8]) -> bool {
        self.line
            .before(self.start)
            .last()
            .is_some_and(|&opener| is_quote(opener) && after.first() == Some(&opener))
    }

    /// Whether this is written as in `.netrc`, or as `password is …`.
    fn is_login_entry(&self) -> bool {
        self.line.is_first(self.start)
            || self.line.text[self.name.end..].starts_with(b" is")
            || mentions(self.line.before(self.start), "login ")
    }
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

/// Whether nothing but a comment or a continuation follows.
fn ends_line(after: &[u8]) -> bool {
    matches!(after.trim_ascii_start(), [] | [b'#' | 0, ..] | [b'\\' | b'"' | b'\''])
}

/// Whether `rest` opens with a word that is too short or too plain for a secret after a mere space.
fn is_short_word(rest: &[u8]) -> bool {
    let word = &rest[..run_len(&rest[..rest.len().min(12)], |byte| byte != b' ')];
    word.len() < 6 || word.len() < 12 && word.iter().all(u8::is_ascii_alphabetic)
}

fn is_identifier(value: &[u8]) -> bool {
    !value[0].is_ascii_digit()
        && value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.,)".contains(byte))
}

/// The length of `: Type =`, if `rest` starts so.
fn annotation_len(rest: &[u8]) -> Option<usize> {
    let equals = rest.iter().take(32).position(|&byte| byte == b'=')?;
    let is_type =
        rest[1..equals].iter().all(|byte| byte.is_ascii_alphanumeric() || b" _&'[]<>|?".contains(byte));
    (is_type && rest[equals - 1] == b' ').then_some(equals + 1)
}

/// Whether `name` is itself the value of a `name` field, as Kubernetes and ECS list variables.
pub(crate) fn is_listed_variable(line: Line, name: Range<usize>) -> bool {
    let before = line.before(name.start);
    let label = &before[..run_start(before, |byte| byte == b' ' || byte == b':' || is_quote(byte))];
    before[label.len()..].contains(&b':')
        && is_listed(&label[run_start(label, names::is_name_byte)..], "name key")
        && names::is_upper_case(&line.text[name])
}

/// The secret in the `value` field that follows such a variable's name, from `at` on.
pub(crate) fn listed_value(line: Line, at: usize, secret: SecretName) -> Option<Span> {
    let lead = run_len(&line.text[at..], |byte| b" \t,+-".contains(&byte) || is_quote(byte));
    let name = at + lead..at + lead + "value".len();
    line.text.get(name.clone()).filter(|word| word.eq_ignore_ascii_case(b"value"))?;
    Assignment::parse(line, name)?.secret(secret)
}
