//! Finds out who reads rtk's stdout or stderr, since output that a program will parse must not be filtered.
//!
//! The stream is traced up through the ancestors that inherited it, to the process that opened it. An opener that is
//! not a shell is taken for a client, the program that runs an agent. If a shell opened it, that was for a redirection,
//! a substitution or a pipeline; a pipeline is followed stage by stage.

use std::os::fd::RawFd;
use std::time::{Duration, Instant};

use libc::{STDERR_FILENO, STDIN_FILENO, STDOUT_FILENO};
use rtk_sh::StageOutput;

use super::process::{Channel, Kind, Process};
use super::streams;
use crate::{OutputReader, Stream};

const MAX_STAGES: usize = 16;
/// A shell starts a pipeline's stages one by one, so the next may not be there yet.
const MAX_STAGE_WAIT: Duration = Duration::from_secs(1);
const STAGE_POLL: Duration = Duration::from_micros(100);

pub fn reader(stream: Stream) -> OutputReader {
    let descriptor = if stream == Stream::Out { STDOUT_FILENO } else { STDERR_FILENO };
    let writer =
        || Writer { process: Process::own(), descriptor, includes_stderr: streams::streams_are_joined() };
    match streams::kind(stream) {
        None | Some(Kind::Null) => OutputReader::Nobody,
        Some(Kind::Terminal) => OutputReader::Agent,
        Some(Kind::File) => writer().reader(MAX_STAGES).unwrap_or(OutputReader::Program),
        Some(Kind::Pipe | Kind::Socket) => writer().reader_or_guess(MAX_STAGES),
    }
}

/// A process that writes the command's output: rtk, or a later stage of its pipeline.
#[derive(Clone, Copy)]
struct Writer {
    process: Process,
    descriptor: RawFd,
    /// Stderr has been mixed in, as by `2>&1`.
    includes_stderr: bool,
}

impl Writer {
    fn reader_or_guess(self, stages_left: usize) -> OutputReader {
        // A parser would not want stderr mixed into its input, so mixed output is taken to be for an agent.
        self.reader(stages_left).unwrap_or(if self.includes_stderr {
            OutputReader::Indirect
        } else {
            OutputReader::Program
        })
    }

    /// `None` if the system gives no answer, or if a shell reads the text itself, as for `$(…)`.
    fn reader(self, stages_left: usize) -> Option<OutputReader> {
        let channel = self.process.channel(self.descriptor).filter(|channel| channel.kind != Kind::Null)?;
        if channel.kind == Kind::Terminal {
            return Some(OutputReader::Agent);
        }
        // If no opener is visible, the stream came from outside the sandbox or container.
        let (inheritor, Some(opener)) = origin(self.process, channel) else {
            return Some(OutputReader::Agent);
        };
        let is_agent = match (channel.kind, is_shell(opener)) {
            (Kind::File, true) => false,
            (Kind::File, false) => opener.holds(channel) || self.is_inherited_file(inheritor),
            (_, false) if may_read(opener, channel) => !self.takes_only_stdout(opener),
            _ => return self.through(next_stage(opener, channel)?, stages_left.checked_sub(1)?),
        };
        Some(if is_agent { OutputReader::Agent } else { OutputReader::Program })
    }

    /// Who reads once the output has passed through another stage.
    fn through(self, stage: Process, stages_left: usize) -> Option<OutputReader> {
        let passes_text = match stage.command()?.stage_output() {
            StageOutput::Lines => true,
            // A stage such as `grep -c` prints no text. With stderr mixed in, an agent probably reads its answer.
            StageOutput::Verdict => self.includes_stderr,
            // A shell as a stage is running a loop or a function, whose output is unknown.
            StageOutput::Other => self.includes_stderr && is_shell(stage),
        };
        if !passes_text {
            return Some(OutputReader::Program);
        }
        let includes_stderr = self.includes_stderr || stage.has(STDERR_FILENO, stage.channel(STDOUT_FILENO)?);
        let next = Writer { process: stage, descriptor: STDOUT_FILENO, includes_stderr };
        Some(match next.reader_or_guess(stages_left) {
            OutputReader::Agent => OutputReader::Indirect,
            reader => reader,
        })
    }

    /// Whether the opener leaves stderr uncaptured, as a program that parses stdout does. A client captures both.
    fn takes_only_stdout(self, opener: Process) -> bool {
        let errors = self.process.channel(STDERR_FILENO).filter(|errors| errors.kind != Kind::Null);
        errors.is_some_and(|errors| opener.has(STDERR_FILENO, errors))
    }

    /// Whether `inheritor` is a shell that was handed the output file, because its script cannot have redirected to it.
    /// Asking the client is not enough: it may close its capture file once the shell has started.
    fn is_inherited_file(self, inheritor: Process) -> bool {
        let may_write = || {
            let (line, path) = (inheritor.command()?.inline_script()?, self.process.path(self.descriptor)?);
            Some(rtk_sh::may_write(&line, path.file_name()?.to_str()?))
        };
        is_shell(inheritor) && may_write() == Some(false)
    }
}

/// The topmost ancestor that has the channel as stdout or stderr, and its parent, which opened the channel.
fn origin(mut inheritor: Process, channel: Channel) -> (Process, Option<Process>) {
    loop {
        match inheritor.parent() {
            Some(parent) if parent.has(STDOUT_FILENO, channel) || parent.has(STDERR_FILENO, channel) => {
                inheritor = parent;
            }
            opener => return (inheritor, opener),
        }
    }
}

/// Whether `parent` may be reading the channel. One that merely adopted rtk holds no end of it. Some clients hide their
/// open files, so a parent with none visible counts as reading.
fn may_read(parent: Process, channel: Channel) -> bool {
    channel.kind == Kind::Socket
        || parent.holds(channel)
        || !parent.is_init()
            && parent.channel(STDIN_FILENO).is_none()
            && parent.channel(STDOUT_FILENO).is_none()
}

/// The shell's child that has the pipe for its stdin. `None` if the shell reads it, as for `$(…)`.
fn next_stage(shell: Process, pipe: Channel) -> Option<Process> {
    // A new stage is a copy of the shell until it calls exec, and has no arguments for an instant during it.
    let is_starting =
        |process: Process| process.is_running() && (is_shell(process) || process.arguments().is_empty());
    let started = Instant::now();
    while started.elapsed() < MAX_STAGE_WAIT {
        // Settled: no process that is still starting could become the pipe's reader.
        let mut has_settled = !is_starting(shell);
        for child in shell.children().into_iter().filter(|&child| child != Process::own()) {
            if is_starting(child) {
                has_settled &= !child.holds(pipe);
            } else if child.has(STDIN_FILENO, pipe) {
                return Some(child);
            }
        }
        if has_settled {
            break;
        }
        std::thread::sleep(STAGE_POLL);
    }
    None
}

fn is_shell(process: Process) -> bool {
    process.arguments().first().is_some_and(|program| rtk_sh::is_shell(program))
}
