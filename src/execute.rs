//! Runs a user's command. An agent that reads its output gets the view, and a program gets the raw bytes.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use rtk_cli::INSIDE_VARIABLE;
use rtk_cli::output;
use rtk_engine::Viewer;
use rtk_filters::{Plan, Treatment};
use rtk_run::{Capture, Exit, OutputReader, Running, Stream};
use rtk_store::{Event, Record};

use crate::app::App;
use crate::relay;
use crate::view;
use crate::watch::{self, Watch};

/// The status of a line that a guardrail stopped, as `rtk rewrite` gives it.
pub const REFUSED: Exit = Exit::Code(2);

/// Runs a shell's `argv`, whose output is that of `line` and goes to an agent.
pub fn run_line(app: &App, argv: &[OsString], line: &str, adjust: impl FnOnce(&mut Plan)) -> Exit {
    let plan = || {
        let mut plan = app.plan(app.hook_policy(), line);
        adjust(&mut plan);
        plan
    };
    Job { app, argv, line, event: Event::Line }.guard_and_run(Readers::of_line(), plan)
}

/// Runs one command, and makes a view unless a program or an outer rtk reads it.
pub fn run_command(app: &App, argv: &[OsString], adjust: impl FnOnce(&mut Plan)) -> Exit {
    let line = &line_of(argv);
    if app.is_inside_rtk() {
        return refuse(app, line).unwrap_or_else(|| not_started(argv, &rtk_run::replace_process(argv)));
    }
    let plan = || {
        let mut plan = app.plan(app.policy(), line);
        adjust(&mut plan);
        plan
    };
    Job { app, argv, line, event: Event::Run }.guard_and_run(Readers::of_command(), plan)
}

/// Runs one command for a view that was asked for by name, and so is made whoever reads it.
pub fn run_for_view(app: &App, argv: &[OsString], plan: Plan) -> Exit {
    // What `head` or a program makes of the view is unknown, so it earns nothing.
    let event =
        if rtk_run::reader(Stream::Out) == OutputReader::Agent { Event::Run } else { Event::Passthrough };
    Job { app, argv, line: &line_of(argv), event }.guard_and_run(Readers::of_view(), || plan)
}

pub fn line_of(argv: &[OsString]) -> String {
    rtk_sh::join(&argv.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>())
}

/// If a guardrail stops the line, prints the reason and records the refusal.
pub fn refuse(app: &App, line: &str) -> Option<Exit> {
    output::warn(recorded_refusal(app, line)?);
    Some(REFUSED)
}

pub fn recorded_refusal(app: &App, line: &str) -> Option<rtk_sh::Refusal> {
    let refusal = app.refusal(line)?;
    app.record(Event::Refusal, line, Record { status: REFUSED.code(), ..Record::default() });
    Some(refusal)
}

/// Prints why the command did not start, and returns the status that a shell would.
pub fn not_started(argv: &[OsString], error: &io::Error) -> Exit {
    let program = argv.first().map(|program| program.to_string_lossy()).unwrap_or_default();
    if error.kind() == io::ErrorKind::NotFound {
        output::warn(format_args!("{program}: command not found"));
        Exit::Code(127)
    } else {
        output::warn(format_args!("{program}: {error}"));
        Exit::Code(126)
    }
}

struct Job<'j> {
    app: &'j App,
    argv: &'j [OsString],
    line: &'j str,
    event: Event,
}

/// Who reads stdout, and who stderr if that is a stream of its own.
struct Readers {
    stdout: OutputReader,
    stderr: Option<OutputReader>,
}

impl Readers {
    fn of_command() -> Self {
        let stdout = rtk_run::reader(Stream::Out);
        let is_for_program = matches!(stdout, OutputReader::Program | OutputReader::Nobody);
        // A tool whose stdout is redirected may draw its progress or ask questions on the terminal.
        let stderr = || match is_for_program && io::stderr().is_terminal() {
            true => OutputReader::Program,
            false => rtk_run::reader(Stream::Err),
        };
        Self { stdout, stderr: (!rtk_run::streams_are_joined()).then(stderr) }
    }

