//! Follows redirections to tell where a command's stdout and stderr end up.

use crate::syntax::{Command, Kind, Operator, Redirect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sink {
    /// The stdout that the line, or the stage of a pipeline, was given.
    Stdout,
    Stderr,
    Discarded,
    /// A file, a process substitution or a descriptor that is not followed.
    Elsewhere,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Streams {
    pub stdout: Sink,
    pub stderr: Sink,
}

impl Streams {
    pub const INHERITED: Streams = Streams { stdout: Sink::Stdout, stderr: Sink::Stderr };

    /// The streams once the command's redirections are applied, from left to right.
    pub fn of(self, command: &Command) -> Streams {
        command.redirects.iter().fold(self, Streams::redirected)
    }

    /// The shell's own streams after the command: a bare `exec` changes them permanently.
    pub fn after(self, command: &Command) -> Streams {
        let is_bare_exec =
            command.kind == Kind::Simple && matches!(&command.words[..], [word] if word.raw == "exec");
        if is_bare_exec { self.of(command) } else { self }
    }

    fn redirected(self, redirect: &Redirect) -> Streams {
        let sink = match (&redirect.operator, redirect.target.text().as_str()) {
            (Operator::Duplicate, "1") | (_, "/dev/stdout" | "/dev/fd/1") => self.stdout,
            (Operator::Duplicate, "2") | (_, "/dev/stderr" | "/dev/fd/2") => self.stderr,
            (_, "/dev/null") => Sink::Discarded,
            _ => Sink::Elsewhere,
        };
        match (&redirect.operator, redirect.descriptor) {
            (Operator::WriteBoth, _) => Streams { stdout: sink, stderr: sink },
            (_, Some(1)) => Streams { stdout: sink, ..self },
            (_, Some(2)) => Streams { stderr: sink, ..self },
            _ => self,
        }
    }
}
