//! Lists every command that a line may run, however it is nested. Guardrails and permission rules read this list.

use crate::expand::{HOME, MAX_VALUE, QUOTED_STAR, Variables, with_home};
use crate::interpreter::{self, Script};
use crate::launcher::{self, base_name};
use crate::scan::{self, Quotes};
use crate::syntax::{self, Chain, Command, Kind, MAX_DEPTH, Redirect, Word};
use crate::{find, git, quoting};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Quotes are removed, and nothing else changes.
    Typed,
    /// Whatever the line itself determines is expanded too.
    Expanded,
}

/// One simple command.
#[derive(Debug)]
pub(crate) struct Call {
    pub argv: Vec<String>,
    /// Its words with their quotes.
    pub typed: Vec<String>,
    /// Where it runs, if the line changed to a directory that it names.
    pub directory: Option<String>,
}

impl Call {
    pub fn words(&self) -> Vec<&str> {
        self.argv.iter().map(String::as_str).collect()
    }

    /// One for each of [`Self::words`]: as typed, unless an expansion has changed their number.
    pub fn quoted_words(&self) -> Vec<String> {
        if self.typed.len() == self.argv.len() {
            return self.typed.clone();
        }
        self.argv.iter().map(|word| quoting::quote(&word.replace(QUOTED_STAR, "*")).into_owned()).collect()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Calls {
    pub all: Vec<Call>,
    /// Some of the text got only a word-level scan.
    pub has_unparsed: bool,
    /// The line has an effect that no call shows: a file redirection, a loop over an environment variable.
    pub has_side_effect: bool,
    /// The files that output is redirected to, as typed.
    pub written: Vec<String>,
    pub functions: Vec<String>,
}

impl Calls {
    pub fn of_line(line: &str, spelling: Spelling) -> Calls {
        Walk::new(line, spelling).line(line)
    }

    /// The expanded calls of a line that starts in this directory.
    pub fn of_line_in(line: &str, directory: &str) -> Calls {
        Walk { directory: Some(directory.into()), ..Walk::new(line, Spelling::Expanded) }.line(line)
    }
}

/// The text on a command's stdin, where the line shows it. The first command to read it takes it.
type Input = Option<String>;

struct Walk {
    calls: Calls,
    spelling: Spelling,
    variables: Variables,
    directory: Option<String>,
    depth: usize,
    /// Bytes left for reading text a second time, as `eval` and `sh -c` need.
    budget: usize,
}

impl Walk {
    fn new(line: &str, spelling: Spelling) -> Walk {
        let (calls, variables) = Default::default();
        Walk { calls, spelling, variables, directory: None, depth: 0, budget: crate::work_budget(line) }
    }

    fn line(mut self, line: &str) -> Calls {
        // A shell that reads the line from a pipe drops each NUL.
        self.script(&line.replace('\0', ""));
        self.calls.has_unparsed |= line.contains('\0');
        self.calls
    }

    fn script(&mut self, text: &str) {
        let text = text.replace(QUOTED_STAR, "*");
        if !self.spend(text.len()) {
            return self.scan(&text, Quotes::Ignored);
        }
        match syntax::parse_nested(&text, self.depth) {
            Some(list) => self.list(&list, &mut None),
            None => self.scan(&text, Quotes::Respected),
        }
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes);
        self.budget > 0 && self.depth < MAX_DEPTH
    }

    fn scan(&mut self, text: &str, quotes: Quotes) {
        self.calls.has_unparsed = true;
        for typed in scan::segments(text, quotes) {
            let argv = typed
                .iter()
                .map(|word| with_home(word).replace("${HOME}", HOME).replace("$HOME", HOME))
                .collect();
            match quotes {
                Quotes::Respected => self.call(argv, typed, &mut None),
                Quotes::Ignored => self.calls.all.push(Call { argv, typed, directory: None }),
            }
        }
    }

    fn list(&mut self, list: &[Chain], input: &mut Input) {
        self.depth += 1;
        for chain in list {
            let mut piped: Input = None;
            for (index, stage) in chain.stages.iter().enumerate() {
                self.command(stage, if index == 0 { input } else { &mut piped });
                let passes_on =
                    stage.words.first().is_some_and(|word| matches!(word.raw.as_str(), "cat" | "tee"));
                if index + 1 < chain.stages.len() {
                    piped = self.variables.output(stage).or(piped.filter(|_| passes_on));
                }
            }
        }
        self.depth -= 1;
    }

    fn in_subshell(&mut self, walk: impl FnOnce(&mut Walk)) {
        let directory = self.directory.clone();
        walk(self);
        self.directory = directory;
    }

    fn command(&mut self, command: &Command, piped: &mut Input) {
        let inline: Vec<&Word> = command.redirects.iter().filter_map(Redirect::inline_input).collect();
        let targets = command.redirects.iter().map(|redirect| &redirect.target);
        let bodies = inline.iter().copied().filter(|word| word.raw.is_empty());
        for list in command.words.iter().chain(targets).chain(bodies).flat_map(|word| &word.substitutions) {
            self.in_subshell(|walk| walk.list(list, &mut None));
        }
        self.calls.has_side_effect |= command.redirects.iter().any(Redirect::opens_file);
        if let Kind::Function(name) = &command.kind {
            self.calls.functions.push(name.clone());
        }
        let written = command.redirects.iter().filter(|redirect| redirect.writes_file());
        self.calls.written.extend(written.map(|redirect| redirect.target.text()));
        let mut inline = inline.last().map(|word| match self.spelling {
            Spelling::Typed => word.text(),
            Spelling::Expanded => self.variables.text(word),
        });
        let input = if inline.is_some() { &mut inline } else { piped };
        match &command.kind {
            Kind::Simple => self.simple(command, input),
            Kind::Group => self.list(&command.body, input),
            Kind::Loop(variable) => {
                self.variables.forget(variable);
                self.calls.has_side_effect |= variable.contains(char::is_uppercase);
                self.list(&command.body, input);
            }
            Kind::Subshell | Kind::Function(_) => self.in_subshell(|walk| walk.list(&command.body, input)),
            Kind::Unparsed(text) => self.scan(text, Quotes::Respected),
        }
    }

    fn simple(&mut self, command: &Command, input: &mut Input) {
        let argv = match self.spelling {
            Spelling::Typed => command.argv(),
            Spelling::Expanded => self.variables.argv(&command.words),
        };
        if !argv.is_empty() {
            self.variables.update(&argv);
            self.call(argv, command.words.iter().map(|word| word.raw.clone()).collect(), input);
        }
    }

    /// Records a command, then whatever it is told to run.
    fn call(&mut self, mut argv: Vec<String>, typed: Vec<String>, input: &mut Input) {
        let words: Vec<&str> = argv.iter().map(String::as_str).collect();
        let launched = &words[launcher::program_index(&words)..];
        let script = interpreter::script(&words).or_else(|| git::script(launched).map(Script::Text));
        let executed = find::executed(launched);
        let directory = self.directory.clone();
        self.change_directory(launched);
        if self.spelling == Spelling::Expanded && takes_arguments_from_input(&words) {
            argv.extend(input.take().unwrap_or_default().split_whitespace().map(String::from));
        }
        self.calls.all.push(Call { argv, typed, directory });

        self.depth += 1;
        let text = script.and_then(|script| match script {
            Script::Text(text) => Some(text),
            Script::Stdin => input.take(),
        });
        if let Some(text) = text {
            self.in_subshell(|walk| walk.script(&text));
        }
        for argv in executed {
            let typed = quoted(&argv);
            if self.spend(typed.iter().map(String::len).sum()) {
                self.in_subshell(|walk| walk.call(argv, typed, &mut None));
            } else {
                self.scan(&typed.join(" "), Quotes::Ignored);
            }
        }
        self.depth -= 1;
    }

    fn change_directory(&mut self, words: &[&str]) {
        let [name @ ("cd" | "pushd" | "popd"), args @ ..] = words else { return };
        self.directory = match args.iter().find(|arg| **arg == "-" || !arg.starts_with('-')) {
            None if *name == "cd" => Some(HOME.into()),
            None | Some(&"-") => None,
            Some(path) => resolve(path, self.directory.as_deref()).filter(|path| path.len() <= MAX_VALUE),
        };
    }
}

/// The absolute form of a path, if it is absolute or the directory is known.
pub(crate) fn resolve(path: &str, directory: Option<&str>) -> Option<String> {
    if path.starts_with('/') { Some(path.into()) } else { Some(format!("{}/{path}", directory?)) }
}

/// Whether `xargs` passes on what it reads as whole arguments. With `-I` it may fill in only part of one.
fn takes_arguments_from_input(words: &[&str]) -> bool {
    launcher::layers(words).find(|layer| base_name(words[layer.start]) == "xargs").is_some_and(|xargs| {
        let replaces = words[xargs.start..xargs.next].iter().any(|option| option.starts_with("-I"));
        !replaces || words[xargs.next..].contains(&"{}")
    })
}

fn quoted(argv: &[String]) -> Vec<String> {
    argv.iter().map(|word| quoting::quote(word).into_owned()).collect()
}
