//! A bash syntax tree with only what rtk needs: the commands, their words' offsets and their redirections.

mod cursor;
mod escapes;
mod grammar;
mod redirect;
mod word;

use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) use grammar::is_reserved;

/// Deeper nesting counts as a syntax error, which bounds both the stack and the time.
pub(crate) const MAX_DEPTH: usize = 48;

/// Parses a whole line, or gives `None` where bash would report a syntax error.
pub(crate) fn parse(line: &str) -> Option<Vec<Chain>> {
    parse_nested(line, 0)
}

/// Parses text that already lies `depth` levels down in another line.
pub(crate) fn parse_nested(text: &str, depth: usize) -> Option<Vec<Chain>> {
    let mut parser = cursor::Parser::new(text, depth);
    let list = parser.list()?;
    parser.rest().is_empty().then_some(list)
}

/// Commands joined by pipes. Lists are flat: `;`, `&&` and `||` all mean "may run next".
#[derive(Debug, Default)]
pub(crate) struct Chain {
    pub stages: Vec<Command>,
    /// One of the pipes is `|&`.
    pub pipes_stderr: bool,
    pub is_background: bool,
    pub runs: Runs,
}

/// When a command runs, from the most certain to the least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    #[default]
    Always,
    /// After `&&`.
    OnSuccess,
    /// After `||`, or in a branch.
    Maybe,
    /// In a loop, any number of times.
    Repeatedly,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub kind: Kind,
    /// A simple command's words, or those that a compound one expands: a loop's items, a test's operands.
    pub words: Vec<Word>,
    pub body: Vec<Chain>,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Simple,
    Subshell,
    /// Braces, `if`, `while`, `case`, `[[ ]]` and `(( ))`.
    Group,
    /// `for` or `select`, with the name of its variable.
    Loop(String),
    Function(String),
    /// Invalid text in backticks or a heredoc. Bash parses those only when it runs them, so the line is valid.
    Unparsed(String),
}

impl Command {
    fn new(kind: Kind, words: Vec<Word>, body: Vec<Chain>) -> Command {
        Command { kind, words, body, redirects: Vec::new() }
    }

    fn into_list(self) -> Vec<Chain> {
        vec![Chain { stages: vec![self], ..Chain::default() }]
    }

    /// The words without their quotes; expansions stay as typed.
    pub fn argv(&self) -> Vec<String> {
        self.words.iter().map(Word::text).collect()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Word {
    /// The byte offset in the parsed text.
    pub start: usize,
    /// The word as typed.
    pub raw: String,
    pub parts: Vec<Part>,
    /// Its command and process substitutions.
    pub substitutions: Vec<Vec<Chain>>,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub text: String,
    pub is_quoted: bool,
    pub kind: PartKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartKind {
    Literal,
    /// A parameter, arithmetic, an array or a process substitution.
    Expansion,
    /// The output of the substitution with this index.
    Output(usize),
}

impl Word {
    /// The word without its quotes; expansions stay as typed.
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| part.text.as_str()).collect()
    }

    /// Whether the word expands to exactly one known argument, apart from a leading `~`.
    pub fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| {
            part.kind == PartKind::Literal && (part.is_quoted || !part.text.contains(['*', '?', '[', '{']))
        })
    }

    fn push_literal(&mut self, text: &str, is_quoted: bool) {
        match self.parts.last_mut() {
            Some(last) if last.kind == PartKind::Literal && last.is_quoted == is_quoted => {
                last.text.push_str(text)
            }
            _ => self.parts.push(Part { text: text.into(), is_quoted, kind: PartKind::Literal }),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Redirect {
    /// The descriptor that changes. `None` for `{name}>file`, where the shell picks a new one.
    pub descriptor: Option<u32>,
    pub operator: Operator,
    /// `>>` or `&>>`.
    pub appends: bool,
    pub target: Word,
}

#[derive(Debug)]
pub(crate) enum Operator {
    Read,
    Write,
    /// `&>`: stdout and stderr.
    WriteBoth,
    /// `2>&1`, or `>&-` to close.
    Duplicate,
    HereString,
    /// The body is filled in when the parser reaches the next line.
    Heredoc(Rc<OnceCell<Word>>),
}

impl Redirect {
    /// The text of a heredoc or here-string.
    pub fn inline_input(&self) -> Option<&Word> {
        match &self.operator {
            Operator::HereString => Some(&self.target),
            Operator::Heredoc(body) => body.get(),
            _ => None,
        }
    }

    pub fn is_input(&self) -> bool {
        matches!(self.operator, Operator::Read | Operator::HereString | Operator::Heredoc(_))
    }

    /// Whether it reads or writes a file that holds data, which `/dev/null` does not.
    pub fn opens_file(&self) -> bool {
        matches!(self.operator, Operator::Read | Operator::Write | Operator::WriteBoth)
            && self.target.text() != "/dev/null"
    }

    pub fn writes_file(&self) -> bool {
        self.opens_file() && !matches!(self.operator, Operator::Read)
    }
}
