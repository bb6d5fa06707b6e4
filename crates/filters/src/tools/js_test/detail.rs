//! What explains a failure: the message and diff whole, the statement that failed, the project's frames.

use std::borrow::Cow;

use super::marks::{is_blank, take};
use crate::shapes::stack::{Frame, Owner, Raised, Stack};
use crate::text::{indent, is_number};
use crate::tools::traces::frames;

/// Fields of node's assertion errors that repeat the message.
const REPEATED_FIELDS: &[&str] =
    &["generatedMessage: ", "code: 'ERR_ASSERTION'", "operator: '", "diff: 'simple'"];

#[derive(Clone)]
pub struct Detail<'a> {
    pub lines: Vec<Cow<'a, str>>,
    pub omitted: usize,
    may_omit: bool,
}

impl<'a> Detail<'a> {
    pub fn new(may_omit: bool) -> Self {
        Self { lines: Vec::new(), omitted: 0, may_omit }
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line.contains(text))
    }

    pub fn add(&mut self, mut body: &[&'a str]) {
        let message = body.iter().find(|line| !is_blank(line) && !is_quoted(line) && !is_caret(line));
        let margin = message.map_or(0, |line| indent(line));
        // The indentation of the brace that closes an error's fields.
        let mut fields_end = None;
        // Vitest quotes the source in the middle of a stack.
        let mut in_stack = false;
        // Mocha indents only the first line of a message, so the others have no margin to remove.
        let mut is_flush = false;
        while let Some(&line) = body.first() {
            let quoted = take(&mut body, |line| is_quoted(line) || is_caret(line));
            if !quoted.is_empty() {
                self.add_source(quoted, margin);
                continue;
            }
            let stack = take(&mut body, |line| call(line).is_some());
            if let Some(last) = stack.last() {
                fields_end = last.ends_with(" {").then(|| indent(last).saturating_sub(4)).or(fields_end);
                let calls = stack.iter().filter_map(|line| call(line));
                if self.may_omit && in_stack && calls.clone().all(|call| owner(call) == Some(Owner::Library))
                {
                    self.omitted += stack.len();
                } else {
                    self.add_stack(calls);
                }
                in_stack = true;
                continue;
            }
            body = &body[1..];
            let text = line.trim();
            in_stack = false;
            let is_repeated =
                fields_end.is_some_and(|end| end + 2 == indent(line)) && is_repeated_field(text);
            if text == "}" && fields_end == Some(indent(line)) {
                fields_end = None;
            } else if !text.is_empty() && !is_repeated {
                is_flush = indent(line) < margin || is_flush && text != "+ expected - actual";
                self.add_text(line, if is_flush { 0 } else { margin });
            }
        }
    }

    fn add_text(&mut self, line: &'a str, margin: usize) {
        let line = if indent(line) < margin { line } else { &line[margin..] };
        let bare =
            [" // Object.is equality", " // deep equality"].iter().find_map(|note| line.strip_suffix(note));
        // The legend of a diff, without its counts of lines.
        let legend = ["- Expected", "+ Received", "- Snapshot"].into_iter().find(|legend| {
            let count =
                line.strip_prefix(legend).and_then(|rest| rest.trim_start().strip_prefix(&legend[..2]));
            count.is_some_and(is_number)
        });
        self.lines.push(legend.or(bare).unwrap_or(line).into());
    }

    /// Keeps the line that the caret points at, and those before it if it only ends a statement.
    fn add_source(&mut self, quoted: &[&'a str], margin: usize) {
        let caret = quoted.iter().position(|line| is_caret(line));
        let Some(marked) = caret.and_then(|at| at.checked_sub(1)).filter(|&at| is_quoted(quoted[at])) else {
            return quoted.iter().for_each(|line| self.add_text(line, margin));
        };
        let continues =
            source(quoted[marked]).is_some_and(|code| code.trim_start().starts_with([')', '.', '}', ']']));
        for (at, line) in quoted.iter().enumerate().filter(|(_, line)| !is_caret(line)) {
            let is_marked = quoted.get(at + 1).is_some_and(|next| is_caret(next));
            if !is_marked
                && source(line).is_some_and(|code| code.chars().all(|c| " \t)]};,".contains(c)))
                && at > marked
            {
                // Closing brackets after the statement say nothing.
            } else if !self.may_omit {
                let pointer = if is_marked { "> " } else { "" };
                self.lines.push(format!("{pointer}{}", line.trim_start_matches([' ', '>'])).into());
            } else if is_marked || (continues && at < marked) {
                self.lines.push(line.trim_start_matches([' ', '>']).into());
            } else {
                self.omitted += 1;
            }
        }
    }

    /// Adds a stack. The frames below the project's last frame are the runner's, and are omitted without a mark.
    pub fn add_stack<'c>(&mut self, calls: impl Iterator<Item = &'c str>) {
        let frame = |call: &str| Frame {
            lines: vec![format!("at {}", without_empty_name(call)).into()],
            owner: owner(call).unwrap_or(Owner::User),
        };
        let mut frames: Vec<_> = calls.map(frame).collect();
        let kept = frames
            .iter()
            .rposition(|frame| frame.owner == Owner::User)
            .filter(|_| self.may_omit)
            .map_or(frames.len(), |last| last + 1);
        self.omitted += frames.len() - kept;
        frames.truncate(kept);
        self.omitted += Stack { frames, raised: Raised::First }.collapse_into(&mut self.lines, self.may_omit);
    }
}

pub fn is_repeated_field(text: &str) -> bool {
    REPEATED_FIELDS.iter().any(|field| text.starts_with(field))
}

/// The call of `at run (a.js:1:2)` or `❯ run a.js:1:2`.
pub fn call(line: &str) -> Option<&str> {
    let text = line.strip_prefix(' ')?.trim();
    let call = text.strip_prefix("at ").or_else(|| text.strip_prefix("❯ "))?;
    let call = call.strip_suffix(" {").unwrap_or(call);
    owner(call).map(|_| call)
}

fn owner(call: &str) -> Option<Owner> {
    let call = if call.ends_with(')') { call } else { call.rsplit(' ').next()? };
    frames::frame(&[&format!(" at {call}")]).map(|frame| frame.owner)
}

/// Only the place, if the function's name is a matcher's or `<anonymous>`.
fn without_empty_name(call: &str) -> &str {
    let Some((name, place)) = call.strip_suffix(')').and_then(|call| call.split_once(" (")) else {
        return call;
    };
    let is_matcher =
        name.starts_with("Object.toBe") || name.starts_with("Object.toHave") || name == "Object.toEqual";
    if is_matcher || name.ends_with("<anonymous>") { place } else { call }
}

/// The code of `> 12 | code` or `12| code`.
fn source(line: &str) -> Option<&str> {
    let (number, code) = line.trim_start_matches([' ', '>']).split_once('|')?;
    is_number(number.trim_end()).then_some(code)
}

fn is_quoted(line: &str) -> bool {
    source(line).is_some()
}

fn is_caret(line: &str) -> bool {
    let marks = line.trim_start_matches([' ', '|', '\t']).trim_end();
    line.starts_with(' ') && !marks.is_empty() && marks.bytes().all(|byte| byte == b'^')
}