    /// A line does its own piping and redirecting, so whatever comes out of it is at least redacted.
    fn of_line() -> Self {
        let reader = |stream| match rtk_run::reader(stream) {
            OutputReader::Program => OutputReader::Indirect,
            reader => reader,
        };
        match rtk_run::streams_are_joined() {
            true => Self { stdout: OutputReader::Agent, stderr: None },
            false => Self { stdout: reader(Stream::Out), stderr: Some(reader(Stream::Err)) },
        }
    }

    fn of_view() -> Self {
        let is_discarded =
            !rtk_run::streams_are_joined() && rtk_run::reader(Stream::Err) == OutputReader::Nobody;
        Self { stdout: OutputReader::Agent, stderr: is_discarded.then_some(OutputReader::Nobody) }
    }

    fn capture(&self, plan: &Plan) -> Capture {
        use OutputReader::{Agent, Indirect, Nobody, Program};
        match (self.stdout, self.stderr) {
            _ if plan.interactive && io::stdout().is_terminal() => Capture::Nothing,
            (Program | Nobody, None | Some(Program | Nobody)) => Capture::Nothing,
            (Program | Nobody, Some(Agent | Indirect)) => Capture::Stderr,
            (Agent | Indirect, Some(Program | Nobody)) => Capture::Stdout,
            (Agent | Indirect, None) => Capture::Merged,
            (Agent, Some(Agent)) if plan.has_filters() => Capture::Merged,
            (Agent | Indirect, Some(Agent | Indirect)) => Capture::Separate,
        }
    }
}

impl Job<'_> {
    fn guard_and_run(&self, readers: Readers, plan: impl FnOnce() -> Plan) -> Exit {
        refuse(self.app, self.line).unwrap_or_else(|| self.run(plan(), &readers))
    }

    fn run(&self, mut plan: Plan, readers: &Readers) -> Exit {
        let mut event = self.event;
        if readers.stdout != OutputReader::Agent {
            self.app.explain(1, || "no filter: the output goes to a program or a file".into());
            (plan.treatment, plan.declined, event) = (Treatment::Verbatim, false, Event::Passthrough);
        }
        // A person at a terminal gets every line, and every number.
        let is_for_agent = readers.stdout == OutputReader::Agent && !std::io::stdout().is_terminal();
        plan.thins_numbers &= is_for_agent;
        plan.fits_excerpts &= is_for_agent;
        let capture = readers.capture(&plan);
        let env: &[_] = if capture == Capture::Nothing { &[] } else { &[(INSIDE_VARIABLE, "1")] };
        let mut watch = Watch::new(self.line);
        let mut running = match Running::spawn(self.argv, capture, env) {
            Ok(running) => running,
            Err(error) => return self.passed_through(not_started(self.argv, &error)),
        };
        if capture == Capture::Nothing {
            return self.passed_through(watch::wait(&mut running));
        }

        view::warn_of_bad_settings(self.app);
        let (engine, recipient, access) = (self.app.engine(), self.app.recipient(), plan.access);
        let mut print = view::print;
        let mut viewer = Viewer::new(&engine, self.line, plan, &recipient, &mut print);
        let exit = watch.feed(&mut running, &mut viewer);
        match viewer.finish(event, exit.code()) {
            Ok(outcome) => view::explain(self.app, access, outcome),
            Err(error) => watch::report_unwritten(&error),
        }
        drop(watch);
        running.into_leftovers().for_each(|(stream, pipe)| relay::start(pipe, stream));
        exit
    }

    /// Records a run whose output rtk did not read.
    fn passed_through(&self, exit: Exit) -> Exit {
        self.app.record(Event::Passthrough, self.line, Record { status: exit.code(), ..Record::default() });
        exit
    }
}
