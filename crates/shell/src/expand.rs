//! Expands words into arguments, as far as the line itself gives the values: `~`, variables that it sets,
//! braces, and substitutions that only echo. Anything else stays as typed.

use std::collections::HashMap;

use crate::find;
use crate::invocation::Invocation;
use crate::launcher::{base_name, is_assignment, is_name};
use crate::syntax::{Command, Kind, Part, PartKind, Redirect, Word};

/// A placeholder for the user's home, which a pure library cannot look up. No real folder has this name.
pub(crate) const HOME: &str = "/home/\u{fdd4}";
/// A placeholder for a quoted `*`, which is no wildcard. It is unambiguous, since no argument can hold a NUL.
pub(crate) const QUOTED_STAR: &str = "\0";

/// Longer values count as unknown, so that expansion cannot outgrow the line.
pub(crate) const MAX_VALUE_BYTES: usize = 256;
const MAX_ALTERNATIVES: usize = 16;

// Unicode noncharacters that mark unquoted braces, commas and word breaks while a word is one string.
const OPEN: char = '\u{fdd0}';
const COMMA: char = '\u{fdd1}';
const CLOSE: char = '\u{fdd2}';
const SPLIT: char = '\u{fdd3}';

#[derive(Default)]
pub(crate) struct Variables {
    values: HashMap<String, String>,
}

