//! Secrets that stand apart from their names: in a `value` field beside a `name` field, or on the next line.

use std::ops::Range;

use crate::line::{
    Line, TextKind, indentation, is_listed, is_quote, run_len, run_start, skip_blanks, strip_ending,
};
use crate::marker::Kind;
use crate::names::{Certainty, SecretName, is_name_byte};
use crate::rules::assignment::Assignment;
use crate::rules::stores;
use crate::span::Span;
use crate::value::{self, Need};

const VALUE_FIELDS: &str = "value string default defaultValue ParameterValue OutputValue";
const NAME_FIELDS: &str = "name key ParameterKey OutputKey OptionName";
/// The private parts of a JSON Web Key.
pub(crate) const KEY_FIELDS: &str = "d p q dp dq qi k";

/// A field that will hold a secret, if it comes before the record ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AwaitedField {
    names: &'static str,
    secret: SecretName,
    /// A line that is indented less has left the record.
    indentation: usize,
    lines_left: u8,
}

impl AwaitedField {
    /// The value of a record whose `name` field, or whose own name, is a secret's.
    pub(crate) fn value_of(secret: SecretName, indentation: usize) -> AwaitedField {
        AwaitedField { names: VALUE_FIELDS, secret, indentation, lines_left: 4 }
    }

    /// Fields of a record that says that it holds a secret, as `"Type": "SecureString"` does.
    pub(crate) fn declared(names: &'static str, kind: Kind, indentation: usize) -> AwaitedField {
        let secret = SecretName { certainty: Certainty::Declared, kind };
        AwaitedField { names, secret, indentation, lines_left: 40 }
    }

    /// Searches the rest of the line that announced the field. Returns `self` if the field is still to come.
    pub(crate) fn find_after(self, line: Line, from: usize, spans: &mut Vec<Span>) -> Option<AwaitedField> {
        let reach = if self.secret.certainty == Certainty::Declared { 4096 } else { 256 };
        let rest = &line.text[from..line.text.len().min(from + reach)];
        let is_closed = |at: &usize| rest[*at] == b'}' || rest[*at..].starts_with(b"/>");
        let end = (0..rest.len()).find(is_closed);
        let awaited = self.find_in(line, from..from + end.unwrap_or(rest.len()), spans);
        awaited.filter(|_| end.is_none() && rest.len() < reach)
    }

    pub(crate) fn find_in_next(self, line: Line, spans: &mut Vec<Span>) -> Option<AwaitedField> {
        let lines_left =
            self.lines_left.checked_sub(1).filter(|_| indentation(line.text) >= self.indentation)?;
        // Only the line's own field counts, and none that is nested in its value or its description.
        let start = run_len(line.text, |byte| !byte.is_ascii_alphanumeric());
        let word = start..start + run_len(&line.text[start..], is_name_byte);
        AwaitedField { lines_left, ..self }.find_in(line, word, spans)
    }

    /// Whether this line opens a declared secret that has fields of its own.
    pub(crate) fn opens_block(self, text: &[u8]) -> bool {
        self.secret.certainty == Certainty::Declared
            && matches!(text.trim_ascii(), b"\"value\": {" | b"\"value\": [")
    }

    fn find_in(self, line: Line, within: Range<usize>, spans: &mut Vec<Span>) -> Option<AwaitedField> {
        let mut at = within.start;
        while at < within.end {
            let word = at..at + run_len(&line.text[at..within.end], is_name_byte);
            at = word.end + 1;
            let is_wanted = is_listed(&line.text[word.clone()], self.names);
            let is_next_record =
                self.names == VALUE_FIELDS && is_listed(&line.text[word.clone()], NAME_FIELDS);
            let field = (is_wanted || is_next_record).then(|| Assignment::parse(line, word)).flatten();
            if let Some(field) = field.filter(Assignment::is_field) {
                spans.extend(is_wanted.then(|| field.secret(self.secret)).flatten());
                if self.names != KEY_FIELDS {
                    return None;
                }
            }
        }
        Some(self)
    }
}

/// The name of the field whose value starts at `start`: `kind` in `kind: Secret` or `<kind>Secret`.
pub(crate) fn label<'a>(line: Line<'a>, start: usize) -> &'a [u8] {
    let before = line.before(start);
    // A parameter's name may be a path.
    let before = &before
        [..run_start(before, |byte| is_name_byte(byte) || b"/.:".contains(&byte) && !before.ends_with(b":"))];
    let label = &before[..run_start(before, |byte| b" :=>\\".contains(&byte) || is_quote(byte))];
    let is_bound = before[label.len()..].iter().any(|byte| b":=>".contains(byte));
    if is_bound { &label[run_start(label, is_name_byte)..] } else { b"" }
}

pub(crate) fn names_record(label: &[u8]) -> bool {
    is_listed(label, NAME_FIELDS)
}

/// The column at which a line's field starts, after any dash of a list.
pub(crate) fn field_column(text: &[u8]) -> usize {
    let start = indentation(text);
    if text[start..].starts_with(b"- ") { start + 2 } else { start }
}

