//! Finds a line's printers: the commands whose output reaches the line's own stdout.

use crate::invocation::Invocation;
use crate::streams::{Sink, Streams};
use crate::syntax::{self, Chain, Command, Kind};

/// Commands joined by pipes; the last one's output is what shows.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Pipeline {
    pub stages: Vec<Invocation>,
}

/// The pipelines whose stdout is the line's stdout, in order.
///
/// Output that is redirected to a file, captured or in a function body does not count; groups, loops and
/// `bash -c '…'` are looked into. A piped compound command gives one pipeline for each of its printers, with
/// the later stages appended. `None` if the line does not parse.
pub fn printers(line: &str) -> Option<Vec<Pipeline>> {
    let mut search = Search { budget: crate::work_budget(line) };
    search.list(&syntax::parse(line)?, &mut Streams::INHERITED.clone(), 0)
}

struct Search {
    /// Bytes left for parsing inline scripts and copying stages, either of which could outgrow the line.
    budget: usize,
}

impl Search {
    fn list(&mut self, list: &[Chain], shell: &mut Streams, depth: usize) -> Option<Vec<Pipeline>> {
        let mut pipelines = Vec::new();
        for chain in list {
            pipelines.extend(match &chain.stages[..] {
                [command] => self.command(command, shell, depth)?,
                stages => self.piped(stages, *shell, depth)?,
            });
        }
        Some(pipelines)
    }

    fn piped(&mut self, stages: &[Command], shell: Streams, depth: usize) -> Option<Vec<Pipeline>> {
        let mut pipelines: Vec<Pipeline> = Vec::new();
        for (index, stage) in stages.iter().enumerate() {
            let mut streams = if index + 1 == stages.len() { shell } else { Streams::INHERITED };
            let printers = self.command(stage, &mut streams, depth)?;
            if pipelines.is_empty() || printers.is_empty() {
                pipelines = printers;
                continue;
            }
            for invocation in printers.iter().flat_map(|pipeline| &pipeline.stages) {
                let size = 1 + invocation.args.iter().map(|arg| arg.len() + 1).sum::<usize>();
                self.budget = self.budget.checked_sub(size.saturating_mul(pipelines.len()))?;
                pipelines.iter_mut().for_each(|pipeline| pipeline.stages.push(invocation.clone()));
            }
        }
        Some(pipelines)
    }

    fn command(&mut self, command: &Command, shell: &mut Streams, depth: usize) -> Option<Vec<Pipeline>> {
        let mut streams = shell.of(command);
        *shell = shell.after(command);
        match command.kind {
            Kind::Simple => self.simple(command, streams, depth),
            Kind::Group | Kind::Loop(_) if command.redirects.is_empty() => {
                self.list(&command.body, shell, depth + 1)
            }
            Kind::Group | Kind::Loop(_) | Kind::Subshell => self.list(&command.body, &mut streams, depth + 1),
            Kind::Function(_) | Kind::Unparsed(_) => Some(Vec::new()),
        }
    }

    fn simple(&mut self, command: &Command, mut streams: Streams, depth: usize) -> Option<Vec<Pipeline>> {
        let is_shown = matches!(streams.stdout, Sink::Stdout | Sink::Stderr);
        let Some(invocation) = Invocation::from_argv(&command.argv()).filter(|_| is_shown) else {
            return Some(Vec::new());
        };
        if let Some(script) = invocation.inline_script() {
            self.budget = self.budget.checked_sub(script.len())?;
            if let Some(list) = syntax::parse_nested(&script, depth + 1) {
                return self.list(&list, &mut streams, depth + 1);
            }
        }
        Some(vec![Pipeline { stages: vec![invocation] }])
    }
}