impl Variables {
    /// Records what a command does to variables.
    pub fn update(&mut self, argv: &[String]) {
        let Some(first) = argv.first() else { return };
        if matches!(first.as_str(), "read" | "unset" | "mapfile" | "getopts") {
            argv.iter().for_each(|name| self.forget(name));
        } else if matches!(first.as_str(), "export" | "declare" | "local" | "readonly" | "typeset")
            || argv.iter().all(|word| is_assignment(word))
        {
            for (name, value) in argv.iter().filter_map(|word| word.split_once('=')) {
                self.forget(name.trim_end_matches('+'));
                if value.len() <= MAX_VALUE_BYTES {
                    self.values.insert(name.into(), value.into());
                }
            }
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.values.remove(name);
    }

    pub fn argv(&self, words: &[Word]) -> Vec<String> {
        let mut argv = Vec::new();
        for word in words {
            if let Some((name, _)) = word.raw.split_once('=').filter(|_| is_assignment(&word.raw)) {
                let text = self.text(word);
                let value = text.split_once('=').map_or("", |(_, value)| value);
                let has_tilde = word.raw[name.len()..].starts_with("=~");
                argv.push(format!("{name}={}", if has_tilde { with_home(value) } else { value.into() }));
                continue;
            }
            for alternative in alternatives(self.marked(word)) {
                let has_tilde = word.raw.starts_with(['~', '{']);
                let expanded = if has_tilde { with_home(&alternative) } else { alternative };
                let keeps_empty = word.parts.iter().all(|part| part.is_quoted);
                argv.extend(
                    expanded.split(SPLIT).filter(|field| keeps_empty || !field.is_empty()).map(unmarked),
                );
            }
        }
        argv
    }

    /// The word as one string, as in an assignment or a heredoc.
    pub fn text(&self, word: &Word) -> String {
        unmarked(&self.marked(word))
    }

    /// The command's output, if it is known without running it: `echo`, `printf`, `cat` of a heredoc,
    /// `which`, `pwd`, and a `find` that lists everything.
    pub fn output(&self, command: &Command) -> Option<String> {
        let first = command.words.first().filter(|_| command.kind == Kind::Simple)?;
        let name = first.text();
        if !matches!(base_name(&name), "echo" | "printf" | "cat" | "which" | "command" | "pwd" | "find") {
            return None;
        }
        let invocation = Invocation::from_argv(&self.argv(&command.words))?;
        let args = &invocation.args;
        let operands = &args
            [args.iter().take_while(|arg| matches!(arg.as_str(), "-n" | "-e" | "-v" | "-" | "--")).count()..];
        match invocation.program.as_str() {
            "pwd" => Some(".".into()),
            "find" => find::listed(args),
            "cat" if operands.is_empty() => {
                Some(self.text(command.redirects.iter().rev().find_map(Redirect::inline_input)?))
            }
            "printf" if operands.first()?.starts_with('%') => {
                Some(operands[1..].join(if operands[0].contains("\\n") { "\n" } else { " " }))
            }
            "echo" | "printf" | "which" | "command" => Some(operands.join(" ").replace("\\n", "\n")),
            _ => None,
        }
    }

    fn marked(&self, word: &Word) -> String {
        let mut marked = String::new();
        for part in &word.parts {
            let value = self.value(part, word);
            let text = value.as_deref().unwrap_or(&part.text);
            match (part.is_quoted, part.kind) {
                (true, _) => marked.push_str(&text.replace('*', QUOTED_STAR)),
                (false, PartKind::Literal) => marked.extend(text.chars().map(|c| match c {
                    '{' => OPEN,
                    ',' => COMMA,
                    '}' => CLOSE,
                    c => c,
                })),
                (false, _) if value.is_none() => marked.push_str(text),
                (false, _) => marked.extend(text.chars().map(|c| match c {
                    ' ' | '\t' | '\n' => SPLIT,
                    '\0' => '*',
                    c => c,
                })),
            }
        }
        marked
    }

    fn value(&self, part: &Part, word: &Word) -> Option<String> {
        match part.kind {
            PartKind::Literal => None,
            PartKind::Output(index) => {
                let [chain] = &word.substitutions.get(index)?[..] else { return None };
                let [command] = &chain.stages[..] else { return None };
                let output = self
                    .output(command)
                    .filter(|output| output.len() <= part.text.len() + MAX_VALUE_BYTES)?;
                Some(output.trim_end_matches('\n').into())
            }
            PartKind::Expansion => self.parameter(part.text.strip_prefix('$')?),
        }
    }

    /// The value of `NAME`, `{NAME}`, or a form that gives the same for a variable that is set: `{NAME:?}`.
    fn parameter(&self, text: &str) -> Option<String> {
        let inner = text.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(text);
        let (name, operator) = inner.split_at(inner.find([':', '-', '?', '=', '%']).unwrap_or(inner.len()));
        let keeps_value =
            matches!(operator, "" | "%/") || operator.trim_start_matches(':').starts_with(['-', '?', '=']);
        match name {
            _ if !is_name(name) || !keeps_value => None,
            // An assignment to HOME may sit in a branch that never runs, so it is not trusted.
            "HOME" => Some(HOME.into()),
            "IFS" => Some(" ".into()),
            "USER" | "LOGNAME" => HOME.rsplit('/').next().map(String::from),
            "PWD" => Some(".".into()),
            _ => self.values.get(name).filter(|value| operator.is_empty() || !value.is_empty()).cloned(),
        }
    }
}

/// Expands a leading `~` or `~name`.
pub(crate) fn with_home(text: &str) -> String {
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{HOME}{rest}"),
        Some(rest) if rest.starts_with(char::is_alphabetic) => format!("/home/{rest}"),
        _ => text.into(),
    }
}

/// Brace expansion, innermost group first.
fn alternatives(marked: String) -> Vec<String> {
    let (mut finished, mut pending) = (Vec::new(), vec![marked]);
    while let Some(text) = pending.pop() {
        let has_room = text.len() <= MAX_VALUE_BYTES && finished.len() + pending.len() < MAX_ALTERNATIVES;
        let group = text.split_once(CLOSE).and_then(|(head, after)| Some((head.rsplit_once(OPEN)?, after)));
        match group.filter(|_| has_room) {
            Some(((before, inner), after)) if inner.contains(COMMA) => {
                pending.extend(inner.rsplit(COMMA).map(|choice| format!("{before}{choice}{after}")));
            }
            Some(((before, inner), after)) => pending.push(format!("{before}{{{inner}}}{after}")),
            None => finished.push(text),
        }
    }
    finished
}

fn unmarked(text: &str) -> String {
    let plain = |c| match c {
        OPEN => '{',
        COMMA => ',',
        CLOSE => '}',
        SPLIT => ' ',
        c => c,
    };
    text.chars().map(plain).collect()
}