/// A secret whose name was on an earlier line, and whose value is still to come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AwaitedLine {
    kind: Kind,
    need: Need,
    /// A value indented more than this needs less evidence, and may continue for several lines.
    indentation: usize,
    is_argument: bool,
    has_skipped_blank: bool,
}

impl AwaitedLine {
    /// Expects the value on a later line, if the text after `name` opens a value without giving it.
    pub(crate) fn after(line: Line, name: Range<usize>, secret: SecretName) -> Option<AwaitedLine> {
        let rest = line.text[name.end..].trim_ascii_end();
        let rest = rest[run_len(rest, is_quote)..].trim_ascii_start();
        let is_argument = line.text[name.start] == b'-' && matches!(rest, b"" | b"," | b"\\");
        let need = match rest.strip_prefix(b"is").unwrap_or(rest) {
            _ if is_argument => Need::Literal,
            b": |" | b": |-" | b": >" | b": >-" => Need::Literal,
            b":" | b"=" | b"= (" | b"= \\" | b"=\\" => Need::Unusual,
            b">" if line.before(name.start).ends_with(b"<") => Need::Unusual,
            _ => return None,
        };
        let by_name = match secret.certainty {
            Certainty::Declared | Certainty::Certain => Need::Literal,
            Certainty::Likely | Certainty::Implied => Need::Random,
            Certainty::Possible | Certainty::Remote => return None,
        };
        let by_text_kind = match line.text_kind {
            TextKind::Sample | TextKind::Code => Need::Random,
            TextKind::Source => Need::Unusual,
            _ => Need::Literal,
        };
        let (need, indentation) = (need.max(by_name).max(by_text_kind), indentation(line.text));
        Some(AwaitedLine { kind: secret.kind, need, indentation, is_argument, has_skipped_blank: false })
    }

    /// The rest of a secret whose line ended inside its quotes.
    pub(crate) fn continuing(kind: Kind) -> AwaitedLine {
        AwaitedLine { kind, need: Need::Random, indentation: 0, is_argument: false, has_skipped_blank: true }
    }

    /// Checks a line for the value. Returns `self` if a later line may hold the value, or more of it.
    pub(crate) fn find(self, line: Line, spans: &mut Vec<Span>) -> Option<AwaitedLine> {
        let text = line.text;
        if text.trim_ascii().is_empty() {
            return (!self.has_skipped_blank).then_some(AwaitedLine { has_skipped_blank: true, ..self });
        }
        let range = stores::lone(
            strip_ending(text, " \\")
                .or(strip_ending(text, " +"))
                .or(strip_ending(text, "\"").filter(|rest| !rest.contains(&b'"')))
                .unwrap_or(text),
        )?;
        let value = &text[range.clone()];
        let is_item = text.trim_ascii_start().starts_with(b"- ");
        let is_nested = indentation(text) > self.indentation && !is_item;
        let need = if is_nested || self.is_argument { self.need } else { self.need.max(Need::Random) };
        let is_quoted = text[..range.start].last().is_some_and(|&byte| is_quote(byte));
        let is_syntax = value.starts_with(b"-") || value.contains(&b'(') || line.is_code() && !is_quoted;
        if is_syntax || !need.is_met_by(value, self.kind) {
            return None;
        }
        spans.push(Span::new(range, self.kind));
        (!self.is_argument).then_some(AwaitedLine { has_skipped_blank: true, ..self })
    }
}

/// Looks at a sentence such as "The password for the admin is: …", in which the word `password` ends at `at`.
pub(crate) fn announced_password(line: Line, at: usize, spans: &mut Vec<Span>) -> Option<AwaitedLine> {
    const MAX_SENTENCE_BYTES: usize = 120;
    let rest = Some(&line.text[at..]).filter(|rest| rest.len() <= MAX_SENTENCE_BYTES)?.trim_ascii_end();
    let (lead, password) = rest.split_at(run_start(rest, |byte| byte != b' '));
    if lead.ends_with(b": ") && Need::Opaque.is_met_by(password, Kind::Password) {
        spans.push(Span::new(at + lead.len()..at + rest.len(), Kind::Password));
    }
    rest.ends_with(b":")
        .then(|| AwaitedLine { has_skipped_blank: false, ..AwaitedLine::continuing(Kind::Password) })
}

/// Adds the items that follow `first` in an array of strings, and returns the last one.
pub(crate) fn further_items(text: &[u8], first: Span, spans: &mut Vec<Span>) -> Span {
    let mut last = first;
    while matches!(text[..first.start], [.., b'[', b'"' | b'\''])
        && text.get(last.end + 1) == Some(&b',')
        && let Some(item) = value::quoted(text, skip_blanks(text, last.end + 2))
    {
        last = Span::new(item, first.kind);
        spans.extend(Need::Random.is_met_by(&text[last.start..last.end], first.kind).then_some(last));
    }
    last
}
