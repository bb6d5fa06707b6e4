//! Lists a line's pipelines in the order in which they run, which is the order of their output.

use crate::calls::resolve;
use crate::expand::{QUOTED_STAR, Variables};
use crate::invocation::Invocation;
use crate::launcher;
use crate::line::is_unknown;
use crate::printers::Pipeline;
use crate::streams::{Sink, Streams};
use crate::syntax::{self, Chain, Command, Kind, Runs};

/// A line with more commands, its loops unrolled, has no sequence.
const MAX_STEPS: usize = 256;

/// One pipeline. Its words are expanded where the line gives their values.
#[derive(Debug, Clone)]
pub struct Step {
    pub pipeline: Pipeline,
    pub runs: Runs,
    pub stdout: Destination,
    pub shows_stderr: bool,
    /// No word has a wildcard, or a value that only the shell knows.
    pub is_literal: bool,
    /// It runs through a typed `rtk CMD`.
    pub has_typed_rtk: bool,
    /// Where it runs, if that is known. `.` is where the line started.
    folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    Shown,
    File { path: String, appends: bool },
    Elsewhere,
}

impl Step {
    /// The path that an operand names: absolute, or relative to where the line started.
    pub fn path(&self, operand: &str) -> Option<String> {
        resolve(operand.trim_start_matches("./"), self.folder.as_deref())
    }
}

/// `None` if the order cannot be known, as with a background job, a function or a piped group.
pub fn sequence(line: &str) -> Option<Vec<Step>> {
    let mut walk = Walk { folder: Some(".".into()), budget: MAX_STEPS, ..Walk::default() };
    let scope = Scope { runs: Runs::Always, streams: Streams::INHERITED, depth: 0 };
    walk.list(&syntax::parse(line)?, scope)?;
    Some(walk.steps)
}

#[derive(Default)]
struct Walk {
    steps: Vec<Step>,
    variables: Variables,
    folder: Option<String>,
    budget: usize,
}

#[derive(Clone, Copy)]
struct Scope {
    runs: Runs,
    streams: Streams,
    depth: usize,
}

impl Walk {
    fn list(&mut self, list: &[Chain], outer: Scope) -> Option<()> {
        for chain in list {
            self.budget = self.budget.checked_sub(1).filter(|_| !chain.is_background)?;
            let scope = Scope { runs: outer.runs.max(chain.runs), depth: outer.depth + 1, ..outer };
            match &chain.stages[..] {
                [command] if command.kind != Kind::Simple => self.compound(command, scope)?,
                stages => self.pipeline(stages, scope)?,
            }
        }
        Some(())
    }

    fn compound(&mut self, command: &Command, outer: Scope) -> Option<()> {
        let scope = Scope { streams: outer.streams.of(command), ..outer };
        match &command.kind {
            Kind::Group => self.list(&command.body, scope),
            Kind::Subshell => self.subshell(&command.body, scope),
            Kind::Loop(variable) => {
                // The first word is the header of an arithmetic loop.
                let items = self.variables.argv(command.words.get(1..)?);
                if items.is_empty() || !items.iter().all(|item| is_literal(item)) {
                    self.variables.forget(variable);
                    return self.list(&command.body, Scope { runs: Runs::Repeatedly, ..scope });
                }
                items.iter().try_for_each(|item| {
                    self.variables.update(&[format!("{variable}={item}")]);
                    self.list(&command.body, scope)
                })
            }
            Kind::Simple | Kind::Function(_) | Kind::Unparsed(_) => None,
        }
    }

    fn subshell(&mut self, list: &[Chain], scope: Scope) -> Option<()> {
        let folder = self.folder.clone();
        self.list(list, scope)?;
        self.folder = folder;
        Some(())
    }

    fn pipeline(&mut self, commands: &[Command], scope: Scope) -> Option<()> {
        let last = commands.last()?;
        let streams = scope.streams.of(last);
        let is_shown = |sink| matches!(sink, Sink::Stdout | Sink::Stderr);
        let mut step = Step {
            pipeline: Pipeline::default(),
            runs: scope.runs,
            stdout: if is_shown(streams.stdout) { Destination::Shown } else { Destination::Elsewhere },
            shows_stderr: is_shown(streams.stderr),
            is_literal: true,
            has_typed_rtk: false,
            folder: self.folder.clone(),
        };
        for command in commands {
            let argv = (command.kind == Kind::Simple).then(|| self.variables.argv(&command.words))?;
            self.variables.update(&argv);
            if scope.runs > Runs::OnSuccess {
                // An assignment that may not have run gives no value.
                let assigned = argv.iter().filter_map(|word| word.split_once('='));
                assigned.for_each(|(name, _)| self.variables.forget(name));
            }
            step.is_literal &= argv.iter().all(|word| is_literal(word));
            let argv: Vec<String> = argv.iter().map(|word| word.replace(QUOTED_STAR, "*")).collect();
            let words: Vec<&str> = argv.iter().map(String::as_str).collect();
            step.has_typed_rtk |= launcher::layers(&words).any(|layer| layer.kind.is_rtk());
            step.pipeline.stages.extend(Invocation::from_argv(&words));
        }
        let Some(first) = step.pipeline.stages.first() else { return Some(()) };
        if let Some(script) = step.pipeline.stages.iter().find_map(Invocation::inline_script) {
            let list = syntax::parse_nested(&script, scope.depth).filter(|_| commands.len() == 1)?;
            return self.subshell(&list, Scope { streams, ..scope });
        }
        match first.program.as_str() {
            // These change what runs next, or where its output goes.
            "exec" | "eval" | "break" | "continue" => return None,
            "set" if first.has_short('x') || first.has_short('v') => return None,
            "cd" | "pushd" | "popd" => {
                let is_known = step.is_literal && scope.runs <= Runs::OnSuccess;
                let target = first.operands(&[]).first().copied().filter(|&path| is_known && path != "-");
                self.folder = target.and_then(|path| step.path(path));
            }
            _ => {}
        }
        let to_file = last.redirects.iter().rfind(|to| to.writes_file() && to.descriptor != Some(2));
        if let Some(redirect) = to_file.filter(|_| streams.stdout == Sink::Elsewhere)
            && let Some(path) = step.path(&self.variables.text(&redirect.target))
        {
            step.stdout = Destination::File { path, appends: redirect.appends };
        }
        self.steps.push(step);
        Some(())
    }
}

fn is_literal(word: &str) -> bool {
    let is_range = word.contains('{') && word.contains("..");
    !(is_range || is_unknown(word) || word.contains(['*', '?', '[']))
}
